"""The forms in which an organisation is named: whole, without its department, and abbreviated."""

import re
from functools import lru_cache

_HEAD = re.compile(
    r".{2,}?(?:大学|学院|科学院|研究院|工程院|医院|银行|集团|公司|委员会|协会|俱乐部|队|部|委|局|院)"
)
_CLASS_WORDS = re.compile(r"(?:股份|有限|责任|控股|集团|公司|足球|篮球|俱乐部|队)+$")
_FILLERS = re.compile(r"^(?:中华人民共和国|中共|国家|国立)|员会$|[和与]|化(?=部)")
_LONG_CITY = re.compile(r"^(.)(?:尔滨|家庄|龙江|蒙古)")


@lru_cache(maxsize=1 << 14)
def forms(name: str) -> tuple[tuple[str, float], ...]:
    """Return each form with how surely it means this organisation: 北京大学 gives 北大 too."""
    head = found[0] if (found := _HEAD.match(name)) else name
    core = _LONG_CITY.sub(r"\1\1", _FILLERS.sub("", head))
    initials = core[::2]
    short = {initials}
    if len(initials) > 3:
        short |= {initials[1:], initials[:2] + initials[-1], initials[:2]}
    if len(name) > len(head) or len(head) > 4:
        # The name may open with an abbreviation, as 北大法学院 does.
        short |= {name[:size] for size in (2, 3) if name[size - 1] in "大院委部"}
    weights = dict.fromkeys(sorted(short) if len(core) > 3 else (), 0.6)
    weights.update({_CLASS_WORDS.sub("", head): 0.8, head: 1.0, name: 1.0})
    return tuple((form, weight) for form, weight in weights.items() if len(form) > 1)

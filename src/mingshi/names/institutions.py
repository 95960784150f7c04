"""The abbreviations of universities, hospitals, bureaus and courts. All text here is folded."""

import re
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import orjson
import rjieba

from mingshi.names.known_as import known_as
from mingshi.names.plain import plain_names
from mingshi.names.registered import LEGAL_FORM, opening_place
from mingshi.text.terms import commonness_of
from mingshi.weights import WEIGHTS

FILENAME = "initialisms.json"

# Each kind of unit, and how it ends when it is cut short.
KINDS = {
    "大学": ("大",),
    "学院": ("院",),
    "医院": ("院", "医院"),
    "保健院": ("保院", "院"),
    "研究院": ("研院", "院"),
    "研究所": ("研所", "所"),
    "科学院": ("科院",),
    "法院": ("院", "法院"),
    "检察院": ("检察院", "检"),
    "政府": ("政府",),
    "委员会": ("委", "会"),
    "办公室": ("办",),
    "联合会": ("联",),
    "促进会": ("促会",),
    "协会": ("协",),
    "中学": ("中",),
    "小学": ("小",),
    "中心": ("中心",),
    "支队": ("支队",),
    "大队": ("大队",),
    "总局": ("总局", "局"),
    "分局": ("分局",),
    "局": ("局",),
    "厅": ("厅",),
    "部": ("部",),
}
ENDINGS = frozenset(kind[-1] for kind in KINDS)
NATIONS = ("中华人民共和国", "中国", "国家", "全国", "国务院")
_KIND = re.compile(f"(?:{'|'.join(KINDS)})$")
_PARENT = re.compile(r".*(?:大学|学院|局|政府)(?=...)")
_UNSAID = ("人民", "附属", "附设", "城乡", "生态", "第")
_ATTACHED = re.compile("(附属)(第.)|(第.)(附属)")
_GENERAL = ("管理", "监督", "工作", "事务", "运输", "行政", "综合", "技术")
_KNOWN_BY_ONE_INITIAL = ("大学", "学院", "协会", "联合会", "科学院", "保健院")
_ALONE = {
    **{kind: (kind,) for kind in ("政府", "法院", "检察院")},
    "医院": ("医院", "附院", "附医"),
    "中学": ("附中",),
    "小学": ("附小",),
}
_FOUNDER = re.compile("^(?:[国私]立|财团法人)")
_NAMED_HOSPITAL = re.compile("(?:附[属设])?(.{2,4}医院)")
_ANY_HOSPITAL = re.compile(
    "(?:附[属设]|第.|人民|中心|儿童|肿瘤|口腔|妇幼|妇产|[中西]医|结合|康复|精神|[科总])医院"
)
_A_DISTRICT = re.compile("(?!开发|高新|园|社)..区(?=..)")
_STATION = re.compile("(.{2,}?)区?分局")
_WORD = re.compile(r"第|附[属设]|[一二三四五六七八九十\d]+(?=人民|附属|$)|人民|[和与及、]")
_TELLING = re.compile(r"[一二三四五六七八九十\d]+|[中高]级")
_SAID_WITHOUT_ITS_KIND = ("理工", "妇幼")
_MOST_WORDS = 6
_EVERYDAY = 15
_NATIONAL, _INITIALS, _OF_ANY_NATION, _ONE_INITIAL = 1.5, 2.0, 3.0, 4.0
_LOCAL = re.compile("(?<!总)局$")
_ATTESTED = 8
_BANK = re.compile(rf"(.{{2,}}银行)(?:{LEGAL_FORM})?")


class Institution(NamedTuple):
    """南京, 市 and 住房和城乡建设局; or 中山大学, no division, and 附属第三医院."""

    owner: str
    division: str
    unit: str
    region: str = ""


def parse_institution(key: str) -> Institution | None:
    """`region` is the wider place of a name that opens with two, as 北京市朝阳区人民法院 does."""
    if len(key) < 4 or not (kind := _KIND.search(key)):
        return None
    if founder := _FOUNDER.match(key):
        return parse_institution(key[founder.end() :])
    if (parent := _PARENT.match(key)) and not parent[0].endswith("政府"):
        # 国家税务总局赣州市税务局 is known by its second half.
        if parent[0].endswith("总局") and opening_place(key, parent.end())[0]:
            return parse_institution(key[parent.end() :])
        return Institution(parent[0], "", key[parent.end() :])
    if nation := next(filter(key.startswith, NATIONS), ""):
        return Institution(nation, "", key[len(nation) :])
    region, start = "", 0
    owner, end = opening_place(key)
    while end > start + len(owner) and (inner := _division_at(key, end)):
        region, start, (owner, end) = owner, end, inner
    if owner.endswith("区") and len(owner) > 2:
        owner = owner[:-1]
    if not owner:
        if key[0] in "市县区省第" or kind.start() < 2:
            return None
        owner, end = key[:2], 2
    unit = key[end:].removeprefix(parent[0][end:] if parent else "")
    return Institution(owner, key[start + len(owner) : end], unit, region)


def _division_at(key: str, start: int) -> tuple[str, int] | None:
    """The gazetteer lacks many districts."""
    place, end = opening_place(key, start)
    if place:
        return (place, end) if key[end - 1] in "市区县" else None
    is_district = _A_DISTRICT.match(key, start)
    return (key[start : start + 2], start + 3) if is_district else None


@lru_cache(maxsize=1 << 12)
def unit_forms(unit: str) -> frozenset[str]:
    """Return the unit with words cut to their initials or left out: 住建局, 市场监管局, 二院."""
    return _forms(unit) | _forms(_ATTACHED.sub(r"\2\1\4\3", unit))


def _forms(unit: str) -> frozenset[str]:
    if not (ending := _KIND.search(unit)):
        return frozenset()
    kind, words = ending[0], _words(unit[: ending.start()])
    said = [word for word in words if word not in _UNSAID]
    forms = {unit}
    if not said:
        return frozenset({*forms, *_ALONE.get(kind, ())})
    if len(said) > _MOST_WORDS:
        return frozenset(forms)
    # The first word says what the unit does, and a number or a grade says which of several it is.
    telling = set(filter(_TELLING.fullmatch, said))
    initials = [[word[0]] + [""] * (word not in {said[0], *telling}) for word in words]
    for stem in map("".join, product(*initials)):
        # 中医院 and 中院 are not the 中心医院.
        if len(stem) > 1 or telling or kind in _KNOWN_BY_ONE_INITIAL:
            forms.update(stem + end for end in KINDS[kind])
        elif kind == "委员会":
            forms.add(f"{stem}委")
        if len(stem) > 1 and words[0] == said[0]:
            forms.update(said[0] + stem[1:] + end for end in KINDS[kind] if end != "会")
    whole = [[word] + [""] * (word in (*_UNSAID, *_GENERAL) and word != said[0]) for word in words]
    for stem in map("".join, product(*whole)):
        if len(stem) > 1 or telling:
            forms.update(stem + end for end in (kind, *KINDS[kind]) if end != "会")
    forms.update(word for word in said if [word] == said and word in _SAID_WITHOUT_ITS_KIND)
    return frozenset(forms)


def abbreviations(key: str) -> set[str]:
    """Return the forms that say whose unit it is, or need not."""
    if not (institution := parse_institution(key)):
        return set()
    owners = {institution.owner, institution.owner + institution.division}
    forms = {owner + unit for owner in owners for unit in unit_forms(institution.unit)}
    return forms | initialisms(key).keys()


def initialisms(key: str) -> dict[str, float]:
    """Return the forms that stand with no place before them, each with its expected bearers."""
    bank = _BANK.fullmatch(key)
    forms = dict.fromkeys((*known_as(key), *plain_names(key)), _NATIONAL)
    forms |= _attested().get(without_nation(bank[1] if bank else key), {})
    if not (institution := parse_institution(key)):
        return forms
    owner, _, unit, _ = institution
    if owner in NATIONS:
        # Every city has a 统计局, and every country a 外交部.
        bare = () if unit.endswith(("学", "学院", "医院", "协会", "中心")) else unit_forms(unit)
        forms |= {
            form: _OF_ANY_NATION if form == unit else _NATIONAL
            for form in bare
            if len(form) > 2 and not _LOCAL.search(form) and (form == unit or _is_attested(form))
        }
    if unit.endswith(("大学", "科学院", "协会")):
        made = (owner[0] + form for form in unit_forms(unit) - {unit} if len(form) in (2, 3))
        forms = dict.fromkeys(made, _INITIALS) | forms
    if unit == "大学" and commonness_of(owner[0] + "大") < _EVERYDAY:
        forms.setdefault(owner[0] + "大", _ONE_INITIAL)
    if owner.endswith("公安局") and (station := _STATION.fullmatch(unit)):
        forms |= dict.fromkeys((f"{station[1]}公安分局", f"公安{station[1]}分局"), _INITIALS)
    hospital = _NAMED_HOSPITAL.fullmatch(unit)
    if hospital and owner.endswith(("大学", "学院")) and not _ANY_HOSPITAL.search(unit):
        forms[hospital[1]] = _INITIALS
    return forms


def without_nation(name: str) -> str:
    """中国工商银行 is mostly written 工商银行, but 中国银行 never 银行."""
    return name.removeprefix("中国") if len(name) > 4 else name


def _is_attested(form: str) -> bool:
    return rjieba.has_word(form) or commonness_of(form[-3:]) >= _ATTESTED


def _words(stem: str) -> list[str]:
    words = []
    for at, part in enumerate(re.split(f"({_WORD.pattern})", stem)):
        for word in [part] if at % 2 else rjieba.cut(part):
            words += [word[:2], word[2:]] if len(word) > 3 and not at % 2 else [word]
    return [word for word in words if word not in "和与及、"]


@cache
def _attested() -> dict[str, dict[str, float]]:
    """Two characters (北大, 工行) are an institution only where the news shows that they are."""
    table: dict[str, dict[str, float]] = orjson.loads((WEIGHTS / FILENAME).read_bytes())
    return table

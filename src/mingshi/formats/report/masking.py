"""Hide identity and phone numbers. A long number is hidden unless it is plainly something else."""

import re
from collections.abc import Iterable

from mingshi.records import Span
from mingshi.text.fold import fold

_BIRTHDAY = r"\d\d(?:0[1-9]|1[0-2])[0-3]\d"
# A resident's number of 18 or 15 digits, a mobile's, and those of Taiwan, Hong Kong and Macao.
_UNMISTAKABLE = re.compile(
    rf"(?<!\d)(?:[1-8]\d{{5}}(?:(?:19|20){_BIRTHDAY}\d{{3}}[\dx]|{_BIRTHDAY}\d{{3}})"
    r"|(?:(?:00)?86)?1[3-9]\d{9}|(?<![a-z])[a-z][12]\d{8}|[a-z]?\d{6,7}\([\da]\))(?!\d)"
)
_NUMBER = re.compile(r"[\d*](?:[\d*×x]|[ .()\n-]{1,3}(?=[\d*]))*")
_LABEL = (
    "身[份分]|证件|证号|护照|通行证|电话|手机|座机|传真|致电|拨打|联[系络]|微信"
    r"|phone|mobile|passport|identi|(?<![a-z])(?:tel|fax|hkid|id[ _]?(?:no|num|card))"
)
_LABELLED = re.compile(rf"(?:{_LABEL})[^\d,;。]{{0,10}}$")
_AMOUNT_FOLLOWS = re.compile(r"(?:金额|余额|标的额?|[案序文]号|[¥￥$])[:为 ]*$")
_UNIT = re.compile(r" ?(?:[余多]?[美港欧日]?元|[万亿股吨%]|平方|人次|[a-z])")
_DECIMAL = re.compile(r"\d{1,7}\.\d{1,4}|\d{1,9}\.\d\d")
_DAY = rf"(?:19|20)(?:{_BIRTHDAY}|\d\d(?:0[1-9]|1[0-2])|\d\d(?:[ .-]+\d\d?(?!\d)){{0,3}})"
_DATES = re.compile(rf"(?:\d\d?[ .-]+){{0,2}}{_DAY}(?:[ -]+{_DAY})*")
_LONG, _LONG_IF_LABELLED, _LABEL_REACH = 7, 4, 24


def masked(text: str, header: str = "") -> str:
    """Return text of the same length. `header` is that of the column which holds it."""
    folded = fold(text)
    labelled = bool(re.search(_LABEL, fold(header)))
    before = fold(header) + ":"
    numbers = (
        found.span()
        for found in _NUMBER.finditer(folded)
        if _is_private(found, before + folded[max(found.start() - _LABEL_REACH, 0) : found.start()])
        or (labelled and _digits(found[0]) >= _LONG_IF_LABELLED)
    )
    return _starred(text, [*numbers, *(found.span() for found in _UNMISTAKABLE.finditer(folded))])


def masked_id(text: str) -> str:
    """Ids and addresses are full of long numbers, and useless without them."""
    return _starred(text, (found.span() for found in _UNMISTAKABLE.finditer(fold(text))))


def _is_private(found: re.Match[str], before: str) -> bool:
    number, text, digits = found[0], found.string, _digits(found[0])
    if _LABELLED.search(before) and digits >= _LONG_IF_LABELLED:
        # 联系人于2019年 gives a year, and 电话20190312 a number.
        return digits >= _LONG or not text.startswith("年", found.end())
    if _DATES.fullmatch(number) or _DECIMAL.fullmatch(number) or _AMOUNT_FOLLOWS.search(before):
        return False
    if _UNIT.match(text, found.end()) and (digits < 11 or number.isdecimal()):
        return False
    # An excerpt may open in the middle of a number.
    cut_off = found.start() == 0 and text.startswith((",", ";", ")"), found.end())
    return digits >= (_LONG_IF_LABELLED if cut_off else _LONG)


def _digits(number: str) -> int:
    return sum(char.isdecimal() or char in "*×x" for char in number)


def _starred(text: str, spans: Iterable[Span]) -> str:
    """The start is kept, not the end: with a birth date and a county, that would give the rest."""
    chars = list(text)
    for start, end in spans:
        places = [at for at in range(start, end) if text[at].isalnum()]
        for at in places[3 if end - start > 10 else 1 :]:
            chars[at] = "*"
    return "".join(chars)

"""The parts of a registered name: 苏州, 澜泽光电科技 and 股份有限公司. All text here is folded."""

import re
from functools import cache
from typing import NamedTuple

from mingshi.text.lexicon import lexicon

LEGAL_FORM = (
    r"(?:股份)?有限(?:责任)?公司|股份公司|合伙企业(?:\((?:有限|特殊普通|普通)合伙\))?"
    r"|\((?:有限|特殊普通|普通)合伙\)|有限合伙(?:企业)?|(?:株式|有限|合同)会社"
)
_ENDING = re.compile(rf"(?:{LEGAL_FORM}|总?公司|(?<=集团)|(?<=事务所|合作社)|(?<=...厂))$")
_BRACKETS = re.compile(r"\(([^()]*)\)")
_DIVISION = re.compile(
    r"[省县]|市(?!场|政(?![府协]))|(?:(?:\w{1,3}?族){1,2}|维吾尔)?自治[区州县]|经济特区|特别行政区"
)
_DISTRICT = re.compile(
    r"\w\w区(?!块)|\w{0,4}?(?:开发|高新|保税|自贸|试验|工业园|新)区(?:\w\w片区)?"
)
_JAPANESE_FORM = "株式会社"
_NATION = {"中国": "000000", "台湾": "710000", "香港": "810000", "澳门": "820000"}
_SHORTEST_BODY, _LONGEST_PLACE = 2, 7
_CODE_DIGITS = 6


class Firm(NamedTuple):
    """`place` opens the name, without its 省 or 市, and `seat` is one that stands in brackets."""

    place: str
    body: str
    seat: str
    is_joint_stock: bool


def parse_firm(key: str) -> Firm | None:
    """Return the parts of a firm's registered name, or None if it is no such name."""
    if key.startswith(_JAPANESE_FORM):
        key = key.removeprefix(_JAPANESE_FORM) + _JAPANESE_FORM
    if not (ending := _ENDING.search(key)):
        return None
    body, seat = key[: ending.start()], ""
    if "(" in body:
        seat = next((each for each in _BRACKETS.findall(body) if each != "集团"), "")
        body = body.replace(f"({seat})", "").replace("(", "").replace(")", "")
    place, size = opening_place(body)
    # As in 江苏省常州市.
    while size > len(place) and (inner := opening_place(body, size))[1] > size + len(inner[0]):
        place, size = inner
    if place and (district := _DISTRICT.match(body, size)):
        size = district.end()
    if len(body) - size < _SHORTEST_BODY:
        place, size = "", 0
    if len(body) < _SHORTEST_BODY:
        return None
    return Firm(place, body[size:], opening_place(seat)[0] or seat, "股份" in ending[0])


def has_legal_form(key: str) -> bool:
    return bool(re.search(LEGAL_FORM, key))


def opening_place(text: str, start: int = 0) -> tuple[str, int]:
    """Return the short name of the place at `start`, and where it ends with its 省 or 市."""
    for place in _places_by_opening().get(text[start : start + 2], ()):
        if text.startswith(place, start):
            end = start + len(place)
            division = _DIVISION.match(text, end)
            return place, division.end() if division else end
    if text.startswith(("市", "县"), start + 2) and _DIVISION.match(text, start + 2):
        return text[start : start + 2], start + 3
    return "", start


def closing_place(text: str, end: int) -> tuple[str, int]:
    """Return the short name of the known place that ends at `end`, and where it starts."""
    for start in range(max(end - _LONGEST_PLACE, 0), end - 1):
        if text[start : start + 2] in _places_by_opening():
            place, its_end = opening_place(text[:end][start:])
            if start + its_end == end:
                return place, start
    return "", end


def place_codes(place: str) -> list[str]:
    """Return the divisions that a place can mean, each cut to the digits that tell it apart."""
    codes = [_NATION[place]] if place in _NATION else lexicon()["divisions"].get(place, ())
    return [re.sub("(?:00)+$", "", code) for code in codes]


def place_level(place: str) -> int:
    """Return 0 for the nation, 1 for a province, 2 for a city, and 3 for a county or no place."""
    return min((len(code) for code in place_codes(place)), default=_CODE_DIGITS) // 2


def places_nest(one: str, other: str) -> bool:
    """Whether one of the places lies in the other."""
    pairs = ((a, b) for a in place_codes(one) for b in place_codes(other))
    return one == other or any(a.startswith(b) or b.startswith(a) for a, b in pairs)


@cache
def _places_by_opening() -> dict[str, list[str]]:
    divisions = lexicon()["divisions"]
    short = {name for name in divisions if name[-1] not in "省市" and "自治" not in name}
    places: dict[str, list[str]] = {}
    for name in sorted({*short, *_NATION}, key=lambda name: (-len(name), name)):
        if not (name[-1] == "县" and name[:-1] in short) and not name.endswith("行政区"):
            places.setdefault(name[:2], []).append(name)
    return places

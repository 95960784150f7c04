"""Group the documents on a placeholder such as 张某某, who is somebody else in every case."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from mingshi.default.clues import Clues
from mingshi.facts.compare import compare, rules_out
from mingshi.text.likeness import likeness, wording
from mingshi.text.places import kinship, place_names
from mingshi.text.terms import commonness_of

# Cases of one kind share their formulas, so alike words must come with a shared particular.
_RETOLD_FROM, _ALIKE_FROM = 0.6, 0.07
_PARTICULARS = 3
_FIGURE = re.compile(
    r"(?<![\d.])(\d+(?:\.\d+)?|[一二两三四五六七八九十][一二三四五六七八九十百千]*)([万余多]*[^\W\d])"
)
_DAY = re.compile(r"\d\d?月\d\d?日")
_VENUE = re.compile(
    "花园|小区|幼儿园|工作室|酒店|宾馆|超市|广场|大厦|[中小]学|俱乐部|会所|网吧|公司"
)
_BETWEEN_WORDS, _RARE = frozenset("在的于至到与和从由对向将被以及该一了系为是家个市县区镇村"), 9
_OF_TIME = "年月日时点分天"
# A particular that so many documents share tells nothing.
_MOST_SHARING = 60


def cases(clues: Sequence[Clues], keys: Mapping[int, str]) -> list[list[int]]:
    """Equal `keys` end up together, and different ones never."""
    texts = [each.surroundings for each in clues]
    words = list(map(wording, texts))
    places = [{codes for codes, _, _ in place_names(text) if codes} for text in texts]
    having: dict[object, list[int]] = defaultdict(list)
    for at, text in enumerate(texts):
        rarest = sorted(words[at], key=lambda key: (-words[at][key], key))[:3]
        for particular in (*_figures(text), *places[at], *_venues(text), *rarest):
            having[particular].append(at)
    pairs = {
        p for rows in having.values() if len(rows) <= _MOST_SHARING for p in combinations(rows, 2)
    }

    groups = {at: [at] for at in range(len(clues))}
    firsts: dict[str, int] = {}
    decided = [(firsts.setdefault(key, at), at) for at, key in keys.items()]
    for first, second in (*decided, *sorted(pairs)):
        if groups[first] is groups[second]:
            continue
        both = groups[first] + groups[second]
        if len({keys[at] for at in both if at in keys}) > 1:
            continue
        alike = likeness(words[first], words[second])
        if (first in keys and second in keys) or (
            alike >= _ALIKE_FROM
            and _is_one_case(alike, texts[first], texts[second], places[first], places[second])
            and not rules_out(compare(clues[first].record, clues[second].record))
        ):
            groups.update(dict.fromkeys(both, both))
    return list({group[0]: sorted(group) for group in groups.values()}.values())


def _is_one_case(
    alike: float, own: str, theirs: str, here: set[tuple[str, ...]], there: set[tuple[str, ...]]
) -> bool:
    kin = [kinship(a, b) for a in here for b in there]
    if kin and all(part for _, part in kin):
        return False
    # One for a province that both name, and two for a city.
    place = max((min(levels, 2) for levels, part in kin if not part), default=0)
    days = [set(_DAY.findall(text)) for text in (own, theirs)]
    figures = len(_figures(own) & _figures(theirs))
    figures += _PARTICULARS * bool(_venues(own) & _venues(theirs))
    if all(days) and days[0].isdisjoint(days[1]):
        return place == 2 and figures > 1
    return alike >= _RETOLD_FROM or place + figures + (alike > 2 * _ALIKE_FROM) >= _PARTICULARS


def _venues(folded: str) -> set[str]:
    """Return the estates, shops and schools that have a name of their own."""
    named = (
        folded[found.start() - size : found.end()]
        for found in _VENUE.finditer(folded)
        for size in range(2, min(found.start(), 4) + 1)
    )
    return {each for each in named if each.isalpha() and "某" not in each and _is_a_brand(each[:2])}


def _is_a_brand(pair: str) -> bool:
    return commonness_of(pair) < _RARE and _BETWEEN_WORDS.isdisjoint(pair)


def _figures(folded: str) -> set[str]:
    """Return the days, and the counts with their units."""
    counts = _FIGURE.findall(folded)
    telling = (
        count + unit for count, unit in counts if unit not in _OF_TIME and count not in "一1"
    )
    return {*telling, *_DAY.findall(folded)}

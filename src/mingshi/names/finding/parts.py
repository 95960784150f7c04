"""Find a name of several parts by some of them: 韦列先科夫, 叶尔肯, 玛格丽特·索恩伯里."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product

from rapidfuzz.distance import Indel

from mingshi.names.finding.hits import Hit
from mingshi.names.finding.pointers import Crowd, Person, Surroundings, gist, shared_nouns
from mingshi.names.finding.titles import TITLES
from mingshi.names.guesses import Kind
from mingshi.names.latin.sounds import in_pinyin
from mingshi.names.shapes import HAN
from mingshi.recognize.finder import Finder
from mingshi.records import Entry, Span
from mingshi.text.fold import CHINESE, DOT, fold, name_key
from mingshi.text.terms import commonness_of
from mingshi.text.words import is_cut

_JOINER = re.compile(rf" ?[{DOT}.] ?|-")
_JOINED_BEFORE = re.compile(rf"(?<=\w) ?[{DOT}-] ?$|(?<=[^\d\W])\.$")
_JOINED_AFTER = re.compile(rf" ?[{DOT}-] ?[^\W\d]")
_INITIAL = re.compile(r"(?<![a-z])[a-z] ?[·.] ?$")
_PART_BEFORE = re.compile(rf"([{HAN}]{{2,12}}) ?[{DOT}] ?$")
_PART_AFTER = re.compile(rf" ?[{DOT}] ?([{HAN}]{{2,12}})")
_ALIKE, _RESPELLED = 0.8, 5.0
_REACH = 24
_NOUNS = 3
_RARE_SIZE, _RARE = 4, 6
_FIRST_AND_LAST, _RARE_PART, _PART, _COMMON_PART = 3.0, 20.0, 1e3, 1e5
_FIRST, _LAST = 0, -1


def name_parts(name: str) -> list[str]:
    """Return the folded parts of a transliterated name, or nothing for any other."""
    parts = _JOINER.split(fold(name))
    return parts if len(parts) > 1 and CHINESE.match(parts[_LAST]) else []


class PartSpotter:
    def __init__(self, entries: Iterable[tuple[str, Entry]]) -> None:
        """Each entry comes with its name, or an alias, that has parts."""
        self._people = [
            (Person(name_key(n), fold(gist(entry))), name_parts(n)) for n, entry in entries
        ]

    @cached_property
    def _bearers(self) -> dict[str, list[tuple[Person, list[str]]]]:
        bearers: dict[str, list[tuple[Person, list[str]]]] = {}
        for person, parts in self._people:
            for part in {parts[_FIRST], parts[_LAST]}:
                if len(part) > 1 and CHINESE.match(part):
                    bearers.setdefault(name_key(part), []).append((person, parts))
        return bearers

    @cached_property
    def _finder(self) -> Finder:
        return Finder({part: part for part in self._bearers})

    def find(self, text: str, folded: str, hits: list[Hit]) -> list[Hit]:
        places: dict[str, list[Span]] = {}
        for part, span in self._finder.find(text):
            places.setdefault(part, []).append(span)
        joined = [hit for part in places for hit in self._joined(folded, part, places[part])]
        joined += (hit for part in places for hit in self._respelled(folded, part, places[part]))
        named = {hit.listed for hit in (*hits, *joined)}
        alone = [hit for part in places for hit in self._alone(folded, part, places[part], named)]
        whole = {(hit.listed, hit.span[1]) for hit in hits}
        return [*hits, *(hit for hit in joined if (hit.listed, hit.span[1]) not in whole), *alone]

    def _joined(self, folded: str, part: str, spans: list[Span]) -> Iterator[Hit]:
        """Find the first and the last part together, where either side lacks the middle ones."""
        for start, end in spans:
            if not _is_joined_before(folded, start):
                continue
            for person, parts in self._bearers[part]:
                middle = "" if len(parts) > 2 else rf"(?:\w{{1,8}}(?:{_JOINER.pattern})+)?"
                opening = rf"{re.escape(parts[_FIRST])}(?:{_JOINER.pattern})(?:[a-z][{DOT}.]+)?"
                first = max(start - _REACH, 0)
                if parts[_LAST] == part and (
                    found := re.search(f"{opening}{middle}$", folded[first:start])
                ):
                    span = first + found.start(), end
                    yield Hit.guessed(Kind.PARTS, person.key, span, _FIRST_AND_LAST)

    def _respelled(self, folded: str, part: str, spans: list[Span]) -> Iterator[Hit]:
        """Find a name whose other part is transliterated otherwise: 维克多 for 维克托."""
        for (start, end), (person, parts) in product(spans, self._bearers[part]):
            first = max(start - _REACH, 0)
            before, after = (
                _PART_BEFORE.search(folded, first, start),
                _PART_AFTER.match(folded, end),
            )
            if before and parts[_LAST] == part:
                pieces = [before[1][at:] for at in range(len(before[1]))]
                if size := _size_of_likest(parts[_FIRST], pieces):
                    span = before.end(1) - size, end
                    yield Hit.guessed(Kind.SHORT, person.key, span, _RESPELLED)
            if after and parts[_FIRST] == part:
                pieces = [after[1][: at + 1] for at in range(len(after[1]))]
                if size := _size_of_likest(parts[_LAST], pieces):
                    span = start, after.start(1) + size
                    yield Hit.guessed(Kind.SHORT, person.key, span, _RESPELLED)

    def _alone(self, folded: str, part: str, spans: list[Span], named: set[str]) -> Iterator[Hit]:
        alone = [
            (start, end)
            for start, end in spans
            if not _is_joined_before(folded, start)
            or _INITIAL.search(folded, max(start - 4, 0), start)
            if not _JOINED_AFTER.match(folded, end)
        ]
        is_someone_elses = len(alone) < len(spans)
        alone = [span for span in alone if _is_whole(folded, span)]
        bearers = self._bearers[part]
        keys = sorted({person.key for person, _ in bearers} & named)
        # If the text joins the part to another, it speaks of someone else who has it.
        if alone and not keys and not is_someone_elses:
            keys = self._pointed_to(folded, part, alone)
        for key in keys:
            yield from (Hit.guessed(Kind.PART, key, span, _part_bearers(part)) for span in alone)

    def _pointed_to(self, folded: str, part: str, spans: list[Span]) -> list[str]:
        """A surname needs less than a first name, and a rare one is a pointer in itself."""
        bearers = self._bearers[part]
        surroundings = [Surroundings.of(folded, span) for span in spans[:3]]
        crowd = Crowd([person for person, _ in bearers])
        for around in surroundings:
            if keys := crowd.pointed_to(around, bool):
                return keys
        shared = {
            person.key: max(
                shared_nouns(person.description.replace(part, " "), each) for each in surroundings
            )
            for person, parts in bearers
            if parts[_LAST] == part
        }
        most = max(shared.values(), default=0)
        is_enough = most >= _NOUNS + (len(part) < 3) or _part_bearers(part) == _RARE_PART
        return sorted(key for key, count in shared.items() if count == most and is_enough)


def _size_of_likest(listed: str, pieces: list[str]) -> int:
    """Return 0 if none sounds much like the listed part, or if one is that part itself."""
    if listed in pieces:
        return 0
    likeness, size = max(
        (Indel.normalized_similarity(in_pinyin(listed), in_pinyin(each)), len(each))
        for each in pieces
    )
    return size if likeness >= _ALIKE and size > 1 else 0


def _is_joined_before(folded: str, start: int) -> bool:
    return bool(_JOINED_BEFORE.search(folded[max(start - 4, 0) : start]))


def _is_whole(folded: str, span: Span) -> bool:
    """罗斯 is a piece of 俄罗斯. Only a short part is likely to be a piece of an unknown name,
    and not even that after a title.
    """
    start, end = span
    is_doubtful = end - start < 3 and not folded.endswith(tuple(TITLES), 0, start)
    return all(is_cut(folded, at, unknown_words=is_doubtful) for at in span)


def _part_bearers(part: str) -> float:
    if len(part) < 3:
        return _COMMON_PART
    seen = min(commonness_of(part[at : at + 3]) for at in range(len(part) - 2))
    return _RARE_PART if len(part) >= _RARE_SIZE and seen <= _RARE else _PART

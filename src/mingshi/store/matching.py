"""Recognise the people of an edited KB by id, name and facts.

A decision follows only a sure match. Otherwise it lapses, and a person is asked again.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import takewhile

from mingshi.facts import columns
from mingshi.facts.compare import Match, compare
from mingshi.facts.dates import YEAR
from mingshi.facts.entries import record_of
from mingshi.facts.record import BIRTH, DEATH, IDENTITY, SEX
from mingshi.records import CONTENT_ID, Entry
from mingshi.text.fold import fold, name_key

_CLAUSE_END = re.compile(r"[,;。、:!?/|\s]+|\.(?!\d)")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_DATE = re.compile(r"[12]\d{3}年[\d月日]*")
# These columns are compared as facts, however they are written.
_TYPED = (SEX, BIRTH, DEATH, IDENTITY, columns.AGE)
_TELLING = (columns.EMPLOYER, columns.PROSE, columns.ASSOCIATE)
_TRUE_OF_MANY = re.compile("党员|学历|学位|研究生|族$|国籍|居留权|出?生于?$")
_TOWN = re.compile(r"(?:\w{2,3}省)?(\w{2,4}?[市县])")
_LEAST_TELLING = 3
_LEAST_SHARED_START = 4
# With a steady id, this much of what told the person may go for each letter that stays.
_LOST_PER_KEPT = 3


class Sketch:
    """What an entry says of its person, clause by clause, whatever the punctuation or headers."""

    def __init__(self, entry: Entry, person: int = 0, live: bool = True) -> None:
        self.entry, self.person, self.live = entry, person, live
        self.name = name_key(entry.name)

    @cached_property
    def clauses(self) -> dict[str, str]:
        """Each clause, with the field of its column."""
        cells = [(columns.field_of(header), value) for header, value in self.entry.columns]
        return {
            letters: field
            for field, value in ((columns.PROSE, self.entry.text), *cells)
            if field != columns.BOOKKEEPING
            for clause in _CLAUSE_END.split(fold(value))
            if (letters := _NOT_A_LETTER.sub("", clause))
        }

    @cached_property
    def letters(self) -> str:
        return "".join(self.clauses)

    @cached_property
    def parts(self) -> dict[str, str]:
        """The clauses that are compared as words, without their dates."""
        worded = ((each, field) for each, field in self.clauses.items() if field not in _TYPED)
        return {part: field for each, field in worded if (part := _DATE.sub("", each))}

    @cached_property
    def telling(self) -> list[str]:
        """The parts that could tell namesakes apart. A title or a degree could not."""
        titles = {post.title for post in record_of(self.entry).posts}
        return [
            part
            for part, field in self.parts.items()
            if field in _TELLING and len(part) >= _LEAST_TELLING
            if part not in titles and not _TRUE_OF_MANY.search(part)
        ]

    @property
    def towns(self) -> set[str]:
        return {found[1] for part in self.telling if (found := _TOWN.match(part))}

    @property
    def is_unnumbered(self) -> bool:
        """Whether it is in the present list, and that has no ids: then any edit gives a new one."""
        return self.live and bool(CONTENT_ID.fullmatch(self.entry.id))


def recognise(arrivals: Sequence[Entry], known: Sequence[Sketch]) -> dict[Entry, int]:
    """Return the person of each arrival that is surely one of those known."""
    matcher = _Matcher([Sketch(entry) for entry in arrivals], known)
    matcher.match(lambda each: (each.name, each.entry.id, each.letters))
    matcher.match(lambda each: (each.name, each.letters), lambda old, _: bool(old.letters))
    matcher.match(lambda each: each.letters, _renamed)
    matcher.match(lambda each: each.name, _only_added_to)
    if not matcher.ids_shifted():
        matcher.match(lambda each: each.entry.id, _edited_in_place)
    matcher.match(lambda each: each.name, _mostly_kept)
    matcher.match(lambda each: each.name, lambda old, new: old.is_unnumbered and _kept(old, new))
    return matcher.persons


class _Matcher:
    def __init__(self, arrivals: list[Sketch], known: Sequence[Sketch]) -> None:
        self._arrivals, self._known = arrivals, list(known)
        self._ids = {old.person: old.entry.id for old in known if old.live}
        self.persons: dict[Entry, int] = {}

    def match(
        self,
        key: Callable[[Sketch], Hashable],
        same: Callable[[Sketch, Sketch], bool] = lambda old, new: True,
    ) -> None:
        """Pair those with an equal key that pass the test with each other, and with no rival."""
        alike = defaultdict(list)
        for old in self._known if self._arrivals else ():
            alike[key(old)].append(old)
        pairs = {
            (new.entry, old.person)
            for new in (self._arrivals if alike else ())
            for old in alike.get(key(new), ())
            if same(old, new)
        }
        entries, persons = Counter(e for e, _ in pairs), Counter(p for _, p in pairs)
        self.persons |= {e: p for e, p in pairs if entries[e] == persons[p] == 1}
        taken = set(self.persons.values())
        self._arrivals = [new for new in self._arrivals if new.entry not in self.persons]
        self._known = [old for old in self._known if old.person not in taken]

    def ids_shifted(self) -> bool:
        """Whether somebody's id went to another, as when a list is numbered by its rows."""
        before, now = set(self._ids.values()), {new.entry.id for new in self._arrivals}
        return any(
            (old := self._ids.get(person, entry.id)) != entry.id
            and (entry.id in before or old in now)
            for entry, person in self.persons.items()
        )


def _renamed(old: Sketch, new: Sketch) -> bool:
    return bool(old.telling) and old.name in map(name_key, new.entry.aliases)


def _only_added_to(old: Sketch, new: Sketch) -> bool:
    if not old.clauses or not old.clauses.keys() <= new.clauses.keys():
        return False
    return old.is_unnumbered or bool(old.telling) or _has_own_fact(old, new)


def _edited_in_place(old: Sketch, new: Sketch) -> bool:
    if not old.live or _conflict(old, new):
        return False
    if old.name not in map(name_key, (new.entry.name, *new.entry.aliases)):
        return _kept(old, new) and bool(old.telling)  # The name was corrected.
    if all(_is_within(part, new) for part in old.parts) or _agreements(old, new):
        return True
    if old.towns & new.towns:  # A transfer within one town.
        return True
    kept = sum(_kept_letters(part, new) for part in old.telling)
    return kept > 0 and sum(map(len, old.telling)) - kept <= _LOST_PER_KEPT * kept


def _mostly_kept(old: Sketch, new: Sketch) -> bool:
    if not old.live or _conflict(old, new):
        return False
    kept = sum(len(part) for part in old.telling if part in new.parts)
    return _has_own_fact(old, new) or (kept > 0 and 2 * kept >= sum(map(len, old.telling)))


def _kept(old: Sketch, new: Sketch) -> bool:
    return old.parts.keys() <= new.parts.keys() and not _conflict(old, new)


def _is_within(part: str, new: Sketch) -> bool:
    return part in new.parts or (part in new.letters and f"副{part}" not in new.letters)


def _kept_letters(part: str, new: Sketch) -> int:
    """A post begins with its employer, which a promotion keeps."""
    if _is_within(part, new):
        return len(part)
    shared = max((_shared_start(part, other) for other in new.parts), default=0)
    return shared if shared >= _LEAST_SHARED_START else 0


def _shared_start(first: str, second: str) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))


def _facts(old: Sketch, new: Sketch) -> list[Match]:
    return compare(record_of(old.entry), record_of(new.entry))


def _agreements(old: Sketch, new: Sketch) -> list[Match]:
    found = _facts(old, new)
    return [m for m in found if m.field in (BIRTH, IDENTITY) and m.level == "agrees" and m.own.sure]


def _has_own_fact(old: Sketch, new: Sketch) -> bool:
    """Whether they share what hardly any namesake would: a number, or a month of birth."""
    return any(
        match.field == IDENTITY or match.own.value[1] - match.own.value[0] < 100
        for match in _agreements(old, new)
    )


def _conflict(old: Sketch, new: Sketch) -> bool:
    if old.clauses.keys() <= new.clauses.keys():
        return False
    conflicts = (each for each in _facts(old, new) if each.level == "conflicts" and each.decisive)
    return not all(each.field == BIRTH and _is_slip(each) for each in conflicts)


def _is_slip(birth: Match) -> bool:
    """Whether one digit of the date was corrected, or two swapped, or the year by a little."""
    old, new = birth.own.value[0], birth.theirs.value[0]
    changed = [pair for pair in zip(f"{old:08d}", f"{new:08d}", strict=True) if pair[0] != pair[1]]
    swapped = len(changed) == 2 and changed[0] == changed[1][::-1]
    return len(changed) == 1 or swapped or abs(old - new) in (YEAR, 2 * YEAR)

"""Recognise the people of an edited KB by id, name and facts.

A decision follows only a sure match. Otherwise it lapses, and a person is asked again.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import takewhile

from mingshi.records import Entry
from mingshi.text.fold import fold, name_key

_CLAUSE_END = re.compile(r"[,;。、:!?()/|\s]+|\.(?!\d)")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"\d+")
_CONTENT_ID = re.compile(r"[0-9a-f]{16}")
_LEAST_TELLING = 3
_LEAST_PREFIX = 4
# With a steady id, this much of what told the person may go for each letter that stays.
_LOST_PER_KEPT = 3
_BOOKKEEPING = re.compile("更新|录入|修改|风险|电话|手机|状态|来源|updat|modif|risk|phone|status")
_COMMON = re.compile("性别|职[务位称业]|民族|学历|省|地区|国籍|类[型别]|sex|gender|title|position")
_IDENTITY = re.compile(r"\d{17}[\dx]")


class Sketch:
    """What an entry says of its person, in parts, whatever the punctuation or the headers."""

    def __init__(self, entry: Entry, person: int = 0, live: bool = True) -> None:
        self.entry, self.person, self.live = entry, person, live
        self.name = name_key(entry.name)

    @cached_property
    def parts(self) -> dict[str, bool]:
        """Whether each part could tell namesakes apart. A sex or a title could not."""
        parts: dict[str, bool] = {}
        for header, value in (("", self.entry.text), *self.entry.columns):
            if not _BOOKKEEPING.search(name_key(header)):
                for part in filter(None, map(_plain, _CLAUSE_END.split(fold(value)))):
                    telling = len(part) >= _LEAST_TELLING and not part.isdecimal()
                    telling = (telling or len(part) > 4) and not _COMMON.search(name_key(header))
                    parts[part] = telling or parts.get(part, False)
        return parts

    @cached_property
    def letters(self) -> str:
        return "".join(self.parts)

    @cached_property
    def birth(self) -> str:
        found = re.search(
            r"出生\D{0,3}([12]\d{3})|([12]\d{3})年[\d月日]*出?生", self.entry.description
        )
        return found[1] or found[2] if found else ""

    @cached_property
    def fixed(self) -> tuple[set[str], set[str]]:
        return self.parts.keys() & {"男", "女"}, set(_IDENTITY.findall(" ".join(self.parts)))


def recognise(arrivals: Sequence[Entry], known: Sequence[Sketch]) -> dict[Entry, int]:
    """Return the person of each arrival that is surely one of those known."""
    matcher = _Matcher([Sketch(entry) for entry in arrivals], known)
    matcher.match(lambda each: (each.name, each.entry.id, each.letters))
    matcher.match(lambda each: (each.name, each.letters), lambda old, _: bool(old.letters))
    matcher.match(lambda each: each.name, _only_added_to)
    if not matcher.ids_shifted():
        matcher.match(lambda each: each.entry.id, _edited_in_place)
    matcher.match(lambda each: each.name, _mostly_kept)
    matcher.match_lone_namesakes()
    return matcher.persons


class _Matcher:
    def __init__(self, arrivals: list[Sketch], known: Sequence[Sketch]) -> None:
        self._all_arrivals, self._all_known = arrivals, known
        self._arrivals, self._known = arrivals, list(known)
        self.persons: dict[Entry, int] = {}

    def match(
        self,
        key: Callable[[Sketch], Hashable],
        same: Callable[[Sketch, Sketch], bool] = lambda old, new: True,
    ) -> None:
        """Pair those with an equal key that pass the test with each other, and with no rival."""
        alike = defaultdict(list)
        for old in self._known:
            alike[key(old)].append(old)
        pairs = {
            (new.entry, old.person)
            for new in self._arrivals
            for old in alike.get(key(new), ())
            if same(old, new)
        }
        entries, persons = Counter(e for e, _ in pairs), Counter(p for _, p in pairs)
        self.persons |= {e: p for e, p in pairs if entries[e] == persons[p] == 1}
        taken = set(self.persons.values())
        self._arrivals = [new for new in self._arrivals if new.entry not in self.persons]
        self._known = [old for old in self._known if old.person not in taken]

    def match_lone_namesakes(self) -> None:
        """In a list without ids, a bare name that gains a description is all that is left to do."""
        self.match(
            lambda each: each.name,
            lambda old, new: old.live and not _has_id(old) and _holds_all(old, new),
        )

    def ids_shifted(self) -> bool:
        """Whether somebody's id went to another, as when they are numbered by row."""
        before = {old.person: old for old in self._all_known if old.live}
        ids = {old.entry.id for old in before.values()}
        if any(
            person in before and before[person].entry.id != entry.id and entry.id in ids
            for entry, person in self.persons.items()
        ):
            return True
        taken = {entry.id for entry in self.persons}
        return any(old.live and old.entry.id in taken for old in self._known) and len(ids) == len(
            before
        )


def _only_added_to(old: Sketch, new: Sketch) -> bool:
    if not _holds_all(old, new):
        return False
    return any(old.parts.values()) or bool(old.letters and old.live and not _has_id(old))


def _edited_in_place(old: Sketch, new: Sketch) -> bool:
    if not old.live or _conflict(old, new):
        return False
    if old.name not in map(name_key, (new.entry.name, *new.entry.aliases)):
        return any(old.parts.values()) and _holds_all(old, new)  # The name was corrected.
    if all(_kept(part, new) or _extended(part, new) for part in old.parts):
        return True
    kept, lost = _weigh(old, lambda part: _kept_in_part(part, new))
    return kept >= _LEAST_TELLING and lost <= _LOST_PER_KEPT * kept


def _mostly_kept(old: Sketch, new: Sketch) -> bool:
    if not old.live or _conflict(old, new):
        return False
    if old.fixed[1] & new.fixed[1]:
        return True
    kept, lost = _weigh(old, lambda part: len(part) * _kept(part, new))
    same = any(telling and part in new.parts for part, telling in old.parts.items())
    return same and lost <= kept


def _weigh(old: Sketch, kept_of: Callable[[str], int]) -> tuple[int, int]:
    """Return how many letters of the telling parts are kept, and how many lost."""
    telling = [part for part, tells in old.parts.items() if tells]
    kept = sum(map(kept_of, telling))
    return kept, sum(map(len, telling)) - kept


def _holds_all(old: Sketch, new: Sketch) -> bool:
    return old.parts.keys() <= new.parts.keys()


def _kept(part: str, new: Sketch) -> bool:
    return part in new.parts or any(_year_corrected(part, other) for other in new.parts)


def _kept_in_part(part: str, new: Sketch) -> int:
    """A post begins with its employer, which a promotion keeps."""
    if _kept(part, new) or _extended(part, new):
        return len(part)
    shared = max((_shared_start(part, other) for other in new.parts), default=0)
    return shared if shared >= _LEAST_PREFIX else 0


def _shared_start(first: str, second: str) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))


def _extended(part: str, new: Sketch) -> bool:
    return part in new.letters and f"副{part}" not in new.letters


def _year_corrected(old: str, new: str, or_equal: bool = False) -> bool:
    """One number changed, as a slip of the hand or of memory would have it."""
    if or_equal and old == new:
        return True
    if len(old) != len(new) or _NUMBER.sub("", old) != _NUMBER.sub("", new):
        return False
    changed = [(a, b) for a, b in zip(old, new, strict=True) if a != b]
    years = [int(year[0]) for text in (old, new) if (year := re.search(r"[12]\d{3}", text))]
    if len(years) < 2:
        return False
    swapped = len(changed) == 2 and changed[0] == changed[1][::-1]
    return len(changed) == 1 or swapped or (len(changed) == 2 and abs(years[0] - years[1]) == 1)


def _conflict(old: Sketch, new: Sketch) -> bool:
    if old.birth and new.birth and not _year_corrected(old.birth, new.birth, True):
        return True
    return any(a and b and not a & b for a, b in zip(old.fixed, new.fixed, strict=True))


def _has_id(sketch: Sketch) -> bool:
    return not _CONTENT_ID.fullmatch(sketch.entry.id)


def _plain(clause: str) -> str:
    if date := re.fullmatch(r"([12]\d{3})\D(\d\d?)月?", clause):
        return f"{date[1]}{int(date[2]):02d}"
    return _NOT_A_LETTER.sub("", clause)

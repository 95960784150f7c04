"""Compare two records, field by field. A field that either lacks is unknown, and gives no match."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from mingshi.facts import dates
from mingshi.facts.identity import compare_numbers
from mingshi.facts.record import (
    ALIVE,
    BIRTH,
    DEATH,
    ETHNICITY,
    IDENTITY,
    ORIGIN,
    SEX,
    Claim,
    Days,
    Record,
)
from mingshi.records import Level
from mingshi.text.places import kinship

# An age is reported late and a lunar date runs behind, so a smaller gap than these proves nothing.
_LUNAR_YEARS, _AGE_YEARS, _CLEAR_AGE_YEARS = 0.15, 1.5, 4.0
_YOUNGEST_ACTIVE, _OLDEST_ACTIVE = 8, 105
_RANKS: dict[Level, int] = {"agrees": 0, "compatible": 1, "conflicts": 2}


class Match(NamedTuple):
    """How a document's claim stands to an entry's. A `decisive` one outweighs any topic."""

    field: str
    level: Level
    decisive: bool
    own: Claim
    theirs: Claim


Outcome = tuple[Level, bool] | None


def compare(own: Record, theirs: Record) -> list[Match]:
    """Return a match for each field: that of the surest claims and, among those, the kindest."""
    best: dict[str, tuple[tuple[int, int], Match]] = {}
    for match in _matches(own, theirs) if own.claims and theirs.claims else ():
        rank = -match.own.sure - match.theirs.sure, _RANKS[match.level]
        # The very number, anywhere in a text with the name, says that the nearer one is another's.
        rank = (-3, 0) if _identifies(match) else rank
        if match.field not in best or rank < best[match.field][0]:
            best[match.field] = rank, match
    return [match for _, match in best.values()]


def rules_out(matches: list[Match]) -> bool:
    """Whether a fact that cannot change conflicts, and no identity number says otherwise."""
    levels = {match.level for match in matches if match.decisive}
    return levels == {"conflicts"} and not any(map(_identifies, matches))


def _identifies(match: Match) -> bool:
    return match.field == IDENTITY and match.level == "agrees"


def _matches(own: Record, theirs: Record) -> Iterator[Match]:
    for first in own.claims:
        for second in theirs.claims:
            if first.field == second.field and first.field in _COMPARISONS:
                if outcome := _COMPARISONS[first.field](first, second):
                    level, clear = outcome
                    yield Match(
                        first.field, level, clear and first.sure and second.sure, first, second
                    )
            elif first.field == ALIVE and _outside_life(first.value, second):
                yield Match(second.field, "conflicts", False, first, second)
            elif second.field == ALIVE and _outside_life(second.value, first):
                yield Match(first.field, "conflicts", False, first, second)


def _sex(first: Claim, second: Claim) -> Outcome:
    return ("agrees", False) if first.value == second.value else ("conflicts", True)


def _ethnicity(first: Claim, second: Claim) -> Outcome:
    return "agrees" if first.value == second.value else "conflicts", False


def _identity(first: Claim, second: Claim) -> Outcome:
    level = compare_numbers(first.value, second.value)
    # A number that may be anyone's counts only where it is known to be this name's.
    if not (first.sure and second.sure) and (level != "agrees" or first.sure == second.sure):
        return None
    return (level, level != "compatible") if level else None


def _date(first: Claim, second: Claim) -> Outcome:
    a, b = first.value, second.value
    widest, gap = max(a[1] - a[0], b[1] - b[0]), dates.gap(a, b)
    if not gap:
        if widest > 15 * dates.YEAR:
            return None
        return "agrees" if widest < 100 or a == b else "compatible", False
    if widest > dates.YEAR:
        return ("conflicts", gap > _CLEAR_AGE_YEARS) if gap > _AGE_YEARS else None
    if _padded(a, b) or _padded(b, a):
        return "compatible", False
    # Registers that work the year out from an age are often one out.
    return "conflicts", gap > (1 if widest > 100 else _LUNAR_YEARS)


def _padded(first: Days, second: Days) -> bool:
    """A spreadsheet turns 1965年3月 into its first day, and 1965 into New Year's Day."""
    unit = dates.YEAR if first[0] % dates.YEAR == 101 else 100
    return first[0] == first[1] and first[0] % 100 == 1 and first[0] // unit == second[0] // unit


def _origin(first: Claim, second: Claim) -> Outcome:
    levels, part = kinship(first.value, second.value)
    if part and levels < 2:
        return "conflicts", False
    return "agrees" if levels >= 2 and not part else "compatible", False


def _outside_life(alive: Days, life: Claim) -> bool:
    if life.field == DEATH:
        return bool(alive[0] > life.value[1] + dates.YEAR)
    if life.field != BIRTH or not life.sure:
        return False
    first, last = life.value
    too_early = alive[1] < first + _YOUNGEST_ACTIVE * dates.YEAR
    return bool(too_early or alive[0] > last + _OLDEST_ACTIVE * dates.YEAR)


_COMPARISONS: dict[str, Callable[[Claim, Claim], Outcome]] = {
    SEX: _sex,
    BIRTH: _date,
    DEATH: _date,
    IDENTITY: _identity,
    ORIGIN: _origin,
    ETHNICITY: _ethnicity,
}
FIELDS = tuple(_COMPARISONS)

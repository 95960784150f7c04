"""Sex, birth, death, identity numbers, origin and ethnic group, each compared to a level."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from mingshi.default.features.draft import Draft
from mingshi.default.features.kind import Credit, Feature, Kind, Weighted, lowers, raises
from mingshi.default.features.pairing import Pairing
from mingshi.default.table import Table
from mingshi.facts.compare import FIELDS, Match, compare, rules_out
from mingshi.facts.dates import YEAR
from mingshi.facts.record import ALIVE, BIRTH, DEATH, IDENTITY, SEX, TYPE, Record
from mingshi.networks.mlp import Floats

# A conflict is clear, or rests on something inferred or changeable.
_GRADES = ("agrees", "compatible", "may conflict", "conflicts")
_LAST_DYNASTY_ENDS = 1912
_LIVING_MEMORY, _BRIEF = 1950, 80
_OF_OUR_TIME = re.compile(r"有限公司|现任|20[0-3]\d年")


def _extract(draft: Draft) -> None:
    record = draft.clues.record
    for field in (BIRTH, DEATH):
        for claim in record.of(field)[:1]:
            draft.signal(field, claim.value[1] // YEAR or 1)
    draft.signal("year", record.date[0] // YEAR if record.date else 0)
    alive = [claim.value[1] // YEAR for claim in record.of(ALIVE)]
    draft.signal("long ago", bool(alive) and max(alive) < _LIVING_MEMORY)
    if draft.is_entry and not record.of(BIRTH) and not record.of(DEATH):
        draft.signal("of our time", bool(_OF_OUR_TIME.search(draft.text.folded, 0, _BRIEF)))


def _alike(table: Table, others: Table) -> list[tuple[Record, list[int]]]:
    """Group the bearers whose claims are equal, which most are, to compare each kind once."""
    dated = others[BIRTH].any() or others[DEATH].any()
    groups = defaultdict(list)
    for at, clues in enumerate(table.clues):
        claims = (c for c in clues.record.claims if c.field != TYPE and (dated or c.field != ALIVE))
        if key := tuple((claim.field, claim.value, claim.sure) for claim in claims):
            groups[key].append(at)
    return [(table.clues[members[0]].record, members) for members in groups.values()]


def _levels(pairing: Pairing) -> tuple[Floats, Floats]:
    """Return each pair's grade by field, and 1 or -1 where the facts alone decide."""
    grades = np.zeros((len(FIELDS), len(_GRADES), *pairing.shape), dtype=bool)
    decided = np.zeros(pairing.shape, dtype=np.int8)
    others = _alike(pairing.right, pairing.left)
    for own, rows in _alike(pairing.left, pairing.right) if others else ():
        for theirs, columns in others:
            if matches := compare(own, theirs):
                cells = (
                    (rows[0], columns[0])
                    if len(rows) == len(columns) == 1
                    else np.ix_(rows, columns)
                )
                for match in matches:
                    grades[FIELDS.index(match.field), _grade(match)][cells] = True
                same = any(m.field == IDENTITY and m.level == "agrees" for m in matches)
                decided[cells] = same - rules_out(matches)
    return grades, decided


def _grade(match: Match) -> int:
    return _GRADES.index(match.level) - (match.level == "conflicts" and not match.decisive)


def decided(pairing: Pairing) -> Floats:
    """Return 1 where an identity number agrees, and -1 where a lasting fact conflicts."""
    return pairing.once(_levels)[1]


def contradicted(pairing: Pairing) -> Floats:
    """Return where a date of birth or death, a sex or a number conflicts, however unsurely."""
    grades = pairing.once(_levels)[0]
    lasting = grades[list(map(FIELDS.index, (SEX, BIRTH, DEATH))), _GRADES.index("may conflict")]
    return np.asarray(lasting.any(0) | (decided(pairing) < 0) | _long_before(pairing))


def _long_before(pairing: Pairing) -> Floats:
    """A row need give no birth to be of our time."""
    return np.outer(pairing.left["long ago"] > 0, pairing.right["of our time"] > 0)


def _compare(pairing: Pairing) -> Iterator[Feature]:
    for field, grades in zip(FIELDS, pairing.once(_levels)[0], strict=True):
        agrees, compatible, may_conflict, conflicts = grades
        yield raises(f"{field} agrees", agrees, field)
        yield raises(f"{field} compatible", compatible | agrees, field)
        yield lowers(f"{field} may conflict", may_conflict | conflicts, field)
        yield lowers(f"{field} conflicts", conflicts, field)
    year, born, died = pairing.left["year"][:, None], pairing.right[BIRTH], pairing.right[DEATH]
    yield Feature("dates dead", (died != 0) & ((year == 0) | (year > died)))
    yield Feature("dates their generation", (born > 0) * np.clip((born - 1960) / 30, -1.5, 1.5))
    yield Feature("dates ancient", (died != 0) & (died < _LAST_DYNASTY_ENDS))
    if pairing.with_entries:
        yield lowers("dates long before conflict", _long_before(pairing))
    else:
        dated, apart = (year > 0) & (year.T > 0), np.abs(year - year.T)
        yield raises("dates of writing match", dated & (apart == 0))
        yield lowers("dates of writing conflict", dated * np.log1p(np.minimum(apart, 15)))


def _explain(credit: Credit) -> Iterator[Weighted]:
    for match in compare(credit.own.record, credit.theirs.record):
        yield match.own.span[0], match.own.text, credit.shares.get(match.field, 0)


KIND = Kind("particulars", _compare, _extract, _explain)

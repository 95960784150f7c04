"""Read one cell of a list: a sex, a date, an identity number or a place."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from mingshi.facts import columns, dates
from mingshi.facts.clauses import ethnic_group
from mingshi.facts.eras import dynasty_of, years_of_life
from mingshi.facts.identity import identity_claims
from mingshi.facts.record import BIRTH, DEATH, ETHNICITY, FEMALE, IDENTITY, MALE, ORIGIN, SEX, Claim
from mingshi.records import Entry
from mingshi.text.fold import fold
from mingshi.text.places import narrowest_place

_SEXES = {
    FEMALE: re.compile(r"女[性士]?|f|w|female|woman|m(?:s|rs|iss)\.?|2|小姐"),
    MALE: re.compile(r"男[性士]?|m|male|man|mr\.?|1|先生"),
}
_EMPTY = re.compile(r"[\W_]*|无|暂无|不详|未知|不明|空|保密|n/?a|none|null|nan|unknown")
VALUES = re.compile(r"[;；\n|｜]")
MOST_VALUES = 40
_SAMPLED, _MANY_UNREAD, _SHARE_UNREAD = 1000, 3, 0.25


def is_empty(cell: str) -> bool:
    return bool(_EMPTY.fullmatch(fold(cell[:20]).strip()))


def cell_claims(field: str, header: str, cell: str) -> Iterator[Claim]:
    """Yield nothing for a value that cannot be read."""
    for written in map(str.strip, VALUES.split(cell)[:MOST_VALUES]):
        folded = fold(written[:200])
        said = Claim(field, folded, written, column=header)
        if field == IDENTITY:
            yield from identity_claims(said)
        elif field == columns.AGE:
            if age := re.match(r"\d{1,3}(?!\d)", folded):
                born = dates.born_at_age(int(age[0]), int(age[0]), None)
                yield said._replace(field=BIRTH, value=born, sure=False)
        elif field in (columns.LIFE, columns.DYNASTY):
            era = folded if folded[1:] else f"{folded}朝"
            lived = dynasty_of(era) if field == columns.DYNASTY else years_of_life(f"({folded})", 0)
            yield from (
                said._replace(field=f, value=days, sure=sure) for f, days, *_, sure in lived
            )
        elif field in _READERS and (value := _READERS[field](folded)):
            yield said._replace(value=value)


def unreadable_columns(entries: Sequence[Entry]) -> dict[str, str]:
    """Return each column that often lacks the sex, date or number that it should hold, with one
    such value. A sample of a large list is enough.
    """
    filled: Counter[str] = Counter()
    unread = defaultdict(list)
    for entry in entries[:: len(entries) // _SAMPLED + 1]:
        for header, cell in entry.columns:
            if (field := columns.field_of(header)) in (SEX, BIRTH, DEATH, IDENTITY):
                filled[header] += 1
                if not any(cell_claims(field, header, cell)):
                    unread[header].append(cell)
    return {
        header: cells[0]
        for header, cells in unread.items()
        if len(cells) >= max(_MANY_UNREAD, _SHARE_UNREAD * filled[header])
    }


def _sex(folded: str) -> str | None:
    words = re.findall(r"[^\s/()-]+", folded)[:2]
    return next((sex for sex, said in _SEXES.items() if any(map(said.fullmatch, words))), None)


_READERS: dict[str, Callable[[str], object]] = {
    SEX: _sex,
    BIRTH: dates.read_date,
    DEATH: dates.read_date,
    ORIGIN: narrowest_place,
    ETHNICITY: ethnic_group,
}

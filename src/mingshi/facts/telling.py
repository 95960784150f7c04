"""Tell a table's row as a text, so that it can be linked as a document is."""

from collections.abc import Iterator, Sequence

from mingshi.facts import columns
from mingshi.facts.dates import YEAR
from mingshi.facts.english.entries import translated
from mingshi.facts.entries import record_of
from mingshi.facts.record import BIRTH, DEATH, ETHNICITY, FEMALE, IDENTITY, ORIGIN, SEX, Claim, Days
from mingshi.records import Entry
from mingshi.text.fold import fold

# Told from their values or not at all, since a cell such as F or 33056 means nothing in a text.
_TYPED = (SEX, BIRTH, DEATH, IDENTITY, ETHNICITY, columns.AGE)
_UNTOLD = (*_TYPED, columns.BOOKKEEPING, columns.PERIOD, columns.ASSOCIATE)


def told(name: str, cells: Sequence[tuple[str, str]]) -> str:
    """The cells are read as a KB's columns are, by their headers."""
    row = Entry("", name, columns=tuple(cells))
    record = record_of(row)
    posts = (
        "原" * post.former + "".join(post.units) + post.title.strip("、")
        for post in record.posts
        if columns.field_of(post.column) != columns.PROSE
    )
    clauses = ["、".join(posts) + name]
    clauses += (clause for claim in record.claims for clause in _clauses(claim))
    so_far, associates = fold("".join(clauses)), []
    for header, value in translated(row).columns:
        if (field := columns.field_of(header)) == columns.ASSOCIATE:
            associates.append(f"{header}：{value}")
        elif field not in _UNTOLD and fold(value.strip()) not in so_far:
            clauses.append(value)
    return "".join(f"{sentence}。" for sentence in ("，".join(clauses), *associates))


def _clauses(claim: Claim) -> Iterator[str]:
    """Yield nothing for what a number or a description implies: the text will imply it too."""
    field = columns.field_of(claim.column)
    if field == columns.AGE:
        yield f"{claim.text.removesuffix('岁')}岁"
    elif field != claim.field:
        return
    elif field == SEX:
        yield f"性别：{'女' if claim.value == FEMALE else '男'}"
    elif field in (BIRTH, DEATH) and (date := _date(claim.value)):
        yield f"{'出生' if field == BIRTH else '去世'}日期：{date}"
    elif field == IDENTITY:
        yield f"证件号码：{claim.value}"
    elif field == ORIGIN:
        yield f"籍贯：{claim.text}"
    elif field == ETHNICITY:
        yield f"{claim.value}族"


def _date(days: Days) -> str:
    """Return as much of the date as is known."""
    first, last = ((day // YEAR, day // 100 % 100, day % 100) for day in days)
    known = ""
    for earliest, latest, unit in zip(first, last, "年月日", strict=True):
        if earliest != latest:
            break
        known += f"{earliest}{unit}"
    return known

"""Read a form that gives some of each person's fields before 姓名."""

import re
from collections.abc import Iterator, Sequence

from mingshi.facts.clauses import CLAUSE, Found, in_clause
from mingshi.facts.record import Days

_REACH = 240
_NAME_LABEL = re.compile("姓名[: ]+$")
_FIELD = re.compile(r"(性别|出生\w*|生日|年龄|\w{0,2}身[份分]\w*|证件\w*)[: ]")
_LEADING_FIELDS = re.compile(r"(?:\w{2,8}+[: ]++[^,;。\s]{1,30}+[,;\s]++)++$")


def leading_labels(folded: str, start: int) -> list[str]:
    """Return the labels that a form puts before 姓名, as its first record shows."""
    if not _NAME_LABEL.search(folded, max(start - 6, 0), start):
        return []
    first = folded.find("姓名")
    leading = _LEADING_FIELDS.search(folded, max(first - _REACH, 0), first)
    return _FIELD.findall(leading[0]) if leading else []


def fields_before(
    folded: str, start: int, labels: Sequence[str], date: Days | None
) -> Iterator[Found]:
    first = max(start - _REACH, 0)
    for label in labels:
        last = folded.rfind("姓名", first, start)
        at = folded.rfind(label, first, last)
        if at >= 0 and (clause := CLAUSE.match(folded, at, last)):
            yield from in_clause(folded, *clause.span(), False, date)

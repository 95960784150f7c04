"""Links as flat rows, for people who read them in a spreadsheet."""

from collections.abc import Iterable, Sequence
from typing import Any

from mingshi.records import FACT_COLUMNS, Fact, Link

_FIRST = ("doc", "name", "label", "kind", "probability", "review", "description", "context")
_LAST = ("decided_by", "evidence", "candidates", "mentions", "bearer", "entity")
_INDEX = ("name", "label", "description", "doc", "title", "date", "probability", "review")
_FIELDS = {
    "type": "Type 类型",
    "sex": "Sex 性别",
    "birth": "Birth 出生",
    "death": "Death 去世",
    "identity": "ID number 证件号",
    "origin": "Origin 籍贯住址",
    "ethnicity": "Ethnic group 民族",
    "post": "Post 任职",
}

Sheet = tuple[Sequence[str], list[dict[str, Any]]]


def flat_row(link: Link) -> dict[str, Any]:
    row = link.to_dict()
    row["mentions"] = str(row["mentions"])
    del row["facts"]
    for level in FACT_COLUMNS:
        found = (
            each for each in link.facts if (each.level == "conflicts") == (level == "conflicts")
        )
        row[level] = "; ".join(map(_in_words, found))
    row["evidence"] = "; ".join(f"{each.text} ({each.weight:+.1f})" for each in link.evidence)
    row["candidates"] = "; ".join(f"{label} ({chance:.2f})" for label, chance in link.candidates)
    return row


def _in_words(fact: Fact) -> str:
    sign = {"agrees": "=", "compatible": "≈", "conflicts": "≠"}[fact.level]
    return f"{_FIELDS[fact.field]}: list 名单“{fact.entry}” {sign} text 原文“{fact.text}”"


def table(links: Iterable[Link]) -> Sheet:
    """Return the headers, with the documents' own in the middle, and the rows."""
    rows = [flat_row(link) for link in links]
    own = dict.fromkeys(
        key for row in rows for key in row if key not in _FIRST + FACT_COLUMNS + _LAST
    )
    return [*_FIRST, *FACT_COLUMNS, *own, *_LAST], rows


def workbook(links: Iterable[Link]) -> dict[str, Sheet]:
    """Put each row on one of three sheets, and index the documents by person on a fourth."""
    headers, rows = table(links)
    settled = [row for row in rows if not row["review"]]
    named = [row for row in rows if row["kind"] != "other"]
    named.sort(key=lambda row: (row["name"], row["kind"], row["label"], row["doc"]))
    return {
        "Hits 命中": (headers, [row for row in settled if row["kind"] == "entity"]),
        "Review 待复核": (headers, [row for row in rows if row["review"]]),
        "Cleared 已排除": (headers, [row for row in settled if row["kind"] != "entity"]),
        "Index 人物索引": ([header for header in _INDEX if header in headers], named),
    }

"""Links as flat rows, for people who read them in a spreadsheet."""

from collections.abc import Iterable, Sequence
from typing import Any

from mingshi.records import Link

_FIRST = ("doc", "name", "label", "kind", "probability", "review", "description", "context")
_LAST = ("decided_by", "facts", "evidence", "candidates", "mentions", "bearer", "entity")
_INDEX = ("name", "label", "description", "doc", "title", "date", "probability", "review")

Sheet = tuple[Sequence[str], list[dict[str, Any]]]


def flat_row(link: Link) -> dict[str, Any]:
    row = link.to_dict()
    row["mentions"] = str(row["mentions"])
    row["facts"] = "; ".join(f"{each.field} {each.level}" for each in link.facts)
    row["evidence"] = "; ".join(f"{each.text} ({each.weight:+.1f})" for each in link.evidence)
    row["candidates"] = "; ".join(f"{label} ({chance:.2f})" for label, chance in link.candidates)
    return row


def table(links: Iterable[Link]) -> Sheet:
    """Return the headers, with the documents' own in the middle, and the rows."""
    rows = [flat_row(link) for link in links]
    own = dict.fromkeys(key for row in rows for key in row if key not in _FIRST + _LAST)
    return [*_FIRST, *own, *_LAST], rows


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

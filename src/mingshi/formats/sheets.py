"""Links as flat rows, for people who read them in a spreadsheet."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from mingshi.records import FACT_COLUMNS, Entry, Fact, Link

_FIRST = ("doc", "name", "label", "kind", "probability", "review", "description", "context")
_LAST = ("decided_by", "evidence", "candidates", "mentions", "bearer", "entity")
_INDEX = ("name", "label", "description", "doc", "title", "date", "probability", "review")
_PERSON = ("entity", "name", "aliases", "documents", "description")
_IS_A_NAME = "probability of being a name"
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


def workbook(
    links: Iterable[Link], entries_of: Callable[[str], Sequence[Entry]] | None = None
) -> dict[str, Sheet]:
    """Put each row of a listed name on one of three sheets, and index the documents by person.

    People who were discovered are no hits and were cleared of nothing, so they get sheets of their
    own. Without `entries_of`, they are known by an `entity` that is not made from their label.
    """
    links = list(links)
    headers, rows = table(links)
    listed: list[dict[str, Any]] = []
    discovered: list[dict[str, Any]] = []
    for link, row in zip(links, rows, strict=True):
        if link.kind == "entity" or entries_of is None:
            is_listed = link.kind != "out" or not link.entity or link.entity.endswith(link.label)
        else:
            is_listed = bool(entries_of(link.name))
        (listed if is_listed else discovered).append(row)
    review = {"Review 待复核": (headers, [row for row in rows if row["review"]])}
    if discovered and not listed:
        return _discovered(headers, discovered) | review
    settled = [row for row in listed if not row["review"]]
    named = [row for row in listed if row["kind"] != "other"]
    named.sort(key=lambda row: (row["name"], row["kind"], row["label"], row["doc"]))
    return {
        "Hits 命中": (headers, [row for row in settled if row["kind"] == "entity"]),
        **review,
        "Cleared 已排除": (headers, [row for row in settled if row["kind"] != "entity"]),
        "Index 人物索引": ([header for header in _INDEX if header in headers], named),
        **(_discovered(headers, discovered) if discovered else {}),
    }


def _discovered(headers: Sequence[str], rows: list[dict[str, Any]]) -> dict[str, Sheet]:
    """With no entry to link to, `probability` says only that the string is a name."""
    people: dict[str | None, list[dict[str, Any]]] = {}
    for row in rows:
        people.setdefault(row["entity"], []).append(row | {_IS_A_NAME: row["probability"]})
    no_names = people.pop(None, [])
    ranked = sorted(people.values(), key=lambda own: (-len(own), own[0]["entity"]))
    left_out = ("entity", "kind", "probability", "candidates", *FACT_COLUMNS)
    kept = [header for header in headers if header not in left_out]
    sheets: dict[str, Sheet] = {
        "People 人物": (_PERSON, list(map(_person, ranked))),
        "Documents 出处": (["entity", *kept, _IS_A_NAME], [row for own in ranked for row in own]),
    }
    return sheets | ({"No names 非名称": (headers, no_names)} if no_names else {})


def _person(rows: list[dict[str, Any]]) -> dict[str, Any]:
    names = [name for name, _ in Counter(row["name"] for row in rows).most_common()]
    names.sort(key=lambda name: not rows[0]["entity"].startswith(name))
    documents = len({row["doc"] for row in rows})
    values = rows[0]["entity"], names[0], "、".join(names[1:]), documents, rows[0]["description"]
    return dict(zip(_PERSON, values, strict=True))

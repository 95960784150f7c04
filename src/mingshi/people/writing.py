"""Write a who's who. Every format but the page reads back as a KB."""

from collections.abc import Iterator, Sequence
from typing import IO, Any

from mingshi.formats import delimited, excel, jsonl
from mingshi.formats.documents import Tally
from mingshi.formats.files import StrPath
from mingshi.formats.output import check_output
from mingshi.formats.target import replacing
from mingshi.people.person import Person, Source, Statement

PEOPLE_FORMATS = ("jsonl", "json", "csv", "tsv", "xlsx", "html", "table")

_HEADERS = (
    *("id", "name", "aliases", "description", "sex", "birth", "positions", "documents"),
    *("first_seen", "last_seen", "associates", "grouping", "grouping_basis", "possibly_same"),
    *("listed", "type", "sources", "sourced_facts"),
)
# A spreadsheet's cell holds 32,767 characters.
_SOURCES_IN_A_CELL = 300


def write_people(
    people: Sequence[Person],
    path: StrPath | None,
    format: str | None = None,
    *,
    tally: Tally | None = None,
) -> None:
    target, format = check_output(path, format, PEOPLE_FORMATS)
    if format == "table":
        from mingshi.formats.terminal import show_people

        show_people([_flat(person) for person in people[:500]], len(people))
        return
    with replacing(target, tally) as stream:
        _write(people, stream, format)


def _write(people: Sequence[Person], stream: IO[bytes], format: str) -> None:
    if format == "html":
        from mingshi.people.page.render import render_whos_who

        stream.write(render_whos_who(people).encode("utf-8", "backslashreplace"))
    elif format == "xlsx":
        facts, sources = excel.SIDE_SHEETS
        sheets: dict[str, Any] = {
            "People 人物": (_HEADERS[:-1], map(_flat, people)),
            facts: (("id", "person", *_columns(Statement, "span")), _each(people, "facts")),
            sources: (("id", "person", *_columns(Source, "mentions")), _each(people, "sources")),
        }
        excel.write(sheets, stream)
    elif format in ("csv", "tsv"):
        delimited.write(map(_flat, people), _HEADERS, stream, "," if format == "csv" else "\t")
    else:
        write = jsonl.write_lines if format == "jsonl" else jsonl.write_array
        write((person.to_dict() for person in people), stream)


def _columns(record: type[Statement] | type[Source], offsets: str) -> list[str]:
    return [*(field for field in record._fields if field != offsets), offsets]


def _flat(person: Person) -> dict[str, Any]:
    row, documents = person.to_dict(), person.documents
    shown = documents[:_SOURCES_IN_A_CELL] + ["…"] * (len(documents) > _SOURCES_IN_A_CELL)
    return row | {
        "aliases": "、".join(row["aliases"]),
        "positions": "；".join(row["positions"]),
        "associates": "、".join(row["associates"]),
        "grouping_basis": "; ".join(row["grouping_basis"]),
        "possibly_same": "; ".join(row["possibly_same"]),
        "sources": "; ".join(shown),
        "sourced_facts": " | ".join(f"{f.value} [{f.doc}] {f.sentence}" for f in person.facts),
    }


def _each(people: Sequence[Person], attribute: str) -> Iterator[dict[str, Any]]:
    for person in people:
        for each in getattr(person, attribute):
            row = {"id": person.id, "person": person.name, **each._asdict()}
            yield {key: str(list(v)) if isinstance(v, tuple) else v for key, v in row.items()}

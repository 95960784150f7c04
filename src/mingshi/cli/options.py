"""The arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import mingshi
from mingshi.errors import MingshiError

if TYPE_CHECKING:
    from mingshi import KnowledgeBase
    from mingshi.formats import Tally

Docs = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="DOCS...",
        help="Files, folders or patterns such as *.txt; - or nothing reads standard input.",
        show_default=False,
    ),
]
Kb = Annotated[
    Path | None,
    typer.Option("--kb", metavar="KB", help="The knowledge base: a table, XML or a folder."),
]
NamePerFolder = Annotated[
    bool, typer.Option("--name-per-folder", help="Ask DOCS/<name>/* about that name only.")
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="OUT",
        help="Write here, in the extension's format. Otherwise a terminal gets a table, "
        "and a pipe JSON Lines.",
    ),
]
EngineName = Annotated[
    str,
    typer.Option("--engine", metavar="NAME", help="default, or template: the 2012 system."),
]
Jobs = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        help="Work in this many processes. Otherwise every core is used, if the input is large.",
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Work on this Dask cluster: tcp://HOST:PORT."),
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Overrule the detected encoding: gb18030, big5, utf-16..."),
]
InputFormat = Annotated[
    str | None,
    typer.Option(metavar="EXT", help="Read DOCS as this format, whatever they are called."),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="FIELD=HEADER",
        help="The documents' column for id, text, title or date. Repeatable.",
    ),
]
KbColumns = Annotated[
    list[str] | None,
    typer.Option(
        "--kb-column",
        metavar="FIELD=HEADER",
        help="The knowledge base's column for id, name, text, aliases or type. Repeatable.",
    ),
]


def read_kb(
    path: Path | None, encoding: str | None, columns: list[str] | None, tally: "Tally"
) -> "KnowledgeBase | None":
    if path is None:
        return None
    return mingshi.KnowledgeBase.read(
        path, encoding=encoding, columns=parse_columns(columns), tally=tally
    )


def parse_columns(pairs: list[str] | None) -> dict[str, str]:
    from mingshi.formats.files import from_system

    columns = {}
    for pair in pairs or ():
        field, _, header = pair.partition("=")
        if not header:
            raise MingshiError(f"{pair!r} names no column: write FIELD=HEADER, as in text=report")
        columns[field.strip().lower()] = from_system(header)
    return columns

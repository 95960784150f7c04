"""`mingshi kb`."""

from pathlib import Path
from typing import Annotated

import typer

from mingshi.cli import options
from mingshi.cli.messages import count


def kb(
    file: Annotated[
        Path, typer.Argument(metavar="KB", help="A table, an export, XML or a folder.")
    ],
    output: options.Output = None,
    format: Annotated[
        str | None, typer.Option(metavar="NAME", help="jsonl, json, csv, tsv, xlsx or table.")
    ] = None,
    encoding: options.Encoding = None,
    kb_columns: options.KbColumns = None,
) -> None:
    """Show what was understood of each entry: its type, spellings and facts."""
    from mingshi.cli.job import check_not_input, report
    from mingshi.formats import Tally
    from mingshi.formats.output import ENTRY_FORMATS, check_output, write_entries

    output, format = check_output(output, format, ENTRY_FORMATS)
    check_not_input(output, file.rglob("*") if file.is_dir() else [file])
    tally = Tally()
    entries = options.read_kb(file, encoding, kb_columns, tally) or ()
    write_entries(entries, output, format)
    report(tally, count(len(entries), "entry", "entries"))

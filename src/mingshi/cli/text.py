"""`mingshi text`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from mingshi.cli import options


def text(
    docs: options.Docs = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT", help="Write to this .jsonl or .json file."),
    ] = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    columns: options.Columns = None,
) -> None:
    """Give the text that offsets index, as extracted from each document."""
    from mingshi.cli.job import Job
    from mingshi.formats.output import TEXT_FORMATS, check_output, write_texts

    output, _ = check_output(output, None, TEXT_FORMATS)
    with Job(
        docs,
        output,
        progress=output is not None or not sys.stdout.isatty(),
        encoding=encoding,
        format=input_format,
        columns=options.parse_columns(columns),
    ) as job:
        write_texts(job, output, tally=job.tally)
    job.finish()

"""`mingshi tag`."""

import sys
from typing import Annotated

import typer

from mingshi.cli import options


def tag(
    docs: options.Docs = None,
    output: options.Output = None,
    format: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="jsonl, json, csv, tsv, xlsx, parquet or table."),
    ] = None,
    engine: options.EngineName = "default",
    jobs: options.Jobs = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    columns: options.Columns = None,
) -> None:
    """Find every person, place and organisation, with offsets."""
    from mingshi.cli.job import Job
    from mingshi.formats.output import TAG_FORMATS, check_output, write_tags

    output, format = check_output(output, format, TAG_FORMATS)
    job = Job(
        docs,
        output,
        progress=output is not None or not sys.stdout.isatty(),
        encoding=encoding,
        format=input_format,
        columns=options.parse_columns(columns),
    )
    with job.start_workers(jobs, engine) as workers, job:
        from mingshi.tagging import tag_documents

        write_tags(tag_documents(job, engine=engine, jobs=workers), output, format, tally=job.tally)
    job.finish()

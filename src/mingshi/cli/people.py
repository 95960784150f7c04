"""`mingshi people`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import mingshi
from mingshi.cli import options
from mingshi.cli.messages import count
from mingshi.errors import MingshiError

if TYPE_CHECKING:
    from mingshi import Person


def people(
    docs: options.Docs = None,
    kb: options.Kb = None,
    output: options.Output = None,
    format: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="jsonl, json, csv, tsv, xlsx, html or table."),
    ] = None,
    store: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="List the people of this store, in place of DOCS."),
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    columns: options.Columns = None,
    kb_columns: options.KbColumns = None,
) -> None:
    """Say who is in the documents: one row a person, with their names, posts and documents.

    With --kb, a person on that list has the entry's id. The table reads back as a --kb.
    """
    from mingshi.cli.job import Job, check_not_input, report
    from mingshi.formats import Tally, check_output
    from mingshi.people.writing import PEOPLE_FORMATS, write_people

    output, format = check_output(output, format, PEOPLE_FORMATS)
    check_not_input(output, [kb, store])
    if store:
        if docs or kb or scheduler is not None:
            raise MingshiError(
                "--store is only read here: add to it first, with mingshi link DOCS --store FILE"
            )
        found = mingshi.Store(store, create=False).people()
        write_people(found, output, format)
        report(Tally(), _counts(found))
        return

    if scheduler is not None:
        logging.disable()  # Dask logs tracebacks of failures that we report in one line.
    job = Job(
        docs,
        output,
        kb=kb,
        encoding=encoding,
        format=input_format,
        columns=options.parse_columns(columns),
    )
    with job.start_workers(jobs if scheduler is None else 1, None) as workers, job:
        entries = options.read_kb(kb, encoding, kb_columns, job.tally)
        documents = job.documents(unique_ids=True)
        found = mingshi.find_people(
            documents, entries, jobs=workers, scheduler=scheduler, progress=job.stage
        )
    write_people(found, output, format, tally=job.tally)
    job.finish(_counts(found))


def _counts(found: "list[Person]") -> str:
    unsure = sum(person.grouping == "unsure" for person in found)
    return f"{count(len(found), 'person', 'people')}, {unsure:,} of them unsure"

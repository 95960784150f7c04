"""`mingshi tag`."""

import sys
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from mingshi.cli import options
from mingshi.records import Document

_BATCH_CHARACTERS = 100_000
_BATCH_DOCUMENTS = 1_000


def tag(
    docs: options.Docs = None,
    output: options.Output = None,
    format: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="jsonl, json, csv, tsv, xlsx, parquet or table."),
    ] = None,
    engine: options.EngineName = "default",
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    columns: options.Columns = None,
) -> None:
    """Find every person, place and organisation, with offsets."""
    from mingshi.cli.job import Job
    from mingshi.formats.output import TAG_FORMATS, check_output, write_tags
    from mingshi.linker import load_engine

    output, format = check_output(output, format, TAG_FORMATS)
    job = Job(
        docs,
        output,
        progress=output is not None or not sys.stdout.isatty(),
        encoding=encoding,
        format=input_format,
        columns=options.parse_columns(columns),
    )
    tagger = load_engine(engine)
    tagged = (
        (document.id, entities)
        for batch in _batches(job.documents())
        for document, entities in zip(batch, tagger.tag([d.body for d in batch]), strict=True)
    )
    with job:
        write_tags(tagged, output, format, tally=job.tally)
    job.finish()


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Batch by length too, so that a shelf of novels is never in memory at once."""
    batch: list[Document] = []
    length = 0
    for document in documents:
        batch.append(document)
        length += len(document.text)
        if length >= _BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch

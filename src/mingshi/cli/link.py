"""`mingshi link`."""

from pathlib import Path
from typing import Annotated

import typer

from mingshi.cli import options
from mingshi.cli.messages import count


def link(
    docs: options.Docs = None,
    kb: options.Kb = None,
    output: options.Output = None,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="jsonl, json, csv, tsv, xlsx, parquet, html, table, "
            "or ans: OUT is then a folder of <name>.ans files.",
        ),
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--name", metavar="NAME", help="This name only; needs no KB. Repeatable."),
    ] = None,
    name_per_folder: options.NamePerFolder = False,
    engine: options.EngineName = "default",
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder that `mingshi train` wrote.")
    ] = None,
    alone: Annotated[bool, typer.Option("--alone", help="Judge each document by itself.")] = False,
    threshold: Annotated[
        float | None,
        typer.Option(
            metavar="P",
            min=0,
            max=1,
            help="Link from this probability: lower keeps more true hits, "
            "higher clears more false ones.",
        ),
    ] = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    columns: options.Columns = None,
    kb_columns: options.KbColumns = None,
) -> None:
    """Say who each name in each document is.

    The answer is an entry of the knowledge base, someone outside it (Out_n), or no name at all
    (Other). With neither --kb nor --name, every person is found and sorted into people.
    """
    from mingshi import KnowledgeBase, Linker
    from mingshi.cli.job import Job
    from mingshi.formats import check_output, write_links
    from mingshi.formats.entries import never_matching
    from mingshi.formats.files import from_system

    output, format = check_output(output, format)
    job = Job(
        docs,
        output,
        kb=kb,
        name_per_folder=name_per_folder,
        encoding=encoding,
        format=input_format,
        columns=options.parse_columns(columns),
    )
    counts = []
    with job:
        entries = None
        if kb is not None:
            headers = options.parse_columns(kb_columns)
            entries = KnowledgeBase.read(kb, encoding=encoding, columns=headers)
            never = len(never_matching(entries))
            counts.append(f"{count(len(entries), 'entry', 'entries')}, {never:,} never matching")
        linker = Linker(
            entries,
            engine=engine,
            names=map(from_system, names or ()),
            model=model,
            alone=alone,
            threshold=threshold,
        )
        links = linker.link(job.documents(unique_ids=True))
    write_links(links, output, format, tally=job.tally)
    review = sum(link.review for link in links)
    job.finish(*counts, f"{count(len(links), 'row')}, {review:,} to review")

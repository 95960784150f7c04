"""`mingshi link`."""

import logging
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import mingshi
from mingshi.cli import options
from mingshi.cli.messages import count
from mingshi.errors import MingshiError, MingshiWarning

if TYPE_CHECKING:
    from mingshi import KnowledgeBase, Link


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
    discover: Annotated[
        bool,
        typer.Option("--discover", help="Find every other person too, besides the KB's names."),
    ] = False,
    name_per_folder: options.NamePerFolder = False,
    engine: Annotated[
        str | None, typer.Option(metavar="NAME", help="default, or template: the 2012 system.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder that `mingshi train` wrote.")
    ] = None,
    alone: Annotated[
        bool | None, typer.Option("--alone/--together", help="Judge each document by itself.")
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            metavar="P",
            min=0,
            max=1,
            help="How likely an entry must be to be linked: lower keeps more true hits, "
            "higher clears more false ones.",
        ),
    ] = None,
    store: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Add to this store, which remembers the KB and options. "
            "With no DOCS, give all its rows.",
        ),
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    columns: options.Columns = None,
    kb_columns: options.KbColumns = None,
) -> None:
    """Say who each name in each document is.

    The answer is an entry of the knowledge base, someone outside it (Out_n), or no name at all
    (Other). With neither --kb nor --name, every person is found and sorted into people.
    """
    from mingshi.cli.job import Job, check_not_input, report
    from mingshi.formats import Tally, check_output, write_links
    from mingshi.formats.files import from_system

    if scheduler is not None:
        if store:
            raise MingshiError("a store is filled on one machine: give --store or --scheduler")
        logging.disable()  # Dask logs tracebacks of failures that we report in one line.
    output, format = check_output(output, format)
    check_not_input(output, [kb, store])
    chosen = {"engine": engine, "model": model, "alone": alone, "threshold": threshold}
    given: dict[str, Any] = {option: value for option, value in chosen.items() if value is not None}
    if discover:
        given["discover"] = True
    if names:
        given["names"] = [from_system(name) for name in names]

    if store and not docs:
        tally = Tally()
        entries = options.read_kb(kb, encoding, kb_columns, tally)
        kept = mingshi.Store(store, create=entries is not None)
        if entries is not None or given:
            kept.add(kb=entries, jobs=jobs or 1, acknowledge=False, **given)
        write_links(links := kept.links(), output, format, entries_of=kept.kb.candidates)
        kept.acknowledge()
        report(tally, *_counts(entries, links))
        return

    job = Job(
        docs,
        output,
        kb=kb,
        store=store,
        name_per_folder=name_per_folder,
        encoding=encoding,
        format=input_format,
        columns=options.parse_columns(columns),
    )
    with job.start_workers(jobs if scheduler is None else 1, engine) as workers, job:
        entries = options.read_kb(kb, encoding, kb_columns, job.tally)
        documents = job.documents(unique_ids=True)
        if store:
            kept = mingshi.Store(store)
            links = kept.add(documents, entries, jobs=workers, acknowledge=False, **given)
            listed = kept.kb
        else:
            linker = mingshi.Linker(entries, **given)
            links = linker.link(documents, jobs=workers, scheduler=scheduler, progress=job.stage)
            listed = linker.kb
            _warn_of_absent(given.get("names", []), listed, links)
    write_links(links, output, format, tally=job.tally, entries_of=listed.candidates)
    if store:
        kept.acknowledge()
    job.finish(*_counts(entries, links))


def _warn_of_absent(names: list[str], kb: "KnowledgeBase", links: "list[Link]") -> None:
    """A mistyped name would otherwise look like a clean result."""
    from mingshi.text.fold import name_key

    found = set(map(name_key, {link.name for link in links}))
    if absent := [name for name in names if name_key(kb.group_name(name)) not in found]:
        warnings.warn(f"no document has the name {', '.join(absent)}", MingshiWarning, stacklevel=1)


def _counts(kb: "KnowledgeBase | None", links: "list[Link]") -> list[str]:
    from mingshi.formats.entries import never_matching

    rows = f"{count(len(links), 'row')}, {sum(link.review for link in links):,} to review"
    if kb is None:
        return [rows]
    never = len(never_matching(kb))
    return [f"{count(len(kb), 'entry', 'entries')}, {never:,} never matching", rows]

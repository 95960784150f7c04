"""`mingshi train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mingshi.cli import options
from mingshi.errors import MingshiError

if TYPE_CHECKING:
    from collections.abc import Iterable

    from mingshi import Document, KnowledgeBase
    from mingshi.scoring import Labels


def train(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="Write the model here.")
    ],
    docs: options.Docs = None,
    kb: options.Kb = None,
    gold: Annotated[
        Path | None,
        typer.Option("--gold", metavar="GOLD", help="The right labels, in any form `score` reads."),
    ] = None,
    store: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Learn from a store's decisions instead.")
    ] = None,
    name_per_folder: options.NamePerFolder = False,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    columns: options.Columns = None,
    kb_columns: options.KbColumns = None,
) -> None:
    """Adapt the default engine to your own labels. `link --model DIR` uses the result."""
    from mingshi import KnowledgeBase
    from mingshi.cli.job import Job
    from mingshi.formats.target import check_writable
    from mingshi.scoring import labels_of, read_labels
    from mingshi.store import Store

    check_writable(output, folder=True)
    if store is not None and not (docs or kb or gold):
        decided = Store(store, create=False).labelled()
        _train(decided.documents, decided.kb, labels_of(decided.gold), output)
    elif store is None and kb is not None and gold is not None:
        labels = read_labels(gold, encoding=encoding)
        with Job(
            docs,
            None,
            kb=kb,
            name_per_folder=name_per_folder,
            encoding=encoding,
            format=input_format,
            columns=options.parse_columns(columns),
        ) as job:
            entries = options.read_kb(kb, encoding, kb_columns, job.tally) or KnowledgeBase()
            _train(job.documents(unique_ids=True), entries, labels, output)
        job.finish()
    else:
        raise MingshiError("give either DOCS with --kb and --gold, or --store")


def _train(
    documents: "Iterable[Document]", kb: "KnowledgeBase", gold: "Labels", output: Path
) -> None:
    from mingshi.default.adapt import adapt

    result = adapt(documents, kb, gold)
    result.save(output)
    print(f"{result.labels:,} labels, each measured while held out:")
    for title, measure in (("shipped", result.before), ("adapted", result.after)):
        print(f"  {title}  accuracy {measure.accuracy:6.1%}  log loss {measure.log_loss:.3f}")
    kept = (
        "the adapted model" if result.corrections else "the shipped model, as adapting did not help"
    )
    print(f"{output} holds {kept}")

"""Count the rows that masks, titles and parts of names add, for a long list and ordinary news."""

import argparse
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from benchmarks import figures
from mingshi import Document, KnowledgeBase, Linker
from mingshi.engine import Sighting
from mingshi.names.spellings import spelling_of
from training import corpus

_NEWS_STEP = 20
_UNIT = "per 1,000 articles"


def main(argv: Sequence[str] | None = None) -> None:
    args = _arguments(argv)
    linker = Linker(KnowledgeBase.read(args.data / "bench/executives/kb.csv"))
    sources = {
        "executives, general news": islice(corpus.news(args.data), 0, None, _NEWS_STEP),
        "executives, financial news": corpus.records(args.data / "train/finance.jsonl.xz"),
    }
    results: figures.Figures = {"default": {}}
    for title, rows in sources.items():
        documents = [
            Document(row["text"], str(at), row.get("title", ""), row.get("date", ""))
            for at, row in enumerate(rows)
        ]
        results["default"][title] = count(linker, documents)
    print(figures.table(results))
    figures.check_and_record(results, args)


def count(linker: Linker, documents: Sequence[Document]) -> figures.Measures:
    sightings = (each for document in documents for each in linker.sightings(document))
    weak = {(each.document.id, each.name) for each in sightings if _is_weak(linker.kb, each)}
    having = {doc for doc, _ in weak}
    links = linker.link([each for each in documents if each.id in having]) if weak else []
    added = [link for link in links if (link.doc, link.name) in weak]
    counts = {"added": len(added), "added, unlinked": sum(link.kind != "entity" for link in added)}
    return {f"{name} {_UNIT}": round(1000 * n / len(documents), 4) for name, n in counts.items()}


def _is_weak(kb: KnowledgeBase, sighting: Sighting) -> bool:
    entries = kb.candidates(sighting.name)
    spellings = (spelling_of(entry, key) for entry in entries for key in sighting.keys)
    return all(spelling.weak for spelling in spellings if spelling)


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.weak_spellings", description=__doc__
    )
    parser.add_argument("data", type=Path, help="the folder that holds bench/ and train/")
    figures.add_options(parser)
    return parser.parse_args(argv)


if __name__ == "__main__":
    main()

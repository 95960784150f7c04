"""Link financial articles to a list of firms, by registered name alone and with short names."""

import argparse
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks import figures
from mingshi import KnowledgeBase, Link, Linker
from mingshi.formats import read_documents
from training.corpus import records

Answer = Mapping[str, Any]


def main(argv: Sequence[str] | None = None) -> None:
    args = _arguments(argv)
    folder = args.data / "bench/firms"
    gold = list(records(folder / "gold.jsonl"))
    parts = {"firms": [answer for answer in gold if not is_held_out(answer)]}
    if args.held_out:
        parts["firms, held out"] = [answer for answer in gold if is_held_out(answer)]
    wanted = {answer["doc"] for answers in parts.values() for answer in answers}
    documents = [each for each in read_documents([folder / "docs.jsonl"]) if each.id in wanted]
    registered = KnowledgeBase.read(folder / "kb.csv")
    lists = {
        "registered names": registered,
        "short names given": with_short_names(registered, gold),
    }
    results: figures.Figures = {"default": {}}
    for title, kb in lists.items():
        links = Linker(kb).link(documents)
        for part, answers in parts.items():
            results["default"][f"{part}, {title}"] = score(links, answers)
    print(figures.table(results))
    figures.check_and_record(results, args)


def is_held_out(answer: Answer) -> bool:
    """A third of the firms are kept out of all tuning."""
    return zlib.crc32(answer["firm"].encode()) % 3 == 0


def with_short_names(kb: KnowledgeBase, gold: Sequence[Answer]) -> KnowledgeBase:
    """Give each article's own firm its `short` name, as a column 简称 would."""
    short = {answer["firm"]: answer["short"] for answer in gold}
    return KnowledgeBase(
        replace(entry, aliases=(short[entry.id],)) if entry.id in short else entry for entry in kb
    )


def score(links: Sequence[Link], answers: Sequence[Answer]) -> figures.Measures:
    rows = defaultdict(list)
    for link in links:
        rows[link.doc].append(link)
    found = strays = marked = 0
    for answer in answers:
        linked = [link for link in rows[answer["doc"]] if link.kind == "entity"]
        found += any(link.label == answer["firm"] for link in linked)
        strays += sum(not link.review and link.label not in answer["named"] for link in linked)
        marked += sum(link.review for link in rows[answer["doc"]])
    counts = {"found": found, "strays per 100 articles": strays, "marked per 100 articles": marked}
    return figures.points({name: count / len(answers) for name, count in counts.items()})


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.firms", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds bench/")
    parser.add_argument("--held-out", action="store_true", help="also score the held-out third")
    figures.add_options(parser)
    return parser.parse_args(argv)


if __name__ == "__main__":
    main()

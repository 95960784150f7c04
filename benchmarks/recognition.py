"""Each tagger's F1 on the public NER sets, and its speed beside spaCy's."""

import argparse
import json
import time
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from benchmarks import figures, peer
from mingshi.pipeline.engines import load_engine
from mingshi.support.batching import batched
from training.corpus import records

Spans = Sequence[Sequence[Sequence[int | str]]]

ENGINES = ("default", "template")
SYSTEMS = (*ENGINES, "jieba", "spacy")
ALL_TYPES = ("PER", "LOC", "ORG")
# These sets draw places and organisations by other rules, so only their persons compare.
_PERSONS_ONLY = ("cluener", "resume")
_BATCH = 64
_RATE = "thousand characters a second per core"


class Tagging(NamedTuple):
    """Each text's (start, end, type) triples, and the processor time of all threads."""

    spans: Spans
    seconds: float


def main(argv: Sequence[str] | None = None) -> None:
    args = _arguments(argv)
    sets = {
        path.stem: list(islice(records(path), args.sentences))
        for path in sorted((args.data / "bench/ner").glob("*.jsonl"))
    }
    texts = [row["text"] for rows in sets.values() for row in rows]
    if not texts:
        raise SystemExit(f"{args.data}: no sets in bench/ner")
    systems = peer.chosen_systems(args, SYSTEMS)
    results: figures.Figures = {system: {} for system in systems}
    for system in systems:
        tagged = iter(tag(system, texts, args.spacy_python).spans)
        for name, rows in sets.items():
            gold, found = [row["spans"] for row in rows], list(islice(tagged, len(rows)))
            overall = None if name in _PERSONS_ONLY else f1(gold, found, ALL_TYPES)
            shares = {"F1": overall, "PER F1": f1(gold, found, ("PER",))}
            results[system][name] = figures.points(shares)
    speeds = _speeds(systems, args)
    print(figures.table({each: {**results[each], "unseen": speeds[each]} for each in systems}))
    figures.check_and_record(results, args)


def tag(system: str, texts: Sequence[str], spacy_python: str) -> Tagging:
    if system not in ENGINES:
        python = peer.interpreter(system, spacy_python)
        printed = peer.run(python, "tag.py", f"{system}_tfidf", stdin=json.dumps(texts))
        return Tagging(**json.loads(printed))
    engine = load_engine(system)
    engine.tag(texts[:1])  # Loading the model is not tagging.
    start = time.process_time()
    tagged = [entities for batch in batched(texts, _BATCH) for entities in engine.tag(batch)]
    seconds = time.process_time() - start
    return Tagging([[entity[:3] for entity in entities] for entities in tagged], seconds)


def f1(gold: Spans, found: Spans, types: Sequence[str]) -> float | None:
    """Return micro F1, where an entity is right only with its exact span and type."""
    wanted, given = (
        {(text, *span) for text, spans in enumerate(side) for span in spans if span[2] in types}
        for side in (gold, found)
    )
    return 2 * len(wanted & given) / (len(wanted) + len(given)) if wanted or given else None


def _speeds(systems: Sequence[str], args: argparse.Namespace) -> dict[str, figures.Measures]:
    speeds: dict[str, figures.Measures] = {system: {} for system in systems}
    if not args.articles:
        return speeds
    news = [row["text"] for row in records(args.data / "unseen/news.jsonl.xz")]
    # The file is sorted by source, so its first articles are no fair sample.
    texts = news[:: max(1, len(news) // args.articles)][: args.articles]
    thousands = sum(map(len, texts)) / 1000
    for system in systems:
        speeds[system][_RATE] = thousands / tag(system, texts, args.spacy_python).seconds
    if "spacy" in speeds:
        for measures in speeds.values():
            measures["times spaCy"] = measures[_RATE] / speeds["spacy"][_RATE]
    return speeds


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.recognition", description=__doc__)
    peer.add_options(parser, SYSTEMS)
    parser.add_argument("--sentences", type=int, help="only the first so many of each set")
    parser.add_argument("--articles", type=int, default=500, help="how many to time; 0 for none")
    figures.add_options(parser)
    return parser.parse_args(argv)


if __name__ == "__main__":
    main()

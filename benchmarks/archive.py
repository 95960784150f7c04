"""A run with no list: are the people real, is each of them one person, and do labels stay put?"""

import argparse
import json
import lzma
import random
import re
import warnings
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from pathlib import Path
from statistics import fmean

from benchmarks import figures
from benchmarks.sets import BAKEOFF_SETS, BenchSet
from mingshi import Document, KnowledgeBase, Link, Linker, MingshiWarning, Person, find_people
from mingshi.formats import read_documents
from mingshi.scoring import labels_of, score
from mingshi.text.fold import name_key

Measures = dict[str, float]

VERDICTS = Path(__file__).with_name("archive-verdicts.json")
_FREQUENT, _DRAWN, _LEADING = 300, 200, 40
_SHARED_NAME = "王建华"
_SPEAKER = re.compile(
    r"(?<=[长任记授理席])([王李张刘陈杨黄赵吴周徐孙朱胡郭何][一-鿿]{2})(?=[说表介指认告强在等、，])"
)


def main(argv: Sequence[str] | None = None) -> None:
    args = _arguments(argv)
    warnings.simplefilter("ignore", MingshiWarning)
    results = {"default": {name: SETS[name](args) for name in args.sets}}
    print(figures.table(results))
    figures.check_and_record(results, args)


def cases(args: argparse.Namespace) -> Measures:
    """Each listed person must get one entity, and no two of them the same."""
    lines = (args.data.parent / "cases/archive.jsonl").read_text(encoding="utf-8").splitlines()
    right = []
    for case in map(json.loads, lines):
        texts, rows = case["docs"], Linker().link_each(case["docs"])
        entities = {
            (at, texts[at][start:end]): link.entity
            for at, links in enumerate(rows)
            for link in links
            for start, end in link.mentions
        }
        found = [{entities.get(tuple(each)) for each in person} for person in case["people"]]
        whole = all(len(ids) == 1 and None not in ids for ids in found)
        right.append(whole and len(set().union(*found)) == len(found))
    return figures.points({"right": fmean(right)})


def namesakes(args: argparse.Namespace) -> Measures:
    """Each document is asked about its folder's name."""
    shares = {}
    for name in BAKEOFF_SETS:
        bench = BenchSet(args.data, name)
        links = Linker().link(bench.documents)
        shares[f"pairwise F, {name}"] = score(bench.gold, labels_of(links)).pairwise_f1
    return figures.points(shares)


def watchlist(args: argparse.Namespace) -> Measures:
    """Everyone is looked for. A document that gets no row for the name is with nobody."""
    bench = BenchSet(args.data, "watchlist")
    texts = {document.id: document.body for document in bench.documents}
    entities = {
        (name_key(name), link.doc): link.entity
        for link in Linker().link(bench.documents)
        for name in {link.name, *(texts[link.doc][start:end] for start, end in link.mentions)}
        if not link.bearer
    }
    documents = defaultdict(list)
    for (name, doc), label in bench.gold.items():
        if label.kind != "other":
            documents[name].append((label, entities.get((name_key(name), doc))))
    together, apart = [], []
    for rows in documents.values():
        pairs = [(a, b, x is not None and x == y) for (a, x), (b, y) in combinations(rows, 2)]
        pairs = [each for each in pairs if "entity" in (each[0].kind, each[1].kind)]
        if same := [joined for a, b, joined in pairs if a == b]:
            together.append(fmean(same))
        if different := [not joined for a, b, joined in pairs if a != b]:
            apart.append(fmean(different))
    return figures.points({"one person together": fmean(together), "namesakes apart": fmean(apart)})


def novel(args: argparse.Namespace) -> Measures:
    """A name or a join that has no verdict yet is printed, and counts as wrong."""
    verdicts = json.loads(VERDICTS.read_text(encoding="utf-8"))
    real, judged = set(verdicts["real"].split()), set(verdicts["not real"].split())
    judged |= real
    people = find_people(read_documents([args.data / "bench/archive/novel.jsonl.xz"]))
    people.sort(key=lambda person: (-_mentions(person), person.id))
    # By hash, so that the draw changes little with the index.
    drawn = sorted(people, key=lambda person: zlib.crc32(person.name.encode()))[:_DRAWN]
    if unjudged := [p.name for p in (*people[:_FREQUENT], *drawn) if p.name not in judged]:
        print("no verdict:", *dict.fromkeys(unjudged))

    courtesy: dict[str, str] = verdicts["courtesy names"]
    owners = {name: group[0] for group in map(str.split, verdicts["one person"]) for name in group}
    leading: dict[str, Person] = {}
    for person in people:
        if len(leading) < _LEADING:
            leading.setdefault(owners.get(person.name, person.name), person)
    joined, wrong = [], 0
    for name, person in leading.items():
        if name in courtesy:
            own = next((p for p in people if p.name == name), person)
            joined.append(courtesy[name] in (own.name, *own.aliases))
        names = (person.name, *person.aliases)
        if strangers := [each for each in names if owners.get(each, each) != name]:
            print(f"joined to {name}:", *strangers)
            wrong += len(strangers)
    shares = {
        f"real among the {_FREQUENT} most frequent": fmean(
            p.name in real for p in people[:_FREQUENT]
        ),
        f"real among {_DRAWN} drawn": fmean(person.name in real for person in drawn),
        "joined with their courtesy name": fmean(joined),
    }
    return figures.points(shares) | {"wrong joins": wrong}


def court_cases(args: argparse.Namespace) -> Measures:
    """No two of the accounts are of one case."""
    links = Linker().link(read_documents([args.data / "bench/archive/court-cases.jsonl"]))
    documents = defaultdict(set)
    for link in links:
        documents[link.entity].add(link.doc)
    spanning = [entity for entity, docs in documents.items() if entity and len(docs) > 1]
    print(*spanning, end="\n" * bool(spanning))
    return {"wrong clusters, across cases": len(spanning)}


def stability(args: argparse.Namespace, size: int, trials: int) -> Measures:
    """`conflated` under one name, and for a large name speakers from the news, renamed."""
    bench = BenchSet(args.data, "conflated")
    names = sorted({entry.name for entry in bench.kb})[: 6 if size < 1000 else None]
    kb = KnowledgeBase(
        replace(e, id=e.name + e.id, name=_SHARED_NAME, text=e.text.replace(e.name, _SHARED_NAME))
        for e in bench.kb
        if e.name in names
    )
    documents = [
        Document(each.text.replace(each.about, _SHARED_NAME), each.id)
        for each in bench.documents
        if each.about in names
    ]
    documents += islice(_speakers(args.data), max(round(1.1 * size) + trials - len(documents), 0))
    random.Random(0).shuffle(documents)
    linker = Linker(kb)
    profiles = linker.describe(documents)[: size + trials]
    before = _labels(linker.resolve(profiles[:size]))
    changes = []
    for added in profiles[size:]:
        after = _labels(linker.resolve([*profiles[:size], added]))
        changes.append(sum(after.get(row) != label for row, label in before.items()))
    return {"labels changed, at most": max(changes), "labels changed, on average": fmean(changes)}


def _labels(links: Sequence[Link]) -> dict[tuple[str, int], str]:
    return {(k.doc, k.bearer): k.label if k.kind == "entity" else k.kind for k in links}


def _speakers(data: Path) -> Iterator[Document]:
    for path in sorted((data / "train/news").glob("*.jsonl.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            for article in map(json.loads, lines):
                for name in sorted(set(_SPEAKER.findall(article["text"]))):
                    yield Document(
                        article["text"].replace(name, _SHARED_NAME), article["id"] + name
                    )


def _mentions(person: Person) -> int:
    return sum(len(source.mentions) for source in person.sources)


SETS: dict[str, Callable[[argparse.Namespace], Measures]] = {
    "cases": cases,
    "no-kb": namesakes,
    "watchlist": watchlist,
    "novel": novel,
    "court-cases": court_cases,
    "480": lambda args: stability(args, 480, 20),
    "10000": lambda args: stability(args, 10_000, 2),
}


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.archive", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds bench/")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS)[:-1])
    figures.add_options(parser)
    return parser.parse_args(argv)


if __name__ == "__main__":
    main()

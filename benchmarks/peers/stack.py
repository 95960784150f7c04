"""What the off-the-shelf stacks share: find a name, link it by TF-IDF cosine, cluster the rest.

Nothing in this folder imports mingshi, so that a peer runs in an interpreter of its own.
"""

import argparse
import csv
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
from ahocorasick_rs import AhoCorasick
from opencc import OpenCC
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer

REACH = 100
Words = Callable[[str], Iterable[str]]
Tagger = Callable[[Sequence[str]], Iterable[list[tuple[int, int, str]]]]
simplified = OpenCC("t2s").convert


class Hit(NamedTuple):
    doc: str
    name: str
    near: str
    tagged: str


def main(words: Words, tag: Tagger | None = None) -> None:
    """Run a stack. With no tagger, every occurrence is taken for a name."""
    parser = argparse.ArgumentParser(description="Write a TSV of doc, name and label.")
    parser.add_argument("kb", type=Path, help="JSON Lines, CSV, or a folder of bake-off XML")
    parser.add_argument("docs", type=Path, help="JSON Lines, or a folder for each name")
    parser.add_argument("out", help="with several thresholds, must hold {link} and {cluster}")
    parser.add_argument("--link", type=float, nargs="+", default=[0.02], help="least cosine")
    parser.add_argument("--cluster", type=float, nargs="+", default=[0.05], help="least cosine")
    parser.add_argument("--whole", action="store_true", help="tag whole documents, not passages")
    args = parser.parse_args()

    kb = read_kb(args.kb)
    hits = list(find(args.docs, list(kb), args.whole))
    named = [hit for hit in hits if hit.near]
    if tag:
        tags = tag([hit.tagged for hit in named])
        named = [hit for hit, spans in zip(named, tags, strict=True) if is_name(hit, spans)]
    groups = list(compare(named, kb, words))
    for link, cluster in product(args.link, args.cluster):
        labels = {(hit.doc, hit.name): "Other" for hit in hits}
        for group in groups:
            labels.update(resolve(*group, link, cluster))
        path = Path(args.out.format(link=link, cluster=cluster))
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = [(*pair, label) for pair, label in labels.items()]
            csv.writer(file, delimiter="\t").writerows([("doc", "name", "label"), *rows])


def records(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        yield from map(json.loads, file)


def read_kb(path: Path) -> dict[str, dict[str, str]]:
    """Return each name's descriptions by id."""
    kb: dict[str, dict[str, str]] = defaultdict(dict)
    if path.is_dir():
        for file in sorted(path.glob("*.xml")):
            root = ElementTree.parse(file).getroot()
            kb[root.attrib["name"]] = {each.attrib["id"]: "".join(each.itertext()) for each in root}
    elif path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            for entry_id, name, *cells in list(csv.reader(file))[1:]:
                kb[name][entry_id] = " ".join(cells)
    else:
        for row in records(path):
            kb[row["name"]][row["id"]] = row["text"]
    return kb


def find(docs: Path, names: list[str], whole: bool) -> Iterator[Hit]:
    def hit(doc: str, name: str, text: str) -> Hit:
        near = passages(text, simplified(name))
        return Hit(doc, name, near, text if whole else near)

    if docs.is_dir():
        for file in sorted(docs.glob("*/*.txt")):
            name = file.parent.name
            yield hit(f"{name}/{file.stem}", name, simplified(file.read_text(encoding="utf-8")))
        return
    automaton = AhoCorasick(map(simplified, names))
    for row in records(docs):
        text = simplified("\n".join(filter(None, (row.get("title"), row["text"]))))
        matches = automaton.find_matches_as_indexes(text, overlapping=True)
        for index in sorted({index for index, _, _ in matches}):
            yield hit(row["id"], names[index], text)


def passages(text: str, name: str) -> str:
    """Return the text within reach of the name, once however many mentions share it."""
    parts = []
    done = 0
    start = text.find(name)
    while start >= 0:
        if start - REACH > done:
            parts.append("\n")
        end = start + len(name) + REACH
        parts.append(text[max(done, start - REACH) : end])
        done = end
        start = text.find(name, start + len(name))
    return "".join(parts)


def is_name(hit: Hit, spans: list[tuple[int, int, str]]) -> bool:
    name = simplified(hit.name)
    return any(name == hit.tagged[start:end] for start, end, _ in spans)


def compare(hits: list[Hit], kb: dict[str, dict[str, str]], words: Words) -> Iterator[Any]:
    """Yield for each name its hits, its ids, the hits' vectors, and their cosines to the ids."""
    groups = defaultdict(list)
    for hit in hits:
        groups[hit.name].append(hit)
    texts = []
    for name, group in groups.items():
        own = [*(hit.near for hit in group), *map(simplified, kb[name].values())]
        texts += [text.replace(simplified(name), " ") for text in own]
    if not texts:
        return
    vectors = TfidfVectorizer(
        analyzer=lambda text: [word for word in words(text) if len(word) > 1 and word.isalnum()],
        sublinear_tf=True,
    ).fit_transform(texts)
    end = 0
    for name, group in groups.items():
        start, middle = end, end + len(group)
        end = middle + len(kb[name])
        documents = vectors[start:middle]
        yield group, list(kb[name]), documents, (documents @ vectors[middle:end].T).toarray()


def resolve(
    hits: list[Hit], ids: list[str], vectors: Any, cosines: Any, link: float, cluster: float
) -> Iterator[tuple[tuple[str, str], str]]:
    linked = cosines.max(axis=1, initial=0) > link
    numbers = iter(average_link(vectors[~linked], cluster))
    for hit, row, is_linked in zip(hits, cosines, linked, strict=True):
        yield (hit.doc, hit.name), ids[row.argmax()] if is_linked else f"Out_{next(numbers):02d}"


def average_link(vectors: Any, threshold: float) -> Iterable[int]:
    if vectors.shape[0] < 2:
        return [1]
    distances = np.clip(1 - (vectors @ vectors.T).toarray(), 0, 1)
    tree = linkage(squareform(distances, checks=False), "average")
    return fcluster(tree, 1 - threshold, "distance")

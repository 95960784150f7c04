"""The Python side of each job, run in a process of its own: `calls FUNCTION ARGUMENTS…`.

Each function imports only what it uses, since imports are part of the time.
"""

import json
import statistics
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import mingshi


def link(docs: str, out: str, jobs: str, engine: str, kb: str = "") -> None:
    from mingshi.formats import write_links

    linker = mingshi.Linker(mingshi.KnowledgeBase.read(kb) if kb else None, engine=engine)
    write_links(linker.link(_documents(docs), jobs=int(jobs)), out)


def tag(docs: str, out: str, jobs: str, engine: str) -> None:
    from mingshi.formats import write_tags
    from mingshi.tagging import tag_documents

    write_tags(tag_documents(_documents(docs), engine=engine, jobs=int(jobs)), out)


def score(gold: str, predicted: str) -> None:
    from mingshi import scoring

    scoring.score(scoring.read_labels(gold), scoring.read_labels(predicted))


def train(docs: str, kb: str, gold: str, out: str) -> None:
    from mingshi.default.adapt import adapt
    from mingshi.scoring import read_labels

    adapt(_documents(docs), mingshi.KnowledgeBase.read(kb), read_labels(gold)).save(Path(out))


def read(docs: str) -> None:
    deque(_documents(docs), 0)


def read_kb(kb: str) -> None:
    mingshi.KnowledgeBase.read(kb)


def export(store: str, out: str, format: str) -> None:
    from mingshi.formats import write_links

    write_links(mingshi.Store(store, create=False).links(), out, format)


def link_loaded(docs: str, kb: str = "") -> None:
    """Print the seconds of reading and linking with a warm engine: start-up would hide growth."""
    mingshi.Linker(names="林远舟").link(["导演林远舟的新片开机。", "医生林远舟完成手术。"])
    start = time.perf_counter()
    mingshi.Linker(mingshi.KnowledgeBase.read(kb) if kb else None).link(_documents(docs))
    print(time.perf_counter() - start)


def link_each(docs: str, kb: str) -> None:
    _print_median(mingshi.Linker(mingshi.KnowledgeBase.read(kb)).link, docs)


def cut_each(docs: str) -> None:
    import rjieba

    _print_median(rjieba.cut, docs)


def scan(docs: str, kb: str) -> None:
    """Parse the JSON and look for the names as they are written, and no more."""
    from ahocorasick_rs import AhoCorasick, Implementation

    automaton = AhoCorasick(list(_column(kb, "name")), implementation=Implementation.DFA)
    deque(map(automaton.find_matches_as_indexes, _column(docs, "text")), 0)


def _documents(docs: str) -> Any:
    from mingshi.formats import read_documents

    return read_documents(docs, name_per_folder=Path(docs).is_dir())


def _column(path: str, header: str) -> Iterable[str]:
    with Path(path).open(encoding="utf-8") as file:
        yield from (json.loads(line)[header] for line in file)


def _print_median(work: Callable[[str], object], docs: str) -> None:
    seconds = []
    for text in _column(docs, "text"):
        start = time.perf_counter()
        work(text)
        seconds.append(time.perf_counter() - start)
    print(statistics.median(seconds))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])

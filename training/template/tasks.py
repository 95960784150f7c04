"""Labelled tasks for fitting: one name each, described as the engine would describe it."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mingshi import Document, Entry, KnowledgeBase, Linker
from mingshi.scoring import Label, read_labels
from mingshi.template import TemplateEngine
from mingshi.template.engine import Clues
from mingshi.template.model import Model
from training import corpus
from training.corpus import news, records
from training.people import Split, fold_of

# The share of bearers that lose their entry, as the paper expects of Out and Other.
LEFT_OUT = 0.25
LONG_ENTRIES = 0.75


class Task(NamedTuple):
    entries: list[Entry]
    models: list[Model]
    clues: list[Clues]
    gold: list[Label]
    fold: int


Source = tuple[str, list[Entry], list[tuple[Document, Label]]]


def read_tasks(data: Path) -> list[Task]:
    split = Split(data)
    sources = [*_identities(data), *_watchlist(data / "train/watchlist")]
    sources = [source for source in sources if split.usable(source[0])]
    engine = TemplateEngine(name for name, _, _ in sources)
    tasks = []
    for name, entries, labelled in sources:
        linker = Linker(KnowledgeBase(entries), engine=engine)
        clues = [profile.clues for profile in linker.describe([doc for doc, _ in labelled])]
        models = engine.entry_models(name, entries, [each.model for each in clues])
        tasks.append(Task(entries, models, clues, [label for _, label in labelled], fold_of(name)))
    return tasks


def _identities(data: Path) -> Iterator[Source]:
    by_name: dict[str, list[dict]] = {}
    for bearer in corpus.labelled("identities"):
        by_name.setdefault(bearer["name"], []).append(bearer)
    wanted = {doc for bearers in by_name.values() for each in bearers for doc in each["docs"]}
    texts = {row["id"]: row["text"] for row in news(data) if row["id"] in wanted}
    chance = random.Random(0)
    for name, bearers in by_name.items():
        entries, labelled = [], []
        for number, bearer in enumerate(bearers):
            label = Label("other") if bearer["type"] == "Other" else Label("out", str(number))
            text = (chance.random() < LONG_ENTRIES and bearer.get("long")) or bearer.get("short")
            if text and chance.random() >= LEFT_OUT:
                label = Label("entity", str(number))
                entries.append(Entry(label.id, name, text))
            labelled += [(Document(texts[doc], doc, about=name), label) for doc in bearer["docs"]]
        yield name, entries, sorted(labelled, key=lambda pair: pair[0].id)


def _watchlist(folder: Path) -> Iterator[Source]:
    kb = KnowledgeBase(Entry(r["id"], r["name"], r["text"]) for r in records(folder / "kb.jsonl"))
    texts = {row["id"]: row["text"] for row in records(folder / "docs.jsonl")}
    by_name: dict[str, list[tuple[Document, Label]]] = {}
    for (name, doc), label in sorted(read_labels(folder / "gold.tsv").items()):
        by_name.setdefault(name, []).append((Document(texts[doc], doc, about=name), label))
    for name, labelled in by_name.items():
        yield name, kb.candidates(name), labelled

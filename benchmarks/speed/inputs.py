"""Make inputs of any size from the data folder."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from mingshi.recognize.finder import Finder
from mingshi.support.batching import batched
from mingshi.text.fold import name_key
from training import corpus, people
from training.firms.pairs import pairs

Row = dict[str, Any]

SHARED_NAME = "林远舟"
_SENTENCE = re.compile(r"[^。！？\n]*[。！？\n]?")
_SENTENCES_KEPT = 0.7
_STRANGERS_PER_ENTRY = 0.3


class Person(NamedTuple):
    description: str
    articles: list[str]


def write_lines(path: Path, rows: Iterable[Row]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


def feed(data: Path, count: int) -> Iterator[Row]:
    """Yield the first of the 10,000 unseen articles."""
    return _numbered(row["text"] for row in islice(_unseen(data), count))


def long_feed(data: Path, count: int) -> Iterator[Row]:
    """Yield up to 111,000 distinct articles, unseen and from training, in a fixed shuffle."""
    return _numbered(_all_articles(data)[:count])


@cache
def _all_articles(data: Path) -> list[str]:
    texts = list(dict.fromkeys(row["text"] for row in chain(_unseen(data), corpus.news(data))))
    return random.Random(0).sample(texts, len(texts))


def _unseen(data: Path) -> Iterator[Row]:
    return corpus.records(data / "unseen/news.jsonl.xz")


def _numbered(texts: Iterable[str]) -> Iterator[Row]:
    return ({"id": str(number), "text": text} for number, text in enumerate(texts))


def many_spellings(data: Path, people: int, aliases: int) -> Iterator[Row]:
    """Give each of some made-up people so many other names."""
    for row, *others in batched(many_entries(data, people * (1 + aliases)), 1 + aliases):
        yield row | {"aliases": [other["name"] for other in others]}


def many_firms(data: Path, count: int) -> Iterator[Row]:
    """Give made-up brands the places, trades and legal forms of real firms."""
    rng = random.Random(0)
    known = pairs(data)
    for number in range(count):
        place, first, second, rest = (rng.choice(known).firm for _ in range(4))
        form = "股份有限公司" if rest.is_joint_stock else "有限公司"
        name = place.place + first.body[0] + second.body[1] + rest.body[2:] + form
        yield {"id": str(number), "name": name, "text": rest.body[2:] or "企业"}


def many_entries(data: Path, count: int) -> Iterator[Row]:
    """Give short entries' descriptions to made-up names, few of which are shared."""
    rng = random.Random(0)
    rows = list(corpus.records(data / "train/short-entries.jsonl.xz"))
    names = [name for name in corpus.lines(data / "train/names-historical.txt.xz") if name[2:]]
    for number in range(count):
        name = "".join(rng.choice(names)[at] for at in range(3))
        yield {"id": str(number), "name": name, "text": rng.choice(rows)["text"]}


def renamed_people(data: Path) -> list[Person]:
    """Return the people of the training labels, all called `SHARED_NAME`, in a fixed shuffle."""
    articles = defaultdict(list)
    folder = data / "train/watchlist"
    listed = {row["name"]: row["text"] for row in corpus.records(folder / "kb.jsonl")}
    for document, name, label in corpus.pairs(folder):
        if not label.startswith(("Out", "Other")):
            articles[name, listed[name]].append(document["text"])
    matches = people.biography_matches()
    wanted = {doc for labels in matches.values() for doc in labels}
    news = {row["id"]: row["text"] for row in corpus.news(data) if row["id"] in wanted}
    for line, row in enumerate(corpus.records(data / "train/biographies.jsonl.xz")):
        for doc, label in matches.get(line, {}).items():
            if label == "same" and row["name"] not in listed:
                articles[row["name"], row["text"]].append(news[doc])
    # A person may have two biographies, and must not become two people.
    by_name = {
        name: Person(_renamed(text, name), [_renamed(article, name) for article in texts])
        for (name, text), texts in articles.items()
    }
    return random.Random(0).sample(list(by_name.values()), len(by_name))


def one_name(persons: list[Person], documents: int, entries: int) -> tuple[list[Row], list[Row]]:
    """Return a KB, and documents with their `label`: varied copies, some about strangers."""
    rng = random.Random(0)
    kb = [
        {"id": f"P{number}", "name": SHARED_NAME, "text": person.description}
        for number, person in enumerate(persons[:entries])
    ]
    cast = list(enumerate(persons[: round(entries * (1 + _STRANGERS_PER_ENTRY))]))
    rows = []
    for doc in range(documents):
        number, person = rng.choice(cast)
        sentences = _SENTENCE.findall(rng.choice(person.articles))
        kept = (s for s in sentences if SHARED_NAME in s or rng.random() < _SENTENCES_KEPT)
        label = f"P{number}" if number < entries else f"Out_{number}"
        rows.append({"id": str(doc), "text": "".join(kept), "label": label})
    return kb, rows


def _renamed(text: str, name: str) -> str:
    for _, (start, end) in reversed(list(Finder({name_key(name): name}).find(text))):
        text = text[:start] + SHARED_NAME + text[end:]
    return text

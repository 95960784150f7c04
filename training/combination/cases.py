"""Profile the documents and entries of bearers that no other model trained on."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mingshi import Document, Entry, KnowledgeBase
from mingshi.default.clues import MEANING, Clues
from mingshi.default.describe import describe_entry, describe_sightings
from mingshi.default.table import TYPES
from mingshi.engine import Sighting
from mingshi.recognize.finder import Finder
from mingshi.text.fold import fold, name_key
from training import corpus, people
from training.facts import labels
from training.people import fold_of

# A text and its date.
Dated = tuple[str, str]
_MOST_DOCUMENTS = 8
_POST = re.compile(
    "[现曾]任([^，。；、]{4,30})|^[^，。]{0,8}[，。]([^，。]{0,20}[家员手师授])[，。]"
)


@dataclass
class Bearer:
    """`renamed` are its documents again, under a name that is also a word."""

    documents: list[Clues]
    long: Clues | None = None
    short: Clues | None = None
    type: str = "P"
    renamed: list[Clues] = field(default_factory=list)
    fold: int = 0


@dataclass
class Name:
    bearers: list[Bearer] = field(default_factory=list)
    strangers: list[Clues] = field(default_factory=list)
    others: list[Clues] = field(default_factory=list)
    unlinked: list[Clues] = field(default_factory=list)
    fold: int = 0


def sighted(name: str, text: str, date: str = "") -> Clues:
    key = name_key(name)
    spans = tuple(span for _, span in Finder({key: name}).find(text))
    sighting = Sighting(Document(text, "-", date=date), name, spans, (key,) * len(spans))
    return next(describe_sightings([sighting]))[1]


def is_a_name(clues: Clues) -> bool:
    return sum(clues.signals.get(kind, 0) for kind in TYPES) > 0.5


def described(name: str, text: str) -> Clues | None:
    return describe_entry(Entry("-", name, text)) if text else None


class Cases:
    """Labelled names by source, and `typed` entries for guessing an entry's type."""

    def __init__(self, data: Path) -> None:
        self._data, self._split, self._rng = data, people.Split(data), random.Random(0)
        self._news = labels.articles(data)
        self._short = list(corpus.records(data / "train/short-entries.jsonl.xz"))
        surnames = set(corpus.surnames(400))
        words = {word for word, count, _ in corpus.dictionary() if count > 40 and len(word) == 2}
        borne = sorted({row["name"] for row in self._short if len(row["name"]) == 2})
        self.common_names = [n for n in borne if n[0] in surnames and self._split.usable(n)]
        self._wordlike = [name for name in self.common_names if name in words]
        self.ambiguous = self._ambiguous()
        self.listed = [*self._watchlist(), *self._matched()]
        self.known = self._written()
        self.invented = self._invented()
        self.firms = self._firms()
        self.briefs = self._briefs()
        self.blank = describe_entry(Entry("-", self.common_names[0]))
        self.typed = self._typed()
        del self._news, self._short

    def _person(self, name: str, texts: list[Dated], long: str, short: str = "") -> Bearer:
        if post := not short and _POST.search(long):
            short = post[1] or post[2]
        new = self._rng.choice(self._wordlike)
        renamed = [
            sighted(new, fold(text).replace(fold(name), new), date) for text, date in texts[:3]
        ]
        documents = [sighted(name, *text) for text in texts]
        entries = described(name, long), described(name, short)
        return Bearer(documents, *entries, renamed=renamed, fold=fold_of(name))

    def _ambiguous(self) -> list[Name]:
        names: dict[str, Name] = defaultdict(Name)
        for row in corpus.labelled("identities"):
            name = row["name"]
            names[name].fold = fold_of(name)
            documents = [sighted(name, *self._news[doc]) for doc in row["docs"]]
            if row["type"] == "Other":
                names[name].others += documents
            else:
                entries = (described(name, row[size]) for size in ("long", "short"))
                names[name].bearers.append(Bearer(documents, *entries, row["type"]))
        for row in self._short:
            if row["name"] in names and len(names[row["name"]].bearers) < 45:
                names[row["name"]].bearers.append(
                    Bearer([], None, described(row["name"], row["text"]))
                )
        return list(names.values())

    def _listed(self, name: str, description: str, labelled: Iterable[tuple[Dated, str]]) -> Name:
        texts = defaultdict(list)
        for text, label in labelled:
            texts[label].append(text)
        found = Name(
            fold=fold_of(name),
            strangers=[sighted(name, *text) for text in texts.pop("Out", ())],
            others=[sighted(name, *text) for text in texts.pop("Other", ())],
        )
        found.bearers.append(self._person(name, texts.pop("same", []), description))
        found.bearers += [
            Bearer([sighted(name, *text) for text in each]) for each in texts.values()
        ]
        return found

    def _watchlist(self) -> list[Name]:
        folder, labelled = self._data / "train/watchlist", defaultdict(list)
        for document, name, label in corpus.pairs(folder):
            labelled[name].append(
                ((document["text"], document.get("date", "")), label if label[0] == "O" else "same")
            )
        entries = corpus.records(folder / "kb.jsonl")
        return [self._listed(row["name"], row["text"], labelled[row["name"]]) for row in entries]

    def _matched(self) -> list[Name]:
        biographies = list(corpus.records(self._data / "train/biographies.jsonl.xz"))
        return [
            self._listed(
                row["name"], row["text"], [(self._news[doc], to) for doc, to in docs.items()]
            )
            for line, docs in people.biography_matches().items()
            if self._split.for_combination((row := biographies[line])["name"])
        ]

    def _written(self) -> list[Bearer]:
        """Well-known bearers of rare names, with any articles that name them."""
        rows = [
            row for row in corpus.labelled("entries") if self._split.for_combination(row["name"])
        ]
        rows = [row for row in rows if len(row["name"]) > 2]
        finder = Finder({name_key(row["name"]): row["name"] for row in rows})
        texts = defaultdict(list)
        for text, date in self._news.values():
            for key in {key for key, _ in finder.find(text)}:
                texts[key].append((text, date))
        bearers = []
        for row in rows:
            found = texts[name_key(row["name"])]
            chosen = self._rng.sample(found, min(len(found), _MOST_DOCUMENTS))
            bearer = self._person(row["name"], chosen, row["long"], row["short"])
            bearer.documents = list(filter(is_a_name, bearer.documents))
            bearer.type = row["type"]
            bearers.append(bearer)
        return bearers

    def _invented(self) -> list[Bearer]:
        bearers = []
        for line, kind, sentence in corpus.table("sentences"):
            if self._split.for_combination((row := self._short[int(line)])["name"]):
                name = self._rng.choice(self._rng.choice((self.common_names, self._wordlike)))
                document = sighted(name, sentence.replace("某某", name))
                entry = described(name, row["text"])
                bearers.append(Bearer([document], None, entry, kind, fold=fold_of(row["name"])))
        return bearers

    def _briefs(self) -> list[Name]:
        """Model-written short texts, with namesakes made to be confused."""
        names = []
        for row in corpus.labelled("briefs"):
            if self._split.usable(name := row["name"]):
                bearers = [
                    Bearer(
                        [sighted(name, text) for text in each["texts"]],
                        described(name, each["entry"]),
                        type=each["type"],
                    )
                    for each in row["bearers"]
                ]
                others = [sighted(name, text) for text in row["others"]]
                names.append(Name(bearers, others=others, fold=fold_of(name)))
        return names

    def _firms(self) -> list[Name]:
        folder = self._data / "train/companies"
        names = {
            entry.name: Name(
                [Bearer([], describe_entry(entry), type="O")], fold=fold_of(entry.name)
            )
            for entry in KnowledgeBase.read(folder / "kb.jsonl")
            if self._split.for_combination(entry.name)
        }
        for document, name, label in corpus.pairs(folder):
            if found := names.get(name):
                documents = found.unlinked if label == "No" else found.bearers[0].documents
                documents.append(sighted(name, document["text"]))
        return list(names.values())

    def _typed(self) -> list[tuple[Any, str]]:
        texts = [
            (self._short[int(line)]["text"], kind) for line, kind, _ in corpus.table("sentences")
        ]
        texts += [
            (row["long"], row["type"]) for row in corpus.labelled("entries") if row["type"] != "P"
        ]
        typed = [(described("某某", text), kind) for text, kind in texts]
        bearers = [*self.known, *(b for n in (*self.ambiguous, *self.firms) for b in n.bearers)]
        for bearer in bearers:
            if bearer.documents or bearer.long:
                typed += [
                    (c, bearer.type) for c in (bearer.long, bearer.short, *bearer.documents[:4])
                ]
        return [
            (clues.vectors[MEANING], kind) for clues, kind in typed if clues and len(clues.terms)
        ]

"""Profile the people and firms who have a row on a list, as an analyst would keep it."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mingshi import Entry
from mingshi.default.clues import Clues
from mingshi.default.describe import describe_entry
from mingshi.default.features.name import bearers_at, name_signals
from mingshi.names.registered import parse_firm
from mingshi.recognize.finder import Finder
from mingshi.text.fold import name_key
from training import corpus, people
from training.combination.cases import is_a_name, sighted
from training.facts import labels

_DOCUMENTS_OF_A_FIRM = 3
_COMMON_FROM = 3000


@dataclass
class Listed:
    """`entries` are the row in several forms, its own first. `shown` documents give its post.

    `strangers` and `others` have the same name and are about someone else, or no one.
    """

    fold: int
    columns: dict[str, str]
    entries: list[Clues]
    shown: list[Clues] = field(default_factory=list)
    same: list[Clues] = field(default_factory=list)
    strangers: list[Clues] = field(default_factory=list)
    others: list[Clues] = field(default_factory=list)
    english: Clues | None = None


def _row(name: str, columns: dict[str, str], text: str = "") -> Clues:
    return describe_entry(Entry("-", name, text, columns=tuple(columns.items())))


def _listed(person: labels.Person, entries: list[Clues]) -> Listed:
    listed = Listed(people.fold_of(person.key), person.columns, entries)
    by_label = {
        "shown": listed.shown,
        "same": listed.same,
        "Out": listed.strangers,
        "Other": listed.others,
    }
    for mention in person.mentions:
        if mention.label:
            by_label[mention.label].append(sighted(person.name, mention.text, mention.date))
    return listed


class Rows:
    def __init__(self, data: Path, common_names: list[str]) -> None:
        self._data, self._split, self._rng = data, people.Split(data), random.Random(0)
        self.people = list(self._in_the_news())
        self.invented = list(self._invented(common_names))
        self.firms = list(self._firms())
        borne = [row["name"] for row in corpus.labelled("posts")]
        short = corpus.records(data / "train/short-entries.jsonl.xz")
        borne += [row["name"] for row in short if len(row["name"]) < 4][::4]
        self.names = [name_signals(name_key(name)) for name in borne if self._split.usable(name)]
        self.common = [s for s in self.names if bearers_at(s["name rarity"]) > _COMMON_FROM]

    def _in_the_news(self) -> Iterator[Listed]:
        for person in labels.in_the_news(self._data):
            employer, title = (person.columns.get(header, "") for header in ("单位", "职务"))
            if not self._split.for_combination(person.key) or not employer + title:
                continue
            forms = [({}, employer + title)]
            if employer:
                forms += [({"单位": employer}, ""), (person.columns | {"职务": "董事"}, "")]
            columns, text = self._rng.choice(forms[: 3 if "股份" in employer else 2])
            entries = [_row(person.name, person.columns), _row(person.name, columns, text)]
            listed = _listed(person, entries)
            if person.english:
                listed.english = _row(person.name, {"position": person.english})
            yield listed

    def _invented(self, names: list[str]) -> Iterator[Listed]:
        for person in (*labels.invented("screenings", names), *labels.invented("hints", names)):
            yield _listed(person, [_row(person.name, person.columns)])

    def _firms(self) -> Iterator[Listed]:
        """Listed firms, in the financial articles that use their official short names."""
        table = list(corpus.lines(self._data / "train/firm-short-names.tsv"))[1:]
        firms = {name_key(short): (short, full) for full, short in map(str.split, table)}
        firms = {key: names for key, names in firms.items() if self._split.usable(key)}
        finder, found = Finder({key: short for key, (short, _) in firms.items()}), defaultdict(list)
        for row in corpus.records(self._data / "train/finance.jsonl.xz"):
            text, date = labels.articles(self._data)[row["id"]]
            for key in dict(finder.find(text)):
                found[key].append((text, date))
        for key, texts in found.items():
            short, registered = firms[key]
            chosen = self._rng.sample(texts, min(len(texts), _DOCUMENTS_OF_A_FIRM))
            documents = [sighted(short, *text) for text in chosen]
            # A shorter name is as often a word, which the labelled firms teach.
            documents = documents if len(key) > 3 else list(filter(is_a_name, documents))
            trade = firm.body[2:6] if (firm := parse_firm(name_key(registered))) else ""
            columns = self._rng.choice(({}, {"行业": trade or "综合"}, {"备注": "上市公司"}))
            yield Listed(people.fold_of(key), columns, [_row(registered, columns)], documents)

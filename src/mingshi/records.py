"""The values that go in and come out. Offsets count code points of `Document.body`."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

Span = tuple[int, int]
Kind = Literal["entity", "out", "other"]
Level = Literal["agrees", "compatible", "conflicts"]
OUT = "Out"
OTHER = "Other"
# A probability of 1 says that a person decided, so an engine's is never rounded up to it.
SUREST_GUESS = 0.9999
# A spreadsheet has these in place of `facts`.
FACT_COLUMNS = ("agrees", "conflicts")
# What `content_id` returns. Sixteen plain digits are likelier a user's own number.
CONTENT_ID = re.compile(r"\b(?!\d{16})[0-9a-f]{16}\b", re.ASCII)


def content_id(*parts: str) -> str:
    """Return an id for a record that has none, which outlives a change of row order."""
    content = "\0".join(parts).encode("utf-8", "surrogatepass")
    return hashlib.blake2b(content, digest_size=8).hexdigest()


@dataclass(frozen=True)
class Document:
    """A text to search. `about` asks about one name only, and always gets a row."""

    text: str
    id: str = ""
    title: str = ""
    date: str = ""
    columns: Mapping[str, Any] = field(default_factory=dict)
    about: str | None = None

    def __post_init__(self) -> None:
        if not self.id:
            object.__setattr__(self, "id", content_id(self.body))

    @cached_property
    def body(self) -> str:
        return f"{self.title}\n{self.text}" if self.title else self.text


@dataclass(frozen=True, slots=True)
class Entry:
    """One bearer of a name. `columns` holds further description, such as 单位 and 职务."""

    id: str
    name: str
    text: str = ""
    aliases: tuple[str, ...] = ()
    type: str = ""
    columns: tuple[tuple[str, str], ...] = ()

    @property
    def description(self) -> str:
        if not self.columns:
            return self.text
        parts = (self.text, *(f"{header}：{value}" for header, value in self.columns))
        return "；".join(filter(None, parts))


class Entity(NamedTuple):
    """A name that a tagger found."""

    start: int
    end: int
    type: str
    text: str


class Evidence(NamedTuple):
    """Words of the document, and the log-odds that they add to the row's label."""

    text: str
    span: Span
    weight: float


class Candidate(NamedTuple):
    label: str
    probability: float


class Fact(NamedTuple):
    """How one field of an entry compares with the document, and what each of them says."""

    field: str
    level: Level
    entry: str
    text: str
    span: Span


@dataclass(frozen=True, slots=True)
class Link:
    """The answer for one document and one name.

    `description` is the entry's or the Out cluster's, `context` is the sentence around the
    name, and `columns` are the document's own. `entity` is equal in all rows about one person or
    thing. `facts` compare the document with the linked entry, or else with the nearest one.
    `entry_columns` are those of the linked entry that describe no one, such as 风险等级.
    In a store, `decided_by` is the person who decided the row.
    """

    doc: str
    name: str
    label: str
    kind: Kind
    probability: float
    review: bool = False
    bearer: int = 0
    mentions: tuple[Span, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    description: str = ""
    context: str = ""
    columns: Mapping[str, Any] = field(default_factory=dict)
    entity: str | None = None
    facts: tuple[Fact, ...] = ()
    entry_columns: Mapping[str, str] = field(default_factory=dict)
    decided_by: str = ""

    def to_dict(self) -> dict[str, Any]:
        """Return the output row. A column that clashes gets the prefix `doc_` or `entry_`."""
        row: dict[str, Any] = {
            "doc": self.doc,
            "name": self.name,
            "label": self.label,
            "kind": self.kind,
            "probability": self.probability,
            "review": self.review,
            "bearer": self.bearer,
            "mentions": [list(span) for span in self.mentions],
            "evidence": [
                {"text": text, "span": list(span), "weight": weight}
                for text, span, weight in self.evidence
            ],
            "candidates": [candidate._asdict() for candidate in self.candidates],
            "description": self.description,
            "context": self.context,
            "entity": self.entity,
            "facts": [fact._asdict() | {"span": list(fact.span)} for fact in self.facts],
            "decided_by": self.decided_by,
        }
        for prefix, columns in (("doc_", self.columns), ("entry_", self.entry_columns)):
            for header, value in columns.items():
                while header in row or header in FACT_COLUMNS:
                    header = prefix + header
                row[header] = value
        return row


@dataclass(frozen=True, slots=True)
class Decision:
    """A person's ruling on one row.

    `label` is the entry's id for kind `entity`. For kind `out` it is any key: equal keys mean one
    person, and different keys different people.
    """

    doc: str
    kind: Kind
    label: str = ""
    bearer: int = 0

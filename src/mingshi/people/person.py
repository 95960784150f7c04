"""One row of a who's who."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from mingshi.records import Span

Grouping = Literal["sure", "likely", "unsure"]


class Statement(NamedTuple):
    """A fact, and the sentence that gives it. A post has the dates between which it was held."""

    field: str
    value: str
    doc: str
    span: Span
    sentence: str
    first_date: str = ""
    last_date: str = ""


class Source(NamedTuple):
    """A document about the person, and the sentence that first names them."""

    doc: str
    title: str
    date: str
    name: str
    mentions: tuple[Span, ...]
    sentence: str


class Relation(NamedTuple):
    id: str
    name: str


@dataclass(frozen=True, slots=True)
class Person:
    """`id` is the `entity` of the person's rows, and `listed` says that the KB has them.

    `grouping` says how sure it is that all the `sources` are about one person, and `basis` why.
    """

    id: str
    name: str
    aliases: tuple[str, ...]
    description: str
    listed: bool
    facts: tuple[Statement, ...]
    sources: tuple[Source, ...]
    grouping: Grouping
    basis: tuple[str, ...]
    associates: tuple[Relation, ...] = ()
    possibly_same: tuple[Relation, ...] = ()

    @property
    def sex(self) -> str:
        return self._value("sex")

    @property
    def birth(self) -> str:
        return self._value("birth")

    @property
    def posts(self) -> list[Statement]:
        """In order of date."""
        return [fact for fact in self.facts if fact.field == "post"]

    @property
    def documents(self) -> list[str]:
        """The ids, in order of date."""
        return list(dict.fromkeys(source.doc for source in self.sources))

    @property
    def first_date(self) -> str:
        return min((source.date for source in self.sources if source.date), default="")

    @property
    def last_date(self) -> str:
        return max(source.date for source in self.sources)

    def _value(self, field: str) -> str:
        return next((fact.value for fact in self.facts if fact.field == field), "")

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON row, which is also an entry of a KB."""
        return {
            "id": self.id,
            "name": self.name,
            "aliases": list(self.aliases),
            "type": "person",
            "description": self.description,
            "sex": self.sex,
            "birth": self.birth,
            "positions": [post.value for post in self.posts],
            "documents": len(self.documents),
            "first_seen": self.first_date,
            "last_seen": self.last_date,
            "associates": [each.name for each in self.associates],
            "grouping": self.grouping,
            "grouping_basis": list(self.basis),
            "possibly_same": [each.id for each in self.possibly_same],
            "listed": self.listed,
            "sourced_facts": [fact._asdict() | {"span": list(fact.span)} for fact in self.facts],
            "sources": [
                each._asdict() | {"mentions": [list(span) for span in each.mentions]}
                for each in self.sources
            ],
        }

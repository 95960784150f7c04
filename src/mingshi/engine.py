"""What an engine is: two steps that touch no files and keep no state between calls."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from mingshi.records import Decision, Document, Entity, Entry, Kind, Link, Span

Clues = TypeVar("Clues")

_CONTEXT_REACH = 80
_SENTENCE_END = re.compile(r"[。！？!?\n]")


@dataclass(frozen=True, slots=True)
class Sighting:
    """Where a document spells a name or its aliases, whether or not it means a name.

    `keys` holds the `name_key` of what each span spells. With `is_name`, each is already known to
    be a person's name.
    """

    document: Document
    name: str
    spans: tuple[Span, ...]
    keys: tuple[str, ...]
    is_name: bool = False


@dataclass(frozen=True, slots=True)
class Profile(Generic[Clues]):
    """All that resolving needs of one sighting, so that the document need not be kept."""

    doc: str
    name: str
    mentions: tuple[Span, ...]
    context: str
    columns: Mapping[str, Any]
    clues: Clues

    @staticmethod
    def of(sighting: Sighting, mentions: Sequence[Span], clues: Clues) -> "Profile[Clues]":
        document = sighting.document
        context = sentence_of(document, mentions or sighting.spans)
        own = {"title": document.title, "date": document.date}
        columns = {**{header: value for header, value in own.items() if value}, **document.columns}
        return Profile(document.id, sighting.name, tuple(mentions), context, columns, clues)

    def link(self, kind: Kind, label: str, probability: float, **details: Any) -> Link:
        return Link(
            self.doc,
            self.name,
            label,
            kind,
            round(probability, 4),
            mentions=() if kind == "other" else self.mentions,
            context=self.context,
            columns=self.columns,
            **details,
        )


class Engine(Protocol[Clues]):
    @property
    def fingerprint(self) -> str:
        """Changes whenever stored clues would no longer be what `describe` returns."""

    def tag(self, texts: Sequence[str]) -> list[list[Entity]]:
        """Return each text's persons, places and organisations."""

    def describe(self, sightings: Sequence[Sighting]) -> list[Profile[Clues]]:
        """Return a profile for each sighting; no profile depends on the others.

        A sighting with no spans gets a profile too, which resolves to Other.
        """

    def prepare(self, entries: Sequence[Entry]) -> None:
        """These are about to be resolved. An engine may do their work now, in one batch."""

    def resolve(
        self,
        profiles: Sequence[Profile[Clues]],
        entries: Sequence[Entry],
        decisions: Sequence[Decision],
    ) -> list[Link]:
        """Return a link for each bearer in one name's profiles, which come in order of document id.

        An Out row's label is any key of its cluster; a cluster that holds a decided document takes
        the decision's key. The linker numbers the clusters and makes decisions win.
        """

    def encode(self, clues: Clues) -> bytes:
        """Return clues in a form that is safe to store and load: never a pickle."""

    def decode(self, data: bytes) -> Clues: ...


def sentence_of(document: Document, spans: Sequence[Span]) -> str:
    """Return the first sentence with the name. The title is shown anyway, so it comes last."""
    in_text = [span for span in spans if span[0] >= len(document.title)] or spans
    return sentence_around(document.body, in_text[0]) if in_text else ""


def sentence_around(text: str, span: Span) -> str:
    start, end = span
    before = _SENTENCE_END.split(text[max(0, start - _CONTEXT_REACH) : start])[-1]
    after = text[end : end + _CONTEXT_REACH]
    if stop := _SENTENCE_END.search(after):
        after = after[: stop.end()]
    return (before + text[start:end] + after).strip()

"""The two steps as processes and clusters see them, and what passes between them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from mingshi.engine import Profile
from mingshi.kb import KnowledgeBase
from mingshi.records import Document, Entry, Link
from mingshi.support.batching import bundled

Groups = dict[str, list[Profile[Any]]]
Name = tuple[list[Profile[Any]], list[Entry]]
# Profiles and entries enough to be worth a call to another process.
BUNDLE_SIZE = 30


class Steps(Protocol):
    """What is needed of a `Linker`."""

    kb: KnowledgeBase

    def without_entries(self) -> "Steps": ...

    def without_names(self) -> "Steps": ...

    def describe(self, documents: Sequence[Document]) -> list[Profile[Any]]: ...

    def group(self, profiles: Iterable[Profile[Any]]) -> Groups: ...

    def resolve_all(self, names: Iterable[Name]) -> list[Link]: ...


def size(name: Name) -> int:
    profiles, entries = name
    return len(profiles) + len(entries)


def bundles(names: Iterable[Name]) -> Iterator[list[Name]]:
    return bundled(names, size, BUNDLE_SIZE)

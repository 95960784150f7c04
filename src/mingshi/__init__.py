"""Chinese name recognition and disambiguation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mingshi.errors import MingshiError, MingshiWarning
from mingshi.records import Document, Entity, Entry, Link

if TYPE_CHECKING:
    from mingshi.frames import to_pandas, to_polars
    from mingshi.kb import KnowledgeBase
    from mingshi.linker import Linker
    from mingshi.people.finding import find_people
    from mingshi.people.person import Person
    from mingshi.recognize.tagger import tag
    from mingshi.store import Store
    from mingshi.tagging import tag_documents

# Imported on first use, so that `mingshi --help` loads no numerical library.
_LATE = {
    "KnowledgeBase": "kb",
    "Linker": "linker",
    "Person": "people.person",
    "Store": "store",
    "find_people": "people.finding",
    "tag": "recognize.tagger",
    "tag_documents": "tagging",
    "to_pandas": "frames",
    "to_polars": "frames",
}

__all__ = [
    "Document",
    "Entity",
    "Entry",
    "KnowledgeBase",
    "Link",
    "Linker",
    "MingshiError",
    "MingshiWarning",
    "Person",
    "Store",
    "find_people",
    "tag",
    "tag_documents",
    "to_pandas",
    "to_polars",
]


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(f"module 'mingshi' has no attribute {name!r}")
    return getattr(import_module(f"mingshi.{_LATE[name]}"), name)

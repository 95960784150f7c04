"""One SQLite file that keeps a KB, documents, their rows and people's decisions."""

from mingshi.store.store import Labelled, Store

__all__ = ["Labelled", "Store"]

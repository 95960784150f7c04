"""The store's public face. Each call is one transaction: it lasts, or leaves no trace."""

import os
import secrets
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

from mingshi.engine import Engine
from mingshi.errors import MingshiError
from mingshi.inputs import as_documents
from mingshi.kb import KnowledgeBase
from mingshi.linker import Linker
from mingshi.parallel.workers import Workers
from mingshi.records import Document, Kind, Link
from mingshi.store import actions
from mingshi.store.actions import Author
from mingshi.store.codec import load_document, load_link
from mingshi.store.database import Database
from mingshi.store.documents import names_in, put_documents
from mingshi.store.entries import live_entries, replace_entries
from mingshi.store.settings import Settings, State
from mingshi.store.update import update
from mingshi.store.views import View


class Labelled(NamedTuple):
    """The decided rows, with every document of their names and the KB."""

    documents: list[Document]
    kb: KnowledgeBase
    gold: list[Link]


class Store:
    """A KB, documents, their rows and people's decisions, in one SQLite file.

    A write waits up to `patience` seconds for another writer. `engine` stands in for the
    remembered engine, and is not remembered itself. Hold `engine_lock` to use `linker` in a thread.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        create: bool = True,
        patience: float = 600,
        engine: Engine[Any] | None = None,
    ) -> None:
        self._database = Database(Path(path), create, patience)
        self._engine = engine
        self._cached: State | None = None
        self.engine_lock = threading.Lock()

    def add(
        self,
        documents: Iterable[str | Document] = (),
        kb: KnowledgeBase | None = None,
        *,
        names: Iterable[str] = (),
        jobs: int | Workers = 1,
        **options: Any,
    ) -> list[Link]:
        """Store and link documents. Return their rows, and the older rows that changed.

        `kb` replaces the stored KB. `names` and `options` are `Linker`'s, and are remembered;
        an option that is None stays as it was. `jobs` processes describe the documents.
        """
        names = [names] if isinstance(names, str) else list(names)
        options = {option: value for option, value in options.items() if value is not None}
        if "model" in options:
            options["model"] = str(Path(options["model"]).resolve())
        with self._writing() as db:
            old = self._state(db)
            settings = old.settings.widened(db, kb is not None, names)
            settings = replace(settings, options=settings.options | options)
            if (kb is not None and replace_entries(db, kb)) or settings != old.settings:
                _revise(db, settings)
            intake = put_documents(db, as_documents(documents))
            new = self._state(db)
            rows = set(update(db, old, new, intake.fresh, names_in(db, intake.renamed), jobs))
            for key in intake.given | intake.renamed:
                found = db.execute("SELECT data FROM links WHERE doc = ?", (key,))
                rows.update(data for (data,) in found)
        return _in_order(rows)

    def links(self) -> list[Link]:
        """Return every row, in order of document id and name."""
        with self._database.read() as db:
            return _in_order(data for (data,) in db.execute("SELECT data FROM links"))

    def labelled(self) -> Labelled:
        """Return what people have decided, to train on."""
        with self._database.read() as db:
            gold = db.execute("SELECT data FROM links WHERE decision")
            documents = db.execute(
                "SELECT id, data FROM documents WHERE key IN (SELECT doc FROM links"
                " WHERE name_key IN (SELECT name_key FROM links WHERE decision))"
            )
            return Labelled(
                [load_document(*row) for row in documents],
                self._state(db).kb,
                _in_order(data for (data,) in gold),
            )

    @property
    def kb(self) -> KnowledgeBase:
        """The KB as it stands, with the entries made from clusters."""
        with self._database.read() as db:
            return self._state(db).kb

    @property
    def linker(self) -> Linker:
        """A linker with the stored KB and options. What it links is not stored."""
        with self._database.read() as db:
            return self._state(db).linker

    @contextmanager
    def view(self) -> Iterator[View]:
        """Look at the store as it is at one moment."""
        with self._database.read() as db:
            yield View(db, self._state(db))

    def decide(
        self,
        doc: str,
        name: str,
        kind: Kind,
        label: str = "",
        *,
        bearer: int = 0,
        who: str = "",
        note: str = "",
        revision: str | None = None,
    ) -> int:
        """Rule on a row and its reprints, and return the number to `undo` it by.

        `label` is an entry's id, or for kind `out` a cluster's label, or empty for a new person.
        An entry's id is refused if `revision` is given and is no longer the view's.
        """
        author = Author(who, note)
        with self._writing() as db:
            state = self._state(db)
            row = actions.find_row(db, doc, state.kb.group_name(name), bearer)
            if kind == "entity":
                if revision not in (None, state.settings.revision):
                    raise MingshiError("the KB changed while this was open: look at it again")
                action = actions.decide_entry(db, row, state.person(name, label), label, author)
            elif kind == "out":
                action = actions.decide_out(db, row, label, author)
            elif kind == "other":
                action = actions.decide_other(db, row, author)
            else:
                raise MingshiError(f"no kind is called {kind!r}: choose entity, out or other")
            return self._follow(db, state, action)

    def join(
        self, source: tuple[str, str], target: tuple[str, str], *, who: str = "", note: str = ""
    ) -> int:
        """Rule that two clusters, each given as name and label, are one person."""
        with self._writing() as db:
            action = actions.join(db, source, target, Author(who, note))
            return self._follow(db, self._state(db), action)

    def promote(
        self, name: str, label: str, text: str = "", *, who: str = "", note: str = ""
    ) -> int:
        """Make a cluster an entry, described by `text` or else by its documents."""
        with self._writing() as db:
            old = self._state(db)
            action = actions.promote(db, name, label, text, Author(who, note))
            _revise(db, old.settings)
            return self._follow(db, old, action)

    def undo(self, action: int, *, who: str = "") -> None:
        """Take back a decision, join or promotion. It stays on record."""
        with self._writing() as db:
            old = self._state(db)
            if actions.undo(db, action, who):
                _revise(db, old.settings)
            self._follow(db, old, action)

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        with self._database.write() as db, self.engine_lock:
            yield db

    def _state(self, db: Connection) -> State:
        settings, state = Settings.load(db), self._cached
        if state is None or state.settings != settings:
            state = self._cached = State(settings, live_entries(db), self._engine)
        return state

    def _follow(self, db: Connection, old: State, action: int) -> int:
        update(db, old, self._state(db), set(), actions.names_affected(db, action))
        return action


def _revise(db: Connection, settings: Settings) -> None:
    # Random, since a counter would give a number out again after a rollback.
    replace(settings, revision=secrets.token_hex(8)).save(db)


def _in_order(rows: Iterable[bytes]) -> list[Link]:
    return sorted(map(load_link, rows), key=lambda link: (link.doc, link.name, link.bearer))

"""The store's public face. Each change is one transaction: it lasts, or leaves no trace."""

import os
import secrets
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

from mingshi.engine import Engine
from mingshi.errors import MingshiWarning
from mingshi.kb import KnowledgeBase
from mingshi.linker import Linker
from mingshi.parallel.workers import Workers
from mingshi.people.person import Person
from mingshi.people.whos_who import whos_who
from mingshi.pipeline.inputs import as_documents
from mingshi.records import Document, Kind, Link
from mingshi.store import actions, outbox, record, results
from mingshi.store.actions import Actions, Author
from mingshi.store.arrivals import add_arrivals
from mingshi.store.codec import load_document, load_link
from mingshi.store.database import Database, StoreBusy
from mingshi.store.documents import names_in, put_documents
from mingshi.store.entries import replace_entries
from mingshi.store.people import appearances, join_tied_names
from mingshi.store.pinning import pin_action
from mingshi.store.refusals import Refusal
from mingshi.store.resolution import Resolution, resolve
from mingshi.store.settings import Settings
from mingshi.store.state import State
from mingshi.store.update import (
    finish_search,
    found_otherwise,
    is_described,
    mark_stale,
    stale_names,
    update,
)
from mingshi.store.views import View

# A name of up to this many rows is resolved again before a decision returns, and a larger after.
RESOLVED_AT_ONCE = 100


class Labelled(NamedTuple):
    """The decided rows, with every document of their names and the KB."""

    documents: list[Document]
    kb: KnowledgeBase
    gold: list[Link]


class _EngineNeeded(Exception):
    """Rolls an action back, to be taken again under the engine's lock."""


class Store:
    """A KB, documents, their rows and people's decisions, in one SQLite file.

    A write waits up to `patience` seconds for another writer. `engine` stands in for the
    remembered engine, and is not remembered itself. Hold `engine_lock` to use `linker` in a thread.

    Of the methods that record an action, each returns the number to `undo` it by. A call that
    repeats an earlier one's `request` only returns that number again.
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
        self._receipt = 0
        self.engine_lock = threading.RLock()

    def add(
        self,
        documents: Iterable[str | Document] = (),
        kb: KnowledgeBase | None = None,
        *,
        names: Iterable[str] = (),
        jobs: int | Workers = 1,
        acknowledge: bool = True,
        **options: Any,
    ) -> list[Link]:
        """Store and link documents. Return their rows, and the older rows that changed.

        `kb` replaces the stored KB. `names` and `options` are `Linker`'s, and are remembered;
        an option that is None stays as it was. `jobs` processes describe the documents.
        Without `acknowledge`, later runs return these rows too, until that method is called.
        """
        names = [names] if isinstance(names, str) else list(names)
        options = {option: value for option, value in options.items() if value is not None}
        if "model" in options:
            options["model"] = str(Path(options["model"]).resolve())
        with self.engine_lock, self._database.write() as db:
            finish_search(db, self._state(db), found_otherwise(db, self._state(db)))
            old = self._state(db)
            settings = old.settings.widened(db, kb is not None, names)
            settings = replace(settings, options=settings.options | options)
            if (kb is not None and replace_entries(db, kb)) or settings != old.settings:
                _revise(db, settings)
            intake, new = put_documents(db, as_documents(documents)), self._state(db)
            only_documents = new is old and is_described(db, new) and not intake.renamed
            behind = stale_names(db)
            update(db, old, new, intake.fresh, jobs)
            mark_stale(db, names_in(db, intake.renamed))
            for key in (stale := stale_names(db)):
                only_arrivals = only_documents and key not in behind
                if not (only_arrivals and add_arrivals(db, new, key, intake.fresh)):
                    results.save(db, new, resolve(db, new, key), in_run=True)
            join_tied_names(db, new, stale)
            outbox.note_documents(db, intake.given | intake.renamed)
            rows, receipt = outbox.unreported(db)
            if acknowledge:
                outbox.acknowledge(db, receipt)
        self._receipt = receipt
        return _in_order(rows)

    def acknowledge(self) -> None:
        """Note that the rows which `add` last returned have reached their reader."""
        if self._receipt:
            with self._database.write() as db:
                outbox.acknowledge(db, self._receipt)

    def links(self) -> list[Link]:
        """Return every row, in order of document id and name."""
        self.catch_up()
        with self._database.read() as db:
            return _in_order(data for (data,) in db.execute("SELECT data FROM links"))

    def people(self) -> list[Person]:
        """Return everyone who has a row, listed or not, those in most documents first."""
        self.upgrade()
        self.catch_up()
        with self._database.read() as db:
            return whos_who([each for each, _ in appearances(db, self._state(db))])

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
            return self._state(db).listed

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
        request: str | None = None,
        seen: tuple[str, int] | None = None,
    ) -> int:
        """Rule on a row and its reprints.

        `label` is an entry's id, or for kind `out` a cluster's label, or empty for a new person.
        `seen` is the case's `revision` and `decision`: if either has changed, nothing is decided.
        """

        def act(db: Connection, state: State) -> int:
            row = actions.find_row(db, doc, state.key(name), bearer)
            if seen and row["decision"] not in (None, seen[1]):
                earlier = record.action_of(db, row["decision"])
                raise Refusal("decided_already", **earlier, decision=row["decision"])
            if seen and seen[0] != state.revision(name):
                raise Refusal("kb_changed")
            return Actions(db, state, Author(who, note, request)).decide(row, kind, label)

        return self._take(act, request)

    def join(
        self,
        source: tuple[str, str],
        target: tuple[str, str],
        *,
        who: str = "",
        note: str = "",
        request: str | None = None,
        size: int | None = None,
    ) -> int:
        """Rule that a cluster is another cluster, or an entry. Each is given as name and label.

        With `size`, a source that has another number of rows is refused.
        """
        author = Author(who, note, request)
        return self._take(
            lambda db, state: Actions(db, state, author).join(source, target, size), request
        )

    def promote(
        self,
        name: str,
        label: str,
        text: str = "",
        *,
        new_name: str = "",
        who: str = "",
        note: str = "",
        request: str | None = None,
        size: int | None = None,
    ) -> int:
        """Make a cluster an entry, described by `text` or else by its documents."""
        author = Author(who, note, request)
        return self._take(
            lambda db, state: Actions(db, state, author).promote(name, label, text, new_name, size),
            request,
        )

    def edit(
        self,
        name: str,
        label: str,
        text: str = "",
        *,
        new_name: str = "",
        who: str = "",
        note: str = "",
        request: str | None = None,
    ) -> int:
        """Change the description or the name of an entry that was made from a cluster."""
        author = Author(who, note, request)
        return self._take(
            lambda db, state: Actions(db, state, author).edit(name, label, text, new_name), request
        )

    def undo(self, action: int, *, who: str = "") -> None:
        """Take back any action. It stays on record."""
        self._take(lambda db, _: actions.undo(db, action, who), None)

    def upgrade(self) -> None:
        """Describe the documents again, if another release or engine described them."""
        with self._database.read() as db:
            if is_described(db, self._state(db)):
                return
            if count := View(db, self._state(db)).totals()["documents"]:
                notice = f"the engine has changed, so {count:,} stored documents are linked again"
                warnings.warn(notice, MingshiWarning, stacklevel=2)
        with self.engine_lock, self._database.write() as db:
            state = self._state(db)
            update(db, state, state)
            for key in stale_names(db):
                results.save(db, state, resolve(db, state, key))

    def catch_up(self) -> None:
        """Let large names' undecided rows follow the decisions, while people go on deciding."""
        while True:
            with self._database.read() as db:
                if not (stale_names(db) or self._state(db).settings.unsearched):
                    return
            self.upgrade()
            self._search_again()
            with self.engine_lock, self._database.read() as db:
                state, stale = self._state(db), stale_names(db)
                resolution = resolve(db, state, next(iter(stale))) if stale else None
            if resolution:
                self._save(state, resolution, stale[resolution.key])

    def _save(self, state: State, resolution: Resolution, turn: int) -> None:
        """Give way to every other writer, and try again once it is done."""
        while True:
            with suppress(StoreBusy), self._database.write(yielding=True) as db:
                # A run, or a change of the KB, may have got there first.
                if stale_names(db).get(resolution.key) == turn and self._state(db) is state:
                    results.save(db, state, resolution)
                break
            with self._database.write():
                pass

    def _search_again(self) -> None:
        with self._database.read() as db:
            state = self._state(db)
            if not state.settings.unsearched:
                return
            documents = found_otherwise(db, state)
        with self.engine_lock, self._database.write() as db:
            if self._state(db).settings == state.settings:
                finish_search(db, state, documents)

    def _take(self, act: Callable[[Connection, State], int], request: str | None) -> int:
        """Record an action. Only one that changes which names are sought waits for the engine."""
        with suppress(_EngineNeeded):
            return self._record(act, request, has_engine=False)
        with self.engine_lock:
            return self._record(act, request, has_engine=True)

    def _record(
        self, act: Callable[[Connection, State], int], request: str | None, has_engine: bool
    ) -> int:
        with self._database.write() as db:
            if earlier := actions.requested(db, request):
                return earlier
            old = state = self._state(db)
            action = act(db, old)
            if revising := actions.is_revising(db, action):
                unsearched = sorted({*old.settings.unsearched, *actions.names_of(db, action)})
                _revise(db, replace(old.settings, unsearched=unsearched))
                state = self._state(db)
                if not (has_engine or (old.sought() == state.sought() and is_described(db, state))):
                    raise _EngineNeeded
                update(db, old, state)
            names = pin_action(db, state, action)
            self._resolve_small(db, state, stale_names(db) if revising else names)
            return action

    def _resolve_small(self, db: Connection, state: State, names: Iterable[str]) -> None:
        query = "SELECT 1 FROM names WHERE name_key = ? AND entity + out + other > ?"
        small = [key for key in names if not db.execute(query, (key, RESOLVED_AT_ONCE)).fetchone()]
        if small and self.engine_lock.acquire(blocking=False):
            try:
                for key in small if is_described(db, state) else ():
                    results.save(db, state, resolve(db, state, key))
            finally:
                self.engine_lock.release()

    def _state(self, db: Connection) -> State:
        state = self._cached
        if state is None or state.settings != Settings.load(db):
            state = self._cached = State.load(db, self._engine)
        return state


def _revise(db: Connection, settings: Settings) -> None:
    # Random, since a counter would give a number out again after a rollback.
    replace(settings, revision=secrets.token_hex(8)).save(db)


def _in_order(rows: Iterable[bytes]) -> list[Link]:
    return sorted(map(load_link, rows), key=lambda link: (link.doc, link.name, link.bearer))

"""The file: checking its format, and transactions that last or leave no trace."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from mingshi.errors import MingshiError
from mingshi.store.migrations import FORMAT, create_tables, migrate

_OLDEST_SQLITE = (3, 35)  # The first with RETURNING.
_APPLICATION_ID = int.from_bytes(b"MSHI")
_OWNER_ONLY = 0o600


class StoreUnavailable(MingshiError):
    """The file is locked, full or damaged. The request itself may be sound."""


class StoreBusy(StoreUnavailable):
    """Somebody else is writing, or wrote first."""


class Database:
    """Opens a connection for each transaction, so that any thread may use it."""

    def __init__(self, path: Path, create: bool, patience: float) -> None:
        self.path = path
        self._patience = patience
        _check_sqlite()
        if not path.exists():
            if not create:
                raise MingshiError(f"{path}: no such store; `Store(path).add` makes one")
            self._touch()
        with self._connect() as db:
            db.execute("BEGIN")
            format = self._format(db)
            db.execute("COMMIT")
            if not format and not create:
                raise self._no_store()
            if format < FORMAT:
                self._prepare(db)
            # Lets pages read during a write. If another process is in the way, it does this itself.
            with suppress(sqlite3.OperationalError):
                db.execute("PRAGMA journal_mode = WAL")

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._connect() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def write(self, yielding: bool = False) -> Iterator[Connection]:
        """One that is `yielding` holds nobody up while it reads, and fails if anybody writes."""
        with self._connect() as db:
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("BEGIN" if yielding else "BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            db = sqlite3.connect(self.path.absolute(), self._patience, isolation_level=None)
            with closing(db):
                db.row_factory = sqlite3.Row
                yield db
        except UnicodeEncodeError as error:
            raise MingshiError(f"{self.path}: {error.object!r:.80} is not valid text") from error
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # Without its finer cause.
            if code == sqlite3.SQLITE_NOTADB:
                raise self._no_store() from error
            kind = StoreBusy if code == sqlite3.SQLITE_BUSY else StoreUnavailable
            raise kind(f"{self.path}: {error}; nothing was changed") from error

    def _touch(self) -> None:
        """SQLite would let every account read the file. Its log files take these permissions."""
        try:
            self.path.touch(_OWNER_ONLY)
        except OSError as error:
            raise StoreUnavailable(f"{self.path}: cannot be made: {error.strerror}") from error

    def _format(self, db: Connection) -> int:
        """Return the file's format, or 0 if it is empty."""
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            if self.path.stat().st_size:
                raise self._no_store()
            return 0
        format: int = db.execute("PRAGMA user_version").fetchone()[0]
        if format > FORMAT:
            raise MingshiError(
                f"{self.path}: store format {format} is newer than {FORMAT}; upgrade mingshi"
            )
        return format

    def _prepare(self, db: Connection) -> None:
        db.execute("BEGIN IMMEDIATE")
        if format := self._format(db):  # Another process may have been quicker.
            migrate(db, format)
        else:
            with suppress(OSError):  # An empty file was there already, perhaps someone else's.
                self.path.chmod(_OWNER_ONLY)
            create_tables(db)
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {FORMAT}")
        db.execute("COMMIT")

    def _no_store(self) -> MingshiError:
        return MingshiError(f"{self.path}: not a mingshi store; it was left as it is")


def _check_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise MingshiError(
            f"a store needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or later, and this Python "
            f"has {sqlite3.sqlite_version}: use a newer Python, such as conda's or python.org's"
        )

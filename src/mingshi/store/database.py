"""The file: checking its format, and transactions that last or leave no trace."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from sqlite3 import Connection

from mingshi.errors import MingshiError

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"MSHI")


class StoreUnavailable(MingshiError):
    """The file is locked, full or damaged. The request itself may be sound."""


class Database:
    """Opens a connection for each transaction, so that any thread may use it."""

    def __init__(self, path: Path, create: bool, patience: float) -> None:
        self.path = path
        self._patience = patience
        if not create and not path.exists():
            raise MingshiError(f"{path}: no such store; mingshi link DOCS --store makes one")
        with self._connect() as db:
            db.execute("BEGIN")
            blank = self._is_blank(db)
            db.execute("COMMIT")
            if blank and not create:
                raise self._no_store()
            if blank:
                self._create(db)
            # Lets pages read during a write. If another process is in the way, it does this itself.
            with suppress(sqlite3.OperationalError):
                db.execute("PRAGMA journal_mode = WAL")

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._connect() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self._connect() as db:
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("BEGIN IMMEDIATE")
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
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise self._no_store() from error
            raise StoreUnavailable(f"{self.path}: {error}; nothing was changed") from error

    def _is_blank(self, db: Connection) -> bool:
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            if self.path.stat().st_size:
                raise self._no_store()
            return True
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise MingshiError(
                f"{self.path}: store format {version} is newer than {FORMAT}; upgrade mingshi"
            )
        return False

    def _create(self, db: Connection) -> None:
        db.execute("BEGIN IMMEDIATE")
        if self._is_blank(db):  # Another process may have been quicker.
            schema = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
            for statement in schema.split(";"):
                db.execute(statement)
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {FORMAT}")
        db.execute("COMMIT")

    def _no_store(self) -> MingshiError:
        return MingshiError(f"{self.path}: not a mingshi store; it was left as it is")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")

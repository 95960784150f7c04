"""What a store remembers of how to link."""

import json
from dataclasses import dataclass, field, replace
from sqlite3 import Connection
from typing import Any

from mingshi.store.codec import dump_record


@dataclass(frozen=True)
class Settings:
    """`names` are looked for, and with `whole_kb` the KB's names too; with neither, every person.

    `options` go to `Linker`. `revision` changes whenever the KB or these settings do.
    The stored documents have yet to be searched for the `unsearched` names, whose entries changed.
    """

    options: dict[str, Any]
    names: list[str]
    whole_kb: bool = False
    revision: str = ""
    unsearched: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, db: Connection) -> "Settings":
        row = db.execute("SELECT data FROM settings").fetchone()
        return cls(**json.loads(row["data"])) if row else cls({}, [])

    def save(self, db: Connection) -> None:
        db.execute("REPLACE INTO settings (rowid, data) VALUES (1, ?)", (dump_record(self),))

    @property
    def everyone(self) -> bool:
        return not self.whole_kb and not self.names

    @property
    def discovers(self) -> bool:
        return self.everyone or bool(self.options.get("discover"))

    def widened(self, db: Connection, has_kb: bool, names: list[str]) -> "Settings":
        """Add a run's names or KB to the search. No run takes stored rows away by its options."""
        found = [name for (name,) in db.execute("SELECT name FROM names")] if self.everyone else []
        if has_kb and self.options.get("discover"):
            found = []
        if found and not has_kb:
            return self
        return replace(
            self,
            names=sorted({*self.names, *names, *found}),
            whole_kb=self.whole_kb or (has_kb and not names),
        )

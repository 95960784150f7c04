"""One name's entries, profiled and ready to be compared with documents."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from mingshi.default.clues import Clues
from mingshi.default.compare import Comparison, Table
from mingshi.default.describe import describe_entry
from mingshi.default.joint import Joint
from mingshi.default.model import Model
from mingshi.kb import says_nothing
from mingshi.names.spellings import spelling_of
from mingshi.records import Entry


class Candidates:
    def __init__(self, entries: Sequence[Entry], model: Model) -> None:
        self.entries, self.model = entries, model
        self.clues = [describe_entry(entry) for entry in entries]
        self.table = Table.of(self.clues, model.probes)
        self.blank = np.array([says_nothing(entry) for entry in entries], dtype=bool)

    def _allowed(self, documents: Sequence[Clues]) -> NDArray[np.bool_]:
        """A document that uses only an alias can mean only the entries that have it."""
        rows = {
            used: [any(spelling_of(entry, key) for key in used) for entry in self.entries]
            for used in {clues.spellings for clues in documents}
        }
        table = np.array([rows[clues.spellings] for clues in documents], dtype=bool)
        return table.reshape(len(documents), len(self.entries))

    def joint(
        self, documents: Sequence[Clues], alone: bool, ruled: Mapping[int, int] | None = None
    ) -> Joint:
        return Joint(self.model, self.compare(documents), alone, ruled or {})

    def compare(self, documents: Sequence[Clues]) -> Comparison:
        table = Table.of(documents, self.model.probes)
        return Comparison(table, self.table, self._allowed(documents))

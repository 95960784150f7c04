"""One name's entries, profiled and ready to be compared with documents."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from mingshi.default.clues import Clues
from mingshi.default.describe import describe_entries
from mingshi.default.linking.collective import Collective
from mingshi.default.linking.comparison import Comparison
from mingshi.default.model import Model
from mingshi.default.table import Table
from mingshi.facts.columns import says_nothing
from mingshi.names.spellings import Spelling, spelling_of
from mingshi.records import Entry

_NO_SPELLING = Spelling(math.inf)


class Candidates:
    def __init__(self, entries: Sequence[Entry], model: Model) -> None:
        self.entries, self.model = entries, model
        self.clues = describe_entries(entries)
        self.table = Table(self.clues, model.probes)
        self.blank = np.array([says_nothing(entry) for entry in entries], dtype=bool)
        self._spellings: dict[tuple[str, ...], list[Spelling]] = {}

    def spellings(self, document: Clues) -> list[Spelling]:
        """Return the most telling spelling by which the document may mean each entry."""
        keys = document.spellings
        if keys not in self._spellings:
            self._spellings[keys] = [
                min(filter(None, (spelling_of(entry, key) for key in keys)), default=_NO_SPELLING)
                for entry in self.entries
            ]
        return self._spellings[keys]

    def collective(
        self, documents: Sequence[Clues], alone: bool, ruled: Mapping[int, int] | None = None
    ) -> Collective:
        return Collective(self.model, self.compare(documents), alone, ruled or {})

    def compare(self, documents: Sequence[Clues]) -> Comparison:
        spelled = list(map(self.spellings, documents))
        bearers = np.array([[each.bearers for each in row] for row in spelled], dtype=np.float32)
        return Comparison(
            Table(documents, self.model.probes),
            self.table,
            bearers.reshape(len(documents), len(self.entries)),
            np.array([any(each.is_name for each in row) for row in spelled]),
        )

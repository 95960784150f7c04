"""Turn a name's bearers and entries into a lesson."""

import random
from collections.abc import Mapping

import numpy as np

from mingshi.default.clues import Clues
from mingshi.default.features.name import NAME_SIGNALS, bearers_at
from mingshi.default.linking.collective import OTHER, OUT
from mingshi.default.linking.comparison import Comparison
from mingshi.default.linking.learning import NOT_LINKED, Lesson
from mingshi.default.table import Probes, Table
from training.combination.cases import Name

# The training news has dates, and much of what users bring has none.
_UNDATED = 0.6


class Arranger:
    def __init__(self, probes: Probes, seed: int) -> None:
        self._probes, self.rng = probes, random.Random(seed)

    def lesson(
        self,
        name: Name,
        entries: Mapping[int, Clues | None],
        weight: float = 1.0,
        most: int = 250,
        like: Mapping[str, float] | None = None,
    ) -> Lesson:
        """`entries` are by their bearer's position. The name is as common as that of `like`."""
        listed = {at: clues for at, clues in entries.items() if clues}
        position = {at: place for place, at in enumerate(listed)}
        rows = [
            (clues, position.get(at, OUT), at)
            for at, bearer in enumerate(name.bearers)
            for clues in bearer.documents
        ]
        rows += [(clues, OUT, 1000 + at) for at, clues in enumerate(name.strangers)]
        rows += [(clues, OTHER, -1) for clues in name.others]
        rows += [(clues, NOT_LINKED, -1) for clues in name.unlinked]
        most = min(self.rng.randint(2, 12), most) if self.rng.random() < 0.15 else most
        rows = self.rng.sample(rows, min(len(rows), most))
        assumed = like and {signal: like[signal] for signal in NAME_SIGNALS}
        if self.rng.random() < _UNDATED:
            assumed = {**(assumed or {}), "year": 0}
        documents = Table([clues for clues, _, _ in rows], self._probes, assumed)
        bearers = np.tile(bearers_at(documents["name rarity"])[:, None].clip(1.5), len(listed))
        return Lesson(
            Comparison(documents, Table(list(listed.values()), self._probes), bearers),
            np.array([label for _, label, _ in rows], dtype=np.int64),
            np.array([bearer for _, _, bearer in rows], dtype=np.int64),
            weight,
            alone=self.rng.random() < 0.15,
        )

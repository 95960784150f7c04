"""BERT as an encoder: too slow to ship, but it knows what the pairs alone cannot teach."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from mingshi.default.encoder import DIMENSIONS
from mingshi.recognize.scheme import Alphabet
from training.bert import DEVICE, CharacterBert, half_precision
from training.encoder.fit import pair_loss
from training.encoder.pairs import Pairs, View
from training.optimise import adam, optimise

_TRAINING_BATCH, _READING_BATCH = 160, 512


class Teacher(nn.Module):
    def __init__(self, source: str, views: list[View]) -> None:
        super().__init__()
        codes = np.unique(np.concatenate([view.codes for view in views[::5]]))
        self._alphabet = Alphabet("".join(map(chr, codes[codes < 0xFFFF])))
        self.bert = CharacterBert(source, self._alphabet.characters)
        self.project = nn.Linear(self.bert.width, DIMENSIONS)

    def forward(self, views: list[View]) -> Tensor:
        sizes = np.array([len(view.codes) for view in views])
        # Few distinct widths, since the GPU plans anew for each.
        real = np.arange(sizes.max() | 31) < sizes[:, None]
        ids = np.zeros(real.shape, dtype=np.int64)
        ids[real] = self._alphabet.encode(np.concatenate([view.codes for view in views]))
        ids, real = (torch.from_numpy(array).to(DEVICE) for array in (ids, real))
        with half_precision():
            states = self.bert(ids, real)
        mean = (states * real[..., None]).sum(1) / real.sum(1, keepdim=True)
        return nn.functional.normalize(self.project(mean), dim=-1)

    def fit(self, pairs: Pairs, steps: int) -> None:
        def losses() -> Iterator[Tensor]:
            while True:
                yield pair_loss(self, pairs, _TRAINING_BATCH)

        optimiser = adam(
            {"params": self.bert.parameters(), "lr": 8e-5},
            {"params": self.project.parameters(), "lr": 5e-4},
        )
        optimise(self, [optimiser], losses(), steps)

    @torch.no_grad()
    def read(self, views: list[View]) -> Tensor:
        vectors = torch.zeros(len(views), DIMENSIONS, device=DEVICE)
        for rows in torch.tensor([len(v.codes) for v in views]).argsort().split(_READING_BATCH):
            vectors[rows] = self([views[at] for at in rows.tolist()])
        return vectors

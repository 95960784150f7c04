"""Views as tensors, and batches of pairs that show one bearer."""

import random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from mingshi.default.views import LONGEST_VIEW, places
from mingshi.recognize.network import alphabet
from mingshi.text.fold import to_codes
from training.bert import DEVICE
from training.encoder.identities import Identity

# How often a batch pairs an article with: an entry, another article, a post, an invented sentence.
KINDS = {"entry": 0.3, "mention": 0.42, "post": 0.16, "sentence": 0.12}


class Batch(NamedTuple):
    codes: Tensor
    ids: Tensor
    places: Tensor
    real: Tensor


class Views:
    def __init__(self) -> None:
        self._texts: list[tuple[str, bool]] = []

    def __len__(self) -> int:
        return len(self._texts)

    def add(self, texts: list[str], is_entry: bool) -> list[int]:
        self._texts += [(text[:LONGEST_VIEW], is_entry) for text in texts]
        return list(range(len(self) - len(texts), len(self)))

    def freeze(self) -> None:
        codes = np.zeros((len(self), LONGEST_VIEW), dtype=np.int32)
        numbers = np.zeros(codes.shape, dtype=np.uint8)
        for row, (text, is_entry) in enumerate(self._texts):
            codes[row, : len(text)] = view = to_codes(text)
            numbers[row, : len(text)] = places(view, is_entry)
        self.sizes = np.array([len(text) for text, _ in self._texts])
        self._codes, self._places = (torch.from_numpy(a).to(DEVICE) for a in (codes, numbers))
        self._ids = torch.from_numpy(alphabet().encode(np.arange(0x10000))).to(DEVICE)

    def __getitem__(self, rows: np.ndarray) -> Batch:
        # Few distinct widths keep the GPU's kernels tuned.
        width = -(-int(self.sizes[rows].max()) // 48) * 48
        index = torch.from_numpy(rows).to(DEVICE)
        codes = self._codes[index, :width].long()
        ids = self._ids[codes.clamp(max=0xFFFF)]
        return Batch(codes, ids, self._places[index, :width].long(), codes > 0)


class Pairs:
    def __init__(self, identities: list[Identity], views: Views) -> None:
        self._rng = random.Random(0)
        self.groups: dict[str, list[tuple[list[int], list[int]]]] = {kind: [] for kind in KINDS}
        for identity in identities:
            mentions = views.add(identity.mentions, is_entry=False)
            entries = views.add(identity.entries, is_entry=True)
            if mentions and entries:
                self.groups["entry" if identity.described else "sentence"].append(
                    (mentions, entries)
                )
            if len(mentions) > 1:
                self.groups["mention"].append((mentions, mentions))
                if identity.posts:
                    source, post = self._rng.choice(identity.posts)
                    others = mentions[:source] + mentions[source + 1 :]
                    self.groups["post"].append((others, views.add([post], is_entry=True)))

    def draw(self, size: int, kind: str | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Return two lists of views: equal positions show one bearer, and others do not."""
        rng = self._rng
        groups = self.groups[kind or rng.choices(list(KINDS), list(KINDS.values()))[0]]
        drawn = [
            rng.sample(left, 2) if left is right else (rng.choice(left), rng.choice(right))
            for left, right in rng.sample(groups, min(size, len(groups)))
        ]
        return tuple(np.array(drawn).T.copy())

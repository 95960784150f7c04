"""Views as tensors, and batches of pairs that show one bearer."""

import random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from mingshi.default.views import DILATIONS, words_of
from mingshi.text.fold import to_codes
from training.encoder.identities import Identity

# How often a batch pairs an article with: an entry, another article, a post, an invented sentence.
KINDS = {"entry": 0.22, "mention": 0.45, "post": 0.2, "sentence": 0.13}


class Batch(NamedTuple):
    """Views end to end, with a gap after each, as words and as characters."""

    inputs: Tensor
    real: Tensor
    starts: Tensor
    codes: Tensor
    word_at: Tensor
    view_at: Tensor


class View(NamedTuple):
    """`words` has the rows of `Words.inputs`, then each word's length."""

    codes: np.ndarray
    words: np.ndarray


def batch(views: list[View]) -> Batch:
    gap = np.zeros((4, max(DILATIONS)), dtype=np.int32)
    words = np.hstack([part for view in views for part in (view.words, gap)]).astype(np.int64)
    counts = np.array([view.words.shape[1] + gap.shape[1] for view in views])
    word_at = np.arange(words.shape[1]).repeat(words[3])
    view_at = np.arange(len(views)).repeat([len(view.codes) for view in views])
    codes = np.concatenate([view.codes for view in views]).astype(np.int64)
    arrays = words[:3], words[3] > 0, counts.cumsum() - counts, codes, word_at, view_at
    return Batch(*map(torch.from_numpy, arrays))


class Pairs:
    def __init__(self, identities: list[Identity], vocabulary: np.ndarray) -> None:
        self._rng, self._vocabulary = random.Random(0), vocabulary
        self.groups: dict[str, list[tuple[list[View], list[View]]]] = {kind: [] for kind in KINDS}
        self.firms: list[tuple[View, View, bool]] = []
        for identity in identities:
            if not identity.decoys and len(identity.mentions) < (1 if identity.entries else 2):
                continue
            mentions = self._views(identity.mentions, is_entry=False)
            entries = self._views(identity.entries, is_entry=True)
            if identity.decoys is not None:
                decoys = self._views(identity.decoys, is_entry=False)
                self.firms += [(view, entries[0], True) for view in mentions]
                self.firms += [(view, entries[0], False) for view in decoys]
                continue
            if entries:
                self.groups["entry" if identity.described else "sentence"].append(
                    (mentions, entries)
                )
            if len(mentions) > 1:
                self.groups["mention"].append((mentions, mentions))
                if identity.posts:
                    source, post = self._rng.choice(identity.posts)
                    others = mentions[:source] + mentions[source + 1 :]
                    self.groups["post"].append((others, self._views([post], is_entry=True)))

    def _views(self, texts: list[str], is_entry: bool) -> list[View]:
        views = []
        for codes in map(to_codes, texts):
            starts, ends, inputs = words_of(codes, is_entry, self._vocabulary)
            views.append(View(codes, np.vstack([inputs, ends - starts]).astype(np.int32)))
        return views

    def draw(self, size: int, kind: str | None = None) -> tuple[Batch, Batch]:
        """Return two batches in which equal positions show one bearer, and others do not."""
        rng = self._rng
        groups = self.groups[kind or rng.choices(list(KINDS), list(KINDS.values()))[0]]
        drawn = [
            rng.sample(left, 2) if left is right else (rng.choice(left), rng.choice(right))
            for left, right in rng.sample(groups, min(size, len(groups)))
        ]
        return batch([left for left, _ in drawn]), batch([right for _, right in drawn])

    def draw_firms(self, size: int) -> tuple[Batch, Batch, Tensor]:
        """Return uses of firms' short names, the entries, and whether each use means the firm."""
        uses, entries, truth = zip(*self._rng.sample(self.firms, size), strict=True)
        return batch(list(uses)), batch(list(entries)), torch.tensor(truth).float()

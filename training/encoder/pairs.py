"""Views as tensors, and batches of pairs that show one bearer."""

import random
from typing import NamedTuple

import numpy as np
import torch
from sklearn.cluster import MiniBatchKMeans
from sklearn.preprocessing import normalize
from torch import Tensor

from mingshi.default.views import DILATIONS, words_of
from mingshi.text.batch import TextBatch
from mingshi.text.fold import to_codes
from training.bert import DEVICE
from training.encoder.identities import Identity
from training.encoder.words import Vocabulary

# How often a batch pairs an article with: an entry, another article, a post, an invented sentence.
KINDS = {"entry": 0.22, "mention": 0.45, "post": 0.2, "sentence": 0.13}
# Bearers of one field are the hard ones to tell apart, so a batch draws several from each.
_FIELD_SIZE, _DRAWN_FROM_A_FIELD = 150, 16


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


def batch_of(views: list[View]) -> Batch:
    gap = np.zeros((4, max(DILATIONS)), dtype=np.int32)
    words = np.hstack([part for view in views for part in (view.words, gap)]).astype(np.int64)
    counts = np.array([view.words.shape[1] + gap.shape[1] for view in views])
    word_at = np.arange(words.shape[1]).repeat(words[3])
    view_at = np.arange(len(views)).repeat([len(view.codes) for view in views])
    codes = np.concatenate([view.codes for view in views]).astype(np.int64)
    arrays = words[:3], words[3] > 0, counts.cumsum() - counts, codes, word_at, view_at
    return Batch(*(torch.from_numpy(array).to(DEVICE) for array in arrays))


Bearer = tuple[list[View], list[View]]


class Pairs:
    """`views` also has those with no partner, which only a teacher can use."""

    def __init__(self, identities: list[Identity], vocabulary: Vocabulary) -> None:
        self._rng, self._vocabulary = random.Random(0), vocabulary
        groups: dict[str, list[Bearer]] = {kind: [] for kind in KINDS}
        self.views: list[View] = []
        self.firms: list[tuple[View, View, bool]] = []
        for identity in identities:
            mentions = self._views(identity.mentions, is_entry=False)
            entries = self._views(identity.entries, is_entry=True)
            if identity.decoys is not None:
                decoys = self._views(identity.decoys, is_entry=False)
                self.firms += [(view, entries[0], True) for view in mentions]
                self.firms += [(view, entries[0], False) for view in decoys]
                continue
            if entries and mentions:
                groups["entry" if identity.described else "sentence"].append((mentions, entries))
            if len(mentions) > 1:
                groups["mention"].append((mentions, mentions))
                if identity.posts:
                    source, post = self._rng.choice(identity.posts)
                    others = mentions[:source] + mentions[source + 1 :]
                    groups["post"].append((others, self._views([post], is_entry=True)))
        self._fields = {kind: self._by_field(bearers) for kind, bearers in groups.items()}

    def _by_field(self, bearers: list[Bearer]) -> list[list[Bearer]]:
        features = self._vocabulary.features
        topics = np.array([features[left[0].words[0]].mean(0) for left, _ in bearers])
        means = MiniBatchKMeans(len(bearers) // _FIELD_SIZE + 1, random_state=0)
        numbers = means.fit_predict(normalize(topics - topics.mean(0)))
        return [[bearers[at] for at in np.flatnonzero(numbers == each)] for each in set(numbers)]

    def _views(self, texts: list[str], is_entry: bool) -> list[View]:
        views = []
        for codes in map(to_codes, texts):
            starts, ends, inputs = words_of(TextBatch([codes]), [is_entry], self._vocabulary.keys)
            views.append(View(codes, np.vstack([inputs, ends - starts]).astype(np.int32)))
        self.views += views
        return views

    def draw(self, size: int, kind: str | None = None) -> tuple[list[View], list[View]]:
        """Return two lists in which equal positions show one bearer, and others do not."""
        rng = self._rng
        fields = self._fields[kind or rng.choices(list(KINDS), list(KINDS.values()))[0]]
        bearers = {
            id(bearer): bearer
            for field in rng.choices(fields, list(map(len, fields)), k=size // _DRAWN_FROM_A_FIELD)
            for bearer in rng.sample(field, min(len(field), _DRAWN_FROM_A_FIELD))
        }
        drawn = [
            rng.sample(left, 2) if left is right else (rng.choice(left), rng.choice(right))
            for left, right in bearers.values()
        ]
        return [left for left, _ in drawn], [right for _, right in drawn]

    def draw_firms(self, size: int) -> tuple[list[View], list[View], Tensor]:
        """Return uses of firms' short names, the entries, and whether each use means the firm."""
        drawn = self._rng.sample(self.firms, min(size, len(self.firms)))
        uses, entries, truth = zip(*drawn, strict=True)
        return list(uses), list(entries), torch.tensor(truth, device=DEVICE).float()

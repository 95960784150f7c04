"""What the student knows before it sees a label: a dictionary, and each bigram's company."""

from bisect import bisect_left
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from torch import Tensor

from mingshi.recognize.scheme import (
    BIGRAM_BUCKETS,
    DICTIONARY_SLOTS,
    WORD_CLASSES,
    WORD_SIZES,
    Alphabet,
    bigram_buckets,
    word_hashes,
)
from mingshi.text.fold import fold, to_codes
from training import corpus
from training.recognition import encyclopedia
from training.recognition.networks import BIGRAM_WIDTH

_NAME_PARTS = ("nr", "nrfg", "nrt", "ns", "nt", "nz")
_PARTS = (*_NAME_PARTS, "n", "v", "vn", "a", "d", "i", "l", "j", "t", "m")
_COUNTS = (10, 200)
_FEWEST_SIGHTINGS, _COMMON_CHARACTERS = 5, 2000


def _classed_words(data: Path) -> list[tuple[str, int]]:
    """Class jieba's words by part of speech and count, and listed names by kind; rarest first."""
    kinds = defaultdict(set)
    for by_kind in encyclopedia.listed_names(data).values():
        for number, names in enumerate(by_kind.values()):
            for name in names:
                kinds[name].add(number)
    words = []
    for word, count, part in sorted(corpus.dictionary(), key=lambda row: row[1]):
        number = _PARTS.index(part) if part in _PARTS else len(_PARTS)
        words.append((fold(word), 1 + number * (len(_COUNTS) + 1) + bisect_left(_COUNTS, count)))
        if count > _COUNTS[0] and part not in _NAME_PARTS:
            kinds.pop(word, None)
    return words + [
        (name, WORD_CLASSES - 1 - min(of)) for name, of in kinds.items() if len(of) == 1
    ]


def dictionary(data: Path, alphabet: Alphabet) -> Tensor:
    """Of two words that want one slot, the later keeps it."""
    table, words = np.zeros(DICTIONARY_SLOTS, dtype=np.int16), _classed_words(data)
    for size in reversed(WORD_SIZES):
        rows = [row for row in words if len(row[0]) == size]
        ids = alphabet.encode(to_codes("".join(word for word, _ in rows))).reshape(-1, size)
        slots, checks = word_hashes(np.pad(ids, ((0, 0), (0, max(WORD_SIZES) - size))), size)
        table[slots[:, 0]] = checks[:, 0] * WORD_CLASSES + [number for _, number in rows]
    return torch.from_numpy(table)


def bigram_vectors(rows: Tensor) -> Tensor:
    """Factorise how much more often than chance each bigram stands beside each character."""
    ids = rows.flatten().cpu().numpy().astype(np.int64)
    buckets = bigram_buckets(ids[2:-3], ids[3:-2]).astype(np.int32)
    ranks = np.argsort(np.argsort(-np.bincount(ids))).clip(max=_COMMON_CHARACTERS)[ids]
    blocks = []
    for neighbours in (ranks[:-5], ranks[1:-4], ranks[4:-1], ranks[5:]):
        cells, counts = np.unique(
            buckets * (_COMMON_CHARACTERS + 1) + neighbours, return_counts=True
        )
        row, column = np.divmod(cells, _COMMON_CHARACTERS + 1)
        totals, shares = np.bincount(row, counts), np.bincount(column, counts) ** 0.75
        surprise = np.log1p(counts / totals[row] / (shares[column] / shares.sum()))
        surprise *= (totals[row] >= _FEWEST_SIGHTINGS) * counts / (counts + 1)
        shape = BIGRAM_BUCKETS, _COMMON_CHARACTERS + 1
        blocks.append(sparse.csr_array((surprise.astype(np.float32), (row, column)), shape))
    table = sparse.hstack(blocks, format="csr")
    table = (table * (table.power(2).sum(1)[:, None] + 1) ** -0.5).tocsr()
    vectors, strengths, _ = randomized_svd(table, BIGRAM_WIDTH + 1, n_iter=2, random_state=0)
    vectors = (vectors * strengths**0.3)[:, 1:]
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    return torch.from_numpy(
        0.5 * BIGRAM_WIDTH**0.5 * vectors / (norms + 0.2 * norms.mean())
    ).float()

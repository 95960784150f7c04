"""What the student knows before it sees a label: a dictionary, and each bigram's company."""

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
from training.recognition.networks import BIGRAM_WIDTH

_PARTS = ("nr", "nrfg", "nrt", "ns", "nt", "nz", "n", "v", "vn", "a", "d", "i", "l", "j", "t", "m")
_COUNTS = (10, 200)
_FEWEST_SIGHTINGS, _COMMON_CHARACTERS = 5, 2000


def dictionary(alphabet: Alphabet) -> Tensor:
    """Class jieba's words by part of speech and count. The commoner of two words keeps a slot."""
    table = np.zeros(DICTIONARY_SLOTS, dtype=np.int16)
    words = sorted(corpus.dictionary(), key=lambda row: row[1])
    for size in reversed(WORD_SIZES):
        rows = [row for row in words if len(row[0]) == size]
        ids = alphabet.encode(to_codes(fold("".join(row[0] for row in rows)))).reshape(-1, size)
        slots, checks = word_hashes(np.pad(ids, ((0, 0), (0, max(WORD_SIZES) - size))), size)
        parts = np.array([_PARTS.index(p) if p in _PARTS else len(_PARTS) for _, _, p in rows])
        classes = 1 + parts * (len(_COUNTS) + 1) + np.searchsorted(_COUNTS, [r[1] for r in rows])
        table[slots[:, 0]] = checks[:, 0] * WORD_CLASSES + classes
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

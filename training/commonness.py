"""Count in how many news articles each word, and each run of two or three characters, occurs.

python -m training.commonness DATA
"""

from pathlib import Path

import numpy as np

from mingshi.text.fold import fold_codes, from_codes
from mingshi.text.terms import COMMONEST, RARITY_SLOTS, gram_keys, span_keys
from mingshi.text.words import word_bounds
from training import manifest
from training.corpus import news
from training.settings import parse_settings

# Rarer strings would fill the table with collisions.
_FEWEST_ARTICLES = 8


def build(data: Path) -> np.ndarray:
    found = []
    for article in news(data):
        codes = fold_codes(article["text"] + "\n\n")
        grams = [gram_keys(codes.astype(np.int64), size) for size in (2, 3)]
        keys = np.sort(np.concatenate([*grams, span_keys(codes, *word_bounds(from_codes(codes)))]))
        found.append(keys[np.r_[True, keys[1:] != keys[:-1]]])
    keys, counts = np.unique(np.concatenate(found), return_counts=True)
    often = counts >= _FEWEST_ARTICLES
    levels = np.minimum(2 * np.log2(counts[often]), COMMONEST).astype(np.uint8)
    table = np.zeros(RARITY_SLOTS, dtype=np.uint8)
    np.maximum.at(table, keys[often] % RARITY_SLOTS, levels)
    return table


if __name__ == "__main__":
    settings = parse_settings("commonness.npz", __doc__)
    table = build(settings.data)
    np.savez_compressed(settings.output, table=table)
    manifest.record(settings.output, split=manifest.NO_SPLIT)
    print(f"{np.count_nonzero(table):,} of {len(table):,} slots are filled")

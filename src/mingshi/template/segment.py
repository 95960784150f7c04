"""Section 3, first step: words and their parts of speech, with a user dictionary."""

from functools import lru_cache
from typing import Any

import rjieba

# Each word with its part of speech. Joined, the words are the text.
Words = list[tuple[str, str]]


def segment(folded: str, names: tuple[str, ...] = ()) -> Words:
    words: Words = _segmenter(names).tag(folded)
    return words


@lru_cache(maxsize=2)
def _segmenter(names: tuple[str, ...]) -> Any:
    """Build the dictionary once in each process, since it cannot be pickled."""
    jieba = rjieba.Jieba()
    for name in names:
        # A name that is also a word keeps its tag, or 高峰 would never be a peak.
        if not jieba.has_word(name):
            jieba.add_word(name, jieba.suggest_freq(name), "nr")
    return jieba

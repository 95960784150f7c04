"""Section 3, first step: words and their parts of speech, with a user dictionary."""

from functools import lru_cache
from typing import Any

import rjieba

# Each word with its part of speech. Joined, the words are the text.
Words = list[tuple[str, str]]

_PROPER_NOUNS = ("nr", "ns", "nt", "nz")


def segment(folded: str, names: frozenset[str] = frozenset()) -> Words:
    """Words of the user dictionary get tags of their own, so the CRF knows they may be names."""
    words = _segmenter(names).tag(folded)
    return [(word, _user_tag(tag) if word in names else tag) for word, tag in words]


def _user_tag(tag: str) -> str:
    return f"{tag[:2] if tag.startswith(_PROPER_NOUNS) else 'n'}-user"


@lru_cache(maxsize=2)
def _segmenter(names: frozenset[str]) -> Any:
    """Build the dictionary once in each process, since it cannot be pickled."""
    jieba = rjieba.Jieba()
    for name in sorted(names):
        if not jieba.has_word(name):
            jieba.add_word(name, jieba.suggest_freq(name), "nr")
    return jieba

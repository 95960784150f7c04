"""jieba's part-of-speech tags tell a name from a word; TF-IDF over its words does the rest."""

import logging
from collections.abc import Iterator, Sequence

import jieba
import jieba.posseg
from stack import main

TYPES = {"nr": "PER", "nrfg": "PER", "nrt": "PER", "ns": "LOC", "nt": "ORG", "nz": "MISC"}
jieba.setLogLevel(logging.WARNING)


def tag(texts: Sequence[str]) -> Iterator[list[tuple[int, int, str]]]:
    for text in texts:
        spans = []
        end = 0
        for word, flag in jieba.posseg.cut(text):
            start, end = end, end + len(word)
            if flag in TYPES:
                spans.append((start, end, TYPES[flag]))
        yield spans


if __name__ == "__main__":
    main(jieba.cut, tag)

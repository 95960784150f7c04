"""Find name-like strings in the news where they are surely no names, with no one labelling them.

Swapping shows the network many words in the place of a name. Without their everyday uses beside
that, it would take any word that opens with a surname for a person.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import rjieba

from mingshi.text.fold import fold
from training import corpus

_ARTICLES = 30_000
_MOST_PER_STRING = {"word": 10, "accident": 2, "idiom": 3}
_MOST = {"word": 22_000, "accident": 9_000, "idiom": 3_000}
_NAME_PARTS = ("nr", "ns", "nt", "nz", "j")
_LIKE_A_NAME_BEFORE = re.compile(r"[者员长记任师授家手将民生理人席官练妻子女、 ·:“《(\n-]")
_LIKE_A_NAME_AFTER = re.compile(r"说|表示|介绍|认为|告诉|摄|[、”》)·-]")


def _everyday_words(data: Path) -> set[str]:
    """jieba calls many words names, so People's Daily has a say too."""
    words = {
        w for w, count, part in corpus.dictionary() if count > 15 and part[:2] not in _NAME_PARTS
    }
    daily = " ".join(corpus.lines(data / "train/ner/peoples-daily-199801.txt.xz"))
    tagged = set(re.findall(r"(\w\w+)/([a-z]+)", daily))
    names = {word for word, part in tagged if part in _NAME_PARTS}
    return set(map(fold, words | ({word for word, _ in tagged} - names)))


def everyday_uses(data: Path, news: list[str]) -> Iterator[tuple[str, int, int]]:
    """Yield a text and a span: a word, two words that meet by accident, or a name in an idiom."""
    rng, everyday, reserved = random.Random(0), _everyday_words(data), corpus.reserved_names(data)
    surnames = set(corpus.surnames(160))
    dictionary = list(corpus.dictionary())
    proper = {w for w, count, part in dictionary if part in ("ns", "nr") and count > 60} - everyday
    idioms = {word for word, _, part in dictionary if part == "i"}
    found: dict[str, list[tuple[str, int, int]]] = {kind: [] for kind in _MOST}
    seen: Counter[str] = Counter()
    for text in rng.sample(news, min(len(news), _ARTICLES)):
        words = rjieba.cut(text)
        for word, end in zip(words, accumulate(map(len, words)), strict=True):
            if len(word) < 2 or not (word in everyday or word in idioms):
                continue
            start, spans = end - len(word), []
            if len(word) == 2 and word[0] in surnames:
                spans.append(("word", start))
            if word[-1] in surnames and word[0] not in surnames:
                spans.append(("accident", end - 1))
            if word in idioms:
                inside = (at for at in (start, end - 2) if text[at : at + 2] in proper)
                spans += [("idiom", at) for at in inside]
            for kind, at in spans:
                string = text[at : at + 2]
                if seen[string] >= _MOST_PER_STRING[kind] or string in reserved:
                    continue
                cued = _LIKE_A_NAME_BEFORE.match(text, max(start - 1, 0), start)
                if (
                    len(string) == 2
                    and string.isalpha()
                    and not cued
                    and not _LIKE_A_NAME_AFTER.match(text, at + 2)
                ):
                    seen[string] += 1
                    found[kind].append((text, at, at + 2))
    for kind, spans in found.items():
        yield from rng.sample(spans, min(len(spans), _MOST[kind]))

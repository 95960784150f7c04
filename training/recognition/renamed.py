"""Teach where a name ends, by putting short and long names where the news has a known one."""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ahocorasick_rs import AhoCorasick

from mingshi.recognize.scheme import Use
from mingshi.text.fold import fold
from training import corpus

_PLACES, _REACH = 14_000, 24
# Few of each, so that rare neighbours get their turn.
_MOST_PER_NEIGHBOUR, _MOST_PER_NAME = 40, 40


def renamed_uses(data: Path, news: list[str]) -> Iterator[tuple[str, int, int, Use]]:
    """Yield a text and a span of two characters: a whole name, or a piece of a longer one."""
    rng, reserved = random.Random(0), corpus.reserved_names(data)
    files = (data / f"train/{file}.jsonl.xz" for file in ("biographies", "short-entries"))
    names = {fold(row["name"]) for file in files for row in corpus.records(file)} - reserved
    surnames = corpus.surnames(120)
    short, long = (
        sorted(n for n in names if len(n) == size and n[0] in surnames) for size in (2, 3)
    )
    words = {word for word, _, _ in corpus.dictionary()}
    # A name that ends in a word may be an accident, as 王国家 would be.
    known = AhoCorasick([name for name in long if name[1:] not in words and name[:2] not in words])

    places, seen = [], Counter[str]()
    for text in rng.sample(news, len(news)):
        for _, start, end in known.find_matches_as_indexes(text):
            name, sides = (
                text[start:end],
                (f"{text[start - 1 : start]}<", f">{text[end : end + 1]}"),
            )
            if (
                seen[name] < _MOST_PER_NAME
                and min(seen[side] for side in sides) < _MOST_PER_NEIGHBOUR
            ):
                seen.update([name, *sides])
                places.append((text[max(start - _REACH, 0) : start], text[end : end + _REACH]))
    for before, after in rng.sample(places, min(len(places), _PLACES)):
        start, name, longer = len(before), rng.choice(short), rng.choice(long)
        yield before + name + after, start, start + 2, Use.PERSON
        if rng.random() < 0.25:
            yield before + rng.choice(surnames) + name + after, start + 1, start + 3, Use.PIECE
        else:
            yield before + name + longer[2] + after, start, start + 2, Use.PIECE

"""Model-written encyclopedia prose and lists of names, for what the news never speaks of."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from mingshi.text.fold import fold, name_key
from training import corpus

Sentence = tuple[str, list[tuple[int, int, str]]]
Names = dict[str, list[str]]

KINDS = {"P": "PER", "L": "LOC", "O": "ORG", "N": "thing"}
_MARKUP = re.compile(r"\[([^][|]+)\|([PLON])\]")
_FROM_OWN_TOPIC, _RENAMED = 0.6, 0.85


def _topics(folder: str) -> dict[str, list[str]]:
    paths = sorted((corpus.LABELS / folder).glob("*.txt"))
    return {path.stem: list(corpus.lines(path)) for path in paths}


def _sentence(line: str) -> Sentence:
    text, *rest = _MARKUP.split(line)
    marked = []
    for name, letter, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        marked.append((len(text), len(text) + len(name), KINDS[letter]))
        text += name + after
    return fold(text), marked


def sentences() -> dict[str, list[Sentence]]:
    """Return each topic's sentences."""
    return {topic: list(map(_sentence, lines)) for topic, lines in _topics("encyclopedia").items()}


def listed_names(data: Path) -> dict[str, Names]:
    """Return each topic's names by kind: those of its list, and those of its sentences."""
    reserved, found = corpus.reserved_names(data), defaultdict(lambda: defaultdict(set))
    for topic, lines in _topics("names").items():
        for letter, names in (line.split("\t") for line in lines):
            found[topic][KINDS[letter]].update(fold(names).split())
    for topic, written in sentences().items():
        for text, marked in written:
            for start, end, kind in marked:
                found[topic][kind].add(text[start:end])
    return {
        topic: {
            kind: sorted(n for n in by_kind[kind] if name_key(n) not in reserved)
            for kind in KINDS.values()
        }
        for topic, by_kind in found.items()
    }


def renamed(data: Path, others: list[Sentence], times: int) -> Iterator[Sentence]:
    """Yield the sentences and `others` so many times, with other names of the same kinds."""
    rng, listed, reserved = random.Random(times), listed_names(data), corpus.reserved_names(data)
    pools = [*listed.values()]
    for file in ("historical", "japanese"):
        people = map(fold, corpus.lines(data / f"train/names-{file}.txt.xz"))
        pools.append({"PER": [name for name in people if name.isalpha() and name not in reserved]})
    by_kind = {kind: [pool[kind] for pool in pools if pool.get(kind)] for kind in KINDS.values()}
    frames = [(listed[topic], each) for topic, written in sentences().items() for each in written]
    frames = [frame for frame in (*frames, *(({}, each) for each in others)) if frame[1][1]]
    for _ in range(times):
        for own, (text, marked) in rng.sample(frames, len(frames)):
            new, moved, done = "", [], 0
            for start, end, kind in sorted(marked):
                name = text[start:end]
                if rng.random() < _RENAMED:
                    pool = rng.random() < _FROM_OWN_TOPIC and own.get(kind)
                    name = rng.choice(pool or rng.choice(by_kind[kind]))
                new += text[done:start] + name
                moved.append((len(new) - len(name), len(new), kind))
                done = end
            yield new + text[done:], moved

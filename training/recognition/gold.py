"""The labelled corpora, brought to one scheme.

Corpora disagree on what they mark, so a label is the set of classes that the corpus allows.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from mingshi.recognize.scheme import (
    BEGIN,
    END,
    ENTITY_TYPES,
    MIDDLE,
    SINGLE,
    TAG_COUNT,
    Use,
    tag_of,
)
from mingshi.text.fold import fold
from training.corpus import lines, records, reserved_names, surnames, table
from training.peoples_daily import units_of
from training.recognition import encyclopedia

Marked = tuple[int, int, str]

ANY_TAG = (1 << TAG_COUNT) - 1
ANY_EXTRA = 0b111
_NOT_PERSON = ANY_TAG & ~(0b1111 << 1)
_EXTRAS = {"position": 1, "TITLE": 1, "book": 2, "movie": 2, "game": 2}
_LISTS = 7000
_LIST_FRAMES = [
    "(记者_)",
    "本报记者_",
    "(通讯员_)",
    "总台记者_)",
    "(_)",
    "【编辑:_】",
    "作者:_",
    "监制:_",
    "策划|_",
    "文/_",
    "摄影:_",
    "_摄",
    "_报道",
    "委员:_",
    "名单如下:_",
    "_等出席。",
    "_参加会见",
    "_看望慰问老专家",
    "主演:_",
    "首发:_",
    "(按姓氏笔画为序)_",
    "_",
]
_DAILY_TYPES = {"nr": "PER", "ns": "LOC", "nt": "ORG", "nz": "name", "j": "name"}


def uses(*allowed: Use) -> int:
    return sum(1 << use for use in allowed)


NO_NAME = uses(Use.PIECE, Use.WORD)


@dataclass
class Example:
    """Folded text, with bit sets of the allowed tags, extras and uses."""

    text: str
    tags: list[int] = field(default_factory=list)
    extras: list[int] = field(default_factory=list)
    spans: list[tuple[int, int, int]] = field(default_factory=list)


def sentences(data: Path, corpus: str) -> Iterator[tuple[str, list[Marked]]]:
    if corpus == "peoples-daily":
        return map(_daily_sentence, lines(data / "train/ner/peoples-daily-199801.txt.xz"))
    if corpus == "biographies":
        return _biography_sentences(data)
    if corpus == "lists":
        return _lists_of_names(data)
    if corpus == "encyclopedia":
        return chain.from_iterable(encyclopedia.sentences().values())
    if corpus == "renamed":
        return renamed_sentences(data, 3)
    rows = records(data / f"train/ner/{corpus}.jsonl.xz")
    return ((fold(row["text"]), row["spans"]) for row in rows)


def renamed_sentences(data: Path, times: int) -> Iterator[tuple[str, list[Marked]]]:
    return encyclopedia.renamed(data, list(sentences(data, "wiki-simplified")), times)


def _biography_sentences(data: Path) -> Iterator[tuple[str, list[Marked]]]:
    biographies = list(records(data / "train/biographies.jsonl.xz"))
    for line, length, written in table("persons"):
        persons = [tuple(map(int, span.split("-"))) for span in written.split()]
        text = fold(biographies[int(line)]["text"])[: int(length)]
        for sentence in re.finditer("[^。]+。?", text):
            first, last = sentence.span()
            inside = [(a - first, b - first, "PER") for a, b in persons if first <= a < b <= last]
            yield sentence[0], inside


def _lists_of_names(data: Path) -> Iterator[tuple[str, list[Marked]]]:
    """Make up by-lines and rosters, which often run names together."""
    rng, reserved = random.Random(0), reserved_names(data)
    names = {fold(row["name"]) for row in records(data / "train/short-entries.jsonl.xz")}
    common = set(surnames(150))
    usable = sorted(n for n in names - reserved if n[0] in common and len(n) in (2, 3))
    for _ in range(_LISTS):
        text, closing = rng.choice(_LIST_FRAMES).split("_")
        separator, marked = rng.choice(("", "", "", " ", "、")), []
        for name in rng.sample(usable, rng.choice((1, 2, 2, 3, 4, 6, 12))):
            text += separator * bool(marked)
            marked.append((len(text), len(text) + len(name), "PER"))
            text += name
        yield text + closing, marked


def _daily_sentence(line: str) -> tuple[str, list[Marked]]:
    text, marked = "", []
    for word, part in units_of(line.partition(" ")[2]):
        # MSRA would mark the person in a term such as 邓小平理论.
        if kind := "name" if part in ("n", "l") and len(word) > 4 else _DAILY_TYPES.get(part):
            marked.append((len(text), len(text) + len(word), kind))
        text += word
    return fold(text), marked


def example(corpus: str, text: str, marked: list[Marked], rng: random.Random) -> Example:
    """Every corpus teaches persons, and only MSRA says what is no place or organisation."""
    exhaustive = corpus in ("msra", "lists")
    typed = exhaustive or corpus in ("encyclopedia", "renamed") or corpus.startswith("wiki")
    tags = [1 if exhaustive else _NOT_PERSON] * len(text)
    extras = [{"cluener": 0b001, "resume": 0b001}.get(corpus, ANY_EXTRA)] * len(text)
    for start, end, kind in marked:
        if kind == "PER" or (typed and kind in ENTITY_TYPES):
            places = [BEGIN, *[MIDDLE] * (end - start - 2), END] if end - start > 1 else [SINGLE]
            tags[start:end] = [1 << tag_of(ENTITY_TYPES.index(kind), at) for at in places]
        elif kind == "name":
            tags[start:end] = [ANY_TAG] * (end - start)
        elif kind in _EXTRAS:
            extras[start:end] = [1 << _EXTRAS[kind]] * (end - start)
    spans = (
        []
        if corpus in ("cluener", "weibo", "biographies")
        else list(_span_labels(text, marked, rng))
    )
    return Example(text, tags, extras, spans)


def _span_labels(
    text: str, marked: list[Marked], rng: random.Random
) -> Iterator[tuple[int, int, int]]:
    covered = set()
    for start, end, kind in marked:
        covered.update(range(start, end))
        if kind not in ENTITY_TYPES or end - start < 2:
            continue
        yield start, end, 1 << ENTITY_TYPES.index(kind)
        if kind == "PER":
            yield from _person_parts(text, start, end, rng)
            yield *rng.choice([(start, end + 1), (start - 1, end), (end - 1, end + 1)]), NO_NAME
    for quoted in re.finditer("《([^》]*)》|“[^”]{1,8}”", text):
        covered.update(range(*quoted.span()))
        if quoted[1]:
            yield *quoted.span(1), uses(Use.OTHER_NAME, Use.ORGANISATION)
    for _ in range(1 + len(text) // 30):
        start = rng.randrange(len(text))
        end = start + rng.choice((2, 2, 2, 3, 4, 4, 6))
        if text[start:end].isalpha() and covered.isdisjoint(range(start, end)):
            yield start, end, uses(Use.WORD)


def _person_parts(
    text: str, start: int, end: int, rng: random.Random
) -> Iterator[tuple[int, int, int]]:
    first, *others = text[start:end].split("·")
    if others:
        yield start, start + len(first), uses(Use.PERSON)
        yield end - len(others[-1]), end, uses(Use.PERSON)
    elif len(first) > 2:
        size = rng.randrange(2, len(first))
        yield *rng.choice([(start, start + size), (end - size, end)]), uses(Use.PIECE)

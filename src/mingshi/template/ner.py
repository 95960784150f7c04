"""Section 3: find the named entities, and say whether a name is one of them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

import numpy as np

from mingshi.records import Entity, Span
from mingshi.template.crf import Crf, Scores, clauses
from mingshi.template.features import features
from mingshi.template.segment import Words, segment
from mingshi.text.fold import BLANKS, JOINERS, fold
from mingshi.weights import WEIGHTS

CRF_FILE = WEIGHTS / "template-crf.npz"

# Runs of label numbers, in the order of `crf.LABELS`.
_ENTITY = re.compile(b"(?P<PER>[\1\2]\2*)|(?P<LOC>[\3\4]\4*)|(?P<ORG>[\5\6]\6*)")
# 海淀区 and 吉利汽车 are 海淀 and 吉利, but 海淀医院 is something else.
_CLASS_WORD = re.compile(
    "(?:[省市县区镇乡村州队]|地区|新区|流域|山脉|汽车|集团|控股|股份|有限|责任|公司)*"
)
_LONGEST_SHORT_NAME = 3


@dataclass(frozen=True, slots=True)
class Analysis:
    """A text, segmented and tagged. `margins` is positive for the characters of entities."""

    text: str
    folded: str
    words: Words
    entities: list[Entity]
    margins: Scores

    def is_entity(self, span: Span) -> bool:
        start, end = span
        first = bisect_right(self.entities, start, key=lambda entity: entity.end)
        last = bisect_left(self.entities, end, key=lambda entity: entity.start)
        return any(self._is_called(entity, start, end) for entity in self.entities[first:last])

    def _is_called(self, entity: Entity, start: int, end: int) -> bool:
        if start <= entity.start and entity.end <= end and end - start > _LONGEST_SHORT_NAME:
            return True  # The tagger often cuts a long name into several.
        if start < entity.start or entity.end < end:
            return False
        before, after = self.folded[entity.start : start], self.folded[end : entity.end]
        if entity.type == "PER":  # The whole name, or one part of a foreign one.
            return all(edge in JOINERS + BLANKS for edge in before[-1:] + after[:1])
        return not before and _CLASS_WORD.fullmatch(after) is not None


def analyse(
    texts: Sequence[str], names: frozenset[str] = frozenset(), crf: Crf | None = None
) -> list[Analysis]:
    """Segment and tag each text by itself, with `names` as the user dictionary."""
    if not texts:
        return []
    crf = crf or _crf()
    folded = [fold(text) for text in texts]
    words = [segment(text, names) for text in folded]
    emissions = [crf.emissions(features(*pair)) for pair in zip(folded, words, strict=True)]
    lengths = [end - start for text in folded for start, end in clauses(text)]
    paths = crf.best_paths(np.concatenate(emissions), np.array(lengths, dtype=np.intp))
    by_text = np.split(paths, list(accumulate(map(len, texts)))[:-1])
    return list(map(_analysis, texts, folded, words, by_text))


def _analysis(text: str, folded: str, words: Words, paths: Scores) -> Analysis:
    labels = paths.argmax(axis=1).astype(np.uint8).tobytes()
    entities = [
        Entity(run.start(), run.end(), str(run.lastgroup), text[run.start() : run.end()])
        for run in _ENTITY.finditer(labels)
    ]
    by_label = np.ascontiguousarray(paths.T)
    return Analysis(text, folded, words, entities, by_label[1:].max(axis=0) - by_label[0])


@cache
def _crf() -> Crf:
    return Crf(CRF_FILE)

"""Fit the quick screen for personal names to what the shipped tagger finds in training articles."""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import roc_auc_score

from mingshi.names.latin.screen import SLOTS, STEP, features, strings_at
from mingshi.names.latin.sounds import PINYIN, surnames
from mingshi.recognize.tagger import tag
from mingshi.text.fold import CHINESE, fold_codes, name_key
from training import corpus

Tagged = tuple[str, list[tuple[int, int]]]
_ARTICLES, _CHARACTERS = 20_000, 700
_HELD_OUT_EVERY = 10
_NEGATIVES_KEPT, _PENALTY = 0.1, 2e-5


def tagged(data: Path) -> Iterator[Tagged]:
    """Yield the openings of articles, and the sentences of corpora, with their personal names."""
    articles = [*corpus.news(data), *corpus.records(data / "train/finance.jsonl.xz")]
    for row in random.Random(0).sample(articles, min(len(articles), _ARTICLES)):
        text = f"{row.get('title') or ''}\n{row['text']}"[:_CHARACTERS]
        yield text, [(each.start, each.end) for each in tag(text) if each.type == "PER"]
    for name in ("msra", "resume", "weibo"):
        for row in corpus.records(data / f"train/ner/{name}.jsonl.xz"):
            yield row["text"], [(start, end) for start, end, kind in row["spans"] if kind == "PER"]


def renamed(texts: list[Tagged]) -> Iterator[Tagged]:
    """Put new names together from the parts of others, so that the context is learned."""
    rng = random.Random(0)
    names = sorted({text[slice(*span)] for text, spans in texts for span in spans})
    names = [name for name in names if len(name) in (2, 3) and CHINESE.match(name)]
    for text, spans in texts:
        chars = list(text)
        for start, end in spans:
            if end - start in (2, 3):
                chars[start:end] = (rng.choice(names)[-bool(at)] for at in range(end - start))
        if spans:
            yield "".join(chars), spans


def examples(
    texts: list[Tagged], reserved: frozenset[str]
) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
    """Return the features of every name that opens with a surname, and of some other strings."""
    text, names, at = "\n".join(each for each, _ in texts), [], 0
    for each, spans in texts:
        names += [(at + start, end - start) for start, end in spans if end - start < 4]
        at += len(each) + 1
    codes = fold_codes(text)
    known = [ord(name) for each in surnames(PINYIN).values() for name in each if len(name) == 1]
    starts, sizes = strings_at(codes, np.flatnonzero(np.isin(codes, known)))
    is_name = np.isin(starts * 4 + sizes, [start * 4 + size for start, size in names])
    kept = is_name | (np.random.default_rng(0).random(len(starts)) < _NEGATIVES_KEPT)
    for index in np.flatnonzero(is_name):
        kept[index] &= name_key(text[starts[index] : starts[index] + sizes[index]]) not in reserved
    return features(codes, starts[kept], sizes[kept]).T.astype(np.int32), is_name[kept]


def fit(slots: NDArray[np.int32], is_name: NDArray[np.bool_], passes: int) -> NDArray[np.int8]:
    bounds = np.arange(0, slots.size + 1, slots.shape[1], dtype=np.int32)
    matrix = csr_array(
        (np.ones(slots.size, np.float32), slots.ravel(), bounds), (len(slots), SLOTS)
    )
    model = SGDClassifier(
        "log_loss",
        alpha=_PENALTY,
        fit_intercept=False,
        max_iter=passes,
        tol=None,
        average=True,
        random_state=0,
    )
    weights = model.fit(matrix, is_name).coef_[0]
    return (weights / STEP).round().clip(-127, 127).astype(np.int8)


def build(data: Path, passes: int) -> NDArray[np.int8]:
    """Measure on held-out texts, since each names several people, and then learn from all."""
    texts, reserved = list(tagged(data)), corpus.reserved_names(data)

    def fitted(taught: list[Tagged]) -> NDArray[np.int8]:
        return fit(*examples([*taught, *renamed(taught)], reserved), passes)

    weights = fitted([text for at, text in enumerate(texts) if at % _HELD_OUT_EVERY])
    slots, is_name = examples(texts[::_HELD_OUT_EVERY], reserved)
    print(f"held-out texts: AUC {roc_auc_score(is_name, weights[slots].sum(1)):.3f}")
    return fitted(texts)

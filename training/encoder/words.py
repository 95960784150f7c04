"""Choose the vocabulary, and describe each word by its company in the news and by BERT."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import rjieba
import torch
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from mingshi.recognize.scheme import Alphabet
from mingshi.text.fold import fold, to_codes
from mingshi.text.terms import whole_key
from training import corpus
from training.bert import DEVICE, CharacterBert

_SIZE, _WIDTH, _PASSAGE = 64_000, 256, 400
# BERT's lower layers know words; its upper ones need a sentence.
_BERT_LAYERS = 5


class Vocabulary(NamedTuple):
    """Sorted keys, and features whose row 0 is for unknown words."""

    keys: np.ndarray
    features: np.ndarray


def _passages(data: Path) -> Iterator[list[str]]:
    for file in ("biographies", "short-entries"):
        for row in corpus.records(data / f"train/{file}.jsonl.xz"):
            yield rjieba.cut(fold(row["text"]))
    for _, _, sentence in corpus.table("sentences"):
        yield rjieba.cut(fold(sentence))
    for row in corpus.labelled("entries"):
        yield rjieba.cut(fold(row["long"]))
    for article in corpus.news(data):
        text = fold(article["text"][: 4 * _PASSAGE])
        yield from (rjieba.cut(text[at : at + _PASSAGE]) for at in range(0, len(text), _PASSAGE))


def build(data: Path, bert: str) -> Vocabulary:
    numbers: dict[str, int] = {}
    passages = [
        np.array(
            [numbers.setdefault(word, len(numbers)) for word in dict.fromkeys(words)], np.int32
        )
        for words in _passages(data)
    ]
    bounds = np.cumsum([0, *map(len, passages)])
    table = sparse.csr_array((np.ones(bounds[-1], np.float32), np.concatenate(passages), bounds))
    # Entries are a small part of the text, and half of every comparison.
    counts = Counter(dict(zip(numbers, table.sum(0) + 2 * table[:50_000].sum(0), strict=True)))
    reserved = corpus.reserved_names(data)
    words = [word for word, _ in counts.most_common() if len(word) < 8 and word not in reserved]
    by_key = {whole_key(word): word for word in words[:_SIZE]}
    words = [by_key[key] for key in sorted(by_key)]
    parts = _by_company(table[:, [numbers[word] for word in words]]), _by_bert(words, bert)
    unit = [part / (np.linalg.norm(part, axis=1, keepdims=True) + 1e-9) for part in parts]
    return Vocabulary(np.array(sorted(by_key)), np.pad(np.hstack(unit), ((1, 0), (0, 0))))


def _by_company(table: sparse.csr_array) -> np.ndarray:
    weighted = table * (table.sum(0) + 20) ** -0.35
    weighted = (weighted * (weighted.power(2).sum(1)[:, None] + 1e-3) ** -0.5).tocsr()
    vectors, strengths, _ = randomized_svd(weighted.T, _WIDTH + 1, n_iter=2, random_state=0)
    return (vectors * strengths**0.5)[:, 1:].astype(np.float32)


@torch.no_grad()
def _by_bert(words: list[str], source: str) -> np.ndarray:
    alphabet = Alphabet("".join(sorted({c for word in words for c in word if c < "\uffff"})))
    bert = CharacterBert(source, alphabet.characters).to(DEVICE, torch.bfloat16).eval()
    del bert.bert.encoder.layer[_BERT_LAYERS:]
    states = torch.zeros(len(words), bert.width)
    for size in set(map(len, words)):
        rows = torch.tensor([at for at, word in enumerate(words) if len(word) == size])
        for batch in rows.split(512):
            ids = alphabet.encode(to_codes("".join(words[at] + "。" for at in batch)))
            read = bert(torch.from_numpy(ids).view(len(batch), -1).to(DEVICE))
            states[batch] = read[:, :-1].float().mean(1).cpu()
    vectors, strengths, _ = torch.pca_lowrank(states, _WIDTH)
    return (vectors * strengths**0.5).numpy()

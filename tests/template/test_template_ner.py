import itertools
import random

import numpy as np
import pytest

from mingshi.records import Entity
from mingshi.template.crf import LABELS, Crf, clauses
from mingshi.template.ner import CRF_FILE, Analysis, analyse
from mingshi.template.segment import segment

AWKWARD = "林知远在北京說，。\n\r 　a1.％·😀𠮷\ud800\0《》"


def test_finds_each_type_with_offsets_into_the_text_as_given():
    text = "😀記者林知遠在上海採訪了復旦大學的學生。"
    assert analyse([text])[0].entities == [
        Entity(3, 6, "PER", "林知遠"),
        Entity(7, 9, "LOC", "上海"),
        Entity(12, 16, "ORG", "復旦大學"),
    ]


def test_any_text_is_covered_and_tagged_regardless_of_its_batch():
    chance = random.Random(0)
    texts = ["".join(chance.choices(AWKWARD, k=chance.randrange(40))) for _ in range(100)]
    texts += ["", "林" * 1000]
    for text, together in zip(texts, analyse(texts), strict=True):
        (alone,) = analyse([text])
        assert "".join(word for word, _ in alone.words) == alone.folded
        assert "".join(text[start:end] for start, end in clauses(alone.folded)) == text
        assert together.entities == alone.entities
        assert together.margins.tolist() == alone.margins.tolist()


def test_best_paths_agree_with_trying_every_path():
    with np.load(CRF_FILE) as arrays:
        transitions = arrays["transitions"]
    lengths = [2, 4, 1, 3]
    emissions = np.random.default_rng(0).normal(0, 3, (sum(lengths), len(LABELS)))
    expected = np.full(emissions.shape, -np.inf)
    for start, length in zip(np.cumsum([0, *lengths]), lengths, strict=False):
        places = start + np.arange(length)
        for path in itertools.product(range(len(LABELS)), repeat=length):
            total = emissions[places, path].sum()
            total += sum(transitions[pair] for pair in itertools.pairwise(path))
            expected[places, path] = np.maximum(expected[places, path], total)
    found = Crf(CRF_FILE).best_paths(emissions.astype(np.float32), np.array(lengths))
    assert found == pytest.approx(expected, abs=1e-3)


def test_the_user_dictionary_joins_a_name_and_leaks_nowhere():
    text = "记者林小跑报道"
    before = segment(text)
    assert ("林小跑", "nr-user") in segment(text, frozenset({"林小跑"}))
    assert segment(text) == before
    assert "林小跑" not in dict(before)


@pytest.mark.parametrize(
    ("text", "kind", "name", "expected"),
    [
        ("林知远", "PER", "林知远", True),
        ("林知远", "PER", "林知", False),
        ("林知远", "PER", "知远", False),
        ("艾达·洛文", "PER", "洛文", True),
        ("青岚县", "LOC", "青岚", True),
        ("青岚汽车集团", "ORG", "青岚", True),
        ("青岚医院", "ORG", "青岚", False),
        ("南青岚", "LOC", "青岚", False),
    ],
)
def test_a_name_is_an_entity_only_in_its_own_right(text, kind, name, expected):
    analysis = Analysis(text, text, [], [Entity(0, len(text), kind, text)], np.zeros(len(text)))
    start = text.index(name)
    assert analysis.is_entity((start, start + len(name))) is expected

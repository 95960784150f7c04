import pickle
import random

import pytest

from mingshi.recognize import finder
from mingshi.recognize.finder import Finder
from mingshi.text.fold import fold, name_key

# The last four share their low bits with each other or with a space; 剛 and 孑 straddle bytes.
LETTERS = "王刚剛孑孒\U00020020\U00020820\U00030020\u2020"


@pytest.mark.parametrize("dfa_characters", [0, 1000])
def test_the_scan_agrees_with_a_plain_search(monkeypatch, dfa_characters):
    monkeypatch.setattr(finder, "_DFA_CHARACTERS", dfa_characters)
    rng = random.Random(0)
    for _ in range(200):
        names = ["".join(rng.choices(LETTERS, k=rng.randint(1, 3))) for _ in range(4)]
        spellings = {name_key(name): name for name in names}
        text = "".join(rng.choices(LETTERS + "\ud800。", k=60))
        expected = set()
        for key in spellings:
            start = fold(text).find(key)
            while start >= 0:
                expected.add((key, (start, start + len(key))))
                start = fold(text).find(key, start + len(key))
        assert set(Finder(spellings).find(text)) == expected


def test_a_finder_that_has_searched_can_be_sent_to_a_worker():
    original = Finder({"约翰史密斯": "约翰·史密斯", "高明": "高明"})
    text = "提高.明天，約翰-史密斯见了高　明。"
    assert list(original.find(text)) == [("约翰史密斯", (6, 12)), ("高明", (14, 17))]
    assert list(pickle.loads(pickle.dumps(original)).find(text)) == list(original.find(text))


def test_no_names_find_nothing():
    assert list(Finder({}).find("王刚")) == []

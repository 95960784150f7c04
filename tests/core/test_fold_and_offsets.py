import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mingshi.recognize.finder import Finder
from mingshi.text.excerpt import Excerpt
from mingshi.text.fold import fold, fold_codes, from_codes, name_key

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
any_text = st.text(st.characters() | st.sampled_from("蕭乾萧錢鍾書Ａ•　\n𠮷\ud800"), max_size=40)


@seeded
@given(any_text)
def test_folding_keeps_length_and_settles(text):
    assert len(fold(text)) == len(text)
    assert fold(fold(text)) == fold(text)


def test_every_character_settles_in_one_step():
    once = fold("".join(map(chr, range(0x30000))))
    assert fold(once) == once


@pytest.mark.parametrize(
    "spellings",
    [
        ("蕭乾", "萧乾", "萧干"),
        ("錢鍾書", "钱钟书", "钱锺书"),
        ("安娜·贝克", "安娜•貝克", "安娜・贝克", "安娜‧贝克", "安娜-贝克", "安娜．贝克"),
        ("ＴＣＬ", "TCL", "tcl"),
        ("齐长风", "\u2eec\u2ed3\u2edb", "\u2fd1\u2fa7\u2fb5"),
        ("林吉", "\uf9f4𠮷", "\u202d林\ufe00吉\u202c", "林\xad吉\U000e0100"),
        ("沈䶮", "沈\ue863"),
    ],
)
def test_spellings_of_one_name_share_a_key(spellings):
    assert len(set(map(name_key, spellings))) == 1


@seeded
@given(any_text, st.sampled_from(["陆启航", "陸啟航", "陆\n启航", "陆　启　航"]), any_text)
def test_a_name_is_found_where_it_is_written(before, written, after):
    found = Finder({"陆启航": "陆启航"}).find(before + written + after)
    assert [span for _, span in found] == [(len(before), len(before) + len(written))]


def test_a_full_stop_or_a_wide_gap_spells_no_name():
    finder = Finder({"文静": "文静", "li": "Li"})
    assert not list(finder.find("见下文.静电实验 下文          静电 like"))


@seeded
@given(st.lists(st.tuples(st.integers(0, 59), st.integers(1, 9)), min_size=1, max_size=6))
def test_an_excerpt_leads_back_to_the_text(starts_and_sizes):
    text = "".join(map(chr, range(0x3041, 0x3041 + 60)))
    windows = [(start, min(start + size, 60)) for start, size in starts_and_sizes]
    excerpt = Excerpt.around(fold_codes(text), windows)
    assert (np.diff(excerpt.offsets) > 0).all()
    for window, (start, end) in zip(windows, excerpt.locate(windows), strict=True):
        assert from_codes(excerpt.codes[start:end]) == text[slice(*window)]
        assert excerpt.original(start, end) == window

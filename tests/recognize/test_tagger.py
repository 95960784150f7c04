import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mingshi import tag
from mingshi.recognize import decode
from mingshi.recognize.scheme import BEGIN, END, MIDDLE, TAG_COUNT, tag_of

SENTENCE = "记者陆启航昨天在杭州采访了浙江大学的沈月华教授。"
NAMES = [("陆启航", "PER"), ("杭州", "LOC"), ("浙江大学", "ORG"), ("沈月华", "PER")]


def found(text):
    return [(text[entity.start : entity.end], entity.type) for entity in tag(text)]


def test_persons_places_and_organisations():
    assert found(SENTENCE) == NAMES


def test_traditional_script_is_returned_as_written():
    assert found("記者陸啟航昨天在臺南採訪。") == [("陸啟航", "PER"), ("臺南", "LOC")]


@pytest.mark.parametrize("text", ["", " \n", "12345 ... !!", "🎉🎉🎉", "\ud800"])
def test_text_without_words_has_no_entities(text):
    assert tag(text) == []


def test_offsets_count_code_points():
    assert found("🎉𠀀\ud800　" + SENTENCE)[-4:] == NAMES


def test_a_long_text_loses_nothing_at_its_cuts():
    assert found(SENTENCE * 400) == NAMES * 400


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text(st.characters() | st.sampled_from(SENTENCE), max_size=60))
def test_entities_lie_in_order_and_quote_the_text(text):
    entities = tag(text)
    assert all(text[start:end] == quoted for start, end, _, quoted in entities)
    assert all(quoted == quoted.strip(" \r\n\t") for *_, quoted in entities)
    assert all(a.end <= b.start for a, b in itertools.pairwise(entities))


def test_clashing_tags_give_way_to_the_best_valid_path():
    scores = np.zeros((5, TAG_COUNT), dtype=np.float32)
    scores[[0, 4], 0] = 9
    scores[1, tag_of(0, BEGIN)] = scores[3, tag_of(0, END)] = 9
    scores[2, [tag_of(1, MIDDLE), tag_of(0, MIDDLE)]] = 5, 4
    assert list(decode.entities(scores)) == [(1, 4, "PER")]


@pytest.mark.parametrize("picture", ["😀", "🎂", "❤️", "👍👍", "⭐"])
def test_a_picture_is_no_part_of_a_name(picture):
    assert found(f"感谢沈岚{picture}送来的礼物") == [("沈岚", "PER")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("width", range(10, 30))
def test_wrapped_lines_give_the_same_names(width, newline):
    text = SENTENCE * 3
    wrapped = newline.join(text[at : at + width] for at in range(0, len(text), width))
    assert [(name.replace(newline, ""), kind) for name, kind in found(wrapped)] == NAMES * 3


def test_the_lines_of_a_list_stay_apart():
    courts = ["北京市第一中级人民法院", "上海市第二中级人民法院", "天津市第三中级人民法院"]
    assert found("\n".join(courts)) == [(court, "ORG") for court in courts]


@pytest.mark.parametrize("text", ["Thank you", "Page not found", "See you in London, Anna."])
def test_text_with_no_chinese_has_no_entities(text):
    assert tag(text) == []

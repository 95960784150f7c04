import pytest

from mingshi.recognize.finder import Finder
from mingshi.recognize.judge import judge
from mingshi.recognize.scheme import Use
from mingshi.text.fold import fold_codes

NO_NAME = {Use.PIECE, Use.WORD}


@pytest.mark.parametrize(
    ("name", "text", "right"),
    [
        ("文静", "这个孩子性格很文静，从不和同学争吵。", NO_NAME),
        ("文静", "市图书馆馆长文静介绍，新馆将在下月开放。", {Use.PERSON}),
        ("文静", "市圖書館館長文靜介紹，新館將在下月開放。", {Use.PERSON}),
        ("高翔", "车队队长高翔宇带着队员们连夜出发。", NO_NAME),
        ("周全", "本周全市气温将明显回升。", NO_NAME),
        ("沈岚", "新华社南京电（记者沈岚顾一鸣）今年秋粮再获丰收。", {Use.PERSON}),
        ("沈岚", "出席会议的有：顾一鸣　沈　岚　陆启航", {Use.PERSON}),
        ("贝克", "英国学者安娜·贝克在会上发言。", {Use.PERSON}),
        ("海淀", "这所学校位于北京市海淀区。", {Use.PLACE}),
        ("中山", "他住在中山路十八号。", NO_NAME),
        ("吉利", "吉利汽车昨天发布了年度财报。", {Use.ORGANISATION}),
    ],
)
def test_the_context_decides(name, text, right):
    spans = [span for _, span in Finder({name: name}).find(text)]
    (uses,) = judge(fold_codes(text), spans, []).uses
    assert uses.sum() == pytest.approx(1, abs=1e-4)
    assert uses[list(right)].sum() > 0.5


def test_every_span_of_many_is_judged():
    text = "馆长文静说，孩子们都很文静。" * 50
    spans = [span for _, span in Finder({"文静": "文静"}).find(text)]
    persons = judge(fold_codes(text), spans, []).uses[:, Use.PERSON] > 0.5
    assert persons.tolist() == [True, False] * 50

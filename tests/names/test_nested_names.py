import pytest


def test_a_name_inside_a_longer_listed_one_is_no_hit(found):
    assert found("青澜银行发布年报。", "青澜", "青澜银行") == {"青澜银行": ["青澜银行"]}
    assert found("陆启航出席。", "陆启", "启航", "陆启航") == {"陆启航": ["陆启航"]}


def test_the_shorter_name_is_still_found_where_it_stands_alone(found):
    hits = found("青澜银行把总部迁出青澜。", "青澜", "青澜银行")
    assert hits == {"青澜银行": ["青澜银行"], "青澜": ["青澜"]}


def test_a_document_that_is_asked_about_the_shorter_name_has_no_mention_of_it(found):
    assert found("青澜银行发布年报。", "青澜", "青澜银行", about="青澜") == {"青澜": []}


@pytest.mark.parametrize(
    ("text", "longer"),
    [("岑舟强调了纪律。", "岑舟强"), ("岑舟和同事到场。", "岑舟和"), ("队长岑舟到场。", "长岑舟")],
)
def test_a_longer_name_that_may_be_an_accident_hides_nobody(found, text, longer):
    assert "岑舟" in found(text, "岑舟", longer)

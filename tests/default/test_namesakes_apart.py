import pytest

from mingshi import Document, Linker
from mingshi.names.bearers import expected_bearers
from mingshi.names.recurrence import is_rare, recurring_bearers


def labels(name, texts):
    documents = [Document(text.replace("□", name), str(at)) for at, text in enumerate(texts)]
    return [row.label for row in Linker(names=[name]).link(documents)]


@pytest.mark.parametrize("name", ["周秀兰", "吴淑惠", "赵梓萱", "孙铁柱"])
def test_a_name_of_ordinary_people_is_common_though_the_famous_seldom_have_it(name):
    assert expected_bearers(name) > 1000


def test_a_popular_given_name_with_a_rare_surname_has_few_bearers():
    assert expected_bearers("郦秀兰") < expected_bearers("周秀兰") / 100


def test_a_name_that_is_a_word_recurs_among_strangers():
    assert recurring_bearers("沙漠") >= 1000
    assert is_rare("郦青崖")


def test_heads_of_two_bureaus_of_one_city_stay_apart():
    first, second, third = labels(
        "周建平",
        [
            "青澜市民政局局长□出席市政府例会，介绍了今年的工作安排。",
            "青澜市民政局局长□在市政府记者会上回答了提问。",
            "青澜市交通运输局局长□出席市政府记者会，介绍了今年的预算。",
        ],
    )
    assert first == second != third


def test_two_villagers_of_a_common_name_stay_apart():
    first, second = labels(
        "周秀兰",
        ["湖南省岳阳市村民□今年养了三十头猪。", "黑龙江省大庆市退休教师□向图书馆捐了两千册书。"],
    )
    assert first != second


def test_a_placeholder_follows_the_venue_of_its_case():
    first, second, third = labels(
        "韩某",
        [
            "岚芷幼儿园的出纳□挪用学费购买彩票，园方发现后报案。",
            "岚芷幼儿园挪用学费案有了进展，出纳□退回了部分款项。",
            "旅客□在高铁上吸烟，被铁路警方罚款。",
        ],
    )
    assert first == second != third

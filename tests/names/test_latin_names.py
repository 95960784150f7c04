import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mingshi import Document, Entry, KnowledgeBase
from mingshi.names.bearers import expected_bearers
from mingshi.names.latin.readings import bearers, readings
from mingshi.names.latin.sounds import PINYIN, surnames, syllables_by_character
from mingshi.names.spellings import spelling_of
from mingshi.search import Search

SPELLED = [
    *(
        (spelling, "邵明远")
        for spelling in (
            "Shao Mingyuan",
            "SHAO, Mingyuan",
            "Mingyuan Shao",
            "Shao Ming Yuan",
            "Ming-Yuan Shao",
            "SHAO MING YUAN",
            "shao mingyuan",
            "ShaoMingyuan",
            "shaomingyuan",
            "Shào Míngyuǎn",
        )
    ),
    ("Lyu Qingshan", "吕青山"),
    ("Lü Qingshan", "吕青山"),
    ("LV Qingshan", "吕青山"),
    ("Zeng Lihua", "曾丽华"),
    ("Shan Weiguo", "单卫国"),
    ("Xie Haitao", "解海涛"),
    ("Qiu Yuping", "仇玉萍"),
    ("Du Yong'an", "杜永安"),
    ("Du Yongan", "杜永安"),
    ("Ouyang Jinghua", "欧阳静华"),
    ("Ou-Yang Ching-hua", "歐陽靜華"),
    ("Hsiao Jui-hsiang", "蕭瑞祥"),
    ("Ch'iu Tzu-ch'ien", "邱子謙"),
    ("Shu-Fen Tsai", "蔡淑芬"),
    ("Perng Shiuan-pyng", "彭宣平"),
    ("Jhang Jia-Wun", "張家文"),
    ("Cheung Cheuk Wing", "張卓榮"),
    ("Ng Siu-ling", "吳小玲"),
    ("Vong Ieng Kit", "黃英傑"),
    ("Chang Wei", "張偉"),
    ("Lin Chiming", "林志明"),
    ("Tan Weiming", "陈伟明"),
    ("Lee Zhiming", "李志明"),
    ("Ho Leung Suk-yee", "何梁淑儀"),
]


@pytest.mark.parametrize(("letters", "characters"), SPELLED)
def test_a_name_in_letters_finds_its_characters(found, letters, characters):
    assert found(f"公司董事长{characters}表示，明年扩产。", letters) == {letters: [characters]}


@pytest.mark.parametrize(("letters", "characters"), SPELLED)
def test_a_name_in_characters_finds_its_letters(found, letters, characters):
    assert found(f"起诉书称，经理{letters}已被捕。", characters) == {characters: [letters]}


@pytest.mark.parametrize("listed", ["Gordon Cheung Cheuk-wing", "CHEUNG Cheuk Wing, Gordon"])
def test_a_western_given_name_is_set_aside(found, listed):
    assert found("執行董事張卓榮昨日辭任。", listed) == {listed: ["張卓榮"]}
    assert found("執行董事Gordon Cheung Cheuk-wing辭任。", listed)


def test_two_orders_of_the_same_letters_meet(found):
    assert found("经理Mingyuan Shao已被捕。", "SHAO, Ming Yuan") == {
        "SHAO, Ming Yuan": ["Mingyuan Shao"]
    }


@pytest.mark.parametrize(
    ("listed", "text"),
    [
        ("Ceng Lihua", "董事长曾丽华表示，明年扩产。"),
        ("Dan Weiguo", "董事长单卫国表示，明年扩产。"),
        ("Shao Mingyuan", "董事长邵明亮表示，明年扩产。"),
        ("LIN, Yang", "董事长杨林表示，明年扩产。"),
        ("Huang Chi", "董事长黄征表示，明年扩产。"),
        ("Li Hong", "合伙人马丽红律师认为，此案不难。"),
        ("Fang Shi", "这种生活方式值得推广。"),
        ("Cheng Shi", "城市的夜晚很安静，他做事诚实。"),
        ("Gao Xiao", "全省高校要提高效率。"),
        ("邵明", "经理Shao Ming Yuan已被捕。"),
        ("邵明远", "请写信至shaomingyuan@example.com。"),
        ("康刚", "他在Hong Kong上学。"),
        ("李军", "作者为Wei Li, Jun Zhang等。"),
        ("何灿", "他说 he can do it。"),
    ],
)
def test_what_only_looks_or_sounds_alike_is_not_found(found, listed, text):
    assert found(text, listed) == {}


def test_a_word_is_found_where_it_is_a_name(found):
    assert found("公司总经理高峰说，订单很多。", "Gao Feng") == {"Gao Feng": ["高峰"]}


def test_an_entry_that_gives_its_characters_finds_no_homophone(found):
    entry = {"name": "Shao Mingyuan", "aliases": ("邵明远",)}
    assert found("董事长邵鸣元表示，明年扩产。", entry) == {}
    assert found("董事长邵鸣元表示，明年扩产。", "Shao Mingyuan")


def test_a_vessel_is_not_a_person(found):
    assert found("船长海顺表示，明天出港。", {"name": "Hai Shun", "type": "Vessel"}) == {}


def test_a_spelling_has_the_bearers_of_all_that_it_stands_for():
    homophones = ("邵明远", "邵明元", "邵铭源")
    assert bearers("Shao Mingyuan") > sum(expected_bearers(each) - 2 for each in homophones)
    assert bearers("Wang Wei") > 100 * bearers("Shao Mingyuan")
    assert bearers("Wang Kang", "王刚") > 10 * bearers("Wang Kang", "王康") > 0


@pytest.mark.parametrize("text", ["董事长王薇表示，明年扩产。", "董事长Wang Wei表示，明年扩产。"])
def test_a_sighting_carries_those_bearers(text):
    entry = Entry("1", "Wang Wei", "演员")
    kb = KnowledgeBase([entry])
    search = pickle.loads(pickle.dumps(Search(kb)))
    [sighting] = search.sightings(kb, Document(text))
    assert spelling_of(entry, sighting.keys[0]).bearers > expected_bearers("王薇")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.data())
def test_any_name_is_among_those_that_its_pinyin_stands_for(data):
    spelling = data.draw(st.sampled_from(sorted(surnames(PINYIN))))
    said = syllables_by_character(PINYIN)
    chars = data.draw(st.lists(st.sampled_from(sorted(said)), min_size=1, max_size=2))
    letters = "".join(said[char][0] for char in chars)
    assert bearers(f"{spelling}, {letters}", surnames(PINYIN)[spelling][0] + "".join(chars))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("aeinghlLWZü ,.'-()", max_size=14))
def test_any_letters_can_be_read_or_refused(name):
    assert bool(readings(name)) == (bearers(name) > 0)

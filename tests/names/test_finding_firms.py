import pickle
import random

import pytest

from mingshi import Document, Entry, KnowledgeBase, Linker
from mingshi.names.finding.form_index import FormIndex
from mingshi.names.firms import short_forms
from mingshi.names.registered import parse_firm
from mingshi.names.spellings import Spelling
from mingshi.search import Search

FIRM = "苏州芷澄光电科技股份有限公司"
NEWS = "{}昨晚公告，控股股东拟减持股份。"


@pytest.mark.parametrize(
    "form", ["芷澄光电", "芷澄股份", "芷澄科技", "*ST芷澄", "芷澄公司", "蘇州芷澄光電", "芷澄A"]
)
def test_a_short_form_is_found_under_the_registered_name(found, form):
    assert found(NEWS.format(form), FIRM) == {FIRM: [form]}


def test_a_registered_name_and_a_plain_short_form_identify_the_firm(spelled):
    assert spelled(f"被告{FIRM}未到庭。", FIRM) == Spelling(1, is_name=True)
    assert spelled(NEWS.format("芷澄光电"), FIRM) == Spelling(1, is_name=True)


@pytest.mark.parametrize(
    ("listed", "written"),
    [
        ("芷澄（上海）贸易有限公司", "芷澄贸易(上海)有限公司"),
        ("苏州芷澄光电有限责任公司", "苏州市芷澄光电有限公司"),
        ("嘉兴芷澄创业投资合伙企业（有限合伙）", "嘉兴芷澄创业投资合伙企业"),
        ("株式会社芷澄制作所", "芷澄制作所株式会社"),
        ("芷澄乳业（集团）股份有限公司", "芷澄乳业集团股份有限公司"),
    ],
)
def test_a_name_with_its_brackets_or_legal_form_written_otherwise(found, spelled, listed, written):
    assert found(f"据悉，{written}已被立案。", listed) == {listed: [written]}
    assert spelled(f"据悉，{written}已被立案。", listed).bearers == 1


@pytest.mark.parametrize(
    "other",
    [
        "沈阳芷澄光电科技股份有限公司",
        "芷澄光电（香港）有限公司",
        "苏州芷澄光电材料有限公司",
        "南昌新世纪芷澄光电科技股份有限公司",
    ],
)
@pytest.mark.parametrize("aliases", [(), ("芷澄光电",)])
def test_a_subsidiary_or_another_citys_firm_is_not_the_firm(found, other, aliases):
    assert found(f"{other}被罚款。", {"name": FIRM, "aliases": aliases}) == {}


def test_a_short_name_after_another_city(found, spelled):
    assert found("沈阳芷澄光电被罚款。", FIRM) == {}
    assert spelled("沈阳芷澄光电被罚款。", {"name": FIRM, "aliases": ("芷澄光电",)}).bearers > 2


def test_a_firm_that_acts_on_another_is_still_found(found):
    assert found("芷澄光电收购砚桥电气有限公司。", FIRM) == {FIRM: ["芷澄光电"]}


def test_a_name_that_may_be_the_parents_or_a_subsidiarys_is_not_sure(spelled):
    assert spelled("苏州芷澄光电科技集团有限公司被罚款。", FIRM).bearers > 2
    assert spelled("据悉，上海芷澄技术有限公司被罚款。", "芷澄技术有限公司").bearers > 2


def test_a_defined_short_name_belongs_to_whoever_it_is_defined_for(found):
    text = "{}（以下简称“芷光”或“公司”）败诉。公司称，芷光将上诉。"
    assert found(text.format(FIRM), FIRM) == {FIRM: [FIRM, "芷光", "芷光"]}
    assert found("长沙芷澄茶业有限公司(下称芷澄公司)起诉。芷澄公司胜诉。", FIRM) == {}


def test_two_firms_with_one_short_form_are_both_found_and_neither_is_sure():
    kb = KnowledgeBase([Entry("1", FIRM), Entry("2", "成都芷澄光电技术股份有限公司")])
    sightings = Search(kb).sightings(kb, Document(NEWS.format("芷澄光电")))
    assert len(sightings) == 2
    assert all(float(each.keys[0].split()[-1]) > 1.2 for each in sightings)


def test_a_listed_short_name_rules_out_guessing_it_for_another_firm(found):
    listed = {"name": "成都芷澄照明股份有限公司", "aliases": ("芷澄股份",)}
    assert list(found(NEWS.format("芷澄股份"), FIRM, listed)) == [listed["name"]]


def test_ordinary_words_in_a_name_never_identify_the_firm():
    kb = KnowledgeBase([Entry("1", "北京美好生活科技有限公司"), Entry("2", "秦皇岛港股份有限公司")])
    sightings = Search(kb).sightings(kb, Document("秦皇岛的居民向往美好生活。"))
    assert all(key.startswith("doubtful") for each in sightings for key in each.keys)
    assert "秦皇岛港股份有限公司" not in [each.name for each in sightings]


@pytest.mark.parametrize(
    ("column", "written", "code"),
    [
        (("股票代码", "603999"), "该股(603999)跌停", "603999"),
        (("证券代码", "2999"), "该股（002999.SZ）跌停", "002999"),
        (
            ("统一社会信用代码", "91320594MA00000X0Q"),
            "代码91320594MA00000X0Q",
            "91320594MA00000X0Q",
        ),
    ],
)
def test_a_code_from_the_row(found, column, written, code):
    assert found(written, {"name": FIRM, "columns": (column,)}) == {FIRM: [code]}


def test_a_sum_is_no_code_and_a_director_is_not_found_by_the_employers(found):
    columns = (("股票代码", "603999"),)
    assert found("罚款603999元。", {"name": FIRM, "columns": columns}) == {}
    director = {"name": "欧阳启航", "columns": (*columns, ("职务", "董事"))}
    assert found("该股(603999)跌停", director) == {}


def test_the_index_has_every_form_that_the_model_gives():
    rng = random.Random(0)
    trades = ["光电", "新材料", "生物医药", "建设集团", "信息技术"]
    names = [
        rng.choice(["", "苏州", "湖南省", "乌鲁木齐市"])
        + "".join(rng.sample("芷澄砚桥沐岑鹭珩", rng.choice([2, 3])))
        + rng.choice(trades)
        + rng.choice(["有限公司", "股份有限公司"])
        for _ in range(30)
    ]
    index = FormIndex([parse_firm(name) for name in names])
    for number, name in enumerate(names):
        for form in short_forms(name):
            if len(form) > 2:
                assert any(number in match.chances for match in index.find(f",{form}")), form


def test_a_worker_finds_what_the_first_process_does():
    entries = [Entry("1", FIRM), Entry("2", "陆启航", f"{FIRM}董事长"), Entry("3", "青澜市财政局")]
    kb, document = KnowledgeBase(entries), Document("青澜财政局约谈芷澄光电董事长陆某。")
    search = Search(kb)
    sightings = search.sightings(kb, document)
    assert len(sightings) == len(entries)
    copy = pickle.loads(pickle.dumps(search))
    assert copy.sightings(kb.without_entries(), document) == sightings


def test_a_link_is_marked_unless_the_spelling_is_sure():
    linker = Linker(KnowledgeBase([Entry("1", FIRM)]))
    (sure,) = linker.link(NEWS.format("芷澄光电"))
    (unsure,) = linker.link("苏州芷澄光电科技有限公司被罚款。")
    assert [(row.label, row.review) for row in (sure, unsure)] == [("1", False), ("1", True)]


@pytest.mark.parametrize("written", ["芷澄\n光电", "芷\r\n  澄光电", "芷 澄 光 电"])
def test_a_short_form_is_found_across_a_break(found, written):
    name = "苏州芷澄光电科技股份有限公司"
    assert found(f"第一\n节\n本次交易的对方为{written}，金额三亿元。", name) == {name: [written]}


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("寿光市绿沃蔬菜种植专业合作社", "绿沃合作社"),
        ("岚宝（中国）投资有限公司", "岚宝中国"),
        ("岳阳市城市建设投资集团有限公司", "岳阳城投"),
    ],
)
def test_customary_forms_of_trades_and_seats(found, name, written):
    assert found(f"{written}今天宣布裁员。", name) == {name: [written]}


def test_ordinary_words_are_sure_only_where_they_act_as_a_firm(spelled):
    name = "贵州避暑旅游开发有限公司"
    assert spelled("今年夏天，避暑旅游持续升温。", name).needs_review
    assert not spelled("避暑旅游董事长出席了会议。", name).needs_review


def test_a_code_of_four_digits_counts_only_after_the_name(found):
    entry = {"name": "鴻璟精密工業股份有限公司", "columns": (("股票代號", "2019"),)}
    assert found("鴻璟（2019）今日漲停。", entry)
    assert not found("見年報（2019）第三章。", entry)


def test_an_autonomous_prefecture_is_a_place_and_no_brand(found):
    name = "延边朝鲜族自治州珩源药业有限公司"
    assert found("延边珩源药业的药品不合格。", name) == {name: ["延边珩源药业"]}


def test_a_shop_s_registered_name_has_one_bearer(spelled):
    name = "长沙市岳麓区阿珩餐饮店"
    assert spelled(f"当事人{name}使用过期原料。", name).bearers == 1

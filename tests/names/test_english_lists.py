import pickle

import pytest

from mingshi import Document, Entry, KnowledgeBase, Linker
from mingshi.formats.entries import never_matching
from mingshi.search import Search

SHIPPER = "Dalian Yuanheng Shipping Co., Ltd."
CHAIRMAN = "Chairman of Hunan Lanshu Construction Group"


@pytest.mark.parametrize(
    ("name", "written"),
    [
        (SHIPPER, "大连远珩船务有限公司"),
        (SHIPPER, "大连市远珩国际海运股份有限公司"),
        (SHIPPER, "远珩航运(大连)有限公司"),
        (SHIPPER, "远珩船务"),
        ("SHENZHEN XINKE MICROELECTRONICS CO LTD", "深圳市芯珂微电子有限公司"),
        ("Xinke (Shanghai) Trading Company Limited", "芯珂（上海）商贸有限公司"),
        ("Yuan Heng Import and Export Co. Ltd", "远珩进出口有限公司"),
        ("Chun Yat Shipping Limited", "駿溢船務有限公司"),
        ("Hunan Lanshu Group", "湖南岚枢集团"),
        ("Shenzhen Ruiheng Optronix Co., Ltd.", "深圳市瑞珩光电有限公司"),
        ("Yueyang Municipal Finance Bureau", "岳阳市财政局"),
        ("Yueyang Engineering University", "岳阳工程大学"),
        ("Bank of Yueyang", "岳阳银行"),
    ],
)
def test_an_english_name_finds_the_chinese_one_for_review(found, spelled, name, written):
    text = f"据悉，{written}已被列入名单。"
    assert found(text, name) == {name: [written]}
    assert spelled(text, name).needs_review


@pytest.mark.parametrize(
    "written",
    [
        "青岛远珩船务有限公司",
        "大连元亨食品有限公司",
        "远珩船务(香港)有限公司",
        "大连远洋船务有限公司",
    ],
)
def test_another_city_trade_or_brand_is_another_firm(found, written):
    assert found(f"据悉，{written}已被列入名单。", SHIPPER) == {}


def test_a_firm_with_its_chinese_name_is_not_translated(found):
    entry = {"name": SHIPPER, "aliases": ("大连远珩船务有限公司",)}
    assert found("大连元亨船务有限公司已被列入名单。", entry) == {}


def test_only_names_with_no_way_into_chinese_never_match():
    names = [SHIPPER, "Kevin Shao", "John Smith", "Zorbrix Trading LLC"]
    assert [each.name for each in never_matching(Entry(n, n) for n in names)] == names[2:]


@pytest.mark.parametrize(
    "name", ["M. Y. Shao", "SHAO, M.Y.", "M. Shao", "Kevin Shao", "SHAO, Kevin"]
)
def test_a_surname_without_its_given_name_needs_a_pointer(found, spelled, name):
    entry, text = {"name": name, "text": CHAIRMAN}, "湖南岚枢建工集团董事长邵明远出席签约仪式。"
    assert found(text, entry) == {name: ["邵明远"]}
    assert spelled(text, entry).needs_review
    assert found("南京市民邵美云说，菜价最近涨了。", entry) == {}


def test_initials_must_fit(found):
    entry = {"name": "M. Y. Shao", "text": CHAIRMAN}
    assert found("湖南岚枢建工集团董事长邵立峰出席签约仪式。", entry) == {}


@pytest.mark.parametrize(("mask", "is_found"), [("邵某某", 1), ("邵某远", 1), ("邵某峰", 0)])
def test_a_mask_finds_a_romanised_entry(found, mask, is_found):
    entry = {"name": "SHAO Mingyuan", "text": CHAIRMAN}
    sighted = found(f"湖南岚枢建工集团董事长{mask}被留置。", entry)
    assert sighted == ({"SHAO Mingyuan": [mask]} if is_found else {})


def test_a_mask_finds_one_of_a_romanised_crowd_in_a_worker_too():
    cities = ["Wuhan", "Dalian", "Ningbo", "Xiamen", "Guilin", "Luoyang", "Baotou", "Yueyang"]
    given = ["Lan", "Feng", "Hai", "Jun", "Ning", "Qiang", "Tao", "Yuan"]
    kb = KnowledgeBase(
        Entry(city, f"SHAO Ming{name.lower()}", f"Director of {city} Finance Bureau")
        for city, name in zip(cities, given, strict=True)
    )
    search = pickle.loads(pickle.dumps(Search(kb)))
    (sighting,) = search.sightings(kb, Document("岳阳市财政局局长邵某被留置。"))
    assert sighting.name == "SHAO Mingyuan"


@pytest.mark.parametrize(
    ("row", "wording"),
    [
        ({"text": f"{CHAIRMAN}; DOB 1965"}, CHAIRMAN),
        (
            {"employer": "Hunan Lanshu Construction Group", "position": "Chairman"},
            "Chairman, Hunan Lanshu Construction Group",
        ),
    ],
)
def test_a_fact_quotes_the_list_and_not_its_translation(row, wording):
    kb = KnowledgeBase.from_records([{"name": "SHAO Mingyuan", **row}])
    (link,) = Linker(kb).link("湖南岚枢建工集团董事长邵明远出席签约仪式。")
    assert [fact.entry for fact in link.facts if fact.field == "post"] == [wording]

import csv

import pytest

from mingshi import Document, Entry, KnowledgeBase, Linker
from mingshi.formats import write_links
from mingshi.records import Decision

NAME = "陈志华"
ROW = {
    "id": "P1",
    "name": NAME,
    "性别": "男",
    "出生年月": "1972.04",
    "身份证号": "330106197204081537",
    "单位": "中国农业银行宁波分行",
    "职务": "行长",
    "风险等级": "高",
}


def link(texts, *rows):
    texts = [texts] if isinstance(texts, str) else texts
    documents = [
        Document(text.replace("□", NAME), str(at), date="2022年5月6日")
        for at, text in enumerate(texts)
    ]
    return Linker(KnowledgeBase.from_records(rows or [ROW])).link(documents)


def levels(row):
    return {fact.field: fact.level for fact in row.facts}


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("宁波一家银行的客户经理□，女，因违规放贷被起诉。", "sex"),
        ("被告人□，男，1993年1月9日出生，在宁波从事信贷业务。", "birth"),
        ("宁波26岁的银行职员□挪用客户存款。", "birth"),
        ("失信被执行人□，身份证号330106********2217，住宁波。", "identity"),
        ("招商银行成都分行行长□介绍了信贷政策。", "post"),
    ],
)
def test_a_conflicting_fact_clears_a_namesake_of_the_same_field(text, field):
    (row,) = link(text)
    assert (row.kind, levels(row)[field]) == ("out", "conflicts")


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("交警查获醉驾司机□，身份证号330106197204081537。", "identity"),
        ("农行宁波分行行长□出席了植树活动。", "post"),
    ],
)
def test_agreeing_facts_link_whatever_the_topic(text, field):
    (row,) = link(text)
    assert (row.label, row.review, row.entity, levels(row)[field]) == ("P1", False, "P1", "agrees")


def test_facts_quote_both_sides():
    text = f"被告人{NAME}，男，1993年1月9日出生。"
    birth = next(fact for fact in link(text)[0].facts if fact.field == "birth")
    assert (birth.entry, birth.text) == ("1972.04", "1993年1月9日出生")
    assert text[slice(*birth.span)] == birth.text


def test_a_value_that_cannot_be_read_is_no_conflict():
    (row,) = link("农行宁波分行行长□，1993年生。", ROW | {"出生年月": "不详", "身份证号": ""})
    assert row.label == "P1"
    assert "birth" not in levels(row)


def test_the_listed_post_with_another_birth_date_is_for_a_person_to_judge():
    (row,) = link("中国农业银行宁波分行行长□，女，1980年3月生。")
    assert (row.kind, row.review) == ("out", True)


def test_other_documents_never_overrule_a_documents_own_fact():
    backing = [
        f"农行宁波分行行长□与云杉药业的沈月华{did}信贷合作。"
        for did in ("商谈", "签署", "推进", "扩大")
    ]
    rows = link([*backing, "□，女，与云杉药业的沈月华商谈了宁波的信贷合作。"])
    assert [row.kind for row in rows] == ["entity"] * 4 + ["out"]


def test_strangers_of_one_field_stay_apart_by_employer():
    banks = ("招商银行成都分行", "招行成都分行", "交通银行兰州分行")
    first, second, third = link(
        [
            f"{bank}行长□{said}。"
            for bank, said in zip(banks, ("谈小微贷款", "出席签约仪式", "谈小微贷款"), strict=True)
        ]
    )
    assert first.entity == second.entity != third.entity


def test_a_document_has_a_row_for_each_of_its_bearers():
    born = ("女，1988年2月3日", "男，1972年4月8日", "男，1999年9月1日", "女，1960年6月5日")
    rows = link("被执行人名单：" + "".join(f"□，{each}出生。" for each in born))
    assert [row.kind for row in rows] == ["out", "entity", "out", "out"]
    assert [row.bearer for row in rows] == [0, 1, 2, 3]
    assert len({row.entity for row in rows}) == len({row.mentions for row in rows}) == 4


def test_a_registered_name_needs_no_topic():
    firm = {"id": "C1", "name": "宁波云杉包装材料有限公司", "text": "生产纸箱。"}
    (row,) = link("原告沈某与被告宁波云杉包装材料有限公司劳动争议一案，本院已受理。", firm)
    assert (row.label, row.review) == ("C1", False)


def test_ids_that_count_within_a_name_make_entities_with_it():
    kb = KnowledgeBase([Entry("1", NAME, "青澜市水务局局长"), Entry("1", "沈月华", "话剧演员")])
    rows = Linker(kb).link(f"青澜市水务局局长{NAME}观看了话剧演员沈月华的演出。")
    assert {row.entity for row in rows} == {f"{NAME}/1", "沈月华/1"}


def test_bookkeeping_is_no_evidence_and_comes_back_as_columns(tmp_path):
    text = "农行宁波分行行长□提示，高风险等级的产品不宜购买。"
    (row,), (plain,) = link(text), link(text, ROW | {"风险等级": ""})
    assert (row.probability, row.evidence) == (plain.probability, plain.evidence)
    write_links([row, *link("被告人□，女，无业。")], tmp_path / "rows.csv")
    hit, cleared = csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines())
    assert (hit["风险等级"], cleared["风险等级"]) == ("高", "")
    assert "农行宁波分行行长" in hit["agrees"]
    assert all(word in cleared["conflicts"] for word in ("性别", "男", "女"))


def test_the_listed_number_counts_wherever_it_stands_and_another_persons_does_not():
    assert link("身份证号为330106197204081537的旅客□遗失了行李。")[0].label == "P1"
    (row,) = link("农行宁波分行行长□接待了客户沈月华（身份证号330106198801012229）。")
    assert (row.label, "identity" in levels(row)) == ("P1", False)


@pytest.mark.parametrize(
    "text",
    [
        "农行宁波分行行长□向沈女士致歉，她今年80岁。",
        "2012年，农行宁波分行行长□（40岁）主持了这笔贷款的审批。",
    ],
)
def test_an_age_of_another_person_or_time_loses_no_hit(text):
    assert link(text)[0].label == "P1"


def test_a_row_to_review_shows_the_entry_in_question():
    (row,) = link("中国农业银行宁波分行行长□，女，1980年3月生。")
    assert row.entry_columns["风险等级"] == "高"
    assert "中国农业银行宁波分行" in row.entry_columns["nearest"]


def test_a_post_in_the_fields_of_a_notice():
    fields = "姓名：□ 性别：男 民族：汉族 住址：宁波市海曙区 工作单位：农行宁波分行 职务：行长"
    (row,) = link(fields.replace(" ", "\n"))
    assert (row.label, levels(row)["post"]) == ("P1", "agrees")


def test_a_decision_does_not_settle_a_notice_that_shares_only_its_boilerplate():
    notice = "本院在执行中，对被执行人采取限制消费措施。\n被执行人：{}\n{}\n特此公告。"
    lines = ("住青澜市城东区", "执行标的：三万元")
    linker = Linker(KnowledgeBase.from_records([ROW]))
    documents = [Document(notice.format(NAME, line), str(at)) for at, line in enumerate(lines)]
    _, other = linker.resolve(linker.describe(documents), [Decision("0", "entity", "P1")])
    assert other.review
    hit = Document(notice.format(NAME, "男，1972年4月8日出生"), "1")
    _, other = linker.resolve(linker.describe([documents[0], hit]), [Decision("0", "out", "a")])
    assert other.label == "P1"


def test_a_conflict_of_numbers_is_shown_though_they_give_one_sex():
    (row,) = link("被告人□，身份证号330106199301094417。")
    assert levels(row)["identity"] == "conflicts"


def test_the_listed_number_in_the_text_outweighs_a_nearer_one():
    (row,) = link("号码330106197204081537的持有人是□，身份证号330106199301094417为误录。")
    assert row.label == "P1"


def test_a_shared_department_does_not_make_two_employers_one():
    listed = {"id": "P1", "name": NAME, "单位": "东北师范大学", "职务": "资产管理处设备科科长"}
    (row,) = link("西北师范大学资产管理处设备科科长□主持了验收。", listed)
    assert levels(row)["post"] == "conflicts"


def test_a_text_with_no_chinese_is_never_cleared_unseen():
    rows = link(["农行宁波分行行长□出席签约。", "The branch is headed by Chen Zhihua."])
    assert rows[1].label == "P1" or rows[1].review


def test_a_row_of_our_time_is_not_sure_to_be_someone_of_long_ago():
    listed = {"id": "P1", "name": NAME, "单位": "扬州岚川盐业有限公司", "职务": "总经理"}
    (row,) = link("光绪年间，扬州盐商□在城东造园。", listed)
    assert row.label != "P1" or row.review

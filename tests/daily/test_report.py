import datetime
import re
from dataclasses import replace

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from mingshi import Entry, KnowledgeBase
from mingshi.formats.report import render_report
from mingshi.formats.report.masking import masked, masked_id
from mingshi.records import Candidate, Evidence, Fact, Link

IDENTITY, MOBILE = "330102197804150028", "13957123456"
DOCTOR = Entry("P1", "林小禾", "儿科医生", columns=(("性别", "女"), ("手机", MOBILE)))
KB = KnowledgeBase([DOCTOR, Entry("P10", "孙远", "律师")])
SOURCE = {"title": "义诊进社区", "date": "2024-05-01", "原文链接": "https://news.example/a?b=1&c=2"}
HIT = Link("a", "林小禾", "P1", "entity", 0.93, context="医生林小禾坐诊。", columns=SOURCE)
DOUBT = Link("b", "孙远", "Out_01", "out", 0.6, True, context="孙远来了。")
DOUBT = replace(DOUBT, candidates=(Candidate("Out", 0.6), Candidate("P10", 0.4)))
NAMESAKE = Link("c", "林小禾", "Out_01", "out", 1.0, context="司机林小禾，男。")
NAMESAKE = replace(NAMESAKE, facts=(Fact("sex", "conflicts", "女", "男", (6, 7)),))


@pytest.fixture
def show(page, tmp_path):
    def show(links, entries_of=KB.candidates):
        (report := tmp_path / "report.html").write_text(render_report(links, entries_of), "utf-8")
        page.goto(report.as_uri())
        return page

    return show


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"公民身份号码{IDENTITY}，", "公民身份号码330***************，"),
        ("王某（33010219780415002X）", "王某（330***************）"),
        ("330102 19780415 0028", "330*** ******** ****"),
        ("330102780415002", "330************"),
        ("330102********0028", "330***************"),
        ("１３９５７１２３４５６", "１３９********"),
        ("+86 139-5712-3456", "+86 1**-****-****"),
        ("139.5712.3456", "139.****.****"),
        (f"{MOBILE}元先生", "139********元先生"),
        (f"{MOBILE}.0", "139********.*"),
        ("(0571)88123456", "(057*)********"),
        ("电话：20190312", "电话：2*******"),
        ("护照E12345678", "护照E1*******"),
        ("A123456(A)", "A******(*)"),
        ("150028，住杭州", "1*****，住杭州"),
        ("3.30102197804150E+17", "3.30************E+17"),
    ],
)
def test_numbers_are_masked_however_they_are_written(text, shown):
    assert masked(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "1978年4月15日出生",
        "出生日期：19780415，更新于2024-05-01 10:30",
        "任期2015.03-2019.12",
        "15.04.1978",
        "借款12000000元，执行标的：3500000，利息12345.67",
        "（2020）浙0102民初12345号",
        "联系人于2019年离职",
        "股票代码600000",
    ],
)
def test_dates_amounts_and_case_numbers_stay(text):
    assert masked(text) == text


def test_a_header_says_what_a_short_number_is_and_ids_keep_theirs():
    assert [masked("65432", header) for header in ("办公电话", "工号")] == ["6****", "65432"]
    assert masked_id("news/20240501/7312345678901234567") == "news/20240501/7312345678901234567"


@settings(derandomize=True, max_examples=200)
@given(
    st.text("甲元号年ax:，.-( \n", max_size=4),
    st.sampled_from([IDENTITY, MOBILE]),
    st.text("甲元号年ax:，.-( \n", max_size=4),
)
def test_no_surroundings_unmask_a_number(before, number, after):
    shown = masked(text := before + number + after)
    assert len(shown) == len(text) and not re.search(r"\d{4}", shown)


@pytest.mark.parametrize("knows_the_kb", [True, False])
def test_no_part_of_the_report_holds_a_number(knows_the_kb):
    entry = replace(DOCTOR, id=IDENTITY, text=f"医生，{MOBILE}", columns=(("座机", "65432"),))
    hit = Link(
        f"{IDENTITY}.txt",
        "林小禾",
        IDENTITY,
        "entity",
        0.9,
        evidence=(Evidence(IDENTITY[6:14], (9, 17), 1.0),),
        description=entry.description,
        context=f"林小禾{IDENTITY}，电话{MOBILE}",
        columns={"title": f"寻人{MOBILE}", "url": f"https://news.example/?q=%E5%8F%B7{IDENTITY}"},
        entity=IDENTITY,
        facts=tuple(Fact(f, "agrees", IDENTITY, IDENTITY, (3, 21)) for f in ("identity", "birth")),
        entry_columns={"手机": MOBILE},
        decided_by=MOBILE,
    )
    stranger = Link("b", "何清", "Out_01", "out", 0.9, description=f"司机 {MOBILE}")
    html = render_report(
        [hit, stranger], (lambda name: [entry] * (name == "林小禾")) if knows_the_kb else None
    )
    assert "330*****" in html
    assert [piece for piece in ("19780415", "0028", "57123456", "65432") if piece in html] == []


def test_it_opens_with_totals_then_hits_and_rows_to_review(show):
    page = show([NAMESAKE, DOUBT, HIT])
    expect(page.locator("h1")).to_contain_text(str(datetime.date.today().year))
    assert page.locator(".totals").inner_text().split()[:6] == [
        "1",
        "命中",
        "1",
        "待复核",
        "1",
        "已排除",
    ]
    expect(page.locator("#hits .source")).to_contain_text("2024-05-01")
    link = page.get_by_role("link", name="义诊进社区")
    expect(link).to_have_attribute("href", SOURCE["原文链接"])
    expect(page.locator("#review th")).to_contain_text("律师")
    assert page.locator("td.verdict:visible").all_inner_texts() == [
        "是本人\n93%",
        "可能另有其人\n是本人：40%",
    ]
    expect(page.get_by_text("Report", exact=True)).to_be_hidden()


def test_a_cleared_namesake_says_why_and_does_not_read_as_a_hit(show):
    page = show([NAMESAKE, replace(NAMESAKE, doc="d", facts=(), decided_by="小周")])
    page.locator(".totals .cleared").click()
    assert page.locator("td.verdict").all_inner_texts() == [
        "另有其人\n是本人：<1%",
        "另有其人\n判定人：小周",
    ]
    assert page.locator(".fact").inner_text().split() == ["性别不符", "名单：女", "文中：男"]


def test_it_is_filtered_by_person(show):
    page = show([NAMESAKE, DOUBT, HIT])
    page.get_by_label("按人物筛选").fill("孙")
    expect(page.locator("h3:visible")).to_have_text(["孙远"])
    page.get_by_role("button", name="显示全部").click()
    page.locator("#index summary").click()
    page.get_by_role("button", name="林小禾 P1").click()
    expect(page.locator("h3:visible")).to_have_text(["林小禾"])


def test_only_a_web_address_becomes_a_link():
    assert "javascript" not in render_report([replace(HIT, columns={"url": "javascript:alert(1)"})])


def printed(page):
    sheets = pypdfium2.PdfDocument(page.pdf())
    return ["".join(sheet.get_textpage().get_text_range().split()) for sheet in sheets]


def test_paper_has_no_cleared_rows_and_no_row_or_heading_alone(show):
    hits = [
        replace(HIT, doc=f"doc{n}", name=f"Name{n // 7}x", columns={}, context=f"ROW{n // 7}x")
        for n in range(140)
    ]
    sheets = printed(show([*hits, replace(NAMESAKE, context="CLEARED")]))
    assert len(sheets) > 2 and "CLEARED" not in "".join(sheets)
    for text in sheets:
        assert set(re.findall(r"Name(\d+)x", text)) == set(re.findall(r"ROW(\d+)x", text)) != set()


def test_with_no_list_people_are_not_cleared_and_are_printed(show):
    page = show([replace(NAMESAKE, facts=(), context="DRIVER")], None)
    expect(page.locator("#cleared")).to_have_count(0)
    assert "DRIVER" in printed(page)[0]

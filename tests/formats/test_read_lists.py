"""Lists as people lay them out."""

import datetime
import io
import random

import pytest
import xlsxwriter

from mingshi import Entry, MingshiError
from mingshi.formats import Tally, entries_from_records, read_entries
from mingshi.records import content_id

PEOPLE = [
    ("顾南枝", {"单位": "南岸影业"}),
    ("陈立舟", {"单位": "海鸥队"}),
    ("沈听澜", {"单位": "青澜医院"}),
]
TABLE = "姓名,单位\n顾南枝,南岸影业\n陈立舟,海鸥队\n沈听澜,青澜医院\n"


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_entries(tmp_path / name, **options)

    return read


def workbook(*sheets, merges=()):
    with xlsxwriter.Workbook(stream := io.BytesIO(), {"default_date_format": "yyyy-m-d"}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for cells in merges:
                sheet.merge_range(cells, "")
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return stream.getvalue()


def html(table):
    rows = (f"<tr><td>{line.replace(',', '<td>')}" for line in table.splitlines())
    return f"<html><table>{''.join(rows)}</table>"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(
            ("a.csv", TABLE.replace("姓名", each))
            for each in ("人员姓名", "被调查人姓名", "姓名 Name", "客户名称")
        ),
        ("a.csv", "单位名称：,青澜市纪委\n" + TABLE),
        (
            "a.csv",
            "序号,姓名,单位,,序号,姓名,单位\n1,顾南枝,南岸影业,,3,陈立舟,海鸥队\n2,沈听澜,青澜医院,,4,,\n",
        ),
        (
            "a.csv",
            "姓名,单位\n顾南枝,南岸影业\n\n序号,单位,姓名\n1,海鸥队,陈立舟\n2,青澜医院,沈听澜\n",
        ),
        ("a.xls", TABLE.replace(",", "\t").encode("gbk")),
        ("a.xls", html(TABLE).encode("gbk")),
        ("a.xls", html(TABLE).encode("utf-16")),
        ("a.et", workbook([line.split(",") for line in TABLE.split()])),
    ],
    ids=range(11),
)
def test_layouts_give_the_same_entries(read, name, content):
    assert [(each.name, dict(each.columns)) for each in read(name, content)] == PEOPLE


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "顾南枝\n陈立舟\n\n沈听澜"),
        ("a.txt", "黑名单\n1. 顾南枝\n2. 陈立舟\n3. 沈听澜\n"),
        ("a.txt", "顾南枝、陈立舟、沈听澜"),
        ("a.txt", "顾南枝,陈立舟,沈听澜"),
        ("a.csv", "1,顾南枝,南岸影业公司\n2,陈立舟,海鸥集团\n3,沈听澜,青澜医院\n"),
        ("a.xlsx", workbook([["顾南枝"], ["陈立舟"], ["沈听澜"]])),
    ],
    ids=range(6),
)
def test_a_bare_list_needs_no_header(read, name, content):
    assert [each.name for each in read(name, content)] == [name for name, _ in PEOPLE]


def test_a_bare_list_keeps_the_commas_of_its_names(read):
    entries = read("a.txt", "GU, Nanzhi (顾南枝)\nCHEN, Lizhou 陈立舟\n")
    assert [each.aliases for each in entries] == [("GU, Nanzhi",), ("CHEN, Lizhou",)]


@pytest.mark.parametrize("header", ["高管,单位", "对象,去向", "配偶姓名,去向"])
def test_an_unknown_header_is_not_taken_for_an_entry(read, header):
    with pytest.raises(MingshiError, match=r"columns=.'name': HEADER"):
        read("a.csv", TABLE.replace("姓名,单位", header))


@pytest.mark.parametrize(
    "header",
    [
        "别名1",
        "化名",
        "筆名",
        "曾用名/别名",
        "Former Names",
        "英文名",
        "姓名（拼音）",
        "name_en",
        "Name",
    ],
)
def test_other_names_have_many_headers_and_leave_the_id_alone(header):
    [entry] = entries_from_records([{"姓名": "顾南枝", header: "顾小满"}], columns={"name": "姓名"})
    assert entry == Entry(content_id("顾南枝", "", "顾小满"), "顾南枝", aliases=("顾小满",))


def test_other_peoples_names_and_employers_are_no_aliases():
    others = {
        "公司简称": "南岸影业",
        "配偶姓名": "沈听澜",
        "姓名（配偶）": "沈听澜",
        "公司名称": "南岸",
    }
    person, firm = entries_from_records(
        [{"姓名": "顾南枝", **others}, {"名称": "南岸影业有限公司", "股票简称": "南岸股份"}]
    )
    assert (person.aliases, dict(person.columns), firm.aliases) == ((), others, ("南岸股份",))


def test_a_name_may_stand_in_either_language(read):
    entries = read("a.csv", "name,中文名\nGU Nanzhi,顾南枝\n,陈立舟\n")
    assert [(each.name, each.aliases) for each in entries] == [
        ("GU Nanzhi", ("顾南枝",)),
        ("陈立舟", ()),
    ]


def test_an_honorific_gives_the_sex_of_a_described_person(read):
    entries = read("a.csv", "姓名,单位\n顾南枝女士,南岸影业\n陈立舟先生,\n")
    assert [each.description for each in entries] == ["单位：南岸影业；性别：女", ""]


def test_rows_that_repeat_an_id_and_a_name_are_one_entry(read):
    rows = [
        "7,顾南枝,女,甲厂,董事",
        "8,陈立舟,男,,",
        "7,顾南枝,,乙厂,董事",
        "7,顾南枝,女,乙厂,经理",
        "8,陈立舟,男,,",
    ]
    assert read("a.csv", "\n".join(["编号,姓名,性别,单位,职务", *rows])) == [
        Entry(
            "7",
            "顾南枝",
            columns=(("性别", "女"), ("单位", "甲厂; 乙厂; 乙厂"), ("职务", "董事; 董事; 经理")),
        ),
        Entry("8", "陈立舟", columns=(("性别", "男"),)),
    ]


def test_a_row_may_name_several_people(read):
    entries = read("a.csv", "编号,姓名\n1,顾南枝、陈立舟\n")
    assert entries == [Entry("1", "顾南枝"), Entry("1", "陈立舟")]


def test_merged_cells_and_a_header_in_two_rows(read):
    rows = [
        ["姓名", "任职", "", "", "备注"],
        ["", "单位", "", "职务"],
        ["顾南枝", "甲厂", "", "董事", "甲_x000D_\n乙"],
        ["陈立舟"],
    ]
    first, second = read("a.xlsx", workbook(rows, merges=["A1:A2", "B1:D1", "E1:E2", "B3:C4"]))
    assert dict(first.columns) == {"单位": "甲厂", "职务": "董事", "备注": "甲\r\n乙"}
    assert second.columns == (("单位", "甲厂"),)


def test_excels_dates_and_long_numbers_keep_their_digits(read):
    rng = random.Random(0)
    numbers = [rng.randrange(11 * 10**16, 66 * 10**16) // 1000 * 1000 for _ in range(200)]
    rows = [["顾南枝", float(number), datetime.date(1965, 3, 12)] for number in numbers]
    entries = read("a.xlsx", workbook([["姓名", "身份证号", "生日"], *rows]))
    assert [each.description for each in entries] == [
        f"身份证号：{n}；生日：1965-03-12" for n in numbers
    ]


def test_a_month_that_excel_keeps_as_a_day_is_a_month(read):
    day = datetime.date(1965, 3, 1)
    [entry] = read("a.xlsx", workbook([["姓名", "出生年月", "出生年月日"], ["顾南枝", day, day]]))
    assert entry.description == "出生年月：1965-03；出生年月日：1965-03-01"


@pytest.mark.filterwarnings("ignore:.*Sheet2 is left out")
def test_what_is_left_out_and_could_hold_an_entry_is_a_problem(tmp_path):
    sheets = [["姓名"], ["顾南枝"]], [["每月更新"]], [["对象"], ["陈立舟"]]
    (tmp_path / "a.xlsx").write_bytes(workbook(*sheets))
    (tmp_path / "b.docx").write_bytes(b"")
    tally = Tally()
    assert len(read_entries(tmp_path, tally=tally)) == 1
    sheet, file = tally.problems
    assert "sheet Sheet3 is left out" in sheet
    assert "b.docx: left out" in file


@pytest.mark.parametrize("saved", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_the_documents_encoding_does_not_spoil_a_unicode_list(read, saved):
    assert read("a.csv", TABLE.encode(saved), encoding="gbk") == read("b.csv", TABLE)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.xls",
            '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">',
            "save it as .xlsx",
        ),
        ("a.xls", "<html><frameset>", "save it as .xlsx"),
        ("a.ods", "", "save it as .xlsx"),
        ("a.csv", workbook([]), "such as .xlsx"),
    ],
    ids=range(4),
)
def test_a_file_that_is_not_read_says_what_to_save_it_as(read, name, content, message):
    with pytest.raises(MingshiError, match=message):
        read(name, content)


@pytest.mark.parametrize(
    ("table", "spellings"),
    [
        ("Last Name,First Name,Position\nGONG,Shusheng,Director", ("GONG, Shusheng",)),
        ("first_name,middle_name,last_name\nShu,Sheng,Gong", ("Gong, Shu Sheng",)),
        ("Name,Surname\nShusheng,Gong", ("Gong, Shusheng",)),
        ("Name,Surname\nGong Shusheng,Gong", ("Gong Shusheng",)),
        ("姓,名,单位\n龚,树声,赣州市财政局", ("龚树声",)),
        ("Surname,Given names,Chinese name\nGONG,Shusheng,龚树声", ("GONG, Shusheng", "龚树声")),
        ("姓名,单位\n姓名：龚树声,赣州市财政局", ("龚树声",)),
        ("姓名\n被告人龚树声", ("龚树声",)),
        ("姓名\n叶尔肯?吐尔逊", ("叶尔肯·吐尔逊",)),
    ],
)
def test_a_name_is_put_together_and_cleaned(tmp_path, table, spellings):
    (tmp_path / "kb.csv").write_text(table, "utf-8")
    (entry,) = read_entries(tmp_path / "kb.csv")
    assert (entry.name, *entry.aliases) == spellings

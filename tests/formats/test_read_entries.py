import gzip
import json
import lzma

import pandas as pd
import pytest
import xlsxwriter

from mingshi import Entry, MingshiError, MingshiWarning
from mingshi.formats import entries_from_records, read_entries

CSV = "id,name,text\n01,陈立舟,足球运动员，球队的前锋和队长\n02,顾南枝,电影导演，也写剧本\n"
ENTRIES = [
    Entry("01", "陈立舟", "足球运动员，球队的前锋和队长"),
    Entry("02", "顾南枝", "电影导演，也写剧本"),
]
RECORDS = [{"id": each.id, "name": each.name, "text": each.text} for each in ENTRIES]
LINES = "\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS) + "\n"


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_entries(path, **options)

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(("a.csv", CSV.encode(each)) for each in ("utf-8", "utf-8-sig", "gbk", "utf-16")),
        *(("a.jsonl", LINES.encode(each)) for each in ("utf-8", "utf-8-sig", "gbk", "utf-16")),
        ("a.CSV.gz", gzip.compress(CSV.encode("gb18030"))),
        ("a.jsonl.xz", lzma.compress(LINES.encode())),
        ("a.tsv", CSV.replace(",", "\t")),
        ("a.txt", CSV.replace(",", "\t").encode("utf-16")),
        ("a.csv", "sep=;\n" + CSV.replace(",", ";")),
        ("a.csv", CSV.replace(",", " , ").replace("\n", "\r\n,,\r\n\r\n")),
        ("a.csv", "名称：,关注名单\n\n" + CSV),
        ("a.csv", CSV.replace("id,name,text", "編號,姓 名（必填）,简介")),
        ("a.csv", CSV.replace("id,name,text", "ID,Name,Description")),
        ("a.csv", CSV.replace("02,", "id,name,text\n02,").replace("舟,", "舟\0,")),
        ("a.json", json.dumps(RECORDS, indent=1)),
        ("a.json", json.dumps({"total": 2, "data": RECORDS})),
        ("a.json", LINES),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_ordinary_files_read_as_the_clean_one(read, name, content):
    assert read(name, content) == ENTRIES


def test_big5(read):
    text = "編號,姓名,簡介\n1,陳立舟,足球運動員，球隊的前鋒和隊長\n"
    assert read("a.csv", text.encode("big5")) == [Entry("1", "陳立舟", text.split(",")[-1].strip())]


def test_encoding_and_columns_can_be_named(read):
    options = {"encoding": "gbk", "columns": {"name": "who"}}
    assert read("a.csv", "id,who\n1,王刚\n".encode("gbk"), **options) == [Entry("1", "王刚")]


def test_xml_ids_count_within_a_name(tmp_path):
    for name in ("陈立舟", "顾南枝"):
        xml = (
            f'<?xml version="1.0" encoding="gb2312"?><EntityList name="{name}">'
            '<Entity id="01">\n<text>中学教师，教高中英语。</text></Entity></EntityList>'
        )
        (tmp_path / f"{name}.xml").write_bytes(xml.encode("gb2312"))
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    assert read_entries(tmp_path) == [
        Entry("01", name, "中学教师，教高中英语。") for name in ("陈立舟", "顾南枝")
    ]


def test_workbook_with_a_cover_a_title_numbers_and_merged_names(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("说明").write(0, 0, "每月更新")
        first, second = book.add_worksheet("甲"), book.add_worksheet("乙")
        first.merge_range(0, 0, 0, 3, "关注名单")
        first.write_row(2, 0, ["序号", "编号", "姓名", "出生年份"])
        first.write_row(3, 0, [1, 17, "", 1994])
        first.write_row(4, 0, [2, 18])
        first.merge_range(3, 2, 4, 2, "陈立舟")
        first.write_row(5, 0, ["合计", "", "", 2])
        second.write_row(0, 0, ["编号", "名称"])
        second.write_row(1, 0, [17, "顾南枝"])
    with pytest.warns(MingshiWarning) as caught:
        entries = read_entries(tmp_path / "a.xlsx")
    assert entries == [
        Entry("17", "陈立舟", columns=(("出生年份", "1994"),)),
        Entry("18", "陈立舟"),
        Entry("17", "顾南枝"),
    ]
    assert "sheet 甲, row 6" in str(caught[0].message)
    assert "sheet 说明 is left out" in str(caught[1].message)


def test_qualified_names_and_aliases():
    row = {"id": 1, "姓名": "王刚（演员）", "别名": "甲甲、乙乙，丙丙; 丁丁|无", "曾用名": ["戊戊"]}
    aliases = ("甲甲", "乙乙", "丙丙", "丁丁", "戊戊")
    assert entries_from_records([row]) == [Entry("1", "王刚", "演员", aliases)]


def test_ids_come_from_content_not_position(read):
    first = read(
        "a.csv", "序号,姓名,单位,职务\n1,王刚,甲厂,厂长\n2,王刚,乙校,校长\n3,王刚,甲厂,厂长\n"
    )
    second = read("b.csv", ",姓名,职务,单位\n0,王刚,校长,乙校\n1,王刚,厂长,甲厂\n")
    assert [entry.id for entry in first] == [entry.id for entry in reversed(second)]
    assert first[0].description == "单位：甲厂；职务：厂长"


def test_missing_values_of_a_data_frame_are_empty():
    frame = pd.DataFrame({"id": [1.0], "name": ["王刚"], "text": [float("nan")], "生日": [pd.NaT]})
    assert entries_from_records(frame.to_dict("records")) == [Entry("1", "王刚")]


def test_a_name_that_is_neither_chinese_nor_romanised_is_warned_of():
    rows = [{"name": "John Smith"}, {"name": "Wang Gang"}, {"name": "Tom", "aliases": "李明"}]
    with pytest.warns(MingshiWarning, match=r"1 of 3 entries \(John Smith\)"):
        entries_from_records(rows)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,name\n", r"a\.csv: holds no entries"),
        ("a.csv", CSV + "01,沈听澜,医生\n", r"a\.csv, line 4: the id '01' of 沈听澜 is repeated"),
        ("a.csv", CSV + "03,,医生\n", "line 4: the name is empty"),
        ("a.csv", CSV + "03,沈听澜,医生,院长\n", "line 4: has 4 cells under 3 headers"),
        ("a.csv", CSV + '03,沈听澜,"医生\n04,王刚,演员\n', "from line 4 on, where a quote"),
        ("a.csv", "who,what\n王刚,演员\n", r"found: who, what.*columns=.'name'"),
        ("a.jsonl", LINES + "{oops\n", "line 3: not valid JSON at column 2"),
        ("a.jsonl", "17\n", "line 1: is not a JSON object"),
        ("a.json", '[\n{"name": }]', "not valid JSON at line 2, column 10"),
        ("a.xml", "<EntityList>\n<Entity>", "not valid XML.*line 2"),
        ("a.xml", "<people/>", "is not bake-off XML"),
        ("a.xlsx", "no workbook", "is not a readable workbook"),
        ("a.xlsx", b"PK\3\4cut short", "is damaged"),
        ("a.parquet", "no table", "is not a readable Parquet file"),
        ("a.csv.gz", gzip.compress(CSV.encode(), mtime=0)[:-9], "is damaged"),
        ("a.doc", "old", "is in none of the formats"),
    ],
)
def test_bad_input_names_the_file_the_place_and_the_cause(read, name, content, message):
    with pytest.raises(MingshiError, match=message) as caught:
        read(name, content)
    assert name in str(caught.value)

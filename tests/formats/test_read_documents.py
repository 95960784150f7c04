import datetime
import json
import pickle
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from mingshi import Document, MingshiError
from mingshi.formats import Tally, list_parts, read_documents
from mingshi.formats.documents import Receipt

TEXT = "球队的前锋陈立舟攻入两球，帮助主队获得了这场比赛。"


def make(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def test_a_folder_as_users_have_it(tmp_path):
    make(
        tmp_path,
        {
            "a.txt": TEXT.encode("gbk"),
            "a.html": f"<p>{TEXT}</p>",
            "a_files/frame.html": "<p>广告</p>",
            "三 月/b.v2.txt": TEXT.encode("utf-16"),
            "empty.txt": "",
            "broken.txt": bytes(range(256)),
            "old.doc": "x",
            ".DS_Store": b"\0",
            "~$a.docx": b"\0",
            "photo.JPG": b"\0",
        },
    )
    tally = Tally()
    texts = {each.id: each.body for each in read_documents(tmp_path, tally=tally)}
    assert texts == {"a.html": TEXT, "a.txt": TEXT, "empty": "", "三 月/b.v2": TEXT}
    assert (tally.read, tally.empty, len(tally.ignored)) == (4, 1, 4)
    assert [problem.split(": ")[0] for problem in tally.problems] == [
        str(tmp_path / name) for name in ("broken.txt", "old.doc")
    ]
    with pytest.raises(MingshiError, match=r"broken\.txt"):
        list(read_documents(tmp_path))


def test_patterns_and_clashes_between_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make(tmp_path, {"x/a.txt": "1", "y/a.txt": "2", "y/b.txt": "3"})
    ids = [each.id for each in read_documents(["x", "y/*.txt", "y/b.txt"])]
    assert ids == ["x/a.txt", "y/a.txt", "b"]
    with pytest.raises(MingshiError, match=r"z/\*\.txt: no such file"):
        read_documents("z/*.txt")


@pytest.mark.parametrize("given", ["", "陈立舟", "陈立舟/007.txt"])
def test_name_per_folder(tmp_path, given):
    make(tmp_path, {"陈立舟/007.txt": TEXT})
    documents = list(read_documents(tmp_path / given, name_per_folder=True))
    assert documents == [Document(TEXT, "陈立舟/007", about="陈立舟")]


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", "\ufeff {}\r\n{} "), ("a.csv", 'text,n\r\n" {}\r\n{} ",1\r\n')]
)
def test_text_is_kept_as_given(tmp_path, name, content):
    make(tmp_path, {name: content.format(TEXT, TEXT)})
    assert [each.body for each in read_documents(tmp_path)] == [f" {TEXT}\r\n{TEXT} "]


def test_title_date_and_other_columns_pass_through(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["编号", "标题", "正文", "日期", "来源", "来源"])
        sheet.write_row(1, 0, [7, "战报", TEXT, datetime.datetime(2024, 3, 5), "晚报", 2])
    columns = {"title": "战报", "date": "2024-03-05", "来源": "晚报", "来源 2": 2}
    assert list(read_documents(tmp_path)) == [Document(TEXT, "7", "战报", "2024-03-05", columns)]


def test_json_as_programs_write_it(tmp_path):
    make(tmp_path, {"a.jsonl": '{"id": 123456789012345678901, "text": "\\ud83d好", "n": NaN}'})
    expected = Document("\ud83d好", "123456789012345678901", columns={"n": None})
    assert list(read_documents(tmp_path)) == [expected]


@pytest.mark.parametrize("part_bytes", [1, 7, 97, 98, 99, 500, 10_000])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_parts_of_any_size_give_the_same_documents_and_lines(tmp_path, part_bytes, encoding):
    lines = [json.dumps({"id": n, "text": TEXT}, ensure_ascii=False) for n in range(9)]
    lines[5] = "{oops"
    make(tmp_path, {"a.jsonl": "\r\n".join(lines).encode(encoding)})
    ids, total = [], Tally()
    for part in pickle.loads(pickle.dumps(list_parts(tmp_path, part_bytes=part_bytes))):
        receipt = Receipt(part)
        ids += [each.id for each in receipt.read() if each.text == TEXT]
        total += receipt.tally
    assert (ids, total.read) == (list("01234678"), 8)
    assert len(total.problems) == 1
    assert "a.jsonl, line 6: not valid JSON" in total.problems[0]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_the_encoding_of_a_long_file_is_judged_by_whole_characters(tmp_path, encoding):
    for padding in range(3):
        make(
            tmp_path, {"a.csv": f"text\n{'x' * padding}{(TEXT + chr(10)) * 6000}".encode(encoding)}
        )
        assert sum(each.text.endswith(TEXT) for each in read_documents(tmp_path)) == 6000


def test_parquet_is_divided_by_row_group(tmp_path):
    table = pa.table({"id": range(6), "text": [TEXT] * 6, "on": [datetime.date(2024, 3, 5)] * 6})
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=2)
    parts = [list(Receipt(part).read()) for part in list_parts(tmp_path, part_bytes=1)]
    assert [[each.id for each in part] for part in parts] == [["0", "1"], ["2", "3"], ["4", "5"]]
    assert parts[0][0].columns == {"on": "2024-03-05"}


def test_a_few_characters_of_utf_8_are_never_misread(tmp_path):
    rng = random.Random(0)
    common = "的一是在不了有和人这中大为上个国我以要他时来用们生到作地于出就分对成会可主发年动，。"
    texts = {f"{at:03d}": "".join(rng.choices(common, k=4)) for at in range(600)}
    make(tmp_path, {f"{doc}.txt": text.encode() for doc, text in texts.items()})
    assert {document.id: document.text for document in read_documents(tmp_path)} == texts


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (TEXT.encode("gbk") + b"\x80500", f"{TEXT}€500"),
        *(
            (each.encode(codec), each)
            for each, codec in (
                ("前鋒陳立舟喺深水埗攻入兩球，球隊贏咗比賽。", "big5hkscs"),
                ("前鋒陳立舟的年薪是€500，球隊贏了比賽。", "cp950"),
                ("刘䶮和王𠮷祥在比赛中攻入两球。", "gb18030"),
            )
        ),
    ],
    ids=["gbk", "hkscs", "cp950", "gb18030"],
)
@pytest.mark.parametrize("layout", ["a.txt", "a.csv", "a.jsonl"])
def test_the_encodings_of_windows_and_hong_kong(tmp_path, layout, content, text):
    around = {"a.txt": b"%b", "a.csv": b"text\n%b\n", "a.jsonl": b'{"text": "%b"}\n'}
    make(tmp_path, {layout: around[layout] % content})
    assert [each.text for each in read_documents(tmp_path)] == [text]


def test_an_empty_text_gives_way_to_a_filled_one(tmp_path):
    make(tmp_path, {"a.csv": f"内容,正文\n{TEXT}, \n摘要,全文\n"})
    documents = [(each.text, each.columns) for each in read_documents(tmp_path)]
    assert documents == [(TEXT, {}), ("全文", {"内容": "摘要"})]
    assert next(iter(read_documents(tmp_path, columns={"text": "正文"}))).text == " "


def test_nanoseconds_are_rounded(tmp_path):
    stamp, moment = pa.timestamp("ns"), 1_709_596_800_000_001_234
    columns = {"date": pa.array([moment], stamp), "seen": pa.array([[moment]], pa.list_(stamp))}
    pq.write_table(pa.table({"text": [TEXT], **columns}), tmp_path / "a.parquet")
    [document] = read_documents(tmp_path)
    assert [document.date] == document.columns["seen"] == ["2024-03-05 00:00:00.000001"]


def test_sheets_that_are_hidden_or_left_out_are_named(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for name, cells in {"封面": ["剪报"], "甲": ["正文", TEXT], "乙": ["报道", TEXT]}.items():
            book.add_worksheet(name).write_column(0, 0, cells)
        book.get_worksheet_by_name("甲").hide()
    tally = Tally()
    assert len(list(read_documents(tmp_path, tally=tally))) == 1
    [[ignored], [hidden], [lost]] = tally.ignored, tally.warnings, tally.problems
    assert "sheet 封面 is left out" in ignored
    assert "sheet 甲 is hidden" in hidden
    assert "sheet 乙 is left out" in lost

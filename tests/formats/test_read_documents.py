import datetime
import json
import pickle
import random

import docx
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


def pdf_of(*pages):
    """Return a PDF whose pages draw these content streams, with a standard Chinese font."""
    font = (
        "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts"
        "[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>"
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for content in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<</F {font}>>>>>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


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


def test_a_short_web_page_loses_its_menus_and_keeps_its_headline(tmp_path):
    page = (
        '<html><head><meta charset="gb2312"></head><body><div class="nav"><a href="/">首页</a>'
        '</div><h1>战报</h1><div class="content">球队的前锋<b>陈</b>立舟攻入两球，'
        "帮助主队获胜。</div><footer>版权所有</footer></body></html>"
    )
    make(tmp_path, {"a.html": page.encode("gbk")})
    [document] = read_documents(tmp_path)
    assert document.body == "战报\n球队的前锋陈立舟攻入两球，帮助主队获胜。"


def test_word_paragraphs_and_tables_come_in_order(tmp_path):
    word = docx.Document()
    word.add_paragraph("前锋陈").add_run("立舟\t进球").bold = True
    word.add_table(1, 1).cell(0, 0).text = "顾南枝"
    word.add_paragraph("完")
    word.save(tmp_path / "a.docx")
    assert [each.text for each in read_documents(tmp_path)] == ["前锋陈立舟\t进球\n顾南枝\n完"]


def test_pdf_text_is_read_and_scans_are_reported(tmp_path):
    first, second = (line.encode("utf-16-be").hex() for line in ("前锋陈立", "舟进球"))
    wrapped, drawn = f"BT /F 12 Tf 50 700 Td <{first}> Tj 0 -20 Td <{second}> Tj ET", "0 0 9 9 re f"
    make(tmp_path, {"mixed.pdf": pdf_of(wrapped, drawn), "scan.pdf": pdf_of(drawn), "x.pdf": "x"})
    tally = Tally()
    assert [each.text for each in read_documents(tmp_path, tally=tally)] == ["前锋陈立\n舟进球"]
    causes = ("without page 2", "has no text layer", "is not a readable PDF")
    assert all(cause in line for cause, line in zip(causes, tally.problems, strict=True))


def test_a_few_characters_of_utf_8_are_never_misread(tmp_path):
    rng = random.Random(0)
    common = "的一是在不了有和人这中大为上个国我以要他时来用们生到作地于出就分对成会可主发年动，。"
    texts = {f"{at:03d}": "".join(rng.choices(common, k=4)) for at in range(600)}
    make(tmp_path, {f"{doc}.txt": text.encode() for doc, text in texts.items()})
    assert {document.id: document.text for document in read_documents(tmp_path)} == texts

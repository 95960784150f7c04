import csv
import json

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from mingshi import Entity, Link, MingshiError
from mingshi.formats import Tally, check_output, read_documents, write_links, write_tags
from mingshi.records import Candidate, Evidence

HIT = Link(
    *("陈立舟/007", "陈立舟", "01", "entity", 0.97),
    mentions=((2, 5),),
    evidence=(Evidence("前锋", (0, 2), 3.1),),
    candidates=(Candidate("01", 0.97),),
    description="足球运动员",
    context="=前锋陈立舟进球。",
    columns={"title": "<r>战报</r>", "views": 3, "=x": "@cell"},
)
DOUBT = Link("陈立舟/008", "陈立舟", "Out_01", "out", 0.5, review=True)
WORD = Link("余晖/001", "余晖", "Other", "other", 0.9, columns={"views": "many"})
LINKS = [HIT, DOUBT, WORD]


def test_json_lines_and_json_hold_the_rows(tmp_path):
    links = [*LINKS, Link("\ud83d", "余晖", "Other", "other", 0.9)]
    write_links(links, tmp_path / "a.jsonl")
    write_links(links, tmp_path / "a.json")
    rows = [link.to_dict() for link in links]
    assert list(map(json.loads, (tmp_path / "a.jsonl").read_bytes().splitlines())) == rows
    assert json.loads((tmp_path / "a.json").read_bytes()) == rows


def test_csv_opens_in_excel_and_holds_no_formula(tmp_path):
    write_links(LINKS, tmp_path / "a.csv")
    text = (tmp_path / "a.csv").read_text(encoding="utf-8")
    assert text.startswith("\ufeffdoc,name,label")
    row = next(csv.DictReader(text.splitlines()))
    assert (row["context"], row["'=x"]) == ("'=前锋陈立舟进球。", "'@cell")
    assert (row["description"], row["evidence"]) == ("足球运动员", "前锋 (+3.1)")


def test_workbook_sorts_rows_into_sheets_and_keeps_text(tmp_path):
    write_links(LINKS, tmp_path / "a.xlsx")
    book = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    sheets = [
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    ]
    rows = [[dict(zip(cells[0], row, strict=True)) for row in cells[1:]] for cells in sheets]
    labels = [[row["label"] for row in sheet] for sheet in rows]
    assert labels == [["01"], ["Out_01"], ["Other"], ["01", "Out_01"]]
    hit = rows[0][0]
    assert (hit["context"], hit["title"].strip(), hit["views"]) == (HIT.context, "<r>战报</r>", 3)


def test_parquet_has_one_schema_with_rows_or_without(tmp_path):
    write_links(LINKS, tmp_path / "a.parquet")
    write_links([], tmp_path / "b.parquet")
    full, empty = (pq.read_table(tmp_path / name) for name in ("a.parquet", "b.parquet"))
    assert full.to_pylist()[0] == HIT.to_dict() | {"views": "3"}
    assert full.select(empty.column_names).schema == empty.schema


def test_ans_has_a_file_for_each_name_and_only_main_bearers(tmp_path):
    second = Link(HIT.doc, HIT.name, "02", "entity", 0.9, bearer=1)
    write_links([*LINKS, second], tmp_path / "ans", "ans")
    files = {path.name: path.read_bytes() for path in (tmp_path / "ans").iterdir()}
    assert files == {"陈立舟.ans": b"007\t01\n008\tOut_01\n", "余晖.ans": b"001\tOther\n"}
    with pytest.raises(MingshiError, match=r"cannot be that of an \.ans file"):
        write_links([Link("1", "../x", "01", "entity", 1)], tmp_path / "ans", "ans")


def test_tags_are_nested_in_parquet_and_flat_in_csv(tmp_path):
    entity = Entity(0, 2, "PER", "王刚")
    for name in ("a.parquet", "a.csv"):
        write_tags([("1", []), ("2", [entity])], tmp_path / name)
    assert pq.read_table(tmp_path / "a.parquet")["entities"].to_pylist() == [[], [entity._asdict()]]
    lines = (tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines()
    assert lines == ["doc,start,end,type,text", "2,0,2,PER,王刚"]


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def links():
        yield HIT
        raise KeyboardInterrupt

    (tmp_path / "a.jsonl").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_links(links(), tmp_path / "a.jsonl")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_partial_result_goes_beside_an_earlier_one(tmp_path):
    (tmp_path / "a.jsonl").write_text("old")
    write_links([HIT], tmp_path / "a.jsonl", tally=Tally(problems=["x.pdf: unreadable"]))
    assert (tmp_path / "a.jsonl").read_text() == "old"
    assert json.loads((tmp_path / "a.partial.jsonl").read_bytes()) == HIT.to_dict()


@pytest.mark.parametrize(
    ("name", "message"), [("no/a.csv", "no such folder"), ("a.doc", "choose from"), ("", "folder")]
)
def test_output_is_checked_beforehand(tmp_path, name, message):
    with pytest.raises(MingshiError, match=message):
        check_output(tmp_path / name)


@pytest.mark.parametrize("format", ["jsonl", "json", "csv", "tsv", "xlsx", "parquet"])
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(texts=st.lists(st.text("王剛𠀀😀 a1,;|\"'\\<&=\t\n\u2028", max_size=20), min_size=1))
def test_what_is_written_reads_back(tmp_path_factory, format, texts):
    path = tmp_path_factory.mktemp("trip") / f"a.{format}"
    expected = {f"0{number}": f"文{text}" for number, text in enumerate(texts)}
    links = [
        Link(doc, "王刚", "Other", "other", 1.0, context=text) for doc, text in expected.items()
    ]
    write_links(links, path)
    read = read_documents(path, columns={"text": "context"}, tally=Tally())
    assert {each.id: each.text for each in read} == expected

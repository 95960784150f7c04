import json

import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from mingshi import Link, MingshiError, MingshiWarning
from mingshi.cli.score import score
from mingshi.formats import write_links
from mingshi.scoring import Label, labels_of, read_labels

LINKS = [
    Link("a", "林远舟", "Other", "entity", 0.9),
    Link("a", "林远舟", "02", "entity", 0.9, bearer=1),
    Link("b", "林远舟", "Out_01", "entity", 0.5, review=True),
    Link("-c", "林远舟", "Out_01", "out", 0.9),
    Link("007", "林远舟", "01", "entity", 0.9),
    Link("d", "林远舟", "Other", "other", 0.9),
]


def write(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def run(*arguments):
    app = typer.Typer()
    app.command()(score)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_answer_files_as_they_come(tmp_path, encoding):
    text = "007\t01\r\n008 other\r\n\r\n009\t\tout_02 \r\nmy file\tP 1\r\n010\tNo"
    write(tmp_path / "林远舟.ans", text, encoding)
    write(tmp_path / "README.txt", "Not labels.")
    assert read_labels(tmp_path) == {
        ("林远舟", "林远舟/007"): Label("entity", "01"),
        ("林远舟", "林远舟/008"): Label("other"),
        ("林远舟", "林远舟/009"): Label("out", "Out_02"),
        ("林远舟", "林远舟/my file"): Label("entity", "P 1"),
        ("林远舟", "林远舟/010"): Label("no"),
    }


def test_a_table_saved_by_chinese_excel(tmp_path):
    text = "文档编号,姓名,标签\n007,林远舟,01\n007,林远舟,01\n"
    assert read_labels(write(tmp_path / "gold.csv", text, "gb18030")) == {
        ("林远舟", "007"): Label("entity", "01")
    }


@pytest.mark.parametrize("extension", ["jsonl", "json", "csv", "tsv", "xlsx", "parquet"])
def test_our_own_output_keeps_its_kinds_and_main_bearers(tmp_path, extension):
    write_links(LINKS, tmp_path / f"out.{extension}")
    labels = read_labels(tmp_path / f"out.{extension}")
    assert labels == labels_of(LINKS)
    assert (len(labels), labels["林远舟", "a"]) == (5, Label("entity", "Other"))


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(
    st.dictionaries(*[st.text('01aO-=",/林', min_size=1, max_size=5)] * 2, min_size=1),
    st.sampled_from(["jsonl", "csv", "tsv"]),
)
def test_any_ids_come_back_as_written(tmp_path_factory, ids, extension):
    links = [Link(doc, "林远舟", label, "entity", 1.0) for doc, label in ids.items()]
    path = tmp_path_factory.mktemp("ids") / f"out.{extension}"
    write_links(links, path)
    assert read_labels(path, encoding="utf-8") == labels_of(links)


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("x.ans", "001\t01\n002\n", "x.ans, line 2: is not a document id and a label"),
        ("x.ans", "001\t01\n001\t02\n", "x.ans, line 2: 'x' in 'x/001' is labelled '01' already"),
        ("x.tsv", "doc\tname\n1\ta\n", "x.tsv: needs the columns doc, name and label"),
        ("x.tsv", "doc\tlabel\n1\t01\n", "x.tsv, line 2: has no name"),
        ("x.tsv", "doc\tname\tlabel\n1\ta\t\n", "x.tsv, line 2: has no label"),
        ("x.csv", "doc,name,label,kind\n1,a,01,who\n", "x.csv, line 2: the kind 'who'"),
        ("x.csv", "doc,name,label,bearer\n1,a,01,x\n", "x.csv, line 2: the bearer 'x'"),
        ("x.jsonl", '{"doc": "1",\n', "x.jsonl, line 1: not valid JSON"),
        ("x.pdf", "", "x.pdf: is in none of the formats"),
    ],
)
def test_bad_labels_are_refused_with_their_place(tmp_path, file, text, message):
    with pytest.raises(MingshiError, match=message):
        read_labels(write(tmp_path / file, text))


def test_a_wrong_path_is_refused(tmp_path):
    with pytest.raises(MingshiError, match=r"holds no \.ans files"):
        read_labels(tmp_path)
    with pytest.raises(MingshiError, match="no such file"):
        read_labels(tmp_path / "absent.tsv")


@pytest.fixture
def example(tmp_path):
    gold = write(tmp_path / "[red]林.ans", "1\t01\n2\t01\n3\tOut_01\n4\tother\n")
    rows = "".join(f"{row},[red]林\n" for row in ("1,01", "2,Out_05", "3,Out_05", "9,01"))
    return gold, write(tmp_path / "out.csv", "doc,label,name\n" + rows)


def test_the_command_prints_json(example):
    result = json.loads(run(*example, "--json"))
    assert [result[key] for key in ("precision", "recall", "f1")] == [0.625] * 3
    assert (result["missing"], result["ignored"]) == ([{"name": "[red]林", "doc": "[red]林/4"}], 1)
    assert result["names"]["[red]林"]["kept"] == 0.5


def test_the_command_prints_tables_with_names_as_plain_text(example):
    printed = run(*example)
    assert "precision 62.5, recall 62.5, F 62.5" in printed
    assert "counted as Other: 1 of 4" in printed
    assert [line.split()[1] for line in printed.splitlines() if line.startswith(" [red]林")] == [
        "4",
        "100.0/50.0/1",
    ]


def test_empty_gold_is_refused_and_unrelated_predictions_get_a_warning(example, tmp_path):
    empty = write(tmp_path / "empty.jsonl", "")
    with pytest.raises(MingshiError, match=r"empty\.jsonl: holds no labels"):
        run(empty, example[1])
    with pytest.warns(MingshiWarning, match="has none of the gold's documents"):
        run(example[0], empty)

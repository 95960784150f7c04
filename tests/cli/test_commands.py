import io
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from mingshi import Link
from mingshi.cli import main
from mingshi.formats import write_links

TEXT = "联赛第九轮，青澜海鸥队前锋陈立舟攻入两球，帮助球队主场获胜。"
KB = "编号,姓名,简介\n03,陈立舟,足球运动员，青澜海鸥队前锋、队长，上赛季联赛最佳射手。\n"


class Result(NamedTuple):
    status: int
    out: str
    err: list[str]

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write("kb.csv", KB)
    write("news/a.txt", TEXT)

    def run(command, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            main(command.split())
        out, err = capsys.readouterr()
        return Result(stop.value.code, out, err.splitlines())

    return run


def test_link_gives_json_lines_in_a_pipe_and_ends_with_counts(run):
    write("kb.csv", KB + "04,John Smith,演员\n")
    write("news/b.txt", "")
    result = run("link news --kb kb.csv")
    [row] = result.rows
    assert (result.status, row["doc"], row["label"], row["mentions"]) == (0, "a", "03", [[13, 16]])
    warning, counts = result.err
    assert warning.startswith("warning: kb.csv: no Chinese or romanised name")
    assert counts.startswith("2 documents read, 1 empty, 0 skipped; 2 entries, 1 never matching")


@pytest.mark.parametrize(
    ("options", "stdin", "doc"),
    [
        ("", TEXT, "stdin"),
        ("-", json.dumps({"id": "7", "text": TEXT}), "7"),
        ("- --input-format csv --column text=报道", f"id,报道\n8,{TEXT}\n", "8"),
    ],
)
def test_standard_input(run, options, stdin, doc):
    assert [row["doc"] for row in run(f"link {options} --name 陈立舟", stdin).rows] == [doc]


def test_title_and_date_reach_the_output(run):
    write("a.csv", f"标题,正文,日期,url\n战报,{TEXT},2024-03-05,u\n")
    [row] = run("link a.csv --kb kb.csv").rows
    assert (row["title"], row["date"], row["url"]) == ("战报", "2024-03-05", "u")
    [[start, end]] = row["mentions"]
    assert run("text a.csv").rows[0]["text"][start:end] == "陈立舟"


def test_name_per_folder_answers_for_every_document(run):
    write("news/陈立舟/000.txt", TEXT)
    write("news/陈立舟/001.txt", "")
    run("link news/陈立舟 --kb kb.csv --name-per-folder --format ans -o ans")
    assert Path("ans/陈立舟.ans").read_text() == "000\t03\n001\tOther\n"


def test_an_unreadable_file_is_named_and_the_rest_are_done(run):
    write("news/b.docx", "no zip")
    result = run("link news --kb kb.csv -o out.jsonl")
    assert result.status == 3
    assert result.err[0].startswith(f"skipped: {Path('news/b.docx')}: is damaged")
    assert json.loads(Path("out.jsonl").read_bytes())["label"] == "03"
    again = run("link news --kb kb.csv -o out.jsonl")
    assert "out.jsonl is kept; this incomplete result is out.partial.jsonl" in again.err


def test_the_kb_and_the_output_are_no_documents(run):
    for _ in range(2):
        result = run("link . --kb kb.csv -o out.csv")
        assert (result.status, result.err[-1][:15]) == (0, "1 document read")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("link nowhere --kb kb.csv -o out.csv", "nowhere: no such file"),
        ("link news --kb nowhere.csv -o out.csv", "nowhere.csv: no such file"),
        ("link bad.jsonl --kb kb.csv -o out.csv", "bad.jsonl, line 1: not valid JSON"),
        ("tag bad.jsonl -o out.csv", "bad.jsonl, line 1: not valid JSON"),
        ("link none.jsonl --kb kb.csv -o out.csv", "none.jsonl: holds no documents"),
        ("link twice.csv --kb kb.csv -o out.csv", "twice.csv, line 3: another document already"),
        ("link nowhere -o no/out.csv", "cannot be written"),
        ("link news --kb kb.csv -o kb.csv", "is also an input"),
        ("link news --encoding nope", "no encoding is called"),
        ("link news --column body=x", "'body' is none of"),
        ("link news --engine nope", "no engine is called"),
        ("link --store nowhere.db -o out.csv", "nowhere.db: no such store"),
        ("link --store kb.csv -o out.csv", "kb.csv: "),
        ("link news --store a.db --scheduler=", "give --store or --scheduler"),
        ("link news --scheduler=", "address is empty"),
    ],
)
def test_bad_input_gives_one_line_and_loses_nothing(run, command, message):
    write("bad.jsonl", "{oops")
    write("none.jsonl", "")
    write("twice.csv", "id,text\n1,one\n1,two\n")
    write("out.csv", "old")
    status, out, [line] = run(command)
    assert (status, out, Path("out.csv").read_text()) == (1, "", "old")
    assert message in line


def test_a_store_remembers_its_kb_and_options(run):
    first = run("link news --kb kb.csv --engine template --threshold 0.2 --alone --store work.db")
    assert "only the default engine" in first.err[0]
    first = run("link news --kb kb.csv --engine template --threshold 0.2 --store work.db")
    write("b.txt", "昨天，" + TEXT)
    second = run("link b.txt --store work.db")
    assert [[row["doc"] for row in each.rows] for each in (first, second)] == [["a"], ["b"]]
    whole = run("link --store work.db", stdin="陈立舟不该被读到。")
    assert whole.rows == run("link news b.txt --kb kb.csv --engine template --threshold 0.2").rows
    assert whole.err[0].startswith("2 rows")


def test_a_kb_without_documents_updates_the_store(run):
    run("link news --kb kb.csv --store work.db")
    write("kb.csv", KB + "05,青澜海鸥队,足球俱乐部\n")
    for command in ("link --kb kb.csv --store work.db", "link --store work.db"):
        assert {row["name"] for row in run(command).rows} == {"陈立舟", "青澜海鸥队"}


def test_a_store_is_no_document_and_no_output(run):
    for _ in range(2):
        refused = run("link news --store news/work.json -o news/work.json")
        assert "is also an input" in refused.err[0]
        assert run("link news --kb kb.csv --store news/work.json").status == 0
    assert run("link --store news/work.json -o news/work.json").status == 1
    assert len(run("link --store news/work.json").rows) == 1


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("FAIL : std::bad_alloc")])
def test_running_out_of_memory_is_one_line_and_keeps_the_last_result(run, monkeypatch, error):
    def exhausted(*_, **__):
        raise error

    monkeypatch.setattr("mingshi.linker.Linker.link", exhausted)
    write("hits.jsonl", "yesterday")
    result = run("link news --kb kb.csv -o hits.jsonl")
    assert (result.status, [line[:20] for line in result.err]) == (1, ["error: out of memory"])
    assert Path("hits.jsonl").read_text(encoding="utf-8") == "yesterday"


def test_an_html_report(run):
    assert run("link news --kb kb.csv -o report.html").status == 0
    assert "陈立舟" in Path("report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("store", ["", "--store work.db"])
def test_a_report_describes_an_entry_that_has_only_namesakes(run, store):
    write("news/a.txt", "儿科医生陈立舟提醒家长，入冬后要给哮喘患儿注意保暖。")
    assert run(f"link news --kb kb.csv {store} --threshold 1 -o report.html").status == 0
    assert "最佳射手" in Path("report.html").read_text(encoding="utf-8")


def test_tag_gives_offsets_into_the_text(run):
    [row] = run("tag news").rows
    assert {"start": 13, "end": 16, "type": "PER", "text": "陈立舟"} in row["entities"]


def test_demo_shows_all_three_outcomes_and_its_files_give_them(run):
    shown = run("demo example").out
    assert "mingshi serve --store" in shown
    rows = run("link example/news.jsonl --kb example/people.csv").rows
    labels = ["01", "Out_01", "02", "02", "Out_02", "Out_02", "Other", "03", "04"]
    assert [row["label"] for row in rows] == labels
    lines = [line for line in shown.splitlines() if line[:1].isdigit()]
    assert all(f" {label} " in line for label, line in zip(labels, lines, strict=True))
    assert "男 ≠ 女" in shown


def test_demo_never_overwrites(run):
    write("news/people.csv", "mine")
    assert (run("demo news").status, Path("news/people.csv").read_text()) == (1, "mine")


def test_a_table_shows_markup_as_text_and_drops_escapes(capsys):
    write_links([Link("[/b]\x1b[2J", "王刚", "Other", "other", 0.9)], None, "table")
    assert "[/b] [2J" in capsys.readouterr().out


def test_a_terminal_that_is_not_utf8(run):
    command = [sys.executable, "-m", "mingshi", "link", "news", "--name", "陈立舟", "--format"]
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "cp1252"}
    table, lines = (
        subprocess.run([*command, each], env=environment, capture_output=True, check=True).stdout
        for each in ("table", "jsonl")
    )
    assert rb"\u9648" in table
    assert json.loads(lines)["name"] == "陈立舟"


def test_the_command_line_starts_without_heavy_libraries():
    code = "import sys, mingshi.cli; print(*{'numpy', 'onnxruntime', 'fastapi'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_a_name_that_no_document_has_is_pointed_out(run):
    result = run("link news --name 陳立舟 --name 陈立周")
    assert result.status == 0
    assert result.err[0] == "warning: no document has the name 陈立周"


def test_kb_shows_what_was_understood(run):
    write("kb.csv", "编号,姓名,性别,生日,简介\n7,顾南枝* GU Nanzhi,女,1970.04,导演，曾用名顾小满\n")
    [row] = run("kb kb.csv").rows
    assert (row["id"], row["name"]) == ("7", "顾南枝")
    assert {"顾南枝", "GU Nanzhi", "顾小满"} <= set(row["spellings"])
    assert row["type"] == "person"
    assert {"field": "sex", "value": "female", "text": "女"} in row["facts"]
    assert {"field": "birth", "value": "1970-04", "text": "1970.04"} in row["facts"]
    assert "顾小满" in run("kb kb.csv --format table").out
    assert run("kb kb.csv -o kb.csv").status == 1
    assert run("kb kb.csv -o seen.xlsx") == (0, "", ["1 entry"])


@pytest.mark.parametrize(
    "command", ["kb lists", "link news --kb lists", "link --store s --kb lists"]
)
def test_a_list_that_is_left_out_makes_the_run_incomplete(run, command):
    write("lists/a.csv", KB)
    write("lists/b.pdf", "")
    result = run(command)
    assert result.status == 3
    assert result.err[0].startswith(f"skipped: {Path('lists/b.pdf')}: left out")


def test_a_list_that_is_left_out_is_not_served(run):
    write("lists/a.csv", KB)
    write("lists/b.pdf", "")
    result = run("serve --kb lists --port 0")
    assert result.status == 1
    assert result.err[0].startswith(f"error: {Path('lists/b.pdf')}: left out")


def test_a_rows_sentence_is_from_the_text_if_that_has_the_name(run):
    write("d.csv", f"id,title,text\na,陈立舟进球,{TEXT}\nb,陈立舟进球,球队主场获胜。\n")
    assert [row["context"] for row in run("link d.csv --kb kb.csv").rows] == [TEXT, "陈立舟进球"]

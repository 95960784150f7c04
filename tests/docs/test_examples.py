"""Run the examples in the READMEs and the docs, in a folder that has the files they name."""

import csv
import json
import re
import shlex
from importlib.resources import files
from pathlib import Path

import pytest
import xlsxwriter

from mingshi import KnowledgeBase, Linker, Store
from mingshi.cli import main
from mingshi.formats import read_documents

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
# Servers and clusters have their own tests, and capitals stand for the reader's arguments.
NOT_RUN = re.compile(r"^mingshi serve|--scheduler|\b[A-Z]{3,}\b")


def blocks(page, *languages):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    return [code for language, code in fenced if language in languages]


def commands(page):
    lines = (line for code in blocks(page, "sh", "") for line in code.splitlines())
    return [line for line in lines if line.startswith("mingshi ") and not NOT_RUN.search(line)]


def run(command):
    with pytest.raises(SystemExit) as stopped:
        main(shlex.split(command, comments=True)[1:])
    return stopped.value.code


def write_table(path, rows, delimiter=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    demo = files("mingshi") / "demo"
    people = list(csv.reader((demo / "people.csv").read_text(encoding="utf-8-sig").splitlines()))
    write_table(tmp_path / "people.csv", people)
    with xlsxwriter.Workbook("people.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(people):
            sheet.write_row(number, 0, row)
    lines = (demo / "news.jsonl").read_text(encoding="utf-8")
    (tmp_path / "news.jsonl").write_text(lines, encoding="utf-8")
    texts = [
        f"{day}日，{json.loads(line)['text']}" for day in (1, 2) for line in lines.splitlines()
    ]
    for name in ("news", "archive"):
        (tmp_path / name).mkdir()
        for number, text in enumerate(texts):
            (tmp_path / name / f"{number}.txt").write_text(text, encoding="utf-8")
    write_table(tmp_path / "monday.csv", [["text"], *([text] for text in texts[:7])])
    write_table(tmp_path / "tuesday.csv", [["text"], *([text] for text in texts[7:])])
    linker, documents = Linker(KnowledgeBase.read("people.csv")), list(read_documents("news"))
    links = linker.link(documents)
    gold = [("doc", "name", "label"), *((link.doc, link.name, link.label) for link in links)]
    write_table(tmp_path / "gold.tsv", gold, "\t")
    return {"__name__": "__main__", "linker": linker, "documents": documents, "links": links}


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, folder):
    for code in blocks(page, "python"):
        exec(compile(code, page.name, "exec"), dict(folder))


@pytest.mark.parametrize("page", [p for p in PAGES if commands(p)], ids=lambda p: p.name)
def test_commands_succeed(page, folder):
    for command in commands(page):
        if command.startswith("mingshi train --store"):
            store = Store("work.db")
            for link in store.links():
                store.decide(link.doc, link.name, link.kind, link.label * (link.kind != "other"))
        assert run(command) == 0, command


@pytest.mark.parametrize("page", sorted(ROOT.glob("README*.md")), ids=lambda p: p.name)
def test_the_demo_gives_the_labels_that_the_readme_shows(page, capsys):
    row = re.compile(r"^(\d) +(\w{2}).*? (\S+) +\d\.\d\d", re.M)
    assert run("mingshi demo") == 0
    assert (
        row.findall(page.read_text(encoding="utf-8")) == row.findall(capsys.readouterr().out) != []
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]

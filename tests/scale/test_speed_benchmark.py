import sys

import pytest
from archive import DEEDS, articles, lines

from benchmarks.speed import files, inputs
from benchmarks.speed.__main__ import main
from benchmarks.speed.measure import measure
from mingshi import KnowledgeBase
from mingshi.formats import read_documents


def test_memory_is_that_of_the_whole_tree():
    child = "import time; held = b'x' * 100_000_000; time.sleep(0.5); print('done')"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    run = measure([sys.executable, "-c", parent])
    assert (run.output, run.megabytes > 100) == ("done\n", True)


def test_a_failed_command_gives_no_figure():
    with pytest.raises(RuntimeError, match="broken"):
        measure([sys.executable, "-c", "raise SystemExit('broken')"])


@pytest.mark.parametrize("format", [*files.TABLES, *files.PAGES])
def test_each_input_file_holds_its_documents(tmp_path, format):
    rows = [{"id": row["id"], "text": row["text"][-150:]} for row in articles(2)]
    read = read_documents(files.write_as(format, rows, tmp_path / "docs"))
    assert ["".join(each.text.split()) for each in read] == [row["text"] for row in rows]


def test_the_xml_input_holds_its_entries(tmp_path):
    rows = [{"id": "7", "name": "陈立舟", "text": "前锋 <9 号>"}]
    [entry] = KnowledgeBase.read(files.write_as("xml", rows, tmp_path / "kb"))
    assert (entry.id, entry.name, entry.text) == tuple(rows[0].values())


def test_copies_of_one_name_vary_and_keep_their_labels():
    filler = "".join(f"第{number}句。" for number in range(20))
    persons = [inputs.Person(d, [d.format(inputs.SHARED_NAME) + filler]) for d in DEEDS]
    kb, rows = inputs.one_name(persons, 40, 3)
    deeds = {entry["id"]: entry["text"] for entry in kb} | {"Out_3": DEEDS[3]}
    assert {row["label"] for row in rows} == set(deeds)
    assert all(deeds[row["label"]].format(inputs.SHARED_NAME) in row["text"] for row in rows)
    assert len({row["text"] for row in rows}) == 40


def test_a_job_is_reported_beside_its_peer(tmp_path, capsys):
    bench = tmp_path / "bench/watchlist"
    bench.mkdir(parents=True)
    (bench / "kb.jsonl").write_bytes(lines([{"id": "1", "name": "陈立舟", "text": "前锋"}]))
    (bench / "docs.jsonl").write_bytes(lines([{"text": DEEDS[0].format("陈立舟") * 50}]))
    main([str(tmp_path), "--only", "latency", "--systems", "rjieba"])
    cells = [cell.strip() for cell in capsys.readouterr().out.splitlines()[2].split("|")[1:-1]]
    assert (cells[0], cells[3]) == ("one document, median", "rjieba, cutting it")
    assert float(cells[6]) == pytest.approx(float(cells[4]) / float(cells[1]), rel=0.02)

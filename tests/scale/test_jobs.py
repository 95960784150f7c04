import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from itertools import count, islice

import numpy as np
import psutil
import pytest
from archive import DyingEngine, articles, lines
from threadpoolctl import threadpool_info, threadpool_limits

from mingshi import KnowledgeBase, Linker, MingshiError, Store
from mingshi.cli.job import Job
from mingshi.formats import Tally, read_documents
from mingshi.parallel.blas import one_thread
from mingshi.parallel.workers import Workers
from mingshi.tagging import tag_documents

MINGSHI = [sys.executable, "-m", "mingshi"]


@pytest.fixture(scope="module")
def workers():
    with Workers(2) as workers:
        yield workers


def whose(number):
    if number < 0:
        raise MingshiError(str(number))
    time.sleep(0.005)
    return number, os.getpid()


def test_calls_are_shared_and_come_back_in_order(workers):
    numbers, processes = zip(*workers.map(whose, range(40)), strict=True)
    assert numbers == tuple(range(40))
    assert (processes[0], len(set(processes))) == (os.getpid(), 2)


def test_an_endless_input_is_read_only_a_little_ahead(workers):
    numbers = count()
    assert len(list(islice(workers.map(whose, numbers), 5))) == 5
    assert next(numbers) < 30


def test_the_earliest_error_is_the_one_raised(workers):
    with pytest.raises(MingshiError) as caught:
        list(workers.map(whose, [0, -1, -2, -3]))
    assert str(caught.value) == "-1"


def test_jobs_change_neither_rows_nor_counts(folder, kb, plain, workers):
    for jobs in (1, workers):
        tally = Tally()
        links = Linker(kb).link(read_documents(folder / "news", tally=tally), jobs=jobs)
        assert (links, tally) == plain
    assert all(link.columns.get("url") != "repeat" for link in links)


@pytest.mark.parametrize("options", [{}, {"names": ["林小禾"], "engine": "template"}])
def test_jobs_on_texts_with_no_kb(options, workers):
    texts = [row["text"] for row in articles(70)]
    linker = Linker(**options)
    assert linker.link(texts, jobs=workers) == linker.link(texts) != []


def test_jobs_do_not_change_tags(folder, workers):
    one, two = (
        list(tag_documents(read_documents(folder / "news", tally=Tally()), jobs=jobs))
        for jobs in (1, workers)
    )
    assert one == two
    assert [doc for doc, _ in one] == [d.id for d in read_documents(folder / "news", tally=Tally())]


def test_jobs_do_not_change_a_store(folder, kb, plain, workers, tmp_path):
    documents = read_documents(folder / "news", tally=Tally())
    one, two = (
        Store(tmp_path / name).add(documents, kb, jobs=jobs)
        for name, jobs in (("one.db", 1), ("two.db", workers))
    )
    assert one == two
    assert len(one) == len(plain[0])


@pytest.mark.parametrize(
    ("last", "message"),
    [(b'{"id": "0-1", "text": "x"}', "line 61: another document already"), (b"{", "line 61: not")],
)
def test_bad_input_in_a_later_part_is_located(tmp_path, kb, workers, last, message):
    (tmp_path / "a.jsonl").write_bytes(lines(articles(60)) + last)
    assert len(read_documents(tmp_path).parts) > 2
    with pytest.raises(MingshiError, match=message):
        Linker(kb).link(read_documents(tmp_path), jobs=workers)


def test_blas_has_one_thread_while_linking_and_its_own_count_afterwards(folder, kb, plain):
    def counts():
        return {each["num_threads"] for each in threadpool_info() if each["filepath"] in numpys}

    numpys = [each["filepath"] for each in threadpool_info() if np.__name__ in each["filepath"]]
    if not numpys:
        pytest.skip("this NumPy's BLAS has no thread control")
    with threadpool_limits(2):
        with one_thread():
            with one_thread():
                pass
            assert counts() == {1}
        assert Linker(kb).link(read_documents(folder / "news", tally=Tally())) == plain[0]
        assert counts() == {2}


def test_a_dead_worker_stops_the_run_and_its_fellows(folder, kb, tmp_path):
    before = set(multiprocessing.active_children())
    linker = Linker(kb, engine=DyingEngine("describe", tmp_path / "grave"))
    with pytest.raises(MingshiError, match=r"a worker process died \(exit status 9\)"):
        linker.link(read_documents(folder / "news", tally=Tally()), jobs=3)
    assert set(multiprocessing.active_children()) == before


@pytest.mark.parametrize(
    ("size", "kb_size", "jobs"),
    [(100, 0, 1), (320_000, 0, 2), (20e6, 0, 8), (320_000, 80e6, 1), (50e6, 80e6, 3)],
)
def test_workers_are_started_only_where_they_pay(tmp_path, monkeypatch, size, kb_size, jobs):
    monkeypatch.setattr("mingshi.cli.job.cores", lambda: 8)
    monkeypatch.setattr("mingshi.cli.job.Workers", lambda jobs, prepare: jobs)
    for name, length in (("a.txt", size), ("kb.csv", kb_size)):
        with (tmp_path / name).open("wb") as file:
            file.truncate(int(length))
    assert Job([str(tmp_path)], None, kb=tmp_path / "kb.csv").start_workers(None, None) == jobs


def test_a_refused_kb_leaves_the_garbage_collector_running():
    with pytest.raises(MingshiError):
        KnowledgeBase.from_records([{"name": ""}])
    assert gc.isenabled()


def test_the_command_gives_the_same_bytes_and_messages(folder):
    command = [*MINGSHI, "link", "news", "--kb", "kb.jsonl", "--jobs"]
    one, two = (subprocess.run([*command, jobs], cwd=folder, capture_output=True) for jobs in "12")
    assert (one.returncode, one.stdout, one.stderr) == (3, two.stdout, two.stderr)
    assert one.stdout


@pytest.mark.skipif(os.name == "nt", reason="needs process groups")
@pytest.mark.parametrize(
    ("event", "status", "message"),
    [
        ("Ctrl-C at the start", 130, ""),
        ("Ctrl-C", 130, ""),
        ("worker killed", 1, "error: a worker process died (exit status -9)"),
        ("parent killed", -9, ""),
    ],
)
def test_a_stopped_run_leaves_no_worker_and_the_old_output(tmp_path, event, status, message):
    (tmp_path / "a.jsonl").write_bytes(lines(articles(100)) * 100)
    (tmp_path / "out.jsonl").write_text("old")
    run = psutil.Popen(
        [*MINGSHI, "tag", "a.jsonl", "-o", "out.jsonl", "--jobs", "2"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    found = []
    while not found or not (event.endswith("start") or any(tmp_path.glob(".mingshi-*"))):
        assert run.poll() is None
        time.sleep(0.01)
        found = [child for child in run.children() if "spawn_main" in " ".join(child.cmdline())]
    if event.startswith("Ctrl-C"):
        os.killpg(run.pid, signal.SIGINT)
    else:
        (found[0] if event == "worker killed" else run).kill()
    errors = run.communicate(timeout=60)[1]  # Returns only when every holder of the pipe is gone.
    assert (run.returncode, errors.partition(";")[0].strip()) == (status, message)
    assert (tmp_path / "out.jsonl").read_text() == "old"
    if event != "parent killed":
        assert not found[0].is_running()
        assert {path.name for path in tmp_path.iterdir()} == {"a.jsonl", "out.jsonl"}


def test_ctrl_c_within_generated_code_gives_the_usual_status(tmp_path):
    (tmp_path / "rjieba.py").write_text("exec('raise KeyboardInterrupt')")
    run = subprocess.run([*MINGSHI, "demo"], cwd=tmp_path, capture_output=True, check=False)
    assert (run.returncode, run.stderr.strip()) == (130, b"")

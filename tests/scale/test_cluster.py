import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import distributed
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from archive import DyingEngine, articles, lines

from mingshi import Linker, MingshiError, find_people
from mingshi.cli import main
from mingshi.formats import Tally, read_documents
from mingshi.parallel import cluster as cluster_module

# Dask's HTTP servers bind every address unless told otherwise.
LOOPBACK = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")


class Cluster:
    def __init__(self, folder):
        self.folder, self.workers = folder, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        while not file.exists() or not file.read_text().endswith("}"):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def _start(self, *arguments):
        paths = (str(Path(__file__).parent), os.environ.get("PYTHONPATH"))
        here = os.pathsep.join(filter(None, paths))
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *LOOPBACK],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": here, "DASK_TEMPORARY_DIRECTORY": str(self.folder)},
            stderr=subprocess.DEVNULL,
        )

    def alive(self):
        return [worker for worker in self.workers if worker.poll() is None]

    def refill(self):
        for _ in range(2 - len(self.alive())):
            self.workers.append(self._start("worker", self.address, "--no-nanny", "--nthreads=1"))
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)

    def stop(self, *processes):
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    cluster.stop(cluster.scheduler, *cluster.workers)


@pytest.fixture
def cluster(started):
    started.refill()
    return started


def test_the_client_reads_nothing_and_gets_the_local_rows(folder, kb, plain, cluster, monkeypatch):
    tally = Tally()
    documents = read_documents(folder / "news", tally=tally)
    monkeypatch.delattr("mingshi.formats.documents.stream_part")
    monkeypatch.delattr("mingshi.linker.Linker.sightings")
    assert (Linker(kb).link(documents, scheduler=cluster.address), tally) == plain


def test_texts_with_and_without_hits(kb, cluster):
    for texts in ([row["text"] for row in articles(70)], ["没有名字。"], []):
        assert Linker(kb).link(texts, scheduler=cluster.address) == Linker(kb).link(texts)


def test_the_people_are_those_found_locally(cluster):
    texts = [*(row["text"] for row in articles(70)), "画家郦青崖，原名郦德福，生于绍兴。"]
    people = find_people(texts, scheduler=cluster.address)
    assert people == find_people(texts)
    assert ("郦德福", "郦青崖") in [tuple(sorted((each.name, *each.aliases))) for each in people]


def test_the_command_from_parquet_to_parquet(folder, cluster, tmp_path):
    table = pa.Table.from_pylist(list(articles(60)))
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=20, compression="none")
    command = ["link", str(tmp_path / "a.parquet"), "--kb", str(folder / "kb.jsonl"), "-o"]
    for name, option in (("here", "--jobs=1"), ("there", f"--scheduler={cluster.address}")):
        with pytest.raises(SystemExit, match="0"):
            main([*command, str(tmp_path / f"{name}.parquet"), option])
    assert (tmp_path / "here.parquet").read_bytes() == (tmp_path / "there.parquet").read_bytes()


def test_bad_input_is_reported_as_it_is_locally(kb, cluster, tmp_path):
    (tmp_path / "a.jsonl").write_bytes(lines([*articles(60), {"id": "0-59", "text": "x"}]))
    with pytest.raises(MingshiError, match="line 61: another document already"):
        Linker(kb).link(read_documents(tmp_path), scheduler=cluster.address)


def test_another_version_on_a_worker_is_refused(kb, cluster, monkeypatch):
    monkeypatch.setattr(cluster_module, "__file__", __file__)
    with pytest.raises(MingshiError, match="has another version of mingshi"):
        Linker(kb).link("陈立舟", scheduler=cluster.address)


@pytest.mark.parametrize("step", ["describe", "resolve"])
def test_a_worker_that_dies_mid_run_changes_nothing(folder, kb, plain, cluster, tmp_path, step):
    linker, tally = Linker(kb, engine=DyingEngine(step, tmp_path / "grave")), Tally()
    links = linker.link(read_documents(folder / "news", tally=tally), scheduler=cluster.address)
    assert (links, tally) == plain
    assert len(cluster.alive()) == 1


def test_losing_the_last_worker_ends_the_run(kb, started, tmp_path, monkeypatch):
    if not started.alive():
        started.refill()
    started.stop(*started.alive()[1:])
    monkeypatch.setattr(cluster_module, "_NO_WORKER_SECONDS", 0.3)
    linker = Linker(kb, engine=DyingEngine("describe", tmp_path / "grave"))
    with pytest.raises(MingshiError, match="has had no worker"):
        linker.link("导演陈立舟", scheduler=started.address)


def test_losing_the_scheduler_ends_the_run(kb, tmp_path, monkeypatch):
    def texts():
        yield "导演陈立舟" * 20_000
        doomed.stop(doomed.scheduler)

    doomed = Cluster(tmp_path)
    try:
        doomed.refill()
        monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 1)
        with pytest.raises(MingshiError, match="connection to the scheduler was lost"):
            Linker(kb).link(texts(), scheduler=doomed.address)
    finally:
        doomed.stop(doomed.scheduler, *doomed.workers)


def test_an_unreachable_scheduler(kb, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(MingshiError, match=f"{address}: no Dask scheduler answers"):
            Linker(kb).link("陈立舟", scheduler=address)

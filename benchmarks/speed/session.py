"""What each timed job works with: the options, a scratch folder, and ways to run and report."""

import argparse
import sys
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from benchmarks import peer
from benchmarks.sets import BenchSet
from benchmarks.speed.measure import Run, measure
from benchmarks.speed.released import unpack
from mingshi.parallel.workers import cores

HEADER = """| Job | Seconds | Peak MB | Peer | Its seconds | Its MB | Times as fast | By CPU |
|---|--:|--:|---|--:|--:|--:|--:|"""
_PEER_FOLDER = Path(peer.__file__).parent / "peers"

Peers = Mapping[str, Run]


class Session:
    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args, self.folder = args, folder
        self.data: Path = args.data.resolve()
        self.out = folder / "out.jsonl"
        self.notes: list[str] = []
        self.jobs = ("--jobs", args.jobs) if args.jobs else ()

    def bench(self, name: str) -> BenchSet:
        return BenchSet(self.data, name)

    def scaled(self, count: int, least: int = 1) -> int:
        return max(round(count * self.args.scale), least)

    def run(self, *command: object, imports: Path | None = None) -> Run:
        runs = sorted(measure(command, imports) for _ in range(self.args.repeat))
        return runs[len(runs) // 2]

    def command(self, *arguments: object) -> Run:
        return self.run(sys.executable, "-m", "mingshi", *arguments)

    def released(self, *arguments: object) -> dict[str, Run]:
        """Run a command of the last release, as a peer."""
        if "released" not in self.args.systems:
            return {}
        command = (sys.executable, "-m", "mingshi", *arguments)
        return {"released": self.run(*command, imports=self._released_source)}

    @cached_property
    def _released_source(self) -> Path:
        return unpack(self.folder)

    def call(self, *call: object) -> Run:
        """Run a function of calls.py, with its arguments, in a new process."""
        return self.run(sys.executable, "-m", "benchmarks.speed.calls", *call)

    def self_timed(self, *call: object) -> Run:
        """Run a function that prints the seconds that count."""
        run = self.call(*call)
        return run._replace(seconds=float(run.output), cpu_seconds=0)

    def link(self, job: str, kb: Path, docs: Path, peers: Peers, engine: str = "default") -> None:
        """Time one linking job through the command line and through Python."""
        layout = ["--name-per-folder"] if docs.is_dir() else []
        options = ("--kb", kb, "--engine", engine, "-o", self.out, *layout, *self.jobs)
        released = self.released("link", docs, *options)
        self.report(f"{job}, command", self.command("link", docs, *options), {**peers, **released})
        called = self.call("link", docs, self.out, self.processes, engine, kb)
        self.report(f"{job}, Python", called, peers)

    @property
    def processes(self) -> int:
        return self.args.jobs or cores()

    def peers(self, kb: Path, docs: Path, *systems: str) -> dict[str, Run]:
        return {
            system: self.run(
                peer.interpreter(system, self.args.spacy_python),
                *(_PEER_FOLDER / f"{system}_tfidf.py", kb, docs, self.folder / "peer.tsv"),
                *(["--whole"] if system == "spacy" else []),
            )
            for system in ("rjieba", *systems)
            if system in self.args.systems
        }

    def report(self, job: str, run: Run, peers: Peers) -> None:
        own = f"| {job} | {run.seconds:.4g} | {run.megabytes:,.0f} |"
        rows = [
            f"{own} {name} | {its.seconds:.4g} | {its.megabytes:,.0f} "
            f"| {its.seconds / run.seconds:.3g} | {_ratio(its.cpu_seconds, run.cpu_seconds)} |"
            for name, its in peers.items()
        ]
        print("\n".join(rows) or f"{own} | | | | |", flush=True)


def _ratio(theirs: float, own: float) -> str:
    return f"{theirs / own:.3g}" if theirs and own else ""

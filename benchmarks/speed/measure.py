"""The wall and processor time of a command, and the peak memory of all its processes together."""

import os
import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_SAMPLE_SECONDS = 0.05
ROOT = Path(__file__).parents[2]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    cpu_seconds: float


def measure(command: Sequence[object], imports: Path | None = None) -> Run:
    """Memory is sampled, and is the sum of resident sizes: shared pages count in each process."""
    start, cpu_before = time.perf_counter(), _cpu_of_children()
    process = subprocess.Popen(
        list(map(str, command)),
        cwd=ROOT,
        env=os.environ | ({"PYTHONPATH": str(imports)} if imports else {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    )
    peak = 0
    with ThreadPoolExecutor(1) as thread:
        ended = thread.submit(lambda: (*process.communicate(), time.perf_counter()))
        while not ended.done():
            peak = max(peak, _resident(process.pid))
            wait([ended], _SAMPLE_SECONDS)
    output, errors, end = ended.result()
    if process.returncode:
        raise RuntimeError(f"{process.args} gave status {process.returncode}:\n{errors}")
    return Run(end - start, peak / 1e6, output, _cpu_of_children() - cpu_before)


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _resident(pid: int) -> int:
    total = 0
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            total += process.memory_info().rss
    return total

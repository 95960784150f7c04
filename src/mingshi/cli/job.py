"""What the commands that read documents share: early checks, progress and the closing counts."""

import sys
from collections.abc import Iterable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

from mingshi.cli.messages import count, say
from mingshi.errors import MingshiError
from mingshi.formats import Part, Reading, Tally, list_parts
from mingshi.formats.files import STDIN
from mingshi.formats.target import destination, partial_name
from mingshi.parallel.workers import Workers, cores

INCOMPLETE = 3
_NAMED_CLUTTER = 5
# With less input than this for each, the work would be over before a worker is ready.
_BYTES_PER_JOB = 150_000
# Every worker indexes the KB's names, so a large KB needs more input, and gets fewer workers.
_KB_BYTES_PER_INPUT_BYTE = 20
_KB_BYTES_IN_ALL = 300_000_000
_ENGINE_MODULES = {"default": "mingshi.default.engine", "template": "mingshi.template"}


class Job(Reading):
    """One pass over DOCS. As a context manager, it shows a progress bar on a terminal."""

    def __init__(
        self,
        docs: Sequence[str] | None,
        output: Path | None,
        *,
        kb: Path | None = None,
        store: Path | None = None,
        progress: bool = True,
        **options: Any,
    ) -> None:
        if not docs and sys.stdin.isatty():
            raise MingshiError("name the documents to read, or pipe them in")
        docs = docs or [STDIN]
        outputs = [output, partial_name(output)] if output and output.name else []
        stored = [f"{store}{ending}" for ending in ("", "-wal", "-shm")] if store else []
        self.tally = Tally()
        exclude = [*outputs, *map(Path, stored), *filter(None, [kb])]
        super().__init__(list_parts(docs, exclude=exclude, **options), self.tally)
        self._kb = kb
        self._label = ", ".join(docs)
        self._output = output
        self._had_result = False
        self._stage = ""
        sources = (source.path for part in self.parts for source in part.sources)
        check_not_input(output, sources)
        self._progress = Progress(
            "{task.description}",
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            disable=not (progress and sys.stderr.isatty()),
        )
        # One part, such as a compressed file, gives no measure of how far the work is.
        self._task = self._progress.add_task("Reading", total=self.size if self.parts[1:] else None)

    def __enter__(self) -> "Job":
        self._progress.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._progress.stop()

    def documents(self, *, unique_ids: bool = False) -> "Job":
        if unique_ids:
            self.refuse_shared_ids()
        return self

    def start_workers(self, jobs: int | None, engine: str | None) -> Workers:
        """They import the engine while this process does, and reads the KB."""
        if jobs is None:
            kb_bytes = self._kb.stat().st_size if self._kb and self._kb.is_file() else 0
            affordable = max(_KB_BYTES_IN_ALL // (kb_bytes + 1), 2)
            worthwhile = self.size // (_BYTES_PER_JOB + kb_bytes // _KB_BYTES_PER_INPUT_BYTE)
            jobs = max(min(cores(), worthwhile, affordable), 1)
        module = _ENGINE_MODULES.get(engine or "default")
        return Workers(jobs, partial(import_module, module) if module else None)

    def advance(self, part: Part) -> None:
        read = count(self.tally.read, "document")
        self._progress.update(self._task, advance=part.size, description=read)

    def stage(self, name: str, done: int, total: int) -> None:
        """Show a later stage of the work in place of the one before. A `total` of 0 is unknown."""
        if name != self._stage:
            self._progress.remove_task(self._task)
            self._stage, self._task = name, self._progress.add_task(name, total=total or None)
        self._progress.update(self._task, completed=done)

    def close(self) -> None:
        super().close()
        self.stage("Finishing", 0, 0)
        if not self.tally.read:
            first, *others = self.tally.problems or [f"{self._label}: holds no documents"]
            more = f" (and {count(len(others), 'more problem')})" if others else ""
            raise MingshiError(first + more)
        if self._output:
            self._had_result = destination(self._output, self.tally) != self._output

    def finish(self, *counts: str) -> None:
        """Say what was read and what was not."""
        tally, notes = self.tally, []
        if tally.ignored:
            others = len(tally.ignored) - _NAMED_CLUTTER
            more = f" and {others:,} more" if others > 0 else ""
            notes.append(
                f"not read as documents: {', '.join(tally.ignored[:_NAMED_CLUTTER])}{more}"
            )
        if self._output and self._had_result:
            notes.append(
                f"{self._output} is kept; this incomplete result is {partial_name(self._output)}"
            )
        repeated = f", {tally.repeated:,} repeated" if tally.repeated else ""
        read = (
            f"{count(tally.read, 'document')} read, {tally.empty:,} empty{repeated}, "
            f"{len(tally.problems):,} skipped"
        )
        report(tally, read, *counts, notes=notes)


def report(tally: Tally, *counts: str, notes: Iterable[str] = ()) -> None:
    """Close a run with its counts, and exit with INCOMPLETE if anything was lost."""
    for warning in tally.warnings:
        say(f"warning: {warning}")
    for problem in tally.problems:
        say(f"skipped: {problem}")
    for line in (*notes, "; ".join(counts)):
        say(line)
    if tally.problems:
        raise typer.Exit(INCOMPLETE)


def check_not_input(output: Path | None, inputs: Iterable[Path | None]) -> None:
    """An input may be a store that the run is about to make."""
    if output is None:
        return
    exists, place = output.is_file(), output.absolute()
    for path in filter(None, inputs):
        if output.samefile(path) if exists and path.exists() else path.absolute() == place:
            raise MingshiError(f"{output}: is also an input; write to another file")

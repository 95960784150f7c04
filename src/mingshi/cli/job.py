"""What the commands that read documents share: early checks, progress and the closing counts."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

from mingshi.cli.messages import count, say
from mingshi.errors import MingshiError
from mingshi.formats import Tally, list_parts, stream_part
from mingshi.formats.files import STDIN
from mingshi.formats.target import destination, partial_name
from mingshi.records import Document

INCOMPLETE = 3
_NAMED_CLUTTER = 5


class Job:
    """One pass over DOCS. As a context manager, it shows a progress bar on a terminal."""

    def __init__(
        self,
        docs: Sequence[str] | None,
        output: Path | None,
        *,
        kb: Path | None = None,
        progress: bool = True,
        **options: Any,
    ) -> None:
        if not docs and sys.stdin.isatty():
            raise MingshiError("name the documents to read, or pipe them in")
        docs = docs or [STDIN]
        outputs = [output, partial_name(output)] if output and output.name else []
        self.parts = list_parts(docs, exclude=[*outputs, *filter(None, [kb])], **options)
        self.tally = Tally()
        self._label = ", ".join(docs)
        self._output = output
        self._had_result = False
        if output and output.is_file():
            inputs = [source.path for part in self.parts for source in part.sources]
            if any(path.exists() and output.samefile(path) for path in filter(None, [kb, *inputs])):
                raise MingshiError(f"{output}: is also an input; write to another file")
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

    def __enter__(self) -> "Job":
        self._progress.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._progress.stop()

    def documents(self, *, unique_ids: bool = False) -> Iterator[Document]:
        """Stream the documents. Only `unique_ids` makes memory grow with their number."""
        # One part, such as a compressed file, gives no measure of how far the work is.
        total = sum(part.size for part in self.parts) if len(self.parts) > 1 else None
        task = self._progress.add_task("Reading", total=total)
        seen: dict[str, int] | None = {} if unique_ids else None
        for part in self.parts:
            for document in stream_part(part, self.tally, seen):
                yield document
                if self.tally.read % 64 == 0:
                    self._progress.update(task, description=count(self.tally.read, "document"))
            self._progress.advance(task, part.size)
        self._progress.remove_task(task)
        self._progress.add_task("Finishing", total=None)
        if not self.tally.read:
            first, *others = self.tally.problems or [f"{self._label}: holds no documents"]
            more = f" (and {count(len(others), 'more problem')})" if others else ""
            raise MingshiError(first + more)
        if self._output:
            self._had_result = destination(self._output, self.tally) != self._output

    def finish(self, *counts: str) -> None:
        """Say what was read and what was not, and exit with INCOMPLETE if anything was lost."""
        tally = self.tally
        for problem in tally.problems:
            say(f"skipped: {problem}")
        if tally.ignored:
            others = len(tally.ignored) - _NAMED_CLUTTER
            more = f" and {others:,} more" if others > 0 else ""
            say(f"not read as documents: {', '.join(tally.ignored[:_NAMED_CLUTTER])}{more}")
        if self._output and self._had_result:
            say(f"{self._output} is kept; this incomplete result is {partial_name(self._output)}")
        repeated = f", {tally.repeated:,} repeated" if tally.repeated else ""
        read = (
            f"{count(tally.read, 'document')} read, {tally.empty:,} empty{repeated}, "
            f"{len(tally.problems):,} skipped"
        )
        say("; ".join((read, *counts)))
        if tally.problems:
            raise typer.Exit(INCOMPLETE)

"""Replace an output file only by a complete one."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from mingshi.errors import MingshiError
from mingshi.formats.documents import Tally


def check_writable(path: Path, *, folder: bool = False) -> None:
    if _is_device(path):
        return
    try:
        if path.exists() and path.is_dir() != folder:
            raise MingshiError(f"{path}: is {'not ' if folder else ''}a folder")
        if path.is_file():
            path.open("ab").close()  # Fails on Windows while Excel has it open.
        tempfile.TemporaryFile(dir=path if path.is_dir() else path.resolve().parent).close()
    except OSError as error:
        cause = "no such folder" if isinstance(error, FileNotFoundError) else error.strerror
        raise MingshiError(f"{path}: cannot be written: {cause}") from error


def destination(path: Path, tally: Tally | None) -> Path:
    """Return `path`, or a name beside it if an earlier result would give way to a partial one."""
    if not (tally and tally.problems):
        return path
    occupied = any(path.iterdir()) if path.is_dir() else path.is_file() and path.stat().st_size
    return partial_name(path) if occupied else path


def partial_name(path: Path) -> Path:
    return path.with_name(f"{path.stem}.partial{path.suffix}")


@contextmanager
def replacing(path: Path | None, tally: Tally | None = None) -> Iterator[IO[bytes]]:
    """Yield a stream whose content takes the place of `path`; with no path, standard output."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif _is_device(path):
        with path.open("wb") as stream:
            yield stream
    else:
        with tempfile.TemporaryDirectory(prefix=".mingshi-", dir=path.resolve().parent) as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(destination(path, tally).resolve())


def _is_device(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()

"""Replace an output file only by a complete one."""

import os
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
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
        probe = _draft_in(path if path.is_dir() else path.resolve().parent)
        probe.touch(exist_ok=False)
        probe.unlink()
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
        draft = _draft_in(path.resolve().parent)
        try:
            _create_like(draft, path)
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            _move(draft, destination(path, tally).resolve())
        finally:
            draft.unlink(missing_ok=True)


def _draft_in(folder: Path) -> Path:
    """On Windows, `tempfile` retries for ever where it may not write, and passes on its rights."""
    return folder / f".mingshi-{secrets.token_hex(8)}"


def _create_like(draft: Path, path: Path) -> None:
    """A result that is private is never, even as a draft, open to others."""
    if path.exists():
        draft.touch(0o600, exist_ok=False)
        draft.chmod(stat.S_IMODE(path.stat().st_mode))
    else:
        draft.touch(exist_ok=False)


def _move(draft: Path, path: Path) -> None:
    try:
        draft.replace(path)
    except PermissionError as error:  # On Windows, while Excel has the file open.
        names = (path.with_name(f"{path.stem}.new{n or ''}{path.suffix}") for n in count())
        kept = draft.rename(next(name for name in names if not name.exists()))
        raise MingshiError(
            f"{path}: cannot be replaced, perhaps as another program has it open; "
            f"the finished result is {kept}"
        ) from error


def _is_device(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()

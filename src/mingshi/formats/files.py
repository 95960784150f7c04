"""From the paths that a user gives to the files to read, each with its document id."""

import atexit
import glob
import os
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from mingshi.errors import MingshiError
from mingshi.formats.source import BEFORE_TEXT, split_extension

StrPath = str | os.PathLike[str]
STDIN = "-"

_CLUTTER_NAMES = {"thumbs.db", "desktop.ini", "__macosx", "_success"}
_CLUTTER_EXTENSIONS = {
    *("jpg", "jpeg", "png", "gif", "bmp", "webp", "heic", "svg", "ico"),
    *("mp3", "mp4", "mov", "wav", "css", "js", "lnk", "tmp", "bak"),
}


class File(NamedTuple):
    """`relative` is the path below the folder that was given, and `clutter` is not to be read."""

    path: Path
    label: str
    relative: str
    format: str
    clutter: bool = False


def find_files(paths: Iterable[StrPath], exclude: Iterable[StrPath] = ()) -> list[File]:
    """Return each file once, in a fixed order. Inside folders, `exclude` counts as clutter."""
    excluded = {Path(path).resolve() for path in exclude}
    files: dict[Path, File] = {}
    for path in (match for given in paths for match in expand(given)):
        if str(path) == STDIN:
            found = [_spool(sys.stdin.buffer, "standard input")]
        elif path.is_dir():
            found = list(_walk(path, "", excluded, {path.resolve()}))
        elif path.is_fifo():
            with path.open("rb") as stream:
                found = [_spool(stream, str(path))]
        else:
            found = [_file(path, path.name, clutter=path.name.startswith("~$"))]
        for file in found:
            files.setdefault(file.path.absolute(), file)
    return list(files.values())


def expand(given: StrPath) -> list[Path]:
    """Expand `*.txt` and `~`, as no shell does on Windows."""
    name = os.fspath(given)
    if name == STDIN or os.path.lexists(name):
        return [Path(name)]
    matches = glob.glob(os.path.expanduser(name), recursive=True)  # noqa: PTH111, PTH207
    if not matches:
        raise MingshiError(f"{name}: no such file or folder")
    return [Path(match) for match in sorted(matches)]


def document_ids(files: list[File]) -> list[str]:
    """Name each file by its relative path, adding the extension, then the folder, in a clash."""
    ids = []
    for file in files:
        folder, slash, name = file.relative.rpartition("/")
        ids.append(folder + slash + (split_extension(name)[0] or name))
    relative = [file.relative for file in files]
    for longer in (relative, relative, [file.path.as_posix() for file in files]):
        counts = Counter(ids)
        ids = [new if counts[old] > 1 else old for old, new in zip(ids, longer, strict=True)]
    return ids


def from_system(text: str) -> str:
    """Restore the Chinese of a file name or an argument, which an ASCII locale leaves as bytes."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def _file(path: Path, relative: str, clutter: bool) -> File:
    return File(path, str(path), from_system(relative), split_extension(path.name)[1], clutter)


def _walk(folder: Path, prefix: str, excluded: set[Path], above: set[Path]) -> Iterator[File]:
    try:
        children = sorted(folder.iterdir(), key=lambda child: child.name)
    except OSError:
        yield _file(folder, prefix.rstrip("/"), clutter=False)  # Reading it reports the cause.
        return
    excluded_names = {path.name for path in excluded}
    for child in children:
        relative = prefix + child.name
        if _is_clutter(child) or (child.name in excluded_names and child.resolve() in excluded):
            yield _file(child, relative, clutter=True)
        elif not child.is_dir():
            yield _file(child, relative, clutter=child.is_fifo())
        elif (real := child.resolve()) not in above:
            yield from _walk(child, f"{relative}/", excluded, above | {real})


def _is_clutter(path: Path) -> bool:
    name = path.name.lower()
    if name.endswith("_files"):  # What a browser saves beside a page.
        page = path.name[: -len("_files")]
        return any(path.with_name(page + each).exists() for each in (".html", ".htm"))
    return (
        name.startswith((".", "~$"))
        or name in _CLUTTER_NAMES
        or split_extension(name)[1] in _CLUTTER_EXTENSIONS
    )


def _spool(stream: IO[bytes], label: str) -> File:
    """Copy a pipe to a private file, so that it can be read twice and by other processes."""
    with tempfile.NamedTemporaryFile(prefix="mingshi-", delete=False) as copy:
        path = Path(copy.name)
        atexit.register(path.unlink, missing_ok=True)
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        start = copy.read(256).translate(None, BEFORE_TEXT)
    format = "jsonl" if start.startswith(b'{"') else "json" if start.startswith(b"[{") else "txt"
    return File(path, label, "stdin", format)

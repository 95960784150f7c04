"""One input file: its bytes, unpacked within the limits, and its text."""

import codecs
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from mingshi import limits
from mingshi.errors import MingshiError

BOM = "\ufeff"
_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".xz": lzma.open}
_ENCODINGS = ["utf_8", "gb18030", "cp950", "utf_16"]
_SAMPLE_BYTES = 1 << 18
_PROBE_BYTES = limits.EXPANSION_FLOOR_BYTES // limits.EXPANSION_RATIO
_DAMAGE = (EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)


@dataclass(frozen=True, slots=True)
class Source:
    """`label` is how messages name the file, and `doc` is its id if it is one document.

    `stretch` confines reading to a range of bytes or row groups.
    """

    path: Path
    label: str
    format: str
    encoding: str | None = None
    doc: str = ""
    about: str | None = None
    stretch: range | None = None

    @property
    def packed(self) -> bool:
        return self.path.suffix.lower() in _UNPACKERS

    def open(self) -> IO[bytes]:
        file = self.path.open("rb", buffering=1 << 16)
        if not self.packed:
            return file
        return io.BufferedReader(
            _Unpacked(_UNPACKERS[self.path.suffix.lower()](file), file), 1 << 16
        )

    def read_bytes(self) -> bytes:
        data = bytearray()
        with self.open() as stream:
            while block := stream.read(1 << 16):
                data += block
                limits.check(len(data), limits.WHOLE_FILE_BYTES, "bytes in a file of this format")
        return bytes(data)

    def read_text(self) -> str:
        data = self.read_bytes()
        return data.decode(self.encoding or _detect(data)).removeprefix(BOM)

    def codec(self) -> str:
        """Return the encoding of a file that is read line by line, judged by its beginning."""
        if self.encoding:
            return codecs.lookup(self.encoding).name
        with self.open() as stream:
            sample = stream.read(_SAMPLE_BYTES) + stream.readline(limits.LINE_BYTES)
        if len(sample) > _SAMPLE_BYTES and sample.endswith(b"\n"):
            # Just before a line feed and just after it, one even offset ends a UTF-16 unit too.
            sample = sample[: len(sample) // 2 * 2]
        return codecs.lookup(_detect(sample)).name

    def lines(self, newline: str = "") -> Iterator[str]:
        with io.TextIOWrapper(self.open(), self.codec(), newline=newline) as stream:
            line = stream.readline(limits.LINE_BYTES + 2).removeprefix(BOM)
            while line:
                limits.check(len(line), limits.LINE_BYTES, "bytes in a line")
                yield line
                line = stream.readline(limits.LINE_BYTES + 1)


def split_extension(name: str) -> tuple[str, str]:
    """Return `("a", "csv")` for a.csv and for a.CSV.gz."""
    stem, dot, extension = name.rpartition(".")
    if not dot:
        return name, ""
    if f".{extension.lower()}" in _UNPACKERS:
        return split_extension(stem)
    return stem, extension.lower()


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        raise MingshiError(
            f"no encoding is called {encoding!r}: try utf-8, gb18030, big5 or utf-16"
        ) from None


def open_zip(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_expansion(sum(member.file_size for member in archive.infolist()), len(data))
    return archive


def undecodable(error: UnicodeError) -> str:
    encoding = getattr(error, "encoding", "text")
    return f"is not valid {encoding}; name the right encoding with --encoding"


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn the ways in which any file can be unreadable into a cause in plain words."""
    try:
        yield
    except UnicodeError as error:
        raise MingshiError(undecodable(error)) from error
    except OSError as error:
        raise MingshiError(error.strerror or str(error)) from error
    except _DAMAGE as error:
        raise MingshiError(f"is damaged, or not what its extension says ({error})") from error


def _detect(data: bytes) -> str:
    matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    # They come best first, but valid UTF-8 is next to never anything else.
    match = min(matches, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if match is None:
        raise MingshiError(
            "is not UTF-8, GB18030, Big5 or UTF-16 text; name its encoding with --encoding"
        )
    return match.encoding


class _Unpacked(io.RawIOBase):
    """A decompressing stream that refuses to grow without bound."""

    def __init__(self, stream: io.BufferedIOBase, file: IO[bytes]) -> None:
        self._stream = stream
        self._file = file
        # Try the beginning first: parsing millions of tiny rows would delay the refusal.
        while file.tell() < _PROBE_BYTES and self.read(1 << 20):
            pass
        stream.seek(0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._stream.readinto(buffer)
        limits.check_expansion(self._stream.tell(), self._file.tell())
        return count

    def close(self) -> None:
        self._stream.close()
        self._file.close()
        super().close()

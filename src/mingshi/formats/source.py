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
from xml.etree import ElementTree

from mingshi.errors import MingshiError
from mingshi.formats import limits
from mingshi.formats.encodings import EXTENDED, decode, detect, undecodable

BOM = "\ufeff"
# Blanks, byte order marks and the zeros of UTF-16.
BEFORE_TEXT = b"\0\xef\xbb\xbf\xfe\xff \t\r\n"
# How the files of today's Office begin, and those of Office 97 or with a password.
ZIP, COMPOUND = b"PK", b"\xd0\xcf\x11\xe0"
_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".xz": lzma.open}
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
        return decode(self.read_bytes(), self.encoding).removeprefix(BOM)

    def start(self) -> bytes:
        """Return enough of the file to tell what it really is."""
        with self.open() as stream:
            return stream.read(2000)

    def codec(self) -> str:
        """Return the encoding of a file that is read line by line, judged by its beginning."""
        if self.encoding:
            return codecs.lookup(self.encoding).name
        return codecs.lookup(detect(self.sample())).name

    def sample(self) -> bytes:
        """Return the beginning, in whole lines."""
        with self.open() as stream:
            sample = stream.read(_SAMPLE_BYTES) + stream.readline(limits.LINE_BYTES)
        if len(sample) > _SAMPLE_BYTES and sample.endswith(b"\n"):
            # Just before a line feed and just after it, one even offset ends a UTF-16 unit too.
            sample = sample[: len(sample) // 2 * 2]
        return sample

    def lines(self, newline: str = "") -> Iterator[str]:
        with io.TextIOWrapper(self.open(), self.codec(), EXTENDED, newline) as stream:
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


def open_zip(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_expansion(sum(member.file_size for member in archive.infolist()), len(data))
    return archive


def parse_xml(xml: str | bytes) -> ElementTree.Element:
    if "<!ENTITY" in xml if isinstance(xml, str) else b"<!ENTITY" in xml.replace(b"\0", b""):
        raise MingshiError("declares XML entities, which are never expanded; write their text out")
    try:
        return ElementTree.fromstring(xml)
    except (ElementTree.ParseError, ValueError) as error:
        raise MingshiError(f"not valid XML: {error}") from error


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

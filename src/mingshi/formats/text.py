"""A plain text file, exactly as it is written."""

from collections.abc import Iterator

from mingshi.errors import MingshiError
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Row
from mingshi.formats.source import Source


def read(source: Source, schema: Schema) -> Iterator[Row]:
    text = source.read_text()
    if text.count("\0") * 100 > len(text):
        raise MingshiError("holds binary data, not text")
    yield "", 0, {"text": text}

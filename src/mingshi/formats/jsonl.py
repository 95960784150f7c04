"""JSON Lines, and JSON arrays."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import IO, Any

from mingshi.errors import MingshiError
from mingshi.formats import limits
from mingshi.formats.encodings import EXTENDED, undecodable
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Flaw, Row, plain
from mingshi.formats.source import BEFORE_TEXT, BOM, Source

# Unlike orjson, this keeps 20-digit ids, and takes the NaN and lone surrogates that Python writes.
_DECODER = json.JSONDecoder(strict=False)
_TOO_DEEP = f"over the limit of {limits.NESTING} levels of nesting"


def read_lines(source: Source, schema: Schema) -> Iterator[Row]:
    codec = source.codec()
    lines: Iterable[bytes]
    if is_wide(codec):
        lines, codec = (line.encode() for line in source.lines("\n")), "utf-8"
    else:
        lines = _byte_lines(source)
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            if text := line.decode(codec, EXTENDED).lstrip(BOM).strip():
                yield "line", number, _as_record(_DECODER.decode(text))
        except json.JSONDecodeError as error:
            yield "line", number, Flaw(f"not valid JSON at column {error.colno}: {error.msg}")
        except UnicodeError as error:
            yield "line", number, Flaw(undecodable(error))
        except ValueError:
            yield "line", number, Flaw("holds a number of thousands of digits")
        except RecursionError:
            yield "line", number, Flaw(_TOO_DEEP)


def read_array(source: Source, schema: Schema) -> Iterator[Row]:
    """Read `[…]`, `{"data": […]}`, one record, or JSON Lines saved as .json."""
    if _is_lines(source):
        yield from read_lines(source, schema)
        return
    text = source.read_text()
    if not text.strip():
        return
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise MingshiError(f"not valid JSON at {place}: {error.msg}") from error
    except ValueError:
        raise MingshiError("holds a number of thousands of digits") from None
    except RecursionError:
        raise MingshiError(_TOO_DEEP) from None
    if isinstance(value, dict):
        lists = [each for each in value.values() if _holds_records(each, schema)]
        value = lists[0] if len(lists) == 1 and not schema.fit(value) else value
    for number, record in enumerate(value if isinstance(value, list) else [value], 1):
        yield "record", number, _as_record(record)


def _is_lines(source: Source) -> bool:
    """Whether one object fills the first line and more follow, so that any size can be streamed."""
    if not source.start().translate(None, BEFORE_TEXT).startswith(b"{"):
        return False
    lines = filter(None, map(str.strip, source.lines("\n")))
    return next(lines, "").endswith("}") and next(lines, "}")[0] not in "},]"


def is_wide(codec: str) -> bool:
    """Whether a line feed takes several bytes, so that the bytes cannot be split at one."""
    return codec.startswith(("utf-16", "utf-32"))


@lru_cache(maxsize=1)
def lines_before(source: Source) -> int:
    """Return how many lines start before the source's range of bytes."""
    if not source.stretch or not source.stretch.start:
        return 0
    count, left = 1, source.stretch.start - 1
    with source.open() as stream:
        while block := stream.read(min(left, 1 << 20)):
            count += block.count(b"\n")
            left -= len(block)
    return count


def _byte_lines(source: Source) -> Iterator[bytes]:
    """Yield the lines that start within the source's range."""
    position, stop = (source.stretch.start, source.stretch.stop) if source.stretch else (0, None)
    with source.open() as stream:
        if position:
            stream.seek(position - 1)
            position += len(stream.readline(limits.LINE_BYTES)) - 1
        while (stop is None or position < stop) and (
            line := stream.readline(limits.LINE_BYTES + 1)
        ):
            limits.check(len(line), limits.LINE_BYTES, "bytes in a line")
            position += len(line)
            yield line


def _holds_records(value: Any, schema: Schema) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and schema.fit(first) > 0


def _as_record(value: Any) -> Mapping[str, Any] | Flaw:
    return value if isinstance(value, dict) else Flaw("is not a JSON object")


def write_lines(rows: Iterable[Mapping[str, Any]], stream: IO[bytes]) -> None:
    for row in rows:
        stream.write(_encode(row) + b"\n")


def write_array(rows: Iterable[Mapping[str, Any]], stream: IO[bytes]) -> None:
    stream.write(b"[")
    for index, row in enumerate(rows):
        stream.write((b",\n" if index else b"\n") + _encode(row))
    stream.write(b"\n]\n")


def _encode(row: Mapping[str, Any]) -> bytes:
    # A lone surrogate becomes \udXXX, which is also how JSON spells it.
    return json.dumps(row, ensure_ascii=False, default=plain).encode("utf-8", "backslashreplace")

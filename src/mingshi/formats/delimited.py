"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import IO, Any

from mingshi.errors import MingshiError
from mingshi.formats import grid, limits
from mingshi.formats.encodings import undecodable
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Row, as_text
from mingshi.formats.source import COMPOUND, ZIP, Source

_DELIMITERS = ",\t;|，；"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def read(source: Source, schema: Schema) -> Iterator[Row]:
    csv.field_size_limit(limits.LINE_BYTES)
    if source.start().startswith((ZIP + b"\3\4", COMPOUND)):
        raise MingshiError(
            "is a workbook or another Office file; give it its own extension, such as .xlsx"
        )
    lines = source.lines()
    top = list(islice(lines, 2 * grid.HEADER_REACH))
    delimiters = "\t" + _DELIMITERS if source.format == "tsv" else _DELIMITERS
    headers = {delimiter: _header(top, delimiter, schema) for delimiter in delimiters}
    delimiter = max(headers, key=lambda each: len(headers[each]))
    if not headers[delimiter]:
        delimiter = _bare_delimiter("".join(top), source.format)
    # A text's leading spaces count in offsets, unless the header shows them to be padding.
    padded = any(cell.startswith(" ") for cell in headers[delimiter])
    yield from grid.read(_records(chain(top, lines), delimiter, padded), "line", schema)


def _header(lines: Sequence[str], delimiter: str, schema: Schema) -> list[str]:
    """Return the header as this delimiter splits it: the right one gives the most cells."""
    rows = [line[:10_000].replace('"', "").split(delimiter) for line in lines]
    index = grid.find_header([[cell.strip() for cell in cells] for cells in rows], schema)
    return [] if index is None else rows[index]


def _bare_delimiter(text: str, format: str) -> str:
    """In a text file of names alone, a comma is that of WANG, Jianping."""
    has_commas = format == "csv" or ("," in text and not re.search(r"[A-Za-z], ?[A-Z]", text))
    return "," if has_commas and "\t" not in text else "\t"


def _records(lines: Iterable[str], delimiter: str, padded: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=padded, strict=not padded)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise MingshiError(
            f"unreadable from line {number} on, where a quote is not closed properly ({error})"
        ) from error
    except UnicodeError as error:
        raise MingshiError(f"unreadable from line {number} on: {undecodable(error)}") from error


def write(
    rows: Iterable[Mapping[str, Any]], headers: Sequence[str], stream: IO[bytes], delimiter: str
) -> None:
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    text = io.TextIOWrapper(stream, "utf-8-sig", errors="backslashreplace", newline="")
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow(map(_cell, headers))
    writer.writerows([_cell(row.get(header)) for header in headers] for row in rows)
    text.detach()


def _cell(value: Any) -> Any:
    if isinstance(value, int | float):
        return value
    text = as_text(value)
    is_formula = text.startswith(_FORMULA_STARTS) or text.lstrip().startswith("=")
    return f"'{text}" if is_formula else text

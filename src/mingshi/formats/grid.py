"""Rows of cells as people lay them out: a title above the header, gaps, repeated headers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any

from mingshi.errors import MingshiError
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Flaw, Row, as_text

HEADER_REACH = 30
ROW_NUMBER = "#"


class NoHeaderError(MingshiError):
    pass


def read(grid: Iterable[tuple[int, Sequence[Any]]], unit: str, schema: Schema) -> Iterator[Row]:
    """Yield the numbered rows below the header."""
    filled = ((number, cells) for number, cells in grid if _has_content(cells))
    top = list(islice(filled, HEADER_REACH))
    if not top:
        return
    texts = [[as_text(cell).strip() for cell in cells] for _, cells in top]
    start = find_header(texts, schema)
    if start is None:
        raise NoHeaderError(schema.missing(filter(None, max(texts, key=_width))))
    header_cells = top[start][1]
    headers = _distinct(texts[start])
    for rows in (top[start + 1 :], filled):
        for number, cells in rows:
            if _has_content(cells[len(headers) :]):
                cause = f"has {len(cells)} cells under {len(headers)} headers; check its quotes"
                yield unit, number, Flaw(cause)
            elif cells != header_cells:
                yield unit, number, _by_header(headers, cells)


def find_header(rows: Sequence[Sequence[str]], schema: Schema) -> int | None:
    """Return the first row to name the most fields. A lone cell is more likely a title."""
    fits = {index: fit for index, cells in enumerate(rows) if (fit := schema.fit(cells))}
    return max(fits, key=lambda index: (fits[index], _width(rows[index]) > 1), default=None)


def _by_header(headers: Sequence[str], cells: Sequence[Any]) -> dict[str, Any]:
    values = {}
    for column, (header, cell) in enumerate(zip_longest(headers, cells, fillvalue=""), 1):
        if header:
            values[header] = cell
        elif _has_content([cell]):
            # An unnamed first column is the index that pandas and R write.
            values[f"column {column}" if column > 1 else ROW_NUMBER] = cell
    return values


def _distinct(headers: Sequence[str]) -> list[str]:
    seen: dict[str, int] = {}
    distinct = []
    for header in headers:
        seen[header] = count = seen.get(header, 0) + 1
        distinct.append(f"{header} {count}" if header and count > 1 else header)
    return distinct


def _has_content(cells: Sequence[Any]) -> bool:
    return any(not isinstance(cell, str) or cell.strip() for cell in cells)


def _width(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))

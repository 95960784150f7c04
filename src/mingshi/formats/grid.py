"""Rows of cells as people lay them out: a title above the header, gaps, repeated headers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from mingshi.errors import MingshiError
from mingshi.formats.bare import bare_layout
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Flaw, Row, as_text

HEADER_REACH = 30
ROW_NUMBER = "#"


class NoHeaderError(MingshiError):
    pass


def read(
    grid: Iterable[tuple[int, Sequence[Any]]], unit: str, schema: Schema, *, bare: bool = True
) -> Iterator[Row]:
    """Yield the numbered rows below the header. If `bare`, a list of names needs none."""
    filled = ((number, cells) for number, cells in grid if _has_content(cells))
    top = list(islice(filled, HEADER_REACH))
    if not top:
        return
    texts = [_texts(cells) for _, cells in top]
    if (start := find_header(texts, schema)) is not None:
        table, start = _Table(top[start][1], schema), start + 1
    elif bare and schema.may_be_bare and (layout := bare_layout(texts)):
        table, start = _Table(layout.headers, schema, is_bare=True), layout.start
    else:
        raise NoHeaderError(schema.missing(filter(None, max(texts, key=_width))))
    for number, cells in chain(top[start:], filled):
        if table.gives_way_to(cells):
            table = _Table(cells, schema)
        elif cells != table.cells:
            for values in table.records(cells):
                yield unit, number, values


def find_header(rows: Sequence[Sequence[str]], schema: Schema) -> int | None:
    """Return the first row to name the most fields. A lone cell or 名称： is likely a title."""
    fits = {index: fit for index, cells in enumerate(rows) if (fit := schema.fit(cells))}

    def merit(index: int) -> tuple[int, bool, bool]:
        is_label = any(cell.endswith((":", "：")) for cell in rows[index])
        return fits[index], _width(rows[index]) > 1, not is_label

    best = max(fits, key=merit, default=None)
    if best is None or not schema.is_of_entries:
        return best
    return next(index for index in fits if index == best or _shared(rows[index], rows[best]) > 1)


class _Table:
    """One header. A list of entries may repeat it across the page, or change it further down."""

    def __init__(self, cells: Sequence[Any], schema: Schema, *, is_bare: bool = False) -> None:
        self.cells, self._schema, self._is_bare = cells, schema, is_bare
        self._texts = _texts(cells)
        name = schema.required_header(self._texts)
        self._names = [column for column, text in enumerate(self._texts) if text == name]
        self._starts = self._block_starts() if schema.is_of_entries else []
        self._headers = _distinct(
            self._texts[slice(*self._starts[:2])] if self._starts else self._texts
        )

    def _block_starts(self) -> list[int]:
        """Return where each copy of a table laid out side by side begins, if there are several."""
        lead = self._names[0] - next(column for column, text in enumerate(self._texts) if text)
        starts = [column - lead for column in self._names]
        blocks = {tuple(filter(None, self._texts[a:b])) for a, b in zip_longest(starts, starts[1:])}
        return starts if len(starts) > 1 and len(blocks) == 1 else []

    def gives_way_to(self, cells: Sequence[Any]) -> bool:
        known = self._schema.name_headers
        if not known or known.isdisjoint(cells):
            return False
        texts, column = _texts(cells), self._names[0]
        in_place = column < len(texts) and texts[column] in known
        return in_place or self._schema.fit(texts) > 1 or _shared(texts, self._texts) > 1

    def records(self, cells: Sequence[Any]) -> Iterator[dict[str, Any] | Flaw]:
        if not self._is_bare and _has_content(cells[len(self._texts) :]):
            yield Flaw(f"has {len(cells)} cells under {len(self._texts)} headers; check its quotes")
        elif not self._starts:
            yield _by_header(self._headers, cells)
        else:
            for start, end in zip_longest(self._starts, self._starts[1:]):
                # The last copy often ends in rows that have only their number.
                if not all(text.isdigit() for text in filter(None, _texts(cells[start:end]))):
                    yield _by_header(self._headers, cells[start:end])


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


def _texts(cells: Sequence[Any]) -> list[str]:
    return [as_text(cell).strip() for cell in cells]


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    return len(set(first) & set(second) - {""})


def _has_content(cells: Sequence[Any]) -> bool:
    return any(not isinstance(cell, str) or cell.strip() for cell in cells)


def _width(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))

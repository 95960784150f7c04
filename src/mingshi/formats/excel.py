"""Workbooks."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any

from mingshi import limits
from mingshi.errors import MingshiError
from mingshi.formats import grid
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Flaw, Row, as_text
from mingshi.formats.source import Source, open_zip

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_SHEET_ROWS = 1_048_575
_WIDE_COLUMNS = {"description": 45, "context": 60, "evidence": 35, "title": 35, "doc": 20}


def read(source: Source, schema: Schema) -> Iterator[Row]:
    import python_calamine as calamine

    data = source.read_bytes()
    if data.startswith(b"PK"):
        _check_size(data)
    headless = []
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: _cells(workbook.get_sheet_by_name(name, load_merged_cells=True))
            for name in workbook.sheet_names
        }
    except calamine.CalamineError as error:
        raise MingshiError(f"is not a readable workbook ({error})") from error
    for name, cells in sheets.items():
        try:
            yield from grid.read(enumerate(cells, 1), f"sheet {name}, row", schema)
        except grid.NoHeaderError as error:
            headless.append((name, error))
    if headless and len(headless) == sum(map(bool, sheets.values())):
        raise MingshiError("in sheet {}, {}".format(*headless[0]))
    for name, cause in headless:
        yield "", 0, Flaw(f"sheet {name} is left out: {cause}", harmless=True)


def _cells(sheet: Any) -> list[list[Any]]:
    """Return the sheet's rows. A cell merged down a column counts in each of its rows."""
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _check_size(data: bytes) -> None:
    """Calamine allots memory for the whole rectangle up to a sheet's farthest cell."""
    from xlsxwriter.utility import xl_cell_to_rowcol

    with open_zip(data) as archive:
        for member in archive.namelist():
            if "worksheets/" not in member:
                continue
            last_rows = {cell[1]: cell[2] for cell in _FILLED_CELL.finditer(archive.read(member))}
            if last_rows:
                width = 1 + max(xl_cell_to_rowcol(f"{each.decode()}1")[1] for each in last_rows)
                cells = width * max(map(int, last_rows.values()))
                limits.check(cells, limits.SHEET_CELLS, "cells up to a sheet's last filled one")


def write(
    sheets: Mapping[str, tuple[Sequence[str], Iterable[Mapping[str, Any]]]], stream: IO[bytes]
) -> None:
    """Write each sheet's headers and rows. Text is never taken for a formula or a link."""
    from xlsxwriter import Workbook

    with Workbook(stream, {"constant_memory": True, "use_zip64": True}) as workbook:
        bold = workbook.add_format({"bold": True, "bottom": 1})
        for name, (headers, rows) in sheets.items():
            sheet = workbook.add_worksheet(name)
            for column, header in enumerate(headers):
                sheet.set_column(column, column, _WIDE_COLUMNS.get(header, 12))
                _write_text(sheet, 0, column, header, bold)
            number = 0
            for number, row in enumerate(rows, 1):
                limits.check(number, _SHEET_ROWS, "rows in an Excel sheet; write .csv or .parquet")
                for column, header in enumerate(headers):
                    _write_cell(sheet, number, column, row.get(header))
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, number, len(headers) - 1)


def _write_cell(sheet: Any, row: int, column: int, value: Any) -> None:
    # Excel keeps 15 digits of a number, so a longer one is written as text.
    if isinstance(value, int | float) and abs(value) < 1e15:
        sheet.write(row, column, value)
    elif text := as_text(value):
        _write_text(sheet, row, column, text)


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    text = text.encode("utf-8", "backslashreplace").decode()[:32_766]
    if text.startswith("<r>") and text.endswith("</r>"):
        text += " "  # XlsxWriter would copy it into the file as rich-text markup.
    sheet.write_string(row, column, text, style)

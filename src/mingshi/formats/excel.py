"""Workbooks."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import IO, Any

from mingshi.errors import MingshiError
from mingshi.formats import delimited, grid, limits, webpage
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Flaw, Loss, Row, as_text
from mingshi.formats.source import COMPOUND, ZIP, Source, open_zip
from mingshi.names.cells import looks_like_name

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_ESCAPED_BREAK = re.compile("_x000([9ADad])_")
_COVER_ROWS, _COVER_CHARACTERS = 10, 40
# These stand beside the list of people in a who's who, and hold no entries.
SIDE_SHEETS = ("People's facts 人物事实", "People's sources 人物出处")
_SHEET_ROWS = 1_048_575
_WIDE_COLUMNS = {
    "description": 45,
    "spellings": 30,
    "facts": 60,
    "context": 60,
    "evidence": 35,
    "title": 35,
    "doc": 20,
    "id": 18,
    "entity": 18,
    "aliases": 20,
    "positions": 45,
    "associates": 30,
    "value": 35,
    "sentence": 80,
}


def read(source: Source, schema: Schema) -> Iterator[Row]:
    start = source.start()
    if start.startswith((ZIP, COMPOUND)):
        yield from _read_workbook(source.read_bytes(), schema)
    elif b"urn:schemas-microsoft-com:office:spreadsheet" in start and b"<Workbook" in start:
        raise MingshiError("is in the XML format of Excel 2003; save it as .xlsx")
    elif webpage.is_page(start):  # What many web systems export as .xls, as they do with TSV.
        rows = webpage.table_rows(webpage.source_html(source.read_bytes(), source.encoding))
        if not rows:
            raise MingshiError(
                "is a web page that holds no table; open it in Excel and save it as .xlsx"
            )
        yield from grid.read(enumerate(rows, 1), "row", schema)
    elif b"\n" in start or b"\t" in start:
        yield from delimited.read(replace(source, format="tsv"), schema)
    else:
        raise MingshiError("is not a readable workbook")


def _read_workbook(data: bytes, schema: Schema) -> Iterator[Row]:
    import python_calamine as calamine

    if data.startswith(ZIP):
        _check_size(data)
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: _cells(workbook.get_sheet_by_name(name, load_merged_cells=True))
            for name in workbook.sheet_names
        }
    except calamine.CalamineError as error:
        raise MingshiError(f"is not a readable workbook ({error})") from error
    visible = calamine.SheetVisibleEnum.Visible
    hidden = {each.name for each in workbook.sheets_metadata if each.visible != visible}
    sheets = {name: cells for name, cells in sheets.items() if cells and name not in SIDE_SHEETS}
    # Beside a proper table, a sheet of bare words more likely feeds a drop-down list.
    for bare in (False, True):
        headless = {}
        for name, cells in sheets.items():
            try:
                yield from grid.read(enumerate(cells, 1), f"sheet {name}, row", schema, bare=bare)
            except grid.NoHeaderError as error:
                headless[name] = error
        if len(headless) < len(sheets):
            break
    if headless and len(headless) == len(sheets):
        raise MingshiError("in sheet {}, {}".format(*next(iter(headless.items()))))
    for name, cells in sheets.items():
        if name in headless:
            loss = Loss.LEFT_OUT if _could_hold_rows(cells, schema) else Loss.IGNORED
            yield "", 0, Flaw(f"sheet {name} is left out: {headless[name]}", loss)
        elif name in hidden:
            yield "", 0, Flaw(f"sheet {name} is hidden, and was read like the others", Loss.NONE)


def _could_hold_rows(cells: Sequence[Sequence[Any]], schema: Schema) -> bool:
    """A cover has a few short lines, and names nobody."""
    rows = [texts for row in cells if (texts := [each for each in map(as_text, row) if each])]
    if len(rows) > _COVER_ROWS or sum(len(row) > 1 for row in rows) > 1:
        return True
    texts = [text for row in rows for text in row]
    if schema.is_of_entries:
        return any(map(looks_like_name, texts))
    return any(len(text) > _COVER_CHARACTERS or text.endswith("。") for text in texts)


def _cells(sheet: Any) -> list[list[Any]]:
    """Return the sheet's rows. A cell merged over several rows counts in each of them."""
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for row in rows:
        for column, cell in enumerate(row):
            # A carriage return stays escaped in a formula's result, or if it was escaped twice.
            if type(cell) is str and "_x000" in cell:
                row[column] = _ESCAPED_BREAK.sub(lambda found: chr(int(found[1], 16)), cell)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if top < len(rows) and left < len(rows[top]):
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
    sheets: Mapping[str, tuple[Sequence[str], Iterable[Mapping[str, Any]]]],
    stream: IO[bytes],
    widths: Mapping[str, int] = _WIDE_COLUMNS,
) -> None:
    """Write each sheet's headers and rows. Text is never taken for a formula or a link."""
    from xlsxwriter import Workbook

    with Workbook(stream, {"constant_memory": True, "use_zip64": True}) as workbook:
        bold = workbook.add_format({"bold": True, "bottom": 1})
        for name, (headers, rows) in sheets.items():
            sheet = workbook.add_worksheet(name)
            for column, header in enumerate(headers):
                sheet.set_column(column, column, widths.get(header, 12))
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

"""The reader for each extension."""

from collections.abc import Callable, Iterator, Mapping

from mingshi.errors import MingshiError
from mingshi.formats import (
    bakeoff,
    delimited,
    excel,
    jsonl,
    limits,
    parquet,
    pdf,
    text,
    webpage,
    word,
)
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Flaw, Loss, Row
from mingshi.formats.source import Source, plain_errors

Reader = Callable[[Source, Schema], Iterator[Row]]

TABLES: dict[str, Reader] = {
    **dict.fromkeys(("csv", "tsv"), delimited.read),
    **dict.fromkeys(("xlsx", "xlsm", "xls", "et"), excel.read),
    **dict.fromkeys(("jsonl", "ndjson"), jsonl.read_lines),
    "json": jsonl.read_array,
    "parquet": parquet.read,
}
DOCUMENTS: dict[str, Reader] = {
    **dict.fromkeys(("txt", "md", ""), text.read),
    **dict.fromkeys(("html", "htm", "shtml", "xhtml", "mht", "mhtml"), webpage.read),
    # Web systems and WPS give these names to files of several kinds.
    **dict.fromkeys(("docx", "docm", "doc", "wps", "rtf"), word.read),
    "pdf": pdf.read,
    **TABLES,
}
# Excel saves "Unicode text" as a tab-separated .txt.
ENTRIES: dict[str, Reader] = {**TABLES, "xml": bakeoff.read, "txt": delimited.read}


def read_rows(source: Source, readers: Mapping[str, Reader], schema: Schema) -> Iterator[Row]:
    """Yield a file's rows. Whatever stops the reading comes last, as a flaw."""
    try:
        if source.format in ("tif", "tiff"):
            yield "", 0, Flaw("is a picture, and likely a scan; run OCR on it first", Loss.LEFT_OUT)
            return
        if source.format in ("xlsb", "ods", "numbers"):
            raise MingshiError("is a kind of workbook that is not read; save it as .xlsx")
        if source.format not in readers:
            known = ", ".join(filter(None, readers))
            raise MingshiError(f"is in none of the formats read here: {known}")
        flaws = 0
        with plain_errors():
            for row in readers[source.format](source, schema):
                flaws += isinstance(row[2], Flaw)
                limits.check(flaws, limits.BAD_ROWS, "unreadable rows; the rest was not read")
                yield row
    except MingshiError as error:
        yield "", 0, Flaw(str(error))

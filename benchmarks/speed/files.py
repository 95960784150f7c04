"""Write the same rows in each format that mingshi reads."""

import gzip
import html
import io
import textwrap
from collections.abc import Sequence
from pathlib import Path

import docx

from benchmarks.speed.inputs import Row
from mingshi.formats import delimited, excel, jsonl, parquet

TABLES = ("jsonl", "jsonl.gz", "json", "csv", "tsv", "xlsx", "parquet")
PAGES = ("txt", "html", "docx", "pdf")

_PDF = """%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 9000]/Contents 4 0 R/Resources<</Font<</F
<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts
[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light
/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>>>>>>> endobj
4 0 obj <</Length {length}>> stream
{content}
endstream endobj
trailer <</Root 1 0 R>>
"""


def write_as(format: str, rows: Sequence[Row], stem: Path) -> Path:
    """Return a table, or a folder with a file for each document or, in XML, for each entry."""
    path = stem.with_name(f"{stem.name}.{format}")
    if format in TABLES:
        path.write_bytes(_table(format, rows))
        return path
    path.mkdir()
    for number, row in enumerate(rows):
        (path / f"{number}.{format}").write_bytes(_page(format, row))
    return path


def _table(format: str, rows: Sequence[Row]) -> bytes:
    stream, headers = io.BytesIO(), list(rows[0])
    if format == "xlsx":
        excel.write({"Rows": (headers, rows)}, stream)
    elif format == "parquet":
        parquet.write(rows, rows[0], stream)
    elif format in ("csv", "tsv"):
        delimited.write(rows, headers, stream, "," if format == "csv" else "\t")
    else:
        (jsonl.write_array if format == "json" else jsonl.write_lines)(rows, stream)
    return gzip.compress(stream.getvalue()) if format.endswith(".gz") else stream.getvalue()


def _page(format: str, row: Row) -> bytes:
    text = "".join(char for char in row["text"] if char.isprintable())
    if format == "docx":
        document, stream = docx.Document(), io.BytesIO()
        document.add_paragraph(text)
        document.save(stream)
        return stream.getvalue()
    if format == "pdf":
        lines = (f"<{line.encode('utf-16-be').hex()}>'" for line in textwrap.wrap(text, 50))
        content = f"BT /F 10 Tf 14 TL 20 8980 Td {' '.join(lines)} ET"
        text = _PDF.format(length=len(content), content=content)
    elif format == "html":
        text = f"<html><body><article><p>{html.escape(text)}</p></article></body></html>"
    elif format == "xml":
        entity = f'<Entity id="{row["id"]}"><text>{html.escape(text)}</text></Entity>'
        text = f'<EntityList name="{html.escape(row["name"])}">{entity}</EntityList>'
    return text.encode()

"""The text layer of a PDF."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from mingshi.errors import MingshiError
from mingshi.formats import limits
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Flaw, Row
from mingshi.formats.source import Source
from mingshi.support.extras import require

# Many PDFs spell 高 and 方 with the look-alike Kangxi radicals.
_RADICAL = re.compile("[\u2f00-\u2fd5]")
_PAGE_NUMBER = re.compile(
    r"(?i)(?:page|[\W_])*(?:\d{1,4}(?:\s*(?:/|of)\s*\d{1,4})?|"
    r"(?:[第共]\s*[\d一二三四五六七八九十]+\s*[页頁]\W*){1,2})\W*"
)
_NUMBERED = re.compile(r"第\s*\d+\s*[页頁]\W*(?:共\s*\d+\s*[页頁]\W*)?$")
_COUNTER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
_MARGIN_LINES, _LONGEST_MARGIN = 3, 120
# A scanner's stamp, a watermark and a page number come to no more characters than this.
_STAMP_CHARACTERS = 80
_SCAN_SHARE = 0.4
_OUTLINED_GLYPHS = 300


def read(source: Source, schema: Schema) -> Iterator[Row]:
    pdfium = require("pypdfium2", "documents")
    pages, scanned, length = [], [], 0
    try:
        with closing(pdfium.PdfDocument(source.read_bytes())) as document:
            for number, page in enumerate(document, 1):
                text = page.get_textpage().get_text_bounded()
                length += len(text)
                limits.check(length, limits.DOCUMENT_CHARACTERS, "characters in a document")
                written = text.strip()
                if written:
                    pages.append(text.replace("\r\n", "\n"))
                if len(written) < _STAMP_CHARACTERS and _is_scan(page, bool(written), pdfium.raw):
                    scanned.append(number)
                page.close()
    except pdfium.PdfiumError as error:
        raise MingshiError(f"is not a readable PDF ({error})") from error
    if not pages:
        raise MingshiError("has no text layer; if it is a scan, run OCR on it first")
    text = _without_margins(pages) if len(pages) > 1 else pages[0]
    yield "", 0, {"text": _RADICAL.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)}
    if scanned:
        numbers = ", ".join(map(str, scanned))
        cause = "a picture with no text layer, or only a few words; run OCR on it first"
        yield "", 0, Flaw(f"was read without page {numbers}: {cause}")


def _is_scan(page: Any, has_text: bool, raw: Any) -> bool:
    """Whether a page with few words or none shows more than it spells."""
    if not has_text:
        return next(page.get_objects(), None) is not None
    covered, paths, outer = 0.0, 0, None
    for each in page.get_objects(max_depth=8):
        if each.level == 0:
            outer = each  # Only its bounds are in the page's own units.
        paths += each.type == raw.FPDF_PAGEOBJ_PATH
        if each.type == raw.FPDF_PAGEOBJ_IMAGE and outer is not None:
            left, bottom, right, top = outer.get_bounds()
            covered, outer = covered + (right - left) * (top - bottom), None
        elif (
            each.type == raw.FPDF_PAGEOBJ_TEXT
            and raw.FPDFTextObj_GetTextRenderMode(each) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        ):
            return False  # OCR has been run, and found little.
    width, height = page.get_size()
    return bool(covered > _SCAN_SHARE * width * height or paths > _OUTLINED_GLYPHS)


def _without_margins(pages: list[str]) -> str:
    """Join the pages so that a sentence runs on across them.

    Page numbers are dropped. Running heads and feet may name someone, so they follow at the end.
    """
    split = [page.split("\n") for page in pages]
    edges = ({*lines[:_MARGIN_LINES], *lines[-_MARGIN_LINES:]} for lines in split)
    counts = Counter(pattern for edge in edges for pattern in set(map(_pattern, edge)))
    # Left and right pages may have different heads.
    least = max(2, len(pages) // 3)

    def is_margin(line: str) -> bool:
        return len(line) < _LONGEST_MARGIN and bool(
            counts[_pattern(line)] >= least
            or _PAGE_NUMBER.fullmatch(line)
            or _NUMBERED.search(line)
        )

    body: list[str] = []
    margins: list[str] = []
    for lines in split:
        start, end = 0, len(lines)
        while start < min(_MARGIN_LINES, end) and is_margin(lines[start]):
            start += 1
        while end > max(len(lines) - _MARGIN_LINES, start) and is_margin(lines[end - 1]):
            end -= 1
        if not body:  # What heads the first page interrupts nothing, and may be the title.
            start = 0
        body += lines[start:end]
        margins += lines[:start] + lines[end:]
    shown = set(map(_pattern, body[:_MARGIN_LINES]))
    rest = {_pattern(line): line for line in margins if not _PAGE_NUMBER.fullmatch(line)}
    return "\n".join([*body, *(line for pattern, line in rest.items() if pattern not in shown)])


def _pattern(line: str) -> str:
    return _COUNTER.sub("0", line.strip())

"""The text layer of a PDF."""

import unicodedata
from collections.abc import Iterator

from mingshi import limits
from mingshi.errors import MingshiError
from mingshi.extras import require
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Flaw, Row
from mingshi.formats.source import Source

# Many PDFs spell 高 and 方 with the look-alike Kangxi radicals.
_RADICALS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)}


def read(source: Source, schema: Schema) -> Iterator[Row]:
    pdfium = require("pypdfium2", "documents")
    pages, scanned, length = [], [], 0
    try:
        with pdfium.PdfDocument(source.read_bytes()) as document:
            for number, page in enumerate(document, 1):
                text = page.get_textpage().get_text_bounded()
                length += len(text)
                limits.check(length, limits.DOCUMENT_CHARACTERS, "characters in a document")
                if text.strip():
                    pages.append(text)
                elif next(page.get_objects(), None) is not None:
                    scanned.append(number)
                page.close()
    except pdfium.PdfiumError as error:
        raise MingshiError(f"is not a readable PDF ({error})") from error
    if not pages:
        raise MingshiError("has no text layer; if it is a scan, run OCR on it first")
    yield "", 0, {"text": "\n".join(pages).replace("\r\n", "\n").translate(_RADICALS)}
    if scanned:
        numbers = ", ".join(map(str, scanned))
        yield "", 0, Flaw(f"was read without page {numbers}: no text layer; run OCR on it first")

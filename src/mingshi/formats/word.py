"""A Word document: its paragraphs, tables and text boxes, in order."""

import io
from collections.abc import Iterator

from mingshi.errors import MingshiError
from mingshi.extras import require
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Row
from mingshi.formats.source import Source, open_zip

# Runs inside links and tracked insertions count; a text box's copy for old readers does not.
_PIECES = (
    "(.//w:p | .//w:r/w:t | .//w:r/w:tab | .//w:r/w:br | .//w:r/w:noBreakHyphen)"
    "[not(ancestor::*[local-name() = 'Fallback'])]"
)


def read(source: Source, schema: Schema) -> Iterator[Row]:
    docx = require("docx", "documents")
    data = source.read_bytes()
    open_zip(data).close()
    try:
        body = docx.Document(io.BytesIO(data)).element.body
    except (KeyError, ValueError, SyntaxError) as error:
        raise MingshiError(f"is not a readable Word document ({error})") from error
    text = "".join("\n" if each.tag.endswith("}p") else str(each) for each in body.xpath(_PIECES))
    if not text.strip() and body.xpath(".//w:drawing | .//w:pict"):
        raise MingshiError("holds pictures but no text; run OCR on it first")
    yield "", 0, {"text": text.removeprefix("\n")}

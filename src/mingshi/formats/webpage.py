"""A saved web page: its article, without the menus."""

from collections.abc import Iterator

from mingshi.errors import MingshiError
from mingshi.extras import require
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Row
from mingshi.formats.source import Source


def read(source: Source, schema: Schema) -> Iterator[Row]:
    trafilatura = require("trafilatura", "documents")
    html = source.read_text()
    # The parser drops a bare fragment such as <p>…</p>.
    page = html if "<html" in html.lower() else f"<html><body>{html}</body></html>"
    text = trafilatura.extract(
        page, favor_recall=True, include_comments=False, prune_xpath=["//nav", "//footer"]
    )
    if html.strip() and not text:
        raise MingshiError("no article was found in the page; save it as text")
    yield "", 0, {"text": text or ""}

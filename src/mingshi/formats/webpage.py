"""A saved web page: its headline and its article, without the menus."""

from collections.abc import Iterator

from mingshi.errors import MingshiError
from mingshi.extras import require
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Row
from mingshi.formats.source import Source

# Below this length trafilatura takes the whole page. Its own 250 suits English, not Chinese.
_SHORTEST_ARTICLE = 10


def read(source: Source, schema: Schema) -> Iterator[Row]:
    trafilatura = require("trafilatura", "documents")
    html = source.read_text()
    # The parser drops a bare fragment such as <p>…</p>.
    page = trafilatura.load_html(html if "<html" in html.lower() else f"<html>{html}</html>")
    title, text = "", ""
    if page is not None:
        title = trafilatura.metadata.extract_title(page) or ""
        config = trafilatura.settings.use_config()
        config.set("DEFAULT", "MIN_EXTRACTED_SIZE", str(_SHORTEST_ARTICLE))
        text = trafilatura.extract(
            page,
            config=config,
            favor_recall=True,
            include_comments=False,
            prune_xpath=["//nav", "//footer"],
        )
    if html.strip() and not text:
        raise MingshiError("no article was found in the page; save it as text")
    yield "", 0, {"title": title, "text": (text or "").removeprefix(f"{title}\n")}

"""A saved web page: its headline and all its text but the menus, or its tables."""

import email
import email.policy
import re
from collections.abc import Iterator
from typing import Any

from mingshi.errors import MingshiError
from mingshi.formats import limits
from mingshi.formats.encodings import decode
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Row
from mingshi.formats.source import BOM, Source
from mingshi.support.extras import require
from mingshi.text.fold import CHINESE

_UNSEEN = ("script", "noscript", "style", "template", "select", "svg", "rt", "rp")
_BLOCKS = {
    *("p", "div", "br", "hr", "li", "ul", "ol", "dl", "dt", "dd", "table", "tr", "caption", "pre"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "article", "section", "main", "aside", "nav", "header"),
    *("footer", "figure", "figcaption", "blockquote", "address", "center", "details", "summary"),
}
_FURNITURE = re.compile(
    r"(?i)nav|menu|crumb|foot(?!ball)|header|sidebar|aside|related|recommend|share|"
    r"(?:^|[\W_])(?:ads?|hot|rank)(?![a-z])"
)
_LINK_SHARE, _LONGEST_FOOTER, _SHORTEST_CAPTION = 0.5, 300, 6
# Private marks, since the source's own line breaks and tabs mean nothing.
_LINE, _CELL = "\u2029", "\u2028"
_SPACE = re.compile(r"[ \t\r\n\f]+")
_ARCHIVE = re.compile(rb"(?im)^MIME-Version:")
_MARKUP = re.compile(r"(?i)<(?:!doctype html|html|body|table|meta|div|p)\b")


def read(source: Source, schema: Schema) -> Iterator[Row]:
    html = source_html(source.read_bytes(), source.encoding)
    page = _parse(html)
    title = _title(page)
    _drop_furniture(page)
    lines = _lines(page)
    if html.strip() and not lines:
        raise MingshiError("no article was found in the page; save it as text")
    if title in lines:
        lines.remove(title)
    text = "\n".join(lines)
    captions = [each for each in _picture_captions(page) if each not in text and each != title]
    yield "", 0, {"title": title, "text": "\n".join((*lines, *captions))}


def is_page(start: bytes) -> bool:
    """Whether a file that begins so is HTML or a web archive, whatever it is called."""
    return bool(
        _ARCHIVE.search(start) or _MARKUP.search(start.replace(b"\0", b"").decode("latin-1"))
    )


def source_html(data: bytes, encoding: str | None = None) -> str:
    """Return the markup of a page, or of the pages in a web archive (.mht)."""
    if not _ARCHIVE.search(data[:2000]) or data.lstrip().startswith(b"<"):
        return decode(data, encoding).removeprefix(BOM)
    parts = email.message_from_bytes(data, policy=email.policy.default).walk()
    pages = (
        part.get_payload(decode=True) for part in parts if part.get_content_type() == "text/html"
    )
    return "".join(decode(page, encoding) for page in pages if isinstance(page, bytes))


def whole_text(html: str) -> str:
    return "\n".join(_lines(_parse(html)))


def table_rows(html: str) -> list[list[str]]:
    """Return the rows of all tables. A cell that spans rows counts in each, as in a workbook."""
    rows: list[list[str]] = []
    above: dict[int, tuple[str, int]] = {}
    size = 0
    for row in _parse(html).xpath("//tr[not(.//tr)]"):
        cells = {column: text for column, (text, last) in above.items() if last >= len(rows)}
        column = 0
        for cell in row.xpath("td | th"):
            while column in cells:
                column += 1
            cells |= dict.fromkeys(range(column, column + _span(cell, "colspan")), "")
            cells[column] = "\n".join(_lines(cell))
            above[column] = cells[column], len(rows) + _span(cell, "rowspan") - 1
        rows.append([cells.get(each, "") for each in range(max(cells, default=-1) + 1)])
        size += len(rows[-1])
        limits.check(size, limits.SHEET_CELLS, "cells in a table")
    return rows


def _span(cell: Any, attribute: str) -> int:
    given = cell.get(attribute, "").strip()
    return max(int(given), 1) if given.isdecimal() and len(given) < 4 else 1


def _parse(html: str) -> Any:
    etree = require("lxml.etree", "documents")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # The parser drops whatever follows a closing tag, and pages are often pasted together.
    html = re.sub(r"(?i)</(?:body|html)\s*>|^\s*<\?xml[^>]*>|\x00", "", html)
    page = etree.fromstring(f"{html}<br>".encode("utf-8", "replace"), parser)
    if page is None or any(error.level_name == "FATAL" for error in parser.error_log):
        raise MingshiError("is not a readable web page; save it as text")
    etree.strip_elements(page, *_UNSEEN, with_tail=False)
    return page


def _title(page: Any) -> str:
    """Return the headline, and take the browser's title out of the page."""
    headlines = list(filter(None, map(_one_line, page.iter("h1"))))
    titles = [
        *page.xpath("//meta[@property='og:title']/@content"),
        *map(_one_line, page.iter("title")),
    ]
    for each in list(page.iter("title")):
        each.clear(keep_tail=True)
    named = [each for each in headlines if any(each in title for title in titles)]
    choices = (
        headlines
        if len(headlines) == 1
        else [*sorted(named, key=len, reverse=True), *titles, *headlines]
    )
    return next(filter(None, map(str.strip, choices)), "")


def _picture_captions(page: Any) -> list[str]:
    """A picture's `alt` may be its only caption. A short one is a label, such as 二维码."""
    said = (_SPACE.sub(" ", alt).strip() for alt in page.xpath("//img/@alt"))
    return [alt for alt in dict.fromkeys(said) if len(CHINESE.findall(alt)) >= _SHORTEST_CAPTION]


def _one_line(element: Any) -> str:
    return _SPACE.sub(" ", "".join(element.itertext())).strip()


def _drop_furniture(page: Any) -> None:
    """Drop only what is marked as a menu or the like, is mostly links, and is in no article."""
    for block in list(page.iter("nav", "header", "footer", "aside", "div", "ul", "section")):
        marks = " ".join((block.tag, *(block.get(key, "") for key in ("class", "id", "role"))))
        if not _FURNITURE.search(marks):
            continue
        if block.tag != "nav" and next(block.iterancestors("article"), None) is not None:
            continue
        size = len(_one_line(block))
        linked = sum(len(_one_line(link)) for link in block.iter("a"))
        is_imprint = block.tag == "footer" and size < _LONGEST_FOOTER
        if is_imprint or (linked > _LINK_SHARE * size and block.find(".//p") is None):
            block.clear(keep_tail=True)


def _lines(root: Any) -> list[str]:
    pieces = []
    preformatted = 0
    for event, element in require("lxml.etree", "documents").iterwalk(root, ("start", "end")):
        is_start = event == "start"
        if element.tag in _BLOCKS:
            pieces.append(_LINE)
        elif element.tag in ("td", "th") and is_start:
            pieces.append(_CELL)
        if element.tag == "pre":
            preformatted += 1 if is_start else -1
        if text := element.text if is_start else element is not root and element.tail:
            pieces.append(text.replace("\n", _LINE) if preformatted else text)
    whole = _SPACE.sub(" ", "".join(pieces)).replace(_CELL, "\t")
    return list(filter(None, map(str.strip, whole.split(_LINE))))

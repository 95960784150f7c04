"""A Word document: its paragraphs, tables and text boxes in order, and then its notes."""

import posixpath
import zipfile
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree import ElementTree

from mingshi.errors import MingshiError
from mingshi.formats import limits, webpage
from mingshi.formats.encodings import decode
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Flaw, Loss, Row
from mingshi.formats.source import BOM, COMPOUND, ZIP, Source, open_zip, parse_xml
from mingshi.text.fold import CHINESE

_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
# A text box's copy for old readers, pinyin guides, what was deleted or moved away, and tab stops.
_UNREAD = {"Fallback", "rt", "del", "moveFrom", "pPr", "rPr"}
_NOTES = ("footnotes", "endnotes", "diagramData", "comments", "header", "footer")
_OLD = (COMPOUND, b"{\\rtf")
_PICTURES = {"drawing", "pict"}


def read(source: Source, schema: Schema) -> Iterator[Row]:
    data = source.read_bytes()
    if not data.startswith((ZIP, *_OLD)) and webpage.is_page(data[:2000]):
        yield from webpage.read(source, schema)
        return
    if data.startswith(_OLD) or (source.format != "docx" and not data.startswith(ZIP)):
        raise MingshiError("is in an old format or has a password; save it as .docx, without one")
    reader = _Reader(len(data))
    try:
        text = reader.document(data)
    except (KeyError, NotImplementedError, RuntimeError) as error:
        raise MingshiError(f"is not a readable Word document ({error})") from error
    if not text.strip() and reader.has_pictures:
        raise MingshiError("holds pictures but no text; run OCR on it first")
    yield "", 0, {"text": text}
    if reader.unread:
        names = ", ".join(reader.unread)
        yield (
            "",
            0,
            Flaw(
                f"was read without the embedded {names}; save that as a file of its own",
                Loss.LEFT_OUT,
            ),
        )


class _Reader:
    """Reads a document and those embedded in it, which share one limit on their unpacked size."""

    def __init__(self, size: int) -> None:
        self._size, self._unpacked, self._depth = size, 0, 0
        self.has_pictures = False
        self.unread: list[str] = []

    def document(self, data: bytes) -> str:
        self._depth += 1
        limits.check(self._depth, limits.NESTING, "levels of nesting")
        with open_zip(data) as archive:
            self._unpacked += sum(member.file_size for member in archive.infolist())
            limits.check_expansion(self._unpacked, self._size)
            main = dict(self._related(archive, "").values())["officeDocument"]
            related = self._related(archive, main)
            texts = [self._text(archive, main, related).removeprefix("\n")]
            for wanted in _NOTES:
                for part in dict.fromkeys(
                    part for kind, part in related.values() if kind == wanted
                ):
                    note = self._text(archive, part, {}).strip()
                    if note and (wanted not in ("header", "footer") or CHINESE.search(note)):
                        texts.append(note)
        self.unread += (
            posixpath.basename(part) for kind, part in related.values() if kind == "package"
        )
        self._depth -= 1
        return "\n".join(dict.fromkeys(texts))

    def _related(self, archive: zipfile.ZipFile, part: str) -> dict[str, tuple[str, str]]:
        """Return the kind and the name of each part that this one refers to, by id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        if listing not in archive.NameToInfo:
            return {}
        return {
            each.get("Id", ""): (
                each.get("Type", "").rpartition("/")[2],
                posixpath.normpath(
                    posixpath.join("/", folder, unquote(each.get("Target", "")))
                ).lstrip("/"),
            )
            for each in parse_xml(archive.read(listing))
            if each.get("TargetMode") != "External"
        }

    def _text(
        self, archive: zipfile.ZipFile, part: str, related: dict[str, tuple[str, str]]
    ) -> str:
        root = parse_xml(archive.read(part))
        if root.tag.endswith(("}workbook", "}presentation")):
            raise MingshiError("is not a Word document, but a workbook or slides under its name")
        pieces = []
        waiting: list[ElementTree.Element] = [root]
        while waiting:
            element = waiting.pop()
            tag = element.tag.rpartition("}")[2]
            if tag == "t":
                pieces.append(element.text or "")
            elif tag == "altChunk":
                # Each is read once, however often it is referred to.
                chunks = [related.pop(key)[1] for key in element.attrib.values() if key in related]
                pieces += (f"\n{self._chunk(archive, chunk)}" for chunk in chunks)
            elif tag not in _UNREAD:
                if tag in _MARKS:
                    pieces.append(_MARKS[tag])
                elif tag == "txbxContent":  # Keep its last word apart from the text around it.
                    waiting.append(ElementTree.Element("br"))
                elif tag in _PICTURES:
                    self.has_pictures = True
                waiting += element[::-1]
        return "".join(pieces)

    def _chunk(self, archive: zipfile.ZipFile, part: str) -> str:
        data = archive.read(part)
        if data.startswith(ZIP):
            return self.document(data)
        if data.startswith(_OLD):
            self.unread.append(posixpath.basename(part))
            return ""
        if part.lower().endswith(".txt"):
            return decode(data).removeprefix(BOM)
        return webpage.whole_text(webpage.source_html(data))

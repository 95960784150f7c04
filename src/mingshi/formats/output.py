"""Write links, tags and texts in the format that the output's extension names.

With no path, each writes to standard output. With a `tally` that has problems, an earlier result
is kept, and the new one goes beside it as NAME.partial.EXT.
"""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from mingshi.errors import MingshiError
from mingshi.formats import bakeoff, delimited, excel, jsonl, parquet, sheets
from mingshi.formats.documents import Tally
from mingshi.formats.files import STDIN, StrPath
from mingshi.formats.target import check_writable, destination, replacing
from mingshi.records import Candidate, Document, Entity, Entry, Evidence, Fact, Link
from mingshi.support.extras import require

TEXT_FORMATS = ("jsonl", "json")
ENTRY_FORMATS = (*TEXT_FORMATS, "csv", "tsv", "xlsx", "table")
TAG_FORMATS = (*TEXT_FORMATS, "csv", "tsv", "xlsx", "parquet", "table")
LINK_FORMATS = (*TAG_FORMATS, "html", "ans")

_DELIMITERS = {"csv": ",", "tsv": "\t"}
_JSON_WRITERS = {"jsonl": jsonl.write_lines, "json": jsonl.write_array}
_MODEL_TAGS = {"doc": "", "entities": [Entity(0, 0, "", "")._asdict()]}
_MODEL_LINK = Link(
    *("", "", "", "other", 0.0),
    mentions=((0, 0),),
    evidence=(Evidence("", (0, 0), 0.0),),
    candidates=(Candidate("", 0.0),),
    entity="",
    facts=(Fact("", "agrees", "", "", (0, 0)),),
).to_dict()


def check_output(
    path: StrPath | None, format: str | None = None, formats: Sequence[str] = LINK_FORMATS
) -> tuple[Path | None, str]:
    """Return where and how output would be written, or say now why it cannot be."""
    target = None if path is None or str(path) == STDIN else Path(path)
    if format is None and target is not None:
        format = target.suffix[1:].lower() or "jsonl"
    elif format is None:
        format = "table" if sys.stdout.isatty() and "table" in formats else "jsonl"
    if format not in formats:
        raise MingshiError(
            f"{target or '`format=`'}: cannot write {format!r}; choose from {', '.join(formats)}"
        )
    if format == "parquet":
        require("pyarrow", "parquet")
    if target is None:
        if format in ("ans", "xlsx", "parquet"):
            raise MingshiError(f"{format} needs `path=`, to say where it goes")
    elif format == "table":
        raise MingshiError(f"{target}: a table is for the terminal; write csv or xlsx")
    else:
        check_writable(target, folder=format == "ans")
    return target, format


def write_links(
    links: Iterable[Link],
    path: StrPath | None,
    format: str | None = None,
    *,
    tally: Tally | None = None,
    entries_of: Callable[[str], Sequence[Entry]] | None = None,
) -> None:
    """With `entries_of=kb.candidates`, a report also describes the entries that were not linked."""
    target, format = check_output(path, format)
    if format == "table":
        from mingshi.formats.terminal import show_links

        show_links(list(links))
    elif format == "ans" and target:
        _write_folder(bakeoff.answers(links), destination(target, tally))
    elif format == "html":
        from mingshi.formats.report import render_report

        with replacing(target, tally) as stream:
            stream.write(render_report(list(links), entries_of).encode("utf-8", "backslashreplace"))
    elif format == "xlsx":
        with replacing(target, tally) as stream:
            excel.write(sheets.workbook(links, entries_of), stream)
    else:
        with replacing(target, tally) as stream:
            _write_links(links, stream, format)


def write_tags(
    tagged: Iterable[tuple[str, Sequence[Entity]]],
    path: StrPath | None,
    format: str | None = None,
    *,
    tally: Tally | None = None,
) -> None:
    """Stream each document's id and entities. A spreadsheet gets a row for each entity."""
    target, format = check_output(path, format, TAG_FORMATS)
    if format == "table":
        from mingshi.formats.terminal import show_tags

        show_tags(tagged)
        return
    nested = ({"doc": doc, "entities": [e._asdict() for e in found]} for doc, found in tagged)
    flat = ({"doc": doc, **entity._asdict()} for doc, found in tagged for entity in found)
    headers = ("doc", *Entity._fields)
    with replacing(target, tally) as stream:
        if format in _JSON_WRITERS:
            _JSON_WRITERS[format](nested, stream)
        elif format == "parquet":
            parquet.write(nested, _MODEL_TAGS, stream)
        elif format == "xlsx":
            excel.write({"Names 名称": (headers, flat)}, stream)
        else:
            delimited.write(flat, headers, stream, _DELIMITERS[format])


def write_entries(
    entries: Iterable[Entry], path: StrPath | None, format: str | None = None
) -> None:
    """Stream what was understood of each entry."""
    from mingshi.formats import listing  # It loads the models.

    target, format = check_output(path, format, ENTRY_FORMATS)
    rows = map(listing.understood, entries)
    if format == "table":
        from mingshi.formats.terminal import printable

        sys.stdout.writelines(f"{printable(line)}\n" for line in listing.as_lines(rows))
        return
    with replacing(target) as stream:
        if format in _JSON_WRITERS:
            _JSON_WRITERS[format](rows, stream)
        elif format == "xlsx":
            excel.write({"Entries 条目": (listing.HEADERS, map(listing.flat, rows))}, stream)
        else:
            delimited.write(map(listing.flat, rows), listing.HEADERS, stream, _DELIMITERS[format])


def write_texts(
    documents: Iterable[Document], path: StrPath | None, *, tally: Tally | None = None
) -> None:
    """Stream the text that each document's offsets index."""
    target, format = check_output(path, None, TEXT_FORMATS)
    with replacing(target, tally) as stream:
        _JSON_WRITERS[format](({"doc": each.id, "text": each.body} for each in documents), stream)


def _write_links(links: Iterable[Link], stream: IO[bytes], format: str) -> None:
    if format in _JSON_WRITERS:
        _JSON_WRITERS[format]((link.to_dict() for link in links), stream)
    elif format == "parquet":
        rows = [link.to_dict() for link in links]
        parquet.write(rows, _model_row(rows), stream)
    else:
        headers, rows = sheets.table(links)
        delimited.write(rows, headers, stream, _DELIMITERS[format])


def _model_row(rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    own = dict.fromkeys(key for row in rows for key in row if key not in _MODEL_LINK)
    return _MODEL_LINK | {key: parquet.model_value([row.get(key) for row in rows]) for key in own}


def _write_folder(files: Mapping[str, str], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        with replacing(folder / name) as stream:
            stream.write(content.encode("utf-8", "backslashreplace"))

"""Read documents, and keep count of what could not be read."""

import warnings
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mingshi.errors import MingshiError, MingshiWarning
from mingshi.formats import jsonl, limits, registry
from mingshi.formats.dating import date_of_file
from mingshi.formats.files import StrPath
from mingshi.formats.headers import Schema
from mingshi.formats.parts import Part, list_parts
from mingshi.formats.rows import Flaw, Loss, as_text, locate, plain
from mingshi.formats.source import Source
from mingshi.records import Document


@dataclass(slots=True)
class Tally:
    """`read` includes the `empty` and the `repeated`. Tallies add up with `+=`.

    `problems` has a line for each file, sheet or row that was skipped, and `ignored` names what is
    no document, such as a picture. `warnings` are about what was read all the same.
    """

    read: int = 0
    empty: int = 0
    repeated: int = 0
    problems: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def note(self, message: str, loss: Loss) -> None:
        {Loss.IGNORED: self.ignored, Loss.NONE: self.warnings}.get(loss, self.problems).append(
            message
        )

    def __iadd__(self, other: "Tally") -> "Tally":
        self.read += other.read
        self.empty += other.empty
        self.repeated += other.repeated
        self.problems += other.problems
        self.ignored += other.ignored
        self.warnings += other.warnings
        return self


@dataclass(slots=True)
class Receipt:
    """What reading one part apart from the others met with. `seen` holds each id's checksum."""

    part: Part
    tally: Tally = field(default_factory=Tally)
    seen: dict[str, int] | None = None
    flaws: list[Flaw] = field(default_factory=list)

    def read(self) -> Iterator[Document]:
        self.seen = {} if self.part.unique_ids else None
        return stream_part(self.part, self.tally, self.seen, self.flaws)


class Reading:
    """The documents of some parts. Iterate over them, or have others read parts and `settle`.

    Unreadable input raises `MingshiError`, unless there is a `tally` to note it in.
    """

    def __init__(self, parts: list[Part], tally: Tally | None = None) -> None:
        self.parts, self._tally = parts, tally
        self._seen: dict[str, int] = {}

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts)

    def __iter__(self) -> Iterator[Document]:
        yield from self.read(self.parts)
        self.close()

    def refuse_shared_ids(self) -> None:
        """Refuse one id for two texts. This makes memory grow with the number of documents."""
        self.parts = [replace(part, unique_ids=True) for part in self.parts]

    def read(self, parts: Iterable[Part]) -> Iterator[Document]:
        for part in parts:
            yield from stream_part(part, self._tally, self._seen if part.unique_ids else None)
            self.advance(part)

    def settle(self, receipt: Receipt) -> None:
        """Account for a part as if it had been read here. Receipts come in order."""
        part, tally, seen = receipt.part, receipt.tally, receipt.seen or {}
        if repeats := seen.keys() & self._seen.keys():
            if clashes := [doc for doc in repeats if seen[doc] != self._seen[doc]]:
                deque(stream_part(part, Tally(), self._seen), 0)  # Raises, and names the line.
                raise MingshiError(f"two different documents have the id {min(clashes)!r}")
            tally.repeated += len(repeats)
        self._seen.update(seen)
        if self._tally is not None:
            self._tally += tally
        else:
            for flaw in receipt.flaws:
                _report(flaw, None)
        self.advance(part)

    def advance(self, part: Part) -> None:
        """Called after each part."""

    def close(self) -> None:
        """Called after the last part."""
        self._seen = {}


def read_documents(
    paths: StrPath | Iterable[StrPath], *, tally: Tally | None = None, **options: Any
) -> Reading:
    """Stream the documents of files, folders and patterns, with the options of `list_parts`."""
    return Reading(list_parts(paths, **options), tally)


def stream_part(
    part: Part,
    tally: Tally | None = None,
    seen: dict[str, int] | None = None,
    flaws: list[Flaw] | None = None,
) -> Iterator[Document]:
    """Yield a part's documents. Parts that share `seen` refuse one id for two texts."""
    counts = tally or Tally()
    counts.ignored += part.ignored
    table_schema, file_schema = Schema.of_documents(part.columns), Schema.of_documents()
    for source in part.sources:
        schema = table_schema if source.format in registry.TABLES else file_schema
        for unit, number, values in registry.read_rows(source, registry.DOCUMENTS, schema):
            item = values if isinstance(values, Flaw) else _document(values, source, schema)
            if isinstance(item, Flaw):
                flaw = replace(item, cause=_locate(source, unit, number, item.cause))
                _report(flaw, tally)
                if flaws is not None:
                    flaws.append(flaw)
                continue
            body = item.body
            counts.read += 1
            counts.empty += not body or body.isspace()
            if seen is not None:
                counts.repeated += item.id in seen
                # Unlike `hash`, this is the same in every process.
                checksum = zlib.crc32(body.encode("utf-16", "surrogatepass"))
                if seen.setdefault(item.id, checksum) != checksum:
                    cause = f"another document already has the id {item.id!r}"
                    raise MingshiError(_locate(source, unit, number, cause))
            yield item


def _document(values: Mapping[str, Any], source: Source, schema: Schema) -> Document | Flaw:
    try:
        headers, others = schema.layout(tuple(values))
        fields = {name: as_text(values[header], "\n") for name, header in headers.items()}
        if not fields["text"] or fields["text"].isspace():
            spares = (each for each in others if schema.stands_in(each, "text"))
            if spare := next((each for each in spares if as_text(values[each]).strip()), None):
                fields["text"] = as_text(values[spare], "\n")
                others = tuple(each for each in others if each != spare)
        text, title, date = fields["text"], fields.get("title", ""), fields.get("date", "").strip()
        limits.check(len(title) + len(text), limits.DOCUMENT_CHARACTERS, "characters in a document")
        columns = {key: value for key, value in (("title", title), ("date", date)) if key in fields}
        for header in others:
            columns[f"doc_{header}" if header in columns else header] = plain(values[header])
    except MingshiError as error:
        return Flaw(str(error))
    if source.format in registry.TABLES:
        return Document(text, fields.get("id", "").strip(), title, date, columns, source.about)
    date = date or date_of_file(source.doc, text)
    return Document(text, source.doc, title, date, columns, source.about)


def _report(flaw: Flaw, tally: Tally | None) -> None:
    if tally is not None:
        tally.note(flaw.cause, flaw.loss)
    elif flaw.loss is Loss.UNREADABLE:
        raise MingshiError(flaw.cause)
    else:
        warnings.warn(flaw.cause, MingshiWarning, stacklevel=2)


def _locate(source: Source, unit: str, number: int, cause: str) -> str:
    before = jsonl.lines_before(source) if unit == "line" else 0
    return locate(source.label, unit, before + number, cause)

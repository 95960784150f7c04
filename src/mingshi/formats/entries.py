"""Read the entries of a knowledge base."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from mingshi.errors import MingshiError, MingshiWarning
from mingshi.formats import limits, opensanctions, registry, wikidata
from mingshi.formats.documents import Tally
from mingshi.formats.encodings import UNICODE, check_encoding
from mingshi.formats.entry_rows import merged, row_entries
from mingshi.formats.files import StrPath, find_files
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Flaw, Loss, Row, locate
from mingshi.formats.source import Source, plain_errors
from mingshi.names.latin.in_characters import names_to_sound_out
from mingshi.names.latin.organisations import names_to_translate, parse_organisation
from mingshi.names.latin.partial import partial_name
from mingshi.names.latin.readings import orders
from mingshi.records import Entry
from mingshi.text.fold import CHINESE

Record = Mapping[str, Any]
# How to tell each kind of export by its first record, and how to read them all.
_EXPORTS: dict[Callable[[Record], bool], Callable[[Iterable[Record]], Iterator[Entry]]] = {
    opensanctions.is_entity: opensanctions.entities,
    opensanctions.is_simple_row: opensanctions.simple_rows,
    wikidata.is_entity: wikidata.entities,
}
_FOOTER = re.compile(
    r"(?i)\s*((合\s*计|总\s*计|小计|total)[:：]?\s*$|[*※]?(注|备注|说明|制表人?|填表人|[数资][据料]来源)[:：])"
)


def read_entries(
    path: StrPath,
    *,
    encoding: str | None = None,
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    tally: Tally | None = None,
) -> list[Entry]:
    """Read a file or a folder. `columns` maps fields to headers: `{"name": "当事人"}`.

    A sheet or file that is left out, and could hold entries, is a problem in the `tally` if there
    is one, and otherwise a warning.
    """
    check_encoding(encoding)
    collector = _Collector(Schema.of_entries(columns), tally)
    for file in find_files([path]):
        source = Source(file.path, file.label, format or file.format)
        if file.clutter:
            continue
        if source.format not in registry.ENTRIES and Path(path).is_dir():
            cause = "left out, as it is in no format of a knowledge base; save it as .xlsx or .csv"
            collector.add(file.label, [("", 0, Flaw(cause, Loss.LEFT_OUT))])
            continue
        if encoding and not _is_unicode(source):
            source = replace(source, encoding=encoding)
        collector.add(file.label, registry.read_rows(source, registry.ENTRIES, collector.schema))
    return collector.finish(str(path))


def _is_unicode(source: Source) -> bool:
    """One --encoding serves the documents and the list, and is often meant for the former."""
    try:
        with plain_errors():
            return source.codec() in UNICODE and not source.sample().isascii()
    except MingshiError:
        return False


def entries_from_records(
    rows: Iterable[Mapping[str, Any]], *, columns: Mapping[str, str] | None = None
) -> list[Entry]:
    collector = _Collector(Schema.of_entries(columns))
    numbered = (
        ("record", number, row if isinstance(row, Mapping) else Flaw("is not a mapping"))
        for number, row in enumerate(rows, 1)
    )
    collector.add("the knowledge base", numbered)
    return collector.finish("the knowledge base")


def never_matching(entries: Iterable[Entry]) -> list[Entry]:
    """Return the entries with no name in Chinese, nor one that may stand for a Chinese name."""
    return [
        entry
        for entry in entries
        if not CHINESE.search(entry.name)
        and not any(map(CHINESE.search, entry.aliases))
        and not any(orders(name) or partial_name(name) for name in names_to_sound_out(entry))
        and not any(map(parse_organisation, names_to_translate(entry)))
    ]


class _Collector:
    """Gathers entries. Within its sheet or file an id has one name, but may have several rows."""

    def __init__(self, schema: Schema, tally: Tally | None = None) -> None:
        self.schema, self._tally = schema, tally
        self._entries: dict[tuple[str, str], Entry] = {}
        self._repeats: dict[tuple[str, str], list[Entry]] = {}

    def add(self, label: str, rows: Iterable[Row]) -> None:
        records = self._records(label, rows)
        if (first := next(records, None)) is None:
            return
        records = chain([first], records)
        for is_export, read in _EXPORTS.items():
            if self.schema.may_be_bare and is_export(first[2]):
                self._add_export(label, read(_all_alike(label, records, is_export)))
                return
        tables: dict[str, set[str]] = {}
        for unit, number, values in records:
            try:
                if note := _footer(values):
                    _warn(locate(label, unit, number, f"left out as a note, not an entry: {note}"))
                else:
                    self._add_row(values, tables.setdefault(unit, set()))
            except MingshiError as error:
                raise MingshiError(locate(label, unit, number, error)) from None

    def _records(self, label: str, rows: Iterable[Row]) -> Iterator[tuple[str, int, Record]]:
        for unit, number, values in rows:
            if isinstance(values, Flaw):
                self._report(locate(label, unit, number, values.cause), values.loss)
            elif "entities" in values and isinstance(values["entities"], dict):  # Wikidata's API
                yield from (
                    (unit, number, each)
                    for each in values["entities"].values()
                    if isinstance(each, dict)
                )
            else:
                yield unit, number, values

    def _report(self, message: str, loss: Loss) -> None:
        if loss is Loss.UNREADABLE:
            raise MingshiError(message)
        if loss is Loss.LEFT_OUT and self._tally is not None:
            self._tally.note(message, loss)
        else:
            _warn(message)

    def _add_export(self, label: str, entries: Iterator[Entry]) -> None:
        nameless = []
        try:
            for entry in entries:
                if entry.name:
                    self._keep(entry)
                else:
                    nameless.append(entry.id)
        except (AttributeError, KeyError, TypeError) as error:
            raise MingshiError(
                f"{label}: is not laid out as its first record is ({error!r})"
            ) from error
        if nameless:
            _warn(
                f"{label}: {len(nameless):,} left out for want of any name, such as {nameless[0]}"
            )

    def _add_row(self, values: Record, ids: set[str]) -> None:
        entries, has_id = row_entries(values, self.schema)
        is_repeated = has_id and entries[0].id in ids
        if has_id:
            ids.add(entries[0].id)
        for entry in entries:
            if is_repeated and (entry.name, entry.id) not in self._entries:
                raise MingshiError(f"the id {entry.id!r} of {entry.name} is repeated")
            if has_id or (entry.name, entry.id) not in self._entries:
                self._keep(entry)

    def _keep(self, entry: Entry) -> None:
        key = entry.name, entry.id
        if (first := self._entries.setdefault(key, entry)) is not entry:
            self._repeats.setdefault(key, [first]).append(entry)
        limits.check(len(self._entries), limits.ENTRIES, "entries")

    def finish(self, label: str) -> list[Entry]:
        self._entries |= {key: merged(rows) for key, rows in self._repeats.items()}
        entries = list(self._entries.values())
        if not entries:
            raise MingshiError(f"{label}: holds no entries")
        if foreign := never_matching(entries):
            examples = ", ".join(entry.name for entry in foreign[:3])
            _warn(
                f"{label}: no Chinese or romanised name in {len(foreign):,} of {len(entries):,} "
                f"entries ({examples}), so they never match a name written in Chinese"
            )
        return entries


def _footer(values: Mapping[str, Any]) -> str | None:
    """Return the first cell of a row such as 合计 or 制表人：…, which people put below a table."""
    first = next(iter(values.values()), None)
    return first if isinstance(first, str) and _FOOTER.match(first) else None


def _all_alike(
    label: str, records: Iterable[tuple[str, int, Record]], is_export: Callable[[Record], bool]
) -> Iterator[Record]:
    for unit, number, values in records:
        if not is_export(values):
            raise MingshiError(locate(label, unit, number, "is not of the first record's kind"))
        yield values


def _warn(message: str) -> None:
    warnings.warn(message, MingshiWarning, stacklevel=2)

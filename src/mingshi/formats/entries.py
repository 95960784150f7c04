"""Read the entries of a knowledge base."""

import re
import warnings
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from mingshi import limits
from mingshi.errors import MingshiError, MingshiWarning
from mingshi.formats import registry
from mingshi.formats.files import StrPath, find_files
from mingshi.formats.grid import ROW_NUMBER
from mingshi.formats.headers import Schema, header_key
from mingshi.formats.rows import Flaw, Row, as_text, locate
from mingshi.formats.source import Source, check_encoding
from mingshi.records import Entry, content_id
from mingshi.text.fold import CHINESE

_QUALIFIED = re.compile(r"([^(（]*)[(（]([^()（）]+)[)）]")
_ALIAS_SEPARATORS = re.compile(r"[、，,;；|｜/／\n]")
_INVISIBLE = "\0\u200b\ufeff "
_NO_ALIAS = {"", "无", "無", "暂无", "不详", "-", "--", "—", "na", "null", "none", "nan"}
# These say where a row stands, which describes nobody.
_POSITION_HEADERS = {ROW_NUMBER, "序号", "行号", "no", "index", "unnamed0"}
_FOOTER = re.compile(r"(?i)\s*((合\s*计|总\s*计|小计|total)[:：]?\s*$|(注|制表人?|填表人)[:：])")


def read_entries(
    path: StrPath,
    *,
    encoding: str | None = None,
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> list[Entry]:
    """Read a file or a folder. `columns` maps fields to headers: `{"name": "当事人"}`."""
    check_encoding(encoding)
    collector = _Collector(Schema.of_entries(columns))
    for file in find_files([path]):
        source = Source(file.path, file.label, format or file.format, encoding)
        if file.clutter:
            continue
        if source.format not in registry.ENTRIES and Path(path).is_dir():
            _warn(f"{file.label}: left out, as it is in no format of a knowledge base")
            continue
        collector.add(file.label, registry.read_rows(source, registry.ENTRIES, collector.schema))
    return collector.finish(str(path))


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
    """Return the entries with no Chinese spelling, such as a name in pinyin."""
    return [
        entry
        for entry in entries
        if not CHINESE.search(entry.name) and not any(map(CHINESE.search, entry.aliases))
    ]


class _Collector:
    """Gathers entries. An id is unique within its sheet or file, and within its name."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._entries: dict[tuple[str, str], Entry] = {}

    def add(self, label: str, rows: Iterable[Row]) -> None:
        tables: dict[str, dict[str, int]] = {}
        for unit, number, values in rows:
            try:
                if isinstance(values, Flaw):
                    if not values.harmless:
                        raise MingshiError(values.cause)
                    _warn(locate(label, unit, number, values.cause))
                elif note := _footer(values):
                    _warn(locate(label, unit, number, f"left out as a note, not an entry: {note}"))
                else:
                    self._add(values, tables.setdefault(unit, {}), number)
            except MingshiError as error:
                raise MingshiError(locate(label, unit, number, error)) from None

    def _add(self, values: Mapping[str, Any], numbers: dict[str, int], number: int) -> None:
        entry, has_id = _entry(values, self.schema)
        first = numbers.setdefault(entry.id, number)
        if first == number and (entry.name, entry.id) not in self._entries:
            self._entries[entry.name, entry.id] = entry
            limits.check(len(self._entries), limits.ENTRIES, "entries")
        elif has_id:
            raise MingshiError(f"the id {entry.id!r} of {entry.name} is repeated")

    def finish(self, label: str) -> list[Entry]:
        entries = list(self._entries.values())
        if not entries:
            raise MingshiError(f"{label}: holds no entries")
        if joined := [entry.name for entry in entries if "、" in entry.name]:
            _warn(
                f"{label}: a name with a 、, such as {joined[0]}, matches only as a whole: "
                "give each person a row, and other names the column 别名"
            )
        if foreign := never_matching(entries):
            examples = ", ".join(entry.name for entry in foreign[:3])
            _warn(
                f"{label}: no Chinese name or alias in {len(foreign):,} of {len(entries):,} "
                f"entries ({examples}), so they never match a name written in Chinese"
            )
        return entries


def _footer(values: Mapping[str, Any]) -> str | None:
    """Return the first cell of a row such as 合计 or 制表人：…, which people put below a table."""
    first = next(iter(values.values()), None)
    return first if isinstance(first, str) and _FOOTER.match(first) else None


def _entry(values: Mapping[str, Any], schema: Schema) -> tuple[Entry, bool]:
    """Return the row's entry, and whether the row gave it an id."""
    headers, others = schema.layout(tuple(values))
    fields = {field: as_text(values[header]).strip() for field, header in headers.items()}
    name, text = fields["name"].strip(_INVISIBLE), fields.get("text", "")
    if name.endswith((")", "）")) and (qualified := _QUALIFIED.fullmatch(name)):
        name, text = qualified[1].strip(), "；".join(filter(None, (qualified[2].strip(), text)))
    if not name:
        raise MingshiError("the name is empty")
    aliases = _aliases(values[headers["aliases"]]) if fields.get("aliases") else ()
    columns = []
    for header in others:
        if _is_position(header) or not (value := as_text(values[header]).strip()):
            continue
        if schema.means(str(header), "aliases"):
            aliases += _aliases(values[header])
        else:
            columns.append((str(header), value))
    entry_id = fields.get("id") or content_id(name, text, *aliases, *sorted(v for _, v in columns))
    entry = Entry(entry_id, name, text, aliases, fields.get("type", ""), tuple(columns))
    return entry, bool(fields.get("id"))


def _aliases(value: Any) -> tuple[str, ...]:
    # pandas saves a list as ['a', 'b'].
    text = as_text(value).replace("N/A", "").strip().strip("[]")
    parts = (part.strip().strip("'\"“”") for part in _ALIAS_SEPARATORS.split(text))
    return tuple(dict.fromkeys(part for part in parts if part.lower() not in _NO_ALIAS))


@lru_cache(maxsize=256)
def _is_position(header: object) -> bool:
    return header_key(str(header)) in _POSITION_HEADERS


def _warn(message: str) -> None:
    warnings.warn(message, MingshiWarning, stacklevel=2)

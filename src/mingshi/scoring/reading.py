"""Read labels from .ans files and from tables, mingshi's own output among them."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mingshi.errors import MingshiError
from mingshi.formats import registry
from mingshi.formats.encodings import check_encoding
from mingshi.formats.files import StrPath, find_files
from mingshi.formats.headers import Schema
from mingshi.formats.rows import Flaw, Loss, Row, as_text, locate
from mingshi.formats.source import Source, split_extension
from mingshi.scoring.labels import Label, Pair

_NEEDED = ("doc", "name", "label")
_HEADERS = {
    "doc": "doc doc_id 文档编号",
    "name": "name 姓名 名称",
    "label": "label 标签",
    "kind": "kind",
    "bearer": "bearer",
}
# Our CSV puts a quote before whatever a spreadsheet would take for a formula.
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")


class _LabelSchema(Schema):
    def missing(self, headers: Any, field: str | None = None) -> str:
        return "needs the columns doc, name and label"


def read_labels(path: StrPath, *, encoding: str | None = None) -> dict[Pair, Label]:
    """Return the main bearers' labels by name and document, from a file or a folder of .ans."""
    check_encoding(encoding)
    files = [file for file in find_files([path]) if not file.clutter]
    if Path(path).is_dir() and not (files := [file for file in files if file.format == "ans"]):
        raise MingshiError(f"{path}: holds no .ans files")
    schema = _LabelSchema(_HEADERS, "label", "", {})
    labels: dict[Pair, Label] = {}
    for file in files:
        source = Source(file.path, file.label, file.format, encoding)
        for unit, number, values in _rows(source, schema):
            try:
                _add(labels, _fields(values, source, schema))
            except MingshiError as error:
                raise MingshiError(locate(file.label, unit, number, error)) from None
    return labels


def _rows(source: Source, schema: Schema) -> Iterator[Row]:
    readers = {**registry.TABLES, "txt": registry.TABLES["tsv"], "ans": _read_answers}
    bearers_given = False
    for unit, number, values in registry.read_rows(source, readers, schema):
        if isinstance(values, Flaw):
            if values.loss is not Loss.UNREADABLE:
                continue
        elif "bearer" in values:
            bearers_given = True
        elif bearers_given and unit.startswith("sheet"):
            continue  # Our workbook's last sheet only indexes the rows of the others.
        yield unit, number, values


def _read_answers(source: Source, schema: Schema) -> Iterator[Row]:
    name = split_extension(source.path.name)[0]
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        cells = list(filter(None, line.split("\t" if "\t" in line else None)))
        if len(cells) == 2:
            yield "line", number, {"doc": f"{name}/{cells[0]}", "name": name, "label": cells[1]}
        elif cells:
            yield "line", number, Flaw("is not a document id and a label")


def _fields(values: Mapping[str, Any] | Flaw, source: Source, schema: Schema) -> dict[str, str]:
    if isinstance(values, Flaw):
        raise MingshiError(values.cause)
    headers = schema.layout(tuple(values)).fields
    fields = {field: as_text(values[header]).strip() for field, header in headers.items()}
    for field in _NEEDED:
        if not fields.get(field):
            raise MingshiError(f"has no {field}")
        if source.format in ("csv", "tsv"):
            fields[field] = _FORMULA_GUARD.sub("", fields[field])
    return fields


def _add(labels: dict[Pair, Label], fields: Mapping[str, str]) -> None:
    bearer = fields.get("bearer") or "0"
    if not bearer.isdecimal():
        raise MingshiError(f"the bearer {bearer[:20]!r} is not a whole number")
    if bearer.strip("0"):
        return
    name, doc = fields["name"], fields["doc"]
    label = Label.parse(fields["label"], fields.get("kind", ""))
    if (earlier := labels.setdefault((name, doc), label)) != label:
        raise MingshiError(f"{name!r} in {doc!r} is labelled {str(earlier)!r} already")

"""Downloads: the KB, in a form that `--kb` reads back, and the record of decisions."""

import io
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from fastapi import APIRouter, Response

from mingshi.formats import excel, jsonl
from mingshi.kb import KnowledgeBase
from mingshi.markup.addresses import web_address
from mingshi.store.record import Covered
from mingshi.store.refusals import Refusal
from mingshi.web.service import Served
from mingshi.web.session import Visit

_CELL_CHARACTERS = 32_766
# The record's columns, by their words' keys, and their widths.
_COLUMNS = {
    **{"number": 7, "status": 12, "name": 10, "outcome": 18, "label": 12, "meaning": 40},
    **{"title": 30, "date": 12, "url": 24, "sentence": 50, "document": 12, "reprint": 9, "was": 12},
    **{"who": 12, "when": 19, "note": 30, "overridden_by": 14, "undone_by": 12, "undone_at": 19},
}

Format = Literal["xlsx", "jsonl"]

router = APIRouter(prefix="/export")


@router.get("/kb.{format}")
def kb(service: Served, format: Format) -> Response:
    return _download("kb", format, _records(service.kb))


@router.get("/decisions.{format}")
def decisions(visit: Visit, service: Served, format: Format) -> Response:
    """A workbook has a line for each decided row, and JSON Lines one for each action."""
    with service.store.view() as view:
        actions = [
            action | {"rows": list(map(_decided_row, view.covered(action["number"])))}
            for action in view.actions()
        ]
    if format == "jsonl":
        return _download("decisions", format, actions)
    t = visit.words
    lines = [_line(action, row, t) for action in actions for row in action["rows"] or [{}]]
    widths = {t[column]: width for column, width in _COLUMNS.items()}
    return _download("decisions", format, lines, t["decisions"], widths)


def _decided_row(row: Covered) -> dict[str, Any]:
    document = row.document
    own = {"doc": document.id, "title": document.title, "date": document.date}
    rest = {field: value for field, value in row._asdict().items() if field != "document"}
    return {**own, "url": web_address(document.columns), **rest}


def _line(
    action: Mapping[str, Any], row: Mapping[str, Any], t: Mapping[str, str]
) -> dict[str, Any]:
    values = {**action, **row}
    verb = action["verb"]
    values |= {
        "status": t[f"status_{values['status']}"],
        "outcome": t[f"verb_{verb}"],
        "label": "" if verb == "other" else action["outcome"],
        "document": values["doc"],
        "reprint": t["yes"] if row.get("reprint") else "",
        "when": _plain_time(action["at"]),
        "undone_at": _plain_time(action["undone_at"] or ""),
    }
    return {t[column]: values.get(column) for column in _COLUMNS}


def _plain_time(at: str) -> str:
    return at[:19].replace("T", " ")


def _records(kb: KnowledgeBase) -> list[dict[str, str]]:
    # Bake-off ids count within a name, but those of one table must differ.
    uses = Counter(entry.id for entry in kb)
    return [
        {
            "id": entry.id if uses[entry.id] == 1 else f"{entry.name}-{entry.id}",
            "name": entry.name,
            "text": entry.text,
            "aliases": "、".join(entry.aliases),
            "type": entry.type,
            **dict(entry.columns),
        }
        for entry in kb
    ]


def _download(
    name: str,
    format: Format,
    rows: Sequence[Mapping[str, Any]],
    sheet: str = "",
    widths: Mapping[str, int] | None = None,
) -> Response:
    stream = io.BytesIO()
    if format == "jsonl":
        jsonl.write_lines(rows, stream)
    elif any(len(str(value)) > _CELL_CHARACTERS for row in rows for value in row.values()):
        raise Refusal("too_long_for_excel", name=name)
    else:
        headers = list(widths or dict.fromkeys(header for row in rows for header in row)) or [
            "name"
        ]
        excel.write({sheet or name: (headers, rows)}, stream, widths or {"text": 60})
    disposition = {"content-disposition": f'attachment; filename="{name}.{format}"'}
    return Response(stream.getvalue(), 200, disposition, "application/octet-stream")

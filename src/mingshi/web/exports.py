"""Downloads: the KB, in a form that `--kb` reads back, and the record of decisions."""

import io
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from fastapi import APIRouter, Response

from mingshi.errors import MingshiError
from mingshi.formats import excel, jsonl
from mingshi.kb import KnowledgeBase
from mingshi.web.service import Served

_CELL_CHARACTERS = 32_766

Format = Literal["xlsx", "jsonl"]

router = APIRouter(prefix="/export")


@router.get("/kb.{format}")
def kb(service: Served, format: Format) -> Response:
    return _download("kb", format, _records(service.kb))


@router.get("/decisions.{format}")
def decisions(service: Served, format: Format) -> Response:
    with service.store.view() as view:
        return _download("decisions", format, view.actions())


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


def _download(name: str, format: Format, rows: Sequence[Mapping[str, Any]]) -> Response:
    stream = io.BytesIO()
    if format == "jsonl":
        jsonl.write_lines(rows, stream)
    elif any(len(str(value)) > _CELL_CHARACTERS for row in rows for value in row.values()):
        raise MingshiError(f"{name}.xlsx: a text is too long for an Excel cell; take {name}.jsonl")
    else:
        headers = list(dict.fromkeys(header for row in rows for header in row)) or ["name"]
        excel.write({name: (headers, rows)}, stream)
    disposition = {"content-disposition": f'attachment; filename="{name}.{format}"'}
    return Response(stream.getvalue(), 200, disposition, "application/octet-stream")

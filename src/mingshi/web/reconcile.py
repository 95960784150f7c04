"""The W3C Reconciliation Service API 0.2, which OpenRefine speaks."""

from itertools import islice
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from mingshi.errors import MingshiError
from mingshi.facts.telling import told
from mingshi.formats.rows import as_text
from mingshi.linker import Linker
from mingshi.records import Document, Entry, Link
from mingshi.text.fold import name_key
from mingshi.web.api import MAX_DOCUMENTS
from mingshi.web.service import Json, Served, first_problem
from mingshi.web.standalone import small_page

# The type of every entry, since most KBs give none.
_ANY_TYPE = {"id": "entry", "name": "Entry 条目"}
_MANIFEST = {
    "versions": ["0.2"],
    "name": "mingshi",
    "identifierSpace": "urn:mingshi:entry",
    "schemaSpace": "urn:mingshi:property",
    "defaultTypes": [_ANY_TYPE],
    "batchSize": 50,
}
_PREVIEW_SIZE = {"width": 430, "height": 240}
_MOST_PREVIEWED = 10

router = APIRouter(prefix="/reconcile")


class Reference(BaseModel):
    """A cell that is itself reconciled."""

    id: str
    name: str = ""


Value = str | bool | int | float | Reference


class Property(BaseModel):
    pid: str
    v: Value | list[Value]

    def texts(self) -> list[str]:
        values = self.v if isinstance(self.v, list) else [self.v]
        return [(v.name or v.id) if isinstance(v, Reference) else as_text(v) for v in values]


class Query(BaseModel):
    query: str = ""
    type: str | list[str] = []
    limit: float = Field(10, ge=0, allow_inf_nan=False)
    properties: list[Property] = []

    def admits(self, entry: Entry) -> bool:
        types = [self.type] if isinstance(self.type, str) else self.type
        return not any(types) or not entry.type or entry.type in types or _ANY_TYPE["id"] in types


_QUERIES: TypeAdapter[dict[str, Query]] = TypeAdapter(
    Annotated[dict[str, Query], Field(max_length=MAX_DOCUMENTS)]
)


@router.get("")
def ask(service: Served, request: Request, queries: str | None = None, callback: str = "") -> Json:
    """Answer a batch of queries, or with none return the manifest."""
    if callback:
        raise MingshiError("JSONP is not served, as any site could read it: use CORS")
    if queries is None:
        service_url = str(request.url.replace(query=""))
        suggest = {"property": {"service_url": service_url, "service_path": "/properties"}}
        # A frame sends neither a header nor a cookie.
        token = f"token={request.state.token}&" if request.state.token else ""
        preview = {"url": f"{service_url}/preview?{token}id={{{{id}}}}", **_PREVIEW_SIZE}
        return Json(_MANIFEST | {"suggest": suggest, "preview": preview})
    return post(service, queries)


@router.post("")
def post(service: Served, queries: Annotated[str, Form()]) -> Json:
    """Answer a batch of queries. Each is scored alone, and its properties are read as columns."""
    try:
        batch = _QUERIES.validate_json(queries)
    except ValidationError as error:
        raise MingshiError(f"queries: {first_problem(error.errors())}") from error
    with service.linker() as linker:
        return Json({key: {"result": _candidates(linker, query)} for key, query in batch.items()})


@router.get("/properties")
def properties(prefix: str = "") -> Json:
    """Offer whatever was typed: a property's name is read as a header."""
    return Json({"result": [{"id": prefix, "name": prefix}] if prefix else []})


@router.get("/preview")
def preview(service: Served, request: Request) -> Response:
    """Show the entry whose `id` ends the address. OpenRefine leaves its & + and # unescaped."""
    asked = unquote(f"&{request.url.query}".partition("&id=")[2])
    kb = service.kb
    entries = [entry for entry in kb if kb.entity(entry) == asked]
    cut_short = (entry for entry in kb if kb.entity(entry).startswith(f"{asked}#"))
    entries = entries or list(islice(cut_short, _MOST_PREVIEWED))
    # A policy has no way to name an IPv6 address.
    origins = [origin for origin in request.state.origins if "[" not in origin]
    return small_page("preview.html", 200 if entries else 404, framed_by=origins, entries=entries)


def _candidates(linker: Linker, query: Query) -> list[dict[str, Any]]:
    cell, kb = query.query.strip(), linker.kb
    listed = bool(kb.candidates(cell))
    names = [kb.group_name(cell)] if listed else _spelled_by(linker, cell)
    if not names:
        return []
    text = told(cell, [(each.pid, said) for each in query.properties for said in each.texts()])
    links = linker.link(Document(text, about=cell if listed else None))
    found = {}
    for name in names:
        link = next((each for each in links if name_key(each.name) == name_key(name)), None)
        for entry in filter(query.admits, kb.candidates(name)):
            found[entry] = _candidate(entry, kb.entity(entry), link)
    return sorted(found.values(), key=lambda each: -each["score"])[: int(query.limit)]


def _spelled_by(linker: Linker, cell: str) -> list[str]:
    """Return the listed names that the whole cell may stand for, as a short form or in pinyin."""
    sightings = linker.sightings(Document(cell)) if name_key(cell) else []
    return [each.name for each in sightings if (0, len(cell)) in each.spans]


def _candidate(entry: Entry, entity: str, link: Link | None) -> dict[str, Any]:
    chances = dict(link.candidates if link else ())
    return {
        "id": entity,
        "name": entry.name,
        "description": entry.description,
        "type": [{"id": entry.type, "name": entry.type} if entry.type else _ANY_TYPE],
        "score": round(100 * chances.get(entry.id, 0), 2),
        "match": bool(link and (link.kind, link.label, link.review) == ("entity", entry.id, False)),
    }

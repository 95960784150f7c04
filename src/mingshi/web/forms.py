"""The forms that change the store. Each answers only once its change is on disk."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field, Json

from mingshi.errors import MingshiError
from mingshi.records import Kind
from mingshi.web.pages import WHO_COOKIE, reviewer
from mingshi.web.rendering import url
from mingshi.web.service import Served

_YEAR = 365 * 24 * 3600

Count = Annotated[int, Field(ge=0, le=10**9)]

router = APIRouter()


class _Signed(BaseModel):
    name: str
    who: str = Field("", max_length=100)
    note: str = ""


class _Place(BaseModel):
    """A row, and where the reviewer stands in the queue."""

    doc: str = ""
    bearer: Count = 0
    only: str = ""
    skip: Count = 0


class Ruling(_Signed, _Place):
    """`choice` is a kind and a label, as JSON so that a line break in an id survives the form.

    A null label means the typed `cluster`: a name may have more than the page lists.
    """

    choice: Json[tuple[Kind, str | None]]
    cluster: str = ""
    revision: str
    back: bool = False


class Joining(_Signed):
    label: str
    other_name: str
    other_label: str


class Promotion(_Signed):
    label: str
    text: str = ""


class Undoing(_Place):
    name: str
    number: Count


@router.post("/decide")
def decide(service: Served, form: Annotated[Ruling, Form()]) -> Response:
    kind, label = form.choice
    if label is None and not (label := form.cluster.strip()):
        raise MingshiError("type a cluster's label, such as Out_01")
    service.store.decide(
        form.doc,
        form.name,
        kind,
        label,
        bearer=form.bearer,
        who=form.who,
        note=form.note,
        revision=form.revision,
    )
    queue = url("/review", only=form.only, skip=form.skip)
    return _done(url("/name", name=form.name) if form.back else queue, form.who)


@router.post("/join")
def join(service: Served, form: Annotated[Joining, Form()]) -> Response:
    target = form.other_name.strip(), form.other_label.strip()
    service.store.join((form.name, form.label), target, who=form.who, note=form.note)
    return _done(url("/name", name=form.name), form.who)


@router.post("/promote")
def promote(service: Served, form: Annotated[Promotion, Form()]) -> Response:
    service.store.promote(form.name, form.label, form.text, who=form.who, note=form.note)
    return _done(url("/name", name=form.name), form.who)


@router.post("/undo")
def undo(request: Request, service: Served, form: Annotated[Undoing, Form()]) -> Response:
    who = reviewer(request)
    service.store.undo(form.number, who=who)
    row = url("/review", **form.model_dump(exclude={"number"}))
    return _done(row if form.doc else url("/name", name=form.name), who)


def _done(address: str, who: str) -> Response:
    response = RedirectResponse(address, 303)
    response.set_cookie(WHO_COOKIE, quote(who), _YEAR, httponly=True)
    return response

"""The forms that change the store. Each answers only once its change is on disk."""

from collections.abc import Callable
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field, Json

from mingshi.records import Kind, content_id
from mingshi.store.refusals import Refusal
from mingshi.web.service import Served, Service
from mingshi.web.session import WHO_COOKIE, Address, Session, Visit

_YEAR = 365 * 24 * 3600

Count = Annotated[int, Field(ge=0, le=10**9)]

router = APIRouter()


class _Signed(BaseModel):
    """`back` is where to go afterwards. The page's `nonce` tells a form that was sent twice."""

    who: str = Field("", max_length=100)
    note: str = ""
    back: Address = ""
    nonce: str = ""


class Ruling(_Signed):
    """`choice` is a kind and a label, as JSON so that a line break in an id survives the form.

    A null label means the typed `cluster`: a name may have more than the page lists.
    """

    doc: str
    name: str
    bearer: Count = 0
    choice: Json[tuple[Kind, str | None]]
    cluster: str = ""
    revision: str
    decision: Count = 0


class _OnGroup(_Signed):
    name: str
    label: str
    size: Count | None = None


class Joining(_OnGroup):
    """A typed `other_label` goes before the listed `target`. Both may be of an `other_name`."""

    target: str = ""
    other_name: str = ""
    other_label: str = ""


class Describing(_OnGroup):
    text: str = ""
    new_name: str = ""


class Undoing(_Signed):
    number: Count


@router.post("/decide")
def decide(visit: Visit, service: Served, form: Annotated[Ruling, Form()]) -> Response:
    kind, label = form.choice
    if label is None and not (label := form.cluster.strip()):
        raise Refusal("no_cluster", name=form.name, label="")
    seen = form.revision, form.decision
    row = form.doc, form.name, kind, label
    return _act(visit, service, form, service.store.decide, *row, bearer=form.bearer, seen=seen)


@router.post("/join")
def join(visit: Visit, service: Served, form: Annotated[Joining, Form()]) -> Response:
    source = form.name, form.label
    target = form.other_name.strip() or form.name, form.other_label.strip() or form.target
    return _act(visit, service, form, service.store.join, source, target, size=form.size)


@router.post("/promote")
def promote(visit: Visit, service: Served, form: Annotated[Describing, Form()]) -> Response:
    cluster, promote = (form.name, form.label, form.text), service.store.promote
    return _act(visit, service, form, promote, *cluster, new_name=form.new_name, size=form.size)


@router.post("/edit")
def edit(visit: Visit, service: Served, form: Annotated[Describing, Form()]) -> Response:
    entry = form.name, form.label, form.text
    return _act(visit, service, form, service.store.edit, *entry, new_name=form.new_name)


@router.post("/undo")
def undo(visit: Visit, service: Served, form: Annotated[Undoing, Form()]) -> Response:
    who = _signed(form.who or visit.signature)
    try:
        service.store.undo(form.number, who=who)
    except Refusal as refusal:
        if (refusal.reason, refusal.details.get("who")) != ("undone_already", who):
            raise
    return _done(visit, service, form.number, who, form.back or "/decisions")


def _act(
    visit: Session,
    service: Service,
    form: _Signed,
    method: Callable[..., int],
    *arguments: Any,
    **options: Any,
) -> Response:
    who = _signed(form.who or visit.who)
    request = content_id(repr(form)) if form.nonce else None
    number = method(*arguments, **options, who=who, note=form.note, request=request)
    visit.desk.actions.append(number)
    visit.desk.hold(None)
    return _done(visit, service, number, who, form.back or "/review")


def _signed(who: str) -> str:
    if not who.strip():
        raise Refusal("unsigned")
    return who.strip()


def _done(visit: Session, service: Service, number: int, who: str, address: str) -> Response:
    service.catch_up()
    visit.desk.notice = number
    response = RedirectResponse(address, 303)
    response.set_cookie(WHO_COOKIE, quote(who), _YEAR, httponly=True)
    return visit.keep(response)

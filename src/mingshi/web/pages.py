"""The pages to read. The queue is in review.py, and what changes the store in forms.py."""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from mingshi.records import Kind
from mingshi.store.refusals import Refusal
from mingshi.store.views import Group, View
from mingshi.web.paste import paste
from mingshi.web.rendering import asset, url
from mingshi.web.service import Served
from mingshi.web.session import PAGE_SIZE, Address, Count, Visit

_PREVIEW_SIZE = 3

router = APIRouter()


@router.get("/")
def names(visit: Visit, service: Served, search: str = "", start: Count = 0) -> Response:
    if not service.has_store:
        return paste(visit)
    with service.store.view() as view:
        return visit.page(
            "names.html",
            view,
            names=view.names(search, PAGE_SIZE + 1, start),
            totals=view.totals(),
            waiting=view.waiting(),
            search=search,
            start=start,
        )


@router.get("/name")
def one_name(visit: Visit, service: Served, name: str, start: Count = 0) -> Response:
    """Show a name's entries and clusters, each with its latest documents."""
    with service.store.view() as view:
        groups = view.groups(name, PAGE_SIZE + 1, start)
        shown = [
            (group, view.description(group), view.members(group, _PREVIEW_SIZE))
            for group in groups[:PAGE_SIZE]
        ]
        return visit.page(
            "name.html",
            view,
            name=view.kb.group_name(name),
            groups=shown,
            merges=view.merges(name, PAGE_SIZE),
            waiting=view.waiting(name),
            start=start,
            more=len(groups) > PAGE_SIZE,
        )


@router.get("/person")
def person(
    visit: Visit,
    service: Served,
    name: str,
    kind: Kind,
    label: str = "",
    start: Count = 0,
    other: str = "",
) -> Response:
    """Show an entry, a cluster or Other, with its documents by date.

    A cluster may be joined to its namesakes, or to the bearers of an `other` name.
    """
    with service.store.view() as view:
        try:
            group = view.group(name, kind, label)
        except Refusal:  # It has been joined to another, or taken back.
            return RedirectResponse(url("/name", name=name), 303)
        is_entry = kind == "entity"
        return visit.page(
            "person.html",
            view,
            group=group,
            description=view.description(group),
            profile=view.profile(group),
            entry=view.entry(name, label) if is_entry else None,
            editable=is_entry and view.is_editable(name, label),
            links=view.members(group, PAGE_SIZE, start),
            targets=_join_targets(view, group, other.strip()) if kind == "out" else [],
            other=other.strip(),
            start=start,
        )


def _join_targets(view: View, group: Group, name: str) -> list[tuple[str, str]]:
    others = view.groups(name or group.name, PAGE_SIZE)
    return [
        (other.label, view.description(other))
        for other in others
        if other.entity not in (None, group.entity)
    ]


@router.get("/document")
def document(visit: Visit, service: Served, doc: str, back: Address = "") -> Response:
    """Show a document whole. No key decides anything here."""
    with service.store.view() as view:
        document, links = view.document(doc)
        return visit.page("document.html", view, document=document, links=links, back=back)


@router.get("/decisions")
def decisions(visit: Visit, service: Served, start: Count = 0) -> Response:
    with service.store.view() as view:
        actions = view.actions(PAGE_SIZE + 1, start)
        shown = [(each, view.covered(each["number"], 1) if each["doc"] else []) for each in actions]
        return visit.page("decisions.html", view, actions=shown, start=start)


@router.get("/decision")
def decision(visit: Visit, service: Served, number: Count, start: Count = 0) -> Response:
    """Show every row that an action covers, and those that it drew along."""
    with service.store.view() as view:
        return visit.page(
            "decision.html",
            view,
            action=view.action(number),
            rows=view.covered(number, PAGE_SIZE + 1, start),
            moved=view.moved(number, PAGE_SIZE),
            start=start,
        )


@router.get("/style.css")
async def style() -> Response:
    return Response(asset("style.css"), media_type="text/css")


@router.get("/keys.js")
async def keys() -> Response:
    return Response(asset("keys.js"), media_type="text/javascript")

"""The pages to read. Those that change the store are in forms.py."""

from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import HTMLResponse

from mingshi.store.actions import login_name
from mingshi.web.choices import choices
from mingshi.web.rendering import asset, choose_language, render, words
from mingshi.web.service import Served

WHO_COOKIE = "mingshi_who"
_PAGE_SIZE = 50
_PREVIEW_SIZE = 3

Count = Annotated[int, Query(ge=0, le=10**9)]

router = APIRouter()


def page(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    language = choose_language(request.headers.get("accept-language", ""))
    html = render(
        template,
        t=words(language),
        language=language,
        has_store=request.app.state.service.has_store,
        page_size=_PAGE_SIZE,
        **values,
    )
    return HTMLResponse(html.encode("utf-8", "replace"), status)


def reviewer(request: Request) -> str:
    return unquote(request.cookies.get(WHO_COOKIE, "")) or login_name()


@router.get("/")
def names(request: Request, service: Served, search: str = "", start: Count = 0) -> Response:
    if not service.has_store:
        return paste(request)
    with service.store.view() as view:
        return page(
            request,
            "names.html",
            names=view.names(search, _PAGE_SIZE + 1, start),
            totals=view.totals(),
            waiting=view.waiting(),
            search=search,
            start=start,
        )


@router.get("/name")
def one_name(
    request: Request, service: Served, name: str, kind: str = "", label: str = "", start: Count = 0
) -> Response:
    """Show a page of a name's entries and clusters, or a page of the documents of one."""
    with service.store.view() as view:
        groups = view.groups(name)
        if kind:
            groups = [group for group in groups if (group.kind, group.label) == (kind, label)]
            shown = [(group, view.members(name, group, _PAGE_SIZE, start)) for group in groups]
            count = sum(group.size for group in groups)
        else:
            listed = groups[start : start + _PAGE_SIZE]
            shown = [(group, view.members(name, group, _PREVIEW_SIZE)) for group in listed]
            count = len(groups)
        return page(
            request,
            "name.html",
            name=view.kb.group_name(name),
            descriptions={entry.id: entry.description for entry in view.kb.candidates(name)},
            groups=shown,
            merges=view.merges(name),
            waiting=view.waiting(name),
            who=reviewer(request),
            kind=kind,
            label=label,
            start=start,
            more=start + _PAGE_SIZE < count,
        )


@router.get("/review")
def review(
    request: Request,
    service: Served,
    only: str = "",
    skip: Count = 0,
    doc: str = "",
    name: str = "",
    bearer: Count = 0,
    back: bool = False,
) -> Response:
    """Ask about one row: that of `doc` and `name`, or the queue's next, perhaps `only` a name's."""
    who = reviewer(request)
    with service.store.view() as view:
        case = view.case(doc, name, bearer) if doc else view.next_case(only, skip)
        return page(
            request,
            "review.html",
            case=case,
            choices=choices(view, case) if case else [],
            waiting=view.waiting(only),
            last=view.last_action(who),
            revision=view.revision,
            who=who,
            only=only,
            skip=skip,
            back=back,
        )


@router.get("/decisions")
def decisions(request: Request, service: Served, start: Count = 0) -> Response:
    with service.store.view() as view:
        actions = view.actions(_PAGE_SIZE + 1, start)
    return page(request, "decisions.html", actions=actions, start=start)


@router.get("/paste")
def paste(request: Request) -> Response:
    return page(request, "paste.html", text="", links=None)


@router.post("/paste")
def link_pasted(request: Request, service: Served, text: Annotated[str, Form()] = "") -> Response:
    with service.linker() as linker:
        return page(request, "paste.html", text=text, links=linker.link(text))


@router.get("/style.css")
async def style() -> Response:
    return Response(asset("style.css"), media_type="text/css")


@router.get("/keys.js")
async def keys() -> Response:
    return Response(asset("keys.js"), media_type="text/javascript")

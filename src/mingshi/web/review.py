"""The queue: one row at a time, with all that deciding it needs."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse

from mingshi.store.views import View
from mingshi.web.choices import choices
from mingshi.web.comparison import comparison
from mingshi.web.desks import Desk
from mingshi.web.rendering import url
from mingshi.web.service import Served
from mingshi.web.session import Address, Count, Visit

router = APIRouter()


@router.get("/review")
def review(
    visit: Visit,
    service: Served,
    only: str = "",
    doc: str = "",
    name: str = "",
    bearer: Count = 0,
    back: Address = "",
    again: bool = False,
) -> Response:
    """Ask about one row: that of `doc` and `name`, or the queue's next, perhaps `only` a name's.

    `again` offers what was skipped, and if need be what another browser has open.
    """
    desk, desks = visit.desk, service.desks
    if again:
        desk.skipped.clear()
    with service.store.view() as view:
        case = view.case(doc, name, bearer) if doc else desks.next_case(desk, view, only)
        if again and not case:
            case = desks.next_case(desk, view, only, shared=True)
        desk.hold(case)
        asked: dict[str, Any] = {}
        if case:
            link = case.link
            row = {"doc": case.version, "name": link.name, "bearer": link.bearer}
            asked = {
                "here": url("/review", **row, only=only, back=back),
                "choices": (offered := choices(view, case)),
                "comparison": comparison(service.store, view, link, offered),
            }
        return visit.page(
            "review.html",
            view,
            case=case,
            waiting=view.waiting(only),
            last=_last_action(desk, view),
            only=only,
            back=back or url("/review", only=only),
            **asked,
        )


@router.post("/skip")
def skip(
    visit: Visit,
    service: Served,
    doc: Annotated[str, Form()],
    name: Annotated[str, Form()],
    bearer: Annotated[int, Form(ge=0, le=10**9)] = 0,
    back: Annotated[Address, Form()] = "",
) -> Response:
    with service.store.view() as view:
        visit.desk.skipped.add(view.case(doc, name, bearer).question)
    return visit.keep(RedirectResponse(back or "/review", 303))


def _last_action(desk: Desk, view: View) -> dict[str, Any] | None:
    """Only what this browser did is a key press from being undone."""
    actions = map(view.action, reversed(desk.actions))
    return next((action for action in actions if not action["undone_at"]), None)

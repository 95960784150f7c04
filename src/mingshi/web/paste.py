"""Link a pasted text, without storing it."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from mingshi.web.service import Served
from mingshi.web.session import Session, Visit

# As a form, this many Chinese characters stay below the size that the server reads.
MAX_PASTED = 100_000

router = APIRouter()


@router.get("/paste")
def paste(visit: Visit) -> Response:
    return visit.page("paste.html", text="", links=None, limit=MAX_PASTED, refused=False)


@router.post("/paste")
def link_pasted(visit: Visit, service: Served, text: Annotated[str, Form()] = "") -> Response:
    text = text.replace("\r\n", "\n")  # As it was before the browser sent it.
    if len(text) > MAX_PASTED:
        return too_long(visit, text)
    with service.linker() as linker:
        links, kb = linker.link(text), linker.kb
    return visit.page("paste.html", text=text, links=links, kb=kb, limit=MAX_PASTED, refused=False)


def too_long(visit: Session, text: str = "") -> Response:
    return visit.page(
        "paste.html", None, 413, text=text, links=None, limit=MAX_PASTED, refused=True
    )

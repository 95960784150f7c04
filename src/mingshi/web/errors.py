"""Say what went wrong: to programs in JSON, and to people on a page that leads back."""

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter, ValidationError
from starlette.exceptions import HTTPException

from mingshi.markup.ids import short_ids
from mingshi.store.database import StoreUnavailable
from mingshi.store.refusals import Refusal
from mingshi.web.paste import too_long
from mingshi.web.rendering import moment
from mingshi.web.service import Json, first_problem
from mingshi.web.session import Address, Session

_CONFLICTS = ("decided_already", "undone_already", "kb_changed", "cluster_changed")
_TYPED = ("who", "note", "text", "new_name", "target", "other_label", "cluster")


async def explain(request: Request, error: Exception) -> Response:
    status, cause = _cause(error)
    path = request.url.path
    if "text/html" not in request.headers.get("accept", "") or path.startswith("/api"):
        return Json({"detail": cause}, status)
    visit = Session(request)
    if path == "/paste" and status == 400 and isinstance(error, HTTPException):
        return too_long(visit)  # The form's parser gave up before the text could be counted.
    form = await _form(request) if status != 400 or isinstance(error, Refusal) else {}
    typed = {name: form[name] for name in _TYPED if form.get(name)}
    back = _address(form.get("here", "")) or "/"
    visit.desk.draft = back, typed
    if isinstance(error, Refusal):
        message, cause = _in_words(visit, error), ""
    else:
        message = visit.words.get(f"error_{status}", visit.words["error_400"])
    note = typed.get("note", "")
    return visit.page(
        "error.html", None, status, message=message, cause=cause, note=note, back=back
    )


def _cause(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        if isinstance(error.body, bytes):
            return 422, "body: send JSON, with the header Content-Type: application/json"
        return 422, first_problem(error.errors())
    if isinstance(error, Refusal) and error.reason in _CONFLICTS:
        return 409, str(error)
    return 503 if isinstance(error, StoreUnavailable) else 400, str(error)


def _in_words(visit: Session, refusal: Refusal) -> str:
    details = dict(refusal.details)
    if refusal.reason == "decided_already":
        outcome = visit.words["other"] if details["verb"] == "other" else details["outcome"]
        details |= {"at": moment(details["at"]), "outcome": f"{outcome} {details['meaning']}"}
    return short_ids(visit.words[f"refusal_{refusal.reason}"].format(**details))


async def _form(request: Request) -> dict[str, str]:
    try:
        form = await request.form()
    except (HTTPException, RuntimeError):  # It could not be parsed, which was the error.
        return {}
    return {name: value for name, value in form.items() if isinstance(value, str)}


def _address(given: str) -> str:
    try:
        return TypeAdapter(Address).validate_python(given)
    except ValidationError:
        return ""

"""The token: programs send it each time, and a browser trades it for a cookie."""

import hmac
from urllib.parse import quote, urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from mingshi.web.rendering import choose_language, words
from mingshi.web.standalone import small_page

# These answer with nothing from the KB or the store.
_TOKEN_FREE = ("/health", "/reconcile/properties")
_CHALLENGE = {"www-authenticate": "Bearer"}


def check_token(request: Request, token: str, extra: Response) -> Response | None:
    """Return the answer that takes the route's place, if any. A cookie is set on `extra`."""
    if request.scope["path"] in _TOKEN_FREE:
        return None
    cookie, key = _cookie(request, token)
    in_address = request.query_params.get("token", "").strip()
    bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
    if _equal(in_address, token):
        extra.set_cookie(cookie, key, httponly=True)
    elif not _equal(bearer, token) and not _equal(request.cookies.get(cookie, ""), key):
        return _ask_for_token(request, wrong=bool(in_address) or cookie in request.cookies)
    # OpenRefine's frames keep no cookie, and have no address bar.
    if (
        in_address
        and request.method == "GET"
        and _wants_a_page(request)
        and not reconciles(request)
    ):
        path, query = _without_token(request)
        return RedirectResponse(f"{path}?{urlencode(query)}" if query else path, 303)
    return None


def reconciles(request: Request) -> bool:
    return bool(request.scope["path"].split("/")[:2] == ["", "reconcile"])


def _cookie(request: Request, token: str) -> tuple[str, str]:
    """Browsers send a host's cookies to all its ports, so ours names one and hides the token."""
    host = request.headers.get("host", "")
    port = host.rpartition(":")[2]
    name = f"mingshi_{port}" if port.isascii() and port.isdecimal() else "mingshi"
    return name, hmac.digest(token.encode(), host.encode(), "sha256").hex()


def _equal(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


def _wants_a_page(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


def _without_token(request: Request) -> tuple[str, list[tuple[str, str]]]:
    """One slash only: a browser reads //name as another site."""
    query = [pair for pair in request.query_params.multi_items() if pair[0] != "token"]
    return "/" + quote(request.scope["path"].lstrip("/")), query


def _ask_for_token(request: Request, wrong: bool) -> Response:
    if not _wants_a_page(request):
        cause = "give the token: add ?token=TOKEN to the address, or send it as a bearer token"
        raise HTTPException(401, cause, _CHALLENGE)
    language = choose_language(request.headers.get("accept-language", ""))
    path, query = _without_token(request) if request.method == "GET" else ("/", [])
    said = words(language, "token.toml")
    page = small_page(
        "token.html", 401, t=said, language=language, wrong=wrong, path=path, query=query
    )
    page.headers.update(_CHALLENGE)
    return page

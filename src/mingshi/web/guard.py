"""Decide who may ask, before any route sees a request."""

import ipaddress
import secrets
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mingshi.web.service import Json

MAX_BODY_BYTES = 4_000_000
_OPENREFINE = [f"http://{host}:3333" for host in ("127.0.0.1", "localhost", "[::1]")]
_TOKEN_COOKIE = "mingshi_token"
# These answer with nothing from the KB or the store.
_TOKEN_FREE = ("/health", "/reconcile/properties")
_HEADERS = {
    "content-security-policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
    "vary": "Origin",
}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Checks Host, Origin, the token and the body's size. `origins` may call /reconcile."""

    def __init__(self, app: ASGIApp, token: str | None, origins: Iterable[str]) -> None:
        self._app = app
        self._token = token
        self._origins = {*_OPENREFINE, *(origin.rstrip("/") for origin in origins)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        # Collects the headers that any answer to this request gets.
        extra = Response(headers=_HEADERS, status_code=204)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *extra.raw_headers]
            await send(message)

        app = self._app
        try:
            self._check_host(request)
            if self._check_origin(request, extra) and request.method == "OPTIONS":
                app = Response(status_code=204)
            else:
                self._check_token(request, extra)
                receive = await _buffered(request)
        except HTTPException as refusal:
            app = Json({"detail": refusal.detail}, refusal.status_code, refusal.headers)
        await app(scope, receive, send_with_headers)

    def _check_host(self, request: Request) -> None:
        """A site may point its own name at 127.0.0.1, and would then count as this origin."""
        try:
            host = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
        except ValueError:
            host = ""
        if not self._token and not is_loopback(host):
            raise HTTPException(403, "without a token, the Host must be 127.0.0.1 or localhost")

    def _check_origin(self, request: Request, extra: Response) -> bool:
        """Return whether the request comes from another origin that is allowed."""
        headers = request.headers
        origin = headers.get("origin")
        reconciles = request.scope["path"].split("/")[:2] == ["", "reconcile"]
        if origin is None:
            # A browser sends no Origin with another site's images, scripts and frames.
            foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
            visit = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
            if foreign and not visit and not reconciles:
                raise HTTPException(403, "another site may not use this server")
            return False
        if origin in (f"{scheme}://{headers.get('host')}" for scheme in ("http", "https")):
            return False
        if not reconciles or origin not in self._origins:
            raise HTTPException(403, f"the origin {origin!r} may not use this address")
        extra.headers["access-control-allow-origin"] = origin
        extra.headers["access-control-allow-methods"] = "GET, POST"
        extra.headers["access-control-allow-headers"] = "Authorization, Content-Type"
        return True

    def _check_token(self, request: Request, extra: Response) -> None:
        if not self._token or request.scope["path"] in _TOKEN_FREE:
            return
        token = self._token.encode()
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        cookie = request.cookies.get(_TOKEN_COOKIE, "")
        if secrets.compare_digest(request.query_params.get("token", "").encode(), token):
            extra.set_cookie(_TOKEN_COOKIE, self._token, httponly=True)
        elif not any(secrets.compare_digest(each.encode(), token) for each in (bearer, cookie)):
            raise HTTPException(
                401,
                "give the token: add ?token=TOKEN to the address, or send it as a bearer token",
                {"www-authenticate": "Bearer"},
            )


async def _buffered(request: Request) -> Receive:
    """Read the body, or refuse it as too large, and return a way to read it again."""
    too_large = HTTPException(413, f"the body is over the limit of {MAX_BODY_BYTES:,} bytes")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    while True:
        message = await request.receive()
        body += message.get("body", b"")
        if len(body) > MAX_BODY_BYTES:
            raise too_large
        if message["type"] == "http.disconnect":
            raise HTTPException(400, "the body was cut short")
        if not message.get("more_body"):
            break
    pending: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def receive() -> Message:
        return pending.pop() if pending else await request.receive()

    return receive

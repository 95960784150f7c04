"""Decide who may ask, before any route sees a request."""

import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mingshi.web.access import check_token, reconciles
from mingshi.web.service import Json
from mingshi.web.standalone import POLICY_HEADER

MAX_BODY_BYTES = 4_000_000
_OPENREFINE = [f"http://{host}:3333" for host in ("127.0.0.1", "localhost", "[::1]")]
_HEADERS = {
    POLICY_HEADER: "default-src 'none'; style-src 'self'; script-src 'self'; "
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
        request.state.token, request.state.origins = self._token, self._origins
        # Collects the headers that any answer to this request gets.
        extra = Response(headers=_HEADERS, status_code=204)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = message.get("headers", ())
                if POLICY_HEADER.encode() in dict(own):
                    del extra.headers[POLICY_HEADER]
                message["headers"] = [*own, *extra.raw_headers]
            await send(message)

        app = self._app
        try:
            self._check_host(request)
            if self._check_origin(request, extra) and request.method == "OPTIONS":
                app = Response(status_code=204)
            elif self._token and (answer := check_token(request, self._token, extra)):
                app = answer
            else:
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
        if origin is None:
            # A browser sends no Origin with another site's images, scripts and frames.
            foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
            visit = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
            if foreign and not visit and not reconciles(request):
                raise HTTPException(403, "another site may not use this server")
            return False
        if origin in (f"{scheme}://{headers.get('host')}" for scheme in ("http", "https")):
            return False
        if not reconciles(request) or origin not in self._origins:
            raise HTTPException(403, f"the origin {origin!r} may not use this address")
        extra.headers["access-control-allow-origin"] = origin
        extra.headers["access-control-allow-methods"] = "GET, POST"
        extra.headers["access-control-allow-headers"] = "Authorization, Content-Type"
        return True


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

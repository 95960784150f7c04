"""Pages that carry their own style and script, and load nothing."""

import base64
import hashlib
from collections.abc import Iterable
from typing import Any

from starlette.responses import HTMLResponse

from mingshi.web.rendering import asset, render

POLICY_HEADER = "content-security-policy"


def policy(style: str, script: str = "") -> str:
    """Return a content security policy that allows just these to be inline."""
    scripts = f"; script-src {_digest(script)}" if script else ""
    return f"default-src 'none'; base-uri 'none'; style-src {_digest(style)}{scripts}"


def small_page(
    template: str, status: int = 200, *, framed_by: Iterable[str] = (), **values: Any
) -> HTMLResponse:
    """For a browser that has no cookie, and so could not fetch a stylesheet."""
    style = asset("small.css")
    ancestors = " ".join(sorted(framed_by)) or "'none'"
    rules = f"{policy(style)}; img-src data:; form-action 'self'; frame-ancestors {ancestors}"
    html = render(template, style=style, **values)
    return HTMLResponse(html.encode("utf-8", "replace"), status, {POLICY_HEADER: rules})


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"

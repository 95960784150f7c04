"""Small pages that carry their own style, and load nothing."""

from collections.abc import Iterable
from typing import Any

from starlette.responses import HTMLResponse

from mingshi.markup.templates import policy
from mingshi.web.rendering import asset, render

POLICY_HEADER = "content-security-policy"


def small_page(
    template: str, status: int = 200, *, framed_by: Iterable[str] = (), **values: Any
) -> HTMLResponse:
    """For a browser that has no cookie, and so could not fetch a stylesheet."""
    style = asset("small.css")
    ancestors = " ".join(sorted(framed_by)) or "'none'"
    rules = f"{policy(style)}; img-src data:; form-action 'self'; frame-ancestors {ancestors}"
    html = render(template, style=style, **values)
    return HTMLResponse(html.encode("utf-8", "replace"), status, {POLICY_HEADER: rules})

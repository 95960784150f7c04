"""Who is asking, in which language, and the page that answers them."""

import secrets
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Depends, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import Field

from mingshi.people.page.render import profile_words
from mingshi.store.actions import login_name
from mingshi.store.views import View
from mingshi.web.desks import Desk
from mingshi.web.guard import is_loopback
from mingshi.web.rendering import choose_language, render, words

WHO_COOKIE = "mingshi_who"
PAGE_SIZE = 50
_DESK_COOKIE = "mingshi_desk"

Count = Annotated[int, Query(ge=0, le=10**9)]
# An address on this server, or none.
Address = Annotated[str, Field(pattern=r"^(/([a-z?][!-~]*)?)?$")]


class Session:
    def __init__(self, request: Request) -> None:
        self._request = request
        self.language = choose_language(request.headers.get("accept-language", ""))
        self.words = words(self.language)
        self.desk: Desk = request.app.state.service.desks.get(request.cookies.get(_DESK_COOKIE))
        self.signature = unquote(request.cookies.get(WHO_COOKIE, ""))

    @property
    def who(self) -> str:
        """The name to offer. The server's account is a fair guess only on the server itself."""
        is_local = is_loopback(self._request.url.hostname or "")
        return self.signature or (login_name() if is_local else "")

    def page(
        self, template: str, view: View | None = None, status: int = 200, **values: Any
    ) -> Response:
        """With a `view`, the page confirms the desk's last action."""
        url, desk = self._request.url, self.desk
        values.setdefault("here", f"{url.path}?{url.query}" if url.query else url.path)
        if view:
            values["kb"] = view.kb
        notice, draft = None, {}
        if view and desk.notice:
            notice, desk.notice = view.action(desk.notice), None
        if view and desk.draft[0] == values["here"]:
            draft, desk.draft = desk.draft[1], ("", {})
        html = render(
            template,
            t=self.words,
            p=profile_words(self.language),
            language=self.language,
            has_store=self._request.app.state.service.has_store,
            page_size=PAGE_SIZE,
            who=draft.get("who", self.who),
            signature=self.signature,
            notice=notice,
            behind=bool(view and notice and view.is_behind(notice["name"])),
            draft=draft,
            nonce=secrets.token_hex(8),
            **values,
        )
        return self.keep(HTMLResponse(html.encode("utf-8", "replace"), status))

    def keep(self, response: Response) -> Response:
        response.set_cookie(_DESK_COOKIE, self.desk.id, httponly=True)
        return response


Visit = Annotated[Session, Depends(Session)]

"""What routes share: the linker, the store if there is one, and JSON in and out."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request
from fastapi.responses import JSONResponse

from mingshi.kb import KnowledgeBase
from mingshi.linker import Linker
from mingshi.store import Store
from mingshi.web.desks import Desks
from mingshi.web.upkeep import Upkeep


class Service:
    def __init__(self, source: Store | Linker) -> None:
        self._source = source
        self.has_store = isinstance(source, Store)
        self._lock = source.engine_lock if isinstance(source, Store) else threading.Lock()
        self._upkeep = Upkeep(source) if isinstance(source, Store) else None
        self.desks = Desks()

    def catch_up(self) -> None:
        """Have the store's undecided rows follow its decisions, without waiting for that."""
        if self._upkeep:
            self._upkeep.wake()

    @property
    def kb(self) -> KnowledgeBase:
        return self._source.kb

    @property
    def store(self) -> Store:
        if not isinstance(self._source, Store):
            raise HTTPException(404, "this page needs a store: run mingshi serve --store FILE")
        return self._source

    @contextmanager
    def linker(self) -> Iterator[Linker]:
        """Lend the linker to one thread at a time: an engine need not be thread-safe."""
        with self._lock:
            yield self._source.linker if isinstance(self._source, Store) else self._source


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        # A lone surrogate becomes \udXXX, which is also how JSON spells it.
        return json.dumps(content, ensure_ascii=False).encode("utf-8", "backslashreplace")


def first_problem(errors: Any) -> str:
    """Return the place and cause of pydantic's first complaint, without echoing the input."""
    error = errors[0]
    place = ".".join(map(str, error["loc"]))
    return f"{place}: {error['msg']}" if place else str(error["msg"])

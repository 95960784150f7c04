"""Put the routes behind the guard, and turn errors into answers that say why."""

from collections.abc import Iterable
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from mingshi.errors import MingshiError
from mingshi.linker import Linker
from mingshi.store import Store
from mingshi.web import api, exports, forms, pages, paste, reconcile, review
from mingshi.web.errors import explain
from mingshi.web.guard import Guard
from mingshi.web.service import Service


def create_app(
    source: Store | Linker, *, token: str | None = None, origins: Iterable[str] = ()
) -> FastAPI:
    """Return the server's application. Without a `token` it answers to loopback names only."""
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(title="mingshi", version=version("mingshi"), docs_url=None, redoc_url=None)
    app.state.service = Service(source)
    with app.state.service.linker() as linker:
        linker.engine.tag(["名实"])  # Loads the models now, so that no request waits for them.
    if isinstance(source, Store):
        source.upgrade()
        app.state.service.catch_up()
    app.include_router(api.router)
    app.include_router(reconcile.router)
    for module in (pages, review, paste, forms, exports):
        app.include_router(module.router, include_in_schema=False)
    for kind in (MingshiError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, explain)
    app.add_middleware(Guard, token=token, origins=origins)
    return app

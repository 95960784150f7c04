"""Put the routes behind the guard, and turn errors into answers that say why."""

from collections.abc import Iterable
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from mingshi.errors import MingshiError
from mingshi.linker import Linker
from mingshi.store import Store
from mingshi.store.database import StoreUnavailable
from mingshi.web import api, exports, forms, pages, reconcile
from mingshi.web.guard import Guard
from mingshi.web.service import Json, Service, first_problem


def create_app(
    source: Store | Linker, *, token: str | None = None, origins: Iterable[str] = ()
) -> FastAPI:
    """Return the server's application. Without a `token` it answers to loopback names only."""
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(title="mingshi", version=version("mingshi"), docs_url=None, redoc_url=None)
    app.state.service = Service(source)
    with app.state.service.linker() as linker:
        linker.engine.tag(["名实"])  # Loads the models now, so that no request waits for them.
    app.include_router(api.router)
    app.include_router(reconcile.router)
    for module in (pages, forms, exports):
        app.include_router(module.router, include_in_schema=False)
    for kind in (MingshiError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guard, token=token, origins=origins)
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, cause = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        status, cause = 422, first_problem(error.errors())
        if isinstance(error.body, bytes):
            cause = "body: send JSON, with the header Content-Type: application/json"
    else:
        status, cause = 503 if isinstance(error, StoreUnavailable) else 400, str(error)
    if "text/html" in request.headers.get("accept", "") and not request.url.path.startswith("/api"):
        return pages.page(request, "error.html", status, cause=cause)
    return Json({"detail": cause}, status)

"""mingshi serve: the review page and the HTTP API."""

from pathlib import Path
from typing import Annotated

import typer

from mingshi.cli.messages import say
from mingshi.cli.options import Encoding, KbColumns, read_kb
from mingshi.errors import MingshiError
from mingshi.support.extras import require

# How long a decision waits for a run of `mingshi link` on the same store.
_PATIENCE_SECONDS = 30


def serve(
    store: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The store to review, with its KB.")
    ] = None,
    kb: Annotated[
        Path | None,
        typer.Option("--kb", metavar="KB", help="Serve only the paste box and the API, for this."),
    ] = None,
    host: Annotated[
        str, typer.Option("--host", metavar="HOST", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes a free one.")
    ] = 8000,
    token: Annotated[
        str | None,
        typer.Option(envvar="MINGSHI_TOKEN", help="The secret to ask for, in place of a new one."),
    ] = None,
    no_token: Annotated[
        bool, typer.Option("--no-token", help="Let in every account on this machine.")
    ] = False,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="Another site that may call /reconcile. Repeatable."),
    ] = None,
    engine: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --kb: default or template.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="With --kb: what mingshi train wrote.")
    ] = None,
    encoding: Encoding = None,
    kb_column: KbColumns = None,
) -> None:
    """Review results in a browser, and link over HTTP."""
    for module in ("fastapi", "jinja2", "python_multipart", "uvicorn"):
        require(module, "server")
    from mingshi.formats import Tally
    from mingshi.linker import Linker
    from mingshi.store import Store
    from mingshi.web.app import create_app
    from mingshi.web.server import choose_token, listen, run

    secret = choose_token(host, token, no_token)
    source: Store | Linker
    if store and not (kb or engine or model):
        source = Store(store, create=False, patience=_PATIENCE_SECONDS)
    elif kb and not store:
        entries = read_kb(kb, encoding, kb_column, tally := Tally())
        if tally.problems:  # Its clients would never hear that listed people are missing.
            raise MingshiError(f"{tally.problems[0]}. Mend or remove it: only a whole KB is served")
        source = Linker(entries, engine=engine or "default", model=model)
    else:
        raise MingshiError(
            "give either --store FILE, which remembers its KB and engine, or --kb KB"
        )
    app = create_app(source, token=secret, origins=allow_origin or ())
    listener, address = listen(host, port)
    if token:  # It outlives this run, so it stays out of logs.
        address += " and give your token"
    elif secret:
        address += f"/?token={secret}"
    say(f"Open {address} (Ctrl-C stops the server)")
    run(app, listener)

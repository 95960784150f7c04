"""Listen on an address, if it is safe to."""

import re
import socket

import uvicorn
from fastapi import FastAPI

from mingshi.errors import MingshiError
from mingshi.web.guard import is_loopback

# What an address, a header and a cookie can all hold as it is.
_TOKEN = re.compile(r"[A-Za-z0-9._~-]+")


def check_access(host: str, token: str | None) -> None:
    if token and not _TOKEN.fullmatch(token):
        raise MingshiError("--token may hold only ASCII letters, digits and . _ ~ -")
    if not token and not is_loopback(host):
        raise MingshiError(
            f"--host {host} lets other machines in: choose a secret, "
            "and give it in MINGSHI_TOKEN or with --token"
        )


def listen(host: str, port: int) -> tuple[socket.socket, str]:
    """Return a listening socket and its address, which holds the real port where 0 was given."""
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise MingshiError(
            f"cannot listen on {shown}:{port}: {error.strerror}; choose another --port or --host"
        ) from error
    # Otherwise each answer on a kept connection waits for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener, f"http://{shown}:{listener.getsockname()[1]}"


def run(app: FastAPI, listener: socket.socket) -> None:
    # An access log would hold the names on the list, and the token.
    config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none")
    uvicorn.Server(config).run([listener])

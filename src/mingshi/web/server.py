"""Listen on an address, if it is safe to."""

import re
import secrets
import socket

import uvicorn
from fastapi import FastAPI

from mingshi.errors import MingshiError
from mingshi.web.guard import is_loopback

# What an address, a header and a cookie can all hold as it is.
_TOKEN = re.compile(r"[A-Za-z0-9._~-]+")


def choose_token(host: str, given: str | None, without: bool) -> str | None:
    """Return the token that was given, or a new one, or None if it is safe to go `without`."""
    if given and not _TOKEN.fullmatch(given):
        raise MingshiError("--token may hold only ASCII letters, digits and . _ ~ -")
    if not without:
        return given or secrets.token_hex(16)
    if given:
        raise MingshiError("--no-token contradicts the token in MINGSHI_TOKEN or --token")
    if not is_loopback(host):
        raise MingshiError(f"--host {host} lets other machines in: leave out --no-token")
    return None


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

"""One worker process: it takes a function, then arguments to call it with."""

import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any

from mingshi.errors import MingshiError
from mingshi.parallel.blas import start_no_threads
from mingshi.support.collector import collecting_seldom

_SPAWN = multiprocessing.get_context("spawn")
_EXIT_SECONDS = 1


class Worker:
    def __init__(self, prepare: Callable[[], object] | None) -> None:
        self._pipe, theirs = _SPAWN.Pipe()
        self._process = _SPAWN.Process(target=_serve, args=(theirs, prepare), daemon=True)
        self._function: bytes | None = None
        with theirs, _interrupts_held():
            self._process.start()

    def call(self, function: bytes, argument: object) -> Any:
        """`function` is pickled. It may carry every name of a KB, so it is sent only once."""
        try:
            self._pipe.send((None if function is self._function else function, argument))
            self._function = function
            result, error = self._pipe.recv()
        except (EOFError, OSError):
            self._process.join(_EXIT_SECONDS)
            raise MingshiError(_obituary(self._process.exitcode)) from None
        if error is not None:
            raise error
        return result

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self._process.join()
        self._pipe.close()


def _obituary(status: int | None) -> str:
    advice = "if memory ran out, lower `jobs=`"
    if status == 1:
        advice = 'a script that uses jobs= must do so under `if __name__ == "__main__":`'
    return f"a worker process died (exit status {status}); {advice}"


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child inherits the mask, so that Ctrl-C draws no traceback from it while it starts."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Starting it later would clear the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@collecting_seldom()
def _serve(pipe: Connection, prepare: Callable[[], object] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends its workers.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    start_no_threads()
    if prepare:
        prepare()
    with suppress(EOFError, OSError):
        while True:
            pickled, argument = pipe.recv()
            try:
                if pickled:
                    function = pickle.loads(pickled)
                reply: tuple[Any, Exception | None] = function(argument), None
            except Exception as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                reply = None, error
            pipe.send(reply)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

"""Bring large names up to date behind the pages, so that no decision waits for that."""

import logging
import sys
import threading

from mingshi.errors import MingshiError
from mingshi.store import Store

# A page gives up Python's lock at each row that it reads, and would wait 5 ms to get it back.
_SWITCH_SECONDS = 0.0001


class Upkeep:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._wanted = self._working = False

    def wake(self) -> None:
        with self._lock:
            self._wanted = True
            if not self._working:
                self._working = True
                threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while self._is_wanted():
            usual = sys.getswitchinterval()
            sys.setswitchinterval(_SWITCH_SECONDS)
            try:
                self._store.catch_up()
            except MingshiError as error:  # The names stay stale, for the next decision or run.
                logging.getLogger(__name__).warning("undecided rows are out of date: %s", error)
            finally:
                sys.setswitchinterval(usual)

    def _is_wanted(self) -> bool:
        with self._lock:
            self._working, self._wanted = self._wanted, False
            return self._working

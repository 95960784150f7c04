"""What the server remembers of each browser: the row it has open, its skips and its actions."""

import secrets
import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, field

from mingshi.store.views import Case, Question, View

# How long a row that one browser has open is offered to no other.
_HELD_SECONDS = 600
_MOST_DESKS = 1000


@dataclass
class Desk:
    """`notice` is an action to confirm once. `draft` is a failed form's address and fields."""

    id: str
    holding: Question | None = None
    held_until: float = 0
    skipped: set[Question] = field(default_factory=set)
    actions: list[int] = field(default_factory=list)
    notice: int | None = None
    draft: tuple[str, dict[str, str]] = ("", {})

    def hold(self, case: Case | None) -> None:
        self.holding = case.question if case else None
        self.held_until = time.monotonic() + _HELD_SECONDS


class Desks:
    def __init__(self) -> None:
        self._desks: OrderedDict[str, Desk] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, desk_id: str | None) -> Desk:
        """Servers on one host share cookies, so an id that this one never gave is kept."""
        desk_id = desk_id or secrets.token_hex(16)
        with self._lock:
            desk = self._desks.setdefault(desk_id, Desk(desk_id))
            self._desks.move_to_end(desk_id)
            if len(self._desks) > _MOST_DESKS:
                self._desks.popitem(last=False)
            return desk

    def next_case(self, desk: Desk, view: View, name: str, shared: bool = False) -> Case | None:
        """Hand out a row that the desk has not skipped, and unless `shared` no other has open."""
        with self._lock:
            now = time.monotonic()
            others = (each for each in self._desks.values() if each is not desk and not shared)
            held = {each.holding for each in others if each.holding and each.held_until > now}
            desk.hold(case := view.next_case(name, held | desk.skipped))
            return case

"""The listed people by surname, with enough of each description to tell what points to them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from mingshi.names.finding.pointers import Crowd, Person, gist
from mingshi.records import Entry
from mingshi.text.fold import fold, name_keys

_LONGEST_NAME = 5
_END = "\x1e"


class Roll:
    """It reads the entries only when a text needs them, and only those of one surname."""

    def __init__(self, entries: Sequence[Entry], packed: Mapping[str, str] | None = None) -> None:
        self._entries, self._packed = entries, packed
        self._crowds: dict[str, Crowd] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """One string a surname is many times quicker to send than the entries are."""
        return Roll, ((), self._packed or {each: self._pack(each) for each in self._by_surname})

    def crowd(self, surname: str) -> Crowd:
        if surname not in self._crowds:
            packed = self._pack(surname) if self._packed is None else self._packed.get(surname, "")
            cells = fold(packed).split(_END) if packed else []
            self._crowds[surname] = Crowd(list(map(Person, name_keys(cells[::2]), cells[1::2])))
        return self._crowds[surname]

    @cached_property
    def _by_surname(self) -> dict[str, list[Entry]]:
        by_opening: dict[str, list[Entry]] = {}
        for entry in self._entries:
            if name := chinese_name(entry):
                by_opening.setdefault(name[0], []).append(entry)
        by_surname: dict[str, list[Entry]] = {}
        for opening in sorted(by_opening):
            by_surname.setdefault(fold(opening), []).extend(by_opening[opening])
        return by_surname

    def _pack(self, surname: str) -> str:
        entries = self._by_surname.get(surname, ())
        cells: Iterable[str] = (
            cell for entry in entries for cell in (chinese_name(entry), gist(entry))
        )
        return _END.join(cell.replace(_END, " ") for cell in cells)


def chinese_name(entry: Entry) -> str:
    if not entry.name.isascii():
        return entry.name if len(entry.name) <= _LONGEST_NAME else ""
    return next((a for a in entry.aliases if not a.isascii() and len(a) <= _LONGEST_NAME), "")

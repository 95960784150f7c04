"""Names in letters that give a Chinese surname but not the given name: M. Y. Shao, Kevin Shao."""

import re
from typing import NamedTuple

from mingshi.names.latin.readings import is_surname_spelling, readings
from mingshi.names.latin.sounds import PINYIN, SYSTEMS, syllables_by_character

_INITIALS = r"(?P<initials>[A-Z](?:\.? ?-?[A-Z])?)\b\.?"
_SURNAME, _WESTERN = r"(?P<surname>[A-Za-z]{2,})", r"(?P<western>[A-Z][A-Za-z]{2,})"
_SHAPES = tuple(
    map(
        re.compile,
        (
            rf"(?:{_WESTERN} )?{_INITIALS} ?{_SURNAME}",
            rf"{_SURNAME},? (?:{_WESTERN} )?{_INITIALS}",
            rf"{_WESTERN} {_SURNAME}",
            rf"{_SURNAME}(?:,|(?<=[A-Z])) {_WESTERN}",
        ),
    )
)


class PartialName(NamedTuple):
    """Both are in lower case. A Western given name says nothing of the Chinese one."""

    surname: str
    initials: str

    def fits(self, given: str) -> bool:
        """`given` has a dot for each hidden character. One initial may stand for a whole name."""
        return len(given) >= len(self.initials) and all(map(_opens, self.initials, given))


def partial_name(name: str) -> PartialName | None:
    for shape in _SHAPES:
        found = shape.fullmatch(name)
        if found and is_surname_spelling(surname := found["surname"].lower()):
            initials = re.sub(r"\W", "", found.groupdict().get("initials", "")).lower()
            if any(each.system == PINYIN for each in readings(name)) and "." not in name:
                return None
            return PartialName(surname, initials)
    return None


def _opens(initial: str, char: str) -> bool:
    syllables = (
        each for system in SYSTEMS for each in syllables_by_character(system).get(char, ())
    )
    return char == "." or any(each[0] == initial for each in syllables)

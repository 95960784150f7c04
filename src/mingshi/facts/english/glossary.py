"""English phrases and the Chinese words that they may stand for, the likeliest first."""

import re
from collections.abc import Iterable
from functools import cache

import orjson

from mingshi.names.latin.sounds import unaccented
from mingshi.weights import WEIGHTS

FILENAME = "glossary.json"
# A unit is a class word, as Bureau, and a body a whole name. A level is Provincial or National.
# A rank stands before a title. A county's name is a place only where the words beside it say so.
TITLE, UNIT, LEVEL, PLACE, BODY = "title", "unit", "level", "place", "body"
WORD, RANK, COUNTY = "word", "rank", "county"
# A phrase of several kinds is taken for the first.
KINDS = (TITLE, UNIT, LEVEL, PLACE, BODY, WORD, RANK, COUNTY)

_UNSAID = re.compile(
    r"['’]s\b|-based|(?<=\b[A-Za-z])\.(?=[A-Za-z]\b)|,(?= ?(?i:ltd|limited|inc|llc)\b)|['’]"
)
_TOKEN = re.compile(r"[A-Za-z]+(?:&[A-Z]\b)?|\d+(?:st|nd|rd|th)?|[,()/:&]|[\u3400-\u9fff]+")
_BRACKETS = str.maketrans("[]（），、", "()(),,")
_IDLE = ("the", "its", "com")
_BRITISH = re.compile(r"(?<=[a-z]{3})is(?=ation|ed$)")


def tokens(english: str) -> list[str]:
    """Return the words and the marks that matter, in their own case."""
    found = _TOKEN.findall(_UNSAID.sub("", unaccented(english).translate(_BRACKETS)))
    return ["and" if t == "&" else _BRITISH.sub("iz", t) for t in found if t.lower() not in _IDLE]


def phrase_of(english: str) -> str:
    return " ".join(token for token in tokens(english) if token != ",").lower()


class Glossary:
    """`tables` give, for each kind, each phrase's Chinese words joined by spaces.

    The `written` phrases were translated for names of employers. The rest are from dictionaries.
    """

    def __init__(self, tables: dict[str, dict[str, str]], written: Iterable[str] = ()) -> None:
        self.tables, self.written = tables, frozenset(written)
        self.kinds = {phrase: kind for kind in reversed(KINDS) for phrase in tables[kind]}

    def chinese(self, phrase: str, kind: str) -> list[str]:
        return self.tables[kind].get(phrase, "").split()

    def listed_form(self, phrase: str) -> str | None:
        """Return the phrase as it is listed, which may be in the other number."""
        if phrase in self.kinds:
            return phrase
        if len(phrase) < 4:
            return None
        forms = (
            (phrase[:-1], phrase.removesuffix("es"), phrase.removesuffix("ies") + "y")
            if phrase[-1] == "s"
            else (phrase + "s",)
        )
        return next((form for form in forms if form in self.kinds), None)


@cache
def glossary() -> Glossary:
    return Glossary(**orjson.loads((WEIGHTS / FILENAME).read_bytes()))

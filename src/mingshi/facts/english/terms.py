"""Cut an English clause into terms: the glossary's phrases, proper names and the words between."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mingshi.facts.english.glossary import (
    BODY,
    COUNTY,
    LEVEL,
    PLACE,
    RANK,
    TITLE,
    UNIT,
    WORD,
    Glossary,
    tokens,
)
from mingshi.facts.english.proper_names import is_pinyin
from mingshi.names.latin.sounds import SYSTEMS, characters

# A name is one that stays in letters. A stop is a word that no post contains.
NAME, LINK, AND, COMMA, OPEN, CLOSE, STOP = "name", "link", "and", "comma", "open", "close", "stop"
CONTENT = (TITLE, UNIT, LEVEL, PLACE, BODY, WORD, RANK, NAME)
_STOPS = (
    "is was are were be been has have had he she his her him it they their who whom whose which"
    " that this as by with from since until between during after before when where while also but"
    " or not then later now currently previously served serves serving works worked working became"
    " appointed elected named known based located said reportedly allegedly involved mr mrs ms dr"
)
_GRAMMAR = (
    dict.fromkeys(("of", "for", "at", "in", "on", "to", "under", "within"), LINK)
    | dict.fromkeys(_STOPS.split(), STOP)
    | {"and": AND, "/": AND, ",": COMMA, ":": COMMA, "(": OPEN, ")": CLOSE}
)
_OCCUPATIONS = ("ist", "er", "or", "cian", "rian", "ant")
_UNDER = ("under", "secretary")
_COINED = re.compile(r"(?i)(^(?:sino|china|bio|agri|petro)|(?:bank|china|net|tech|pharma|chem)$)")
_QUARTERS = ("north", "south", "east", "west", "northern", "southern", "eastern", "western")
_ARTICLES = ("a", "an")
_LONGEST_PHRASE, _MOST_TOKENS = 12, 200
_NUMERALS = "〇一二三四五六七八九"


class Term(NamedTuple):
    """`chinese` is what it may stand for. For a name, that is its own letters."""

    phrase: str
    kind: str
    chinese: list[str]
    is_capitalised: bool = True


def terms_of(clause: str, glossary: Glossary) -> list[Term]:
    words = [part for token in tokens(clause)[:_MOST_TOKENS] for part in _parts(token, glossary)]
    terms = list(_longest_phrases(words, glossary))
    edge = Term("", STOP, [])
    return [
        _in_context(term, before, after, glossary)
        for before, term, after in zip([edge, *terms], terms, [*terms[1:], edge], strict=False)
    ]


def _parts(token: str, glossary: Glossary) -> list[str]:
    """Take a coined name apart: Sinosteel, Haiwainet."""
    if len(token) < 7 or glossary.listed_form(token.lower()) or is_pinyin(token.lower()):
        return [token]
    return (
        [part.title() for part in _COINED.split(token) if part]
        if _COINED.search(token)
        else [token]
    )


def _longest_phrases(written: list[str], glossary: Glossary) -> Iterator[Term]:
    words, at = [token.lower() for token in written], 0
    while at < len(words):
        size, term = _phrase_at(words, at, glossary)
        # In Ministry of Agriculture and Rural Affairs, the later phrase is the longer.
        for inner in range(1, size):
            if _phrase_at(words, at + inner, glossary)[0] > size:
                size, term = _phrase_at(words[: at + inner], at, glossary)
                break
        syllables = _syllables_at(written, at, glossary)
        if syllables > size:
            size, term = syllables, _name("".join(words[at : at + syllables]))
        elif words[at] == "no" and words[at + 1 : at + 2] and words[at + 1].isdecimal():
            size, term = 2, _number(words[at + 1] + "th")
        elif written[at] in _ARTICLES or (not at and words[at] in _ARTICLES):
            size, term = 1, Term("a", STOP, [])
        yield term._replace(is_capitalised=not written[at][0].islower())
        at += size


def _phrase_at(words: list[str], at: int, glossary: Glossary) -> tuple[int, Term]:
    for size in range(min(_LONGEST_PHRASE, len(words) - at), 0, -1):
        said = [word for word in words[at : at + size] if word != ","]
        if len(said) < 2 and words[at] in _GRAMMAR and (words[at], *words[at + 1 :][:1]) != _UNDER:
            return 1, Term(words[at], _GRAMMAR[words[at]], [])
        if "," in (words[at], words[at + size - 1]) or (len(said) < size and "and" not in said):
            continue
        if phrase := glossary.listed_form(" ".join(said)):
            kind = glossary.kinds[phrase]
            chinese = glossary.chinese(phrase, kind)
            # The Lawyers Association is no lawyer.
            is_plural = kind == TITLE and phrase != " ".join(said)
            return size, Term(phrase, WORD if is_plural else kind, chinese)
    return 1, _number(words[at]) if words[at][0].isdecimal() else _name(words[at])


def _syllables_at(written: list[str], at: int, glossary: Glossary) -> int:
    """Return the length of a name such as Hung Yang, whose syllables may be English words too."""
    size = 0
    for token in written[at : at + 4]:
        word = token.lower()
        is_syllable = token[0].isupper() or (size and word not in _GRAMMAR and word != "a")
        if not is_syllable or glossary.kinds.get(word) in (TITLE, UNIT, LEVEL):
            break
        if not any(word in characters(system) for system in SYSTEMS):
            break
        size += 1
    return size


def _name(letters: str) -> Term:
    return Term(letters, NAME, [letters])


def _number(word: str) -> Term:
    if word.isdecimal() or not word[:-2].isdecimal() or len(word) > 4:
        return Term(word, STOP, []) if len(word) > 3 or not word.isdecimal() else _name(word)
    tens, ones = divmod(int(word[:-2]), 10)
    numeral = _NUMERALS[tens] * (tens > 1) + "十" * (tens > 0) + _NUMERALS[ones] * (ones > 0)
    return Term(word, WORD, ["第" + numeral])


def _is_occupation(term: Term) -> bool:
    return term.kind in (WORD, NAME) and term.phrase.endswith(_OCCUPATIONS)


def _in_context(term: Term, before: Term, after: Term, glossary: Glossary) -> Term:
    rank = glossary.chinese(term.phrase, RANK)
    heads_a_word = term.kind == TITLE and (after.kind == WORD or _is_occupation(after))
    if rank and (after.kind in (TITLE, RANK) or heads_a_word):
        return term._replace(kind=RANK, chinese=rank)
    if term.kind == TITLE and after.kind in (WORD, UNIT, BODY, TITLE):
        return term._replace(kind=WORD, chinese=rank or term.chinese)
    is_announced = (before.kind == STOP and after.phrase == "at") or (
        before.kind in (TITLE, RANK) and after.kind not in CONTENT
    )
    if is_announced and _is_occupation(term):
        return term._replace(kind=TITLE)
    if term.phrase == "with" and before.kind == WORD and before.is_capitalised:
        return term._replace(kind=LINK)
    if term.phrase in _QUARTERS and after.phrase in ("district", "district office"):
        return term._replace(chinese=[min(term.chinese, key=len)])
    if county := glossary.chinese(term.phrase, COUNTY):
        stands_alone = before.kind not in CONTENT and after.kind not in CONTENT
        if after.kind == LEVEL or (stands_alone and before.kind == COMMA):
            return term._replace(kind=PLACE, chinese=county)
    return _name(term.phrase.replace(" ", "")) if term.kind == COUNTY else term

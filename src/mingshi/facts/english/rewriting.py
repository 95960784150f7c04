"""Rewrite a translated unit or title in a document's own words, wherever the English allows it."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache, lru_cache
from typing import NamedTuple

from mingshi.facts.english.glossary import (
    BODY,
    COUNTY,
    KINDS,
    PLACE,
    RANK,
    TITLE,
    UNIT,
    WORD,
    glossary,
)
from mingshi.names.latin.sounds import PINYIN, SYSTEMS, characters, splits, syllables_by_character
from mingshi.text.fold import CHINESE

_LONGEST_WORD, _LONGEST_NAME, _LONGEST_UNIT, _MOST_PLACES = 16, 6, 120, 40
# A translation is not always a title's or a unit's first word, since the words beside it choose.
_CHOSEN_IN_CONTEXT, _NEAR_FIRST = (TITLE, UNIT, RANK), 2
_GAP, _ALIKE = 2, 0.55
_RUNS = re.compile(r"[a-z\d&]+|[^a-z\d&-]+")
_IDLE = "和"


class Piece(NamedTuple):
    """A word of the translation, and what else its English may stand for."""

    text: str
    words: tuple[str, ...] = ()
    letters: str = ""
    parts: tuple["Piece", ...] = ()


class Found(NamedTuple):
    start: int
    end: int
    piece: int


@lru_cache(maxsize=1 << 12)
def as_written_in(english_derived: str, folded_chinese: str) -> str:
    """Return a unit or a title of `translated` with each word as the text has it, if it does.

    So 湖南lanze建设集团 becomes 湖南澜泽建工集团 in a text about that firm. A word that the text
    lacks stays as it is.
    """
    if len(english_derived) > _LONGEST_UNIT or english_derived in folded_chinese:
        return english_derived
    whole = _pieces(english_derived)
    pieces = [part for piece in whole for part in _opened(piece, folded_chinese)]
    found = sorted(
        (
            Found(*span, at)
            for at, piece in enumerate(pieces)
            for span in _spans(piece, folded_chinese)
        ),
        key=lambda each: (each.start, -each.end),
    )
    written = [piece.text for piece in pieces]
    while run := _best_run(found, pieces, folded_chinese):
        _name_beside(run, pieces, written, folded_chinese)
        for slot, each in zip(_slots(run, pieces), run, strict=True):
            written[slot] = folded_chinese[each.start : each.end]
        found = [each for each in found if all(each.piece != used.piece for used in run)]
    if written == [piece.text for piece in pieces]:
        return english_derived
    return re.sub("(?<=[a-z]) (?=[a-z])", "-", " ".join(written)).replace(" ", "")


def _slots(run: list[Found], pieces: list[Piece]) -> list[int]:
    """Take the text's order too, unless that would move words past one that the text lacks."""
    slots = [each.piece for each in run]
    between = {at for at in range(min(slots), max(slots)) if pieces[at].words}
    return sorted(slots) if between <= set(slots) else slots


@cache
def _origins() -> dict[str, list[tuple[int, str, str]]]:
    """Return the rank, phrase and kind of each entry that a Chinese word may have come from."""
    origins: dict[str, list[tuple[int, str, str]]] = {}
    for kind in KINDS:
        for phrase, words in glossary().tables[kind].items():
            most = None if kind in (*_CHOSEN_IN_CONTEXT, PLACE, COUNTY) else 1
            for rank, word in enumerate(words.split()[:most]):
                origins.setdefault(word, []).append((rank, phrase, kind))
    return origins


@lru_cache(maxsize=1 << 12)
def _pieces(derived: str) -> tuple[Piece, ...]:
    return tuple(
        piece
        for run in _RUNS.findall(derived)
        for piece in ([Piece(run, (run,), run)] if run.isascii() else map(_piece, _words(run)))
    )


def _words(run: str) -> list[str]:
    """Find again the fewest words that the translation was put together from."""
    best: list[tuple[float, list[str]]] = [(0, [])]
    for end in range(1, len(run) + 1):
        options = []
        for start in range(max(end - _LONGEST_WORD, 0), end):
            word, (cost, words) = run[start:end], best[start]
            kinds = {kind for _, _, kind in _origins().get(word, ())}
            if kinds or len(word) == 1:
                own = 0.8 if kinds - {WORD, BODY} or word == _IDLE else 1 + (len(word) == 1)
                options.append((cost + own, [*words, word]))
        best.append(min(options))
    return best[-1][1]


@lru_cache(maxsize=1 << 12)
def _piece(word: str) -> Piece:
    if word == _IDLE:
        return Piece(word)
    origins = sorted(_origins().get(word, ()))
    origins = [each for each in origins if each[0] <= origins[0][0] + _NEAR_FIRST]
    words = [each for _, phrase, kind in origins for each in glossary().chinese(phrase, kind)]
    is_place = any(kind == PLACE for _, _, kind in origins)
    letters = next((p for _, p, _ in origins if not is_place and _reads_as(p, word)), "")
    # The text may word a longer term otherwise: 环境学院 for 环境科学学院.
    cuts = [(word[:at], word[at:]) for at in range(len(word) - 1, 0, -1) if len(word) > 2]
    is_simple = any(kind in (PLACE, UNIT) for _, _, kind in origins)
    halves = next((cut for cut in cuts if not is_simple and all(map(_is_term, cut))), ())
    return Piece(word, tuple(dict.fromkeys((word, *words))), letters, tuple(map(_piece, halves)))


def _is_term(word: str) -> bool:
    origins = _origins().get(word, ())
    return any(len(word) > 1 or kind in _CHOSEN_IN_CONTEXT for _, _, kind in origins)


def _reads_as(letters: str, word: str) -> bool:
    pattern = _sound_pattern(letters) if letters.isalpha() and len(word) > 1 else None
    return bool(pattern and pattern.fullmatch(word))


def _opened(piece: Piece, text: str) -> Iterator[Piece]:
    if not piece.parts or any(
        w in text for w in piece.words if w == piece.text or w not in piece.text
    ):
        yield piece
    else:
        yield from (each for part in piece.parts for each in _opened(part, text))


@lru_cache(maxsize=1 << 10)
def _sound_pattern(letters: str) -> re.Pattern[str] | None:
    """What can be pinyin is taken for pinyin."""
    for systems in (SYSTEMS[:1], SYSTEMS[1:]):
        readings = [
            (len(syllables), "".join(f"[{characters(system)[each]}]" for each in syllables))
            for system in systems
            for syllables in splits(letters, system, _LONGEST_NAME)
        ]
        if readings:
            return re.compile("|".join(pattern for _, pattern in sorted(readings)[:4][::-1]))
    return None


def _spans(piece: Piece, text: str) -> Iterator[tuple[int, int]]:
    for word in piece.words:
        at = -1
        for _ in range(_MOST_PLACES):
            if (at := text.find(word, at + 1)) < 0:
                break
            yield at, at + len(word)
    if piece.letters and (pattern := _sound_pattern(piece.letters)):
        yield from (found.span() for found in pattern.finditer(text))


def _best_run(found: list[Found], pieces: list[Piece], text: str) -> list[Found]:
    """Return the stretch of the text that accounts for most of the pieces, in whatever order."""
    best: tuple[float, list[Found]] = 0, []
    for at, first in enumerate(found):
        opening, piece = text[first.start : first.end], pieces[first.piece]
        if len(pieces) > 1 and len(opening) == 1 and opening != piece.text and not piece.letters:
            continue
        run = [first]
        for each in found[at + 1 : at + 4 * _MOST_PLACES]:
            between = text[run[-1].end : each.start]
            if len(between) > _GAP or not (between.isalpha() or between in "()“”、"):
                break
            is_close = not between or each.end - each.start > 1
            if each.start >= run[-1].end and is_close and all(each.piece != r.piece for r in run):
                run.append(each)
        size = sum(each.end - each.start for each in run)
        if len(pieces) > 1 and size == len(run):  # Single characters are everywhere.
            continue
        kept = sum(text[each.start : each.end] == pieces[each.piece].text for each in run)
        score = len(run) + size / 2 + kept * 0.6 - (run[-1].end - first.start - size) / 4
        best = max(best, (score, run), key=lambda each: each[0])
    return best[1]


def _name_beside(run: list[Found], pieces: list[Piece], written: list[str], text: str) -> None:
    """A brand that is no romanisation often keeps its sounds or its initials: Weimob, GF Fund."""
    for each in run:
        if not each.piece or any(other.piece == each.piece - 1 for other in run):
            continue
        letters = written[each.piece - 1]
        if letters.isascii() and letters.isalpha():
            names = [
                text[each.start - size : each.start] for size in (2, 3, 4) if size <= each.start
            ]
            likeness, name = max(((_likeness(letters, n), n) for n in names), default=(0, ""))
            if likeness >= _ALIKE and len(CHINESE.findall(name)) == len(name):
                written[each.piece - 1] = name


def _likeness(letters: str, name: str) -> float:
    syllables = [syllables_by_character(PINYIN).get(char, ("?",))[0] for char in name]
    if letters == "".join(syllable[0] for syllable in syllables):
        return 1.0
    if letters[0] != syllables[0][0] or splits(letters, PINYIN, _LONGEST_NAME):
        return 0.0
    return SequenceMatcher(None, letters, "".join(syllables)).ratio()

"""Rewrite a translated unit or title in a document's own words, wherever the English allows it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from mingshi.facts.english.pieces import Piece, pieces_of
from mingshi.facts.english.proper_names import is_pinyin, sound_pattern, sounding_like
from mingshi.text.terms import COMMONEST, commonness_of

_LONGEST_UNIT, _MOST_PLACES = 120, 40
# Characters that a run may skip, and those that each word guessed at may stand for.
_GAP, _GAP_FOR_A_GUESS = 2, 4
# How like a brand a string must sound: beside other words of the unit, and by itself.
_ALIKE, _SURELY_ALIKE = 0.6, 0.8
# So many of a piece's words are likely enough to count by themselves.
_FIRST_WORDS = 3
# How rare the words of a run must be, together, to vouch for those between them.
_TELLING = 22
_SKIPPED = re.compile(r"[\w()“”、]*")
_JOINING = re.compile("[和与及暨省市]?")
_UNSAID = ("事务",)


class Found(NamedTuple):
    """A piece in the text. One that is not `sure` counts only beside another."""

    start: int
    end: int
    piece: int
    sure: bool


@lru_cache(maxsize=1 << 12)
def as_written_in(english_derived: str, folded_chinese: str) -> str:
    """Return a unit or a title of `translated` with each word as the text has it, if it does.

    So 湖南lanshu建设集团 becomes 湖南岚枢建工集团 in a text about that firm. A word that the text
    lacks stays as it is.
    """
    text = folded_chinese
    if len(english_derived) > _LONGEST_UNIT or english_derived in text:
        return english_derived
    pieces = [part for piece in pieces_of(english_derived) for part in _opened(piece, text)]
    found = [each for at, piece in enumerate(pieces) for each in _found(piece, at, text)]
    found.sort(key=lambda each: (each.start, -each.end, not each.sure))
    written = _as_abbreviated(pieces, text)
    while run := max(_runs(found, pieces, text), key=lambda r: _score(r, pieces, text), default=[]):
        for slot, words in _rewritten(run, pieces, text).items():
            written[slot] = words
            found = [each for each in found if each.piece != slot]
    if written == [piece.text for piece in pieces]:
        return english_derived
    return re.sub("(?<=[a-z]) +(?=[a-z])", "-", " ".join(written)).replace(" ", "")


def _as_abbreviated(pieces: list[Piece], text: str) -> list[str]:
    """Choose the words that an abbreviation in the text is made of: 工业 for 工商局, not 产业."""
    written = [piece.text for piece in pieces]
    if len(pieces) < 3 or not pieces[-1].is_unit:
        return written
    for closing in islice(re.finditer(re.escape(written[-1][-1]), text), _MOST_PLACES):
        at = closing.start()
        chosen = {}
        for slot in reversed(range(len(pieces) - 1 + (len(written[-1]) > 2))):
            initial = text[at - 1 : at] if at else ""
            if word := next((w for w in pieces[slot].words if w[1:] and w[0] == initial), None):
                chosen[slot], at = word, at - 1
        if len(chosen) > 1:
            return [chosen.get(slot, word) for slot, word in enumerate(written)]
    return written


def _opened(piece: Piece, text: str) -> Iterator[Piece]:
    whole = (word for word in piece.words if word == piece.text or word not in piece.text)
    if not piece.parts or any(word in text for word in whole):
        yield piece
    else:
        yield from (each for part in piece.parts for each in _opened(part, text))


def _found(piece: Piece, at: int, text: str) -> Iterator[Found]:
    for rank, word in enumerate(piece.words):
        sure = len(word) > 1 and rank <= _FIRST_WORDS and not piece.is_unit
        start = -1
        for _ in range(_MOST_PLACES):
            if (start := text.find(word, start + 1)) < 0:
                break
            yield Found(start, start + len(word), at, sure)
    if not piece.letters:
        return
    is_name = piece.letters == piece.text
    if (is_name or not piece.is_guess) and (pattern := sound_pattern(piece.letters)):
        for each in islice(pattern.finditer(text), _MOST_PLACES):
            yield Found(*each.span(), at, is_name and len(each[0]) > 1)
    if piece.is_guess and not is_pinyin(piece.letters):
        for start, end, likeness in sounding_like(piece.letters, text):
            if likeness >= (_ALIKE if is_name else _SURELY_ALIKE):
                yield Found(start, end, at, likeness >= _SURELY_ALIKE)


def _runs(found: list[Found], pieces: list[Piece], text: str) -> Iterator[list[Found]]:
    """Yield stretches of the text that hold some of the pieces, in whatever order."""
    for at, first in enumerate(found):
        run = [first]
        for each in found[at + 1 : at + 4 * _MOST_PLACES]:
            between = text[run[-1].end : each.start]
            if len(between) > _GAP + _GAP_FOR_A_GUESS or not _SKIPPED.fullmatch(between):
                break
            if _follows(run, each, pieces):
                run.append(each)
        is_chance = all(each.end - each.start == 1 for each in run)
        if len(pieces) == 1 or first.sure or (len(run) > 1 and not is_chance):
            yield run


def _follows(run: list[Found], each: Found, pieces: list[Piece]) -> bool:
    last, gap = run[-1], each.start - run[-1].end
    if gap < 0 or any(each.piece == other.piece for other in run):
        return False
    # A class word closes its unit.
    if pieces[last.piece].is_unit and each.piece < last.piece:
        return False
    if len(run) == last.end - last.start == 1 and each.piece < last.piece:
        return False
    if not gap:
        return True
    is_firm = last.end - last.start > 1 and (each.sure or pieces[each.piece].is_unit)
    skips_a_guess = any(piece.is_guess for piece in pieces[last.piece + 1 : each.piece])
    return is_firm and (gap <= _GAP or skips_a_guess)


def _score(run: list[Found], pieces: list[Piece], text: str) -> float:
    size = sum(each.end - each.start for each in run)
    kept = sum(text[each.start : each.end] == pieces[each.piece].text for each in run)
    score = len(run) + size / 3 + kept * 0.6 + sum(each.sure for each in run) / 2
    # A document's own posts come first.
    return score - (run[-1].end - run[0].start - size) / 4 - run[0].start / 1e4


def _rewritten(run: list[Found], pieces: list[Piece], text: str) -> dict[int, str]:
    """Return the text's words by the piece that they replace."""
    slots = [each.piece for each in run]
    words = [text[each.start : each.end] for each in run]
    inside = [at for at in range(min(slots), max(slots)) if at not in slots]
    missed = [at for at in inside if pieces[at].words and pieces[at].text not in _UNSAID]
    rarity = sum(
        COMMONEST - commonness_of(word)
        for word, slot in zip(words, slots, strict=True)
        if len(word) > 1 and not pieces[slot].is_unit and not pieces[slot].is_guess
    )
    vouches = rarity >= _TELLING and len(run) > 1
    if missed and not (vouches and all(pieces[at].is_guess for at in missed)):
        return dict(zip(slots, words, strict=True))
    # Nothing is left between them, so the text's order and its joining words are taken too.
    gaps = [text[a.end : b.start] for a, b in pairwise(run)]
    gaps = [gap if missed or _JOINING.fullmatch(gap) else "" for gap in gaps]
    whole = "".join(word + gap for word, gap in zip(words, [*gaps, ""], strict=True))
    beside = [
        at
        for at in (min(slots) - 1, max(slots) + 1)
        if 0 <= at < len(pieces) and pieces[at].is_guess and vouches
    ]
    return dict.fromkeys((*slots, *inside, *beside), "") | {min(slots): whole}

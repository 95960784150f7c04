"""Section 8: the two ways of matching words that the authors tried and dropped."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mingshi.errors import MingshiError
from mingshi.template.model import Model, Term
from mingshi.text.fold import fold

SYNONYM_STRENGTH = 0.5
# A word this many characters from the name counts half.
HALF_DISTANCE = 200

# Each word that a document matches: the term that does so, and how strongly.
Matches = dict[str, tuple[Term, float]]

_CILIN_LINE = re.compile(r"[A-Z][a-z]\d\d[A-Z]\d\d([=#@])(.*)")


@dataclass(frozen=True)
class Matcher:
    """With the defaults, a word matches itself alone, at full strength."""

    synonyms: Mapping[str, list[str]] = field(default_factory=dict)
    by_distance: bool = False

    def matches(self, document: Model) -> Matches:
        matches = {word: (term, self._strength(term)) for word, term in document.items()}
        if self.synonyms:
            for word, (term, strength) in list(matches.items()):
                for synonym in self.synonyms.get(word, ()):
                    matches.setdefault(synonym, (term, strength * SYNONYM_STRENGTH))
        return matches

    def _strength(self, term: Term) -> float:
        return HALF_DISTANCE / (HALF_DISTANCE + term.distance) if self.by_distance else 1.0


def read_cilin(path: str | os.PathLike[str]) -> dict[str, list[str]]:
    """Return each word's synonyms from a UTF-8 Tongyici Cilin file."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise MingshiError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise MingshiError(f"{path}: byte {error.start}: not UTF-8; save it as UTF-8") from error
    synonyms: dict[str, list[str]] = {}
    for number, line in enumerate(text.splitlines(), 1):
        group = _CILIN_LINE.fullmatch(line.strip())
        if line.strip() and not group:
            raise MingshiError(f"{path}: line {number}: expected a line like 'Aa01A01= 人 人士'")
        if group and group[1] == "=":  # The other marks list related and lone words.
            # Single characters have too many senses to stand for one another.
            words = [word for word in fold(group[2]).split() if len(word) > 1]
            for word in words:
                synonyms.setdefault(word, []).extend(words)
    if not synonyms:
        raise MingshiError(f"{path}: no groups of synonyms, such as 'Aa01A01= 人物 人士'")
    return synonyms

"""Fold script, radicals, width, case and middle dots, one character for one: offsets hold."""

import codecs
import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mingshi.weights import WEIGHTS

Codes = NDArray[np.uint32]
_CODE = np.dtype("<u4")

DOT = "·"
_DOTS = "•・‧∙･⋅●․·᛫⸱⸳"
_HYPHENS = "‐‑‒–−﹣"
# Marks that pasted text carries unseen: of width, direction, hyphenation and a glyph's variant.
INVISIBLE = "\x00\xad\u061c\u180e\u3164\ufeff" + "".join(
    chr(code)
    for first, last in (
        (0x200B, 0x200F),
        (0x202A, 0x202E),
        (0x2060, 0x2069),
        (0xFE00, 0xFE0F),
        (0xE0100, 0xE01EF),
    )
    for code in range(first, last + 1)
)
_SPACES = "\t\r\v\f\xa0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))) + INVISIBLE
# What may stand between the parts of a folded name without changing the name.
BLANKS = " \n"
JOINERS = DOT + "-."
_SEPARATORS = re.compile(f"[{re.escape(BLANKS + JOINERS)}]")
_BETWEEN_NAMES = "\x1f"
CHINESE = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")


def to_codes(text: str) -> Codes:
    # Looking the codec up by its name would take longer than encoding a short text.
    return np.frombuffer(codecs.utf_32_le_encode(text, "surrogatepass")[0], _CODE)


def from_codes(codes: Codes) -> str:
    return codecs.utf_32_le_decode(codes.tobytes(), None, True)[0]


@cache
def _table() -> Codes:
    table = np.arange(0x110000, dtype="<u4")
    table[0xFF01:0xFF5F] = np.arange(0x21, 0x7F)
    for capital in (ord("A"), ord("Ａ")):
        table[capital : capital + 26] = np.arange(ord("a"), ord("z") + 1)
    table[0xD800:0xE000] = 0xFFFD  # Lone surrogates would crash the native libraries.
    for forms, plain in ((_DOTS, DOT), (_HYPHENS, "-"), (_SPACES, " "), ("．", ".")):
        table[to_codes(forms)] = ord(plain)
    table[to_codes("「」『』")] = to_codes("“”‘’")
    variants, simplified = (WEIGHTS / "script.txt").read_text(encoding="utf-8").split()
    table[to_codes(variants)] = to_codes(simplified)
    return table


def fold_codes(text: str) -> Codes:
    return _table().take(to_codes(text))


def fold(text: str) -> str:
    """Return text of the same length in which equivalent characters are equal."""
    return from_codes(fold_codes(text))


def name_key(name: str) -> str:
    """Return what all spellings of a name share: 約翰•史密斯 and 约翰-史密斯 have one key."""
    return _SEPARATORS.sub("", fold(name))


def name_keys(names: Sequence[str]) -> list[str]:
    """Return each name's key. One call for many names is several times quicker than one each."""
    keys = name_key(_BETWEEN_NAMES.join(names)).split(_BETWEEN_NAMES)
    return keys if len(keys) == len(names) else list(map(name_key, names))

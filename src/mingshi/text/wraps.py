"""Tell the line breaks that only wrap a sentence, as in a PDF, from those that end something."""

from mingshi.text.fold import CHINESE

# Folded text has no carriage return, so one can stand for whatever a wrap put in.
WRAP = "\r"
_NARROWEST, _WIDEST, _FULL, _LINES_AROUND = 10, 120, 0.8, 4


def with_wraps_marked(folded: str) -> str:
    lines = folded.split("\n")
    trimmed = [line.rstrip(" ") for line in lines]
    marked = (
        trimmed[at].ljust(len(line) + 1, WRAP) if _wraps(trimmed, at) else line + "\n"
        for at, line in enumerate(lines[:-1])
    )
    return "".join(marked) + lines[-1]


def _wraps(lines: list[str], at: int) -> bool:
    """Chinese runs on across the end of a line that is as full as its neighbours.

    The lines of a list may be so too, but they hold no full stop.
    """
    size = len(lines[at])
    return bool(
        _NARROWEST <= size <= _WIDEST
        and CHINESE.match(lines[at][-1])
        and CHINESE.match(lines[at + 1])
        and size >= _FULL * max(map(len, lines[max(at - 1, 0) : at + 2]))
        and any("。" in line for line in lines[max(at - _LINES_AROUND, 0) : at + _LINES_AROUND])
    )

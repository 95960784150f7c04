"""From bytes to text."""

import codecs
import re

import chardet

from mingshi.errors import MingshiError

# The error handler that adds to Python's tables what Windows and Hong Kong add to GBK and Big5.
EXTENDED = "mingshi.extended"
UNICODE = ("utf-8", "utf-8-sig", "utf-16")
_CANDIDATES = (*UNICODE, "gb18030", "big5hkscs")
# chardet's Big5 lacks Windows' euro sign, and would give such a file up for GB18030.
_BIG5_EURO = re.compile(rb"\xa3\xe1(?![\x80-\xbf]{2})")


def detect(data: bytes) -> str:
    encoding = chardet.detect(
        _BIG5_EURO.sub(b"", data),
        max_bytes=len(data) + 1,
        include_encodings=_CANDIDATES,
        no_match_encoding="gb18030",  # Windows' GBK, with its euro sign, fits none of them.
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise MingshiError(
            "is not UTF-8, GB18030, Big5 or UTF-16 text; name its encoding with `encoding=`"
        )
    return "cp950" if encoding == "big5hkscs" else encoding


def decode(data: bytes, encoding: str | None = None) -> str:
    return data.decode(encoding or detect(data), EXTENDED)


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        raise MingshiError(
            f"no encoding is called {encoding!r}: try utf-8, gb18030, big5 or utf-16"
        ) from None


def undecodable(error: UnicodeError) -> str:
    encoding = getattr(error, "encoding", "text")
    return f"is not valid {encoding}; name the right encoding with `encoding=`"


def _extended(error: UnicodeError) -> tuple[str, int]:
    if isinstance(error, UnicodeDecodeError):
        pair = error.object[error.start : error.start + 2]
        if error.encoding.startswith("gb") and pair[0] == 0x80:
            return "€", error.start + 1
        if error.encoding in ("cp950", "big5"):
            return pair.decode("big5hkscs"), error.start + 2
    raise error


codecs.register_error(EXTENDED, _extended)

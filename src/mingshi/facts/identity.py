"""Identity numbers, whole or masked, and the birth date and sex that they hold."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from mingshi.facts.dates import days
from mingshi.facts.record import BIRTH, FEMALE, IDENTITY, MALE, SEX, Claim
from mingshi.records import Level

UNKNOWN = "*"
# A resident's number, a firm's credit code, a passport's, or one from Taiwan or Hong Kong.
IN_PROSE = (
    r"(?<![\da-z*])(?:[1-9*][\d*×x#●]{13,19}|[1-9]\d{3,9}[*×]{2,8}\d{1,7}[\dx]"
    r"|\d{6} \d{8} \d{3}[\dx]|[159y][\da-z]\d{6}[\da-z]{10}"
    r"|[a-z]{1,2}\d{7,8}|[a-z][12][\d*x]{8}|[a-z]\d{3}[\d*x]{3}\([\da*x]\))"
    r"(?![\da-z*]|\.\d)"
)
LABEL = re.compile("身[份分]证?|证件|证号|信用代码|护照")
_SIZE, _OLD_SIZE = 18, 15
_MASKS = re.compile(r"[×#●·?_]|x(?=.)|(?<=x)x")
_ROUNDED = re.compile(r"(\d)\.(\d+)e\+?17")
_RESIDENT = re.compile(r"[\d*]{6}[12*][\d*]{10}[\dx*]")
_TAIWANESE = re.compile(r"[a-z]([12])[\d*]{8}")
# Those of Taiwan and Hong Kong. A passport's changes when it is renewed.
_FOR_LIFE = re.compile(rf"{_TAIWANESE.pattern}|[a-z][\d*]{{6}}[\da*]")
# A pattern that opens with a look behind would be tried at every character.
_WHOLE = re.compile(r"[1-8](?<!\d\d)\d{5}(?:19|20)[\d*]{9}[\dx](?!\d)")
_MOST_STRAY, _SEARCHED = 50, 20_000
# Fewer equal digits than these are common among namesakes of one county and year.
_AGREES_FROM, _COMPATIBLE_FROM = 14, 4


def read_number(folded: str) -> str | None:
    """Return the number with `*` for each unknown digit, a resident's always in 18 of them."""
    text = re.sub(r"[ '’`()-]", "", folded)
    if rounded := _ROUNDED.fullmatch(text):  # As Excel shows it, with the last digit rounded.
        return (rounded[1] + rounded[2])[:_OLD_SIZE][:-1].ljust(_SIZE, UNKNOWN)
    if sum(map(str.isdecimal, text)) < 3 or not re.fullmatch(r"[\da-z*×#●·?_]{6,22}", text):
        return None
    if not re.search("[a-wyz]", text[1:]):
        text = _MASKS.sub(UNKNOWN, text)
    if len(text) == _OLD_SIZE and text.isdecimal():
        return f"{text[:6]}19{text[6:]}{UNKNOWN}"
    if len(text) == _SIZE and text.isdecimal() and _lost_digits(text):
        return text[: _OLD_SIZE - 1].ljust(_SIZE, UNKNOWN)
    ends = re.fullmatch(r"(\d{3,})\*+(\d*[\dx])?", text)
    if ends and len(text) != _SIZE and len(text) != 11 and len(text) > 9:
        # The stars need not be as many as the digits that they hide.
        return ends[1] + (ends[2] or "").rjust(_SIZE - len(ends[1]), UNKNOWN)
    return text


def _lost_digits(number: str) -> bool:
    """Excel keeps fifteen digits. The rest are zeros, or whatever the nearest float ends in."""
    return number.endswith("000") or (int(float(number)) == int(number) and not _checks(number))


def _checks(number: str) -> bool:
    total = sum(int(digit) << (_SIZE - 1 - at) for at, digit in enumerate(number))
    return total % 11 == 1


def identity_claims(said: Claim) -> Iterator[Claim]:
    """Yield the claims of a number, whose folded text is the value of `said`."""
    if not (number := read_number(said.value)):
        return
    yield said._replace(field=IDENTITY, value=number)
    if taiwanese := _TAIWANESE.fullmatch(number):
        yield said._replace(field=SEX, value=(MALE, FEMALE)[int(taiwanese[1]) - 1])
    if not _RESIDENT.fullmatch(number) or (number[0] == "9" and not _is_birth(number[6:14])):
        return
    if _is_birth(number[6:14]):
        parts = (number[6:10], number[10:12], number[12:14])
        born = days(*(int(part) if part.isdecimal() else 0 for part in parts))
        yield said._replace(field=BIRTH, value=born)
    if number[16].isdecimal():
        yield said._replace(field=SEX, value=(FEMALE, MALE)[int(number[16]) % 2])


@lru_cache(maxsize=1)  # Each of a document's people asks in turn.
def stray_numbers(folded: str, written: str) -> list[Claim]:
    """Return each resident's number in a text, as an unsure claim: it may be anyone's."""
    return [
        Claim(IDENTITY, found[0], written[slice(*found.span())], found.span(), sure=False)
        for found in islice(_WHOLE.finditer(folded, 0, _SEARCHED), _MOST_STRAY)
    ]


def is_a_residents_number(cell: str) -> bool:
    return len(cell) == _SIZE and bool(_WHOLE.fullmatch(cell.lower())) and _is_birth(cell[6:14])


def _is_birth(digits: str) -> bool:
    return bool(re.fullmatch(r"(19\d\d|20[0-3]\d)[01*][\d*][0-3*][\d*]", digits))


def compare_numbers(first: str, second: str) -> Level | None:
    """Numbers of different kinds, as a passport's and a resident's, say nothing of each other."""
    if len(first) != len(second):
        return None
    known = [pair for pair in zip(first, second, strict=True) if UNKNOWN not in pair]
    differing = sum(a != b for a, b in known)
    if differing == 1 and len(known) == _SIZE:  # The check digit allows no two such numbers.
        return "compatible"
    if differing:
        return "conflicts" if len(first) == _SIZE or _FOR_LIFE.fullmatch(first) else None
    # The last four tell apart those born in one county on one day.
    tail_known = UNKNOWN not in first[-4:] + second[-4:]
    if len(known) >= min(_AGREES_FROM, len(first)) or (tail_known and len(known) >= 8):
        return "agrees"
    return "compatible" if len(known) >= _COMPATIBLE_FROM else None

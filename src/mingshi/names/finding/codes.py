"""Find a firm by the stock code or the credit code that its row gives."""

import re
from collections.abc import Iterable, Iterator

from mingshi.names.finding.hits import Hit
from mingshi.names.finding.titles import TITLE
from mingshi.names.firms import is_subsequence
from mingshi.names.guesses import Kind
from mingshi.names.registered import parse_firm
from mingshi.records import Entry
from mingshi.text.fold import fold, name_key

# GB 32100: the registrar, the kind of body, a division, the body's own code and a check character.
_CREDIT = r"(?<![0-9a-z])[159y][1-9]\d{6}[0-9a-z]{10}(?![0-9a-z])"
_STOCK_CUE = r"(?:(?:股票|证券|股份|[ah]股)(?:代码|代号|编号)|stock[ _]?code|ticker)"
_LISTED = re.compile(
    rf"{_STOCK_CUE}[为是]?:? ?(?:s[hz]|bj|hk)?(\d{{1,6}})(?!\d)( ?\.hk)?"
    rf"|(?:信用代码|credit code|uscc|税号|识别号)[为是]?:? ?({_CREDIT})"
)
_WRITTEN = re.compile(
    rf"(?:{_STOCK_CUE}[为是]?:? ?|\((?=\d{{6}}[),.])|(?<![a-z])(?:s[hz]|bj):?(?=\d{{6}}))"
    r"(\d{4,6})(?!\d)"
    rf"|(?<![\d.])(\d{{4,6}})\.(?:s[hzs]|bj|hk|tw)(?![a-z])|({_CREDIT})"
)
# Taiwan's and Hong Kong's codes look like years, so they count only after the firm's name.
_AFTER_A_NAME = re.compile(r"\((?<=(\w\w)\()(\d{4,5})\)")
_ANY_CUE = re.compile("代[码碼号號]|[编編税稅别別][号號]|(?i:code|ticker|uscc)")
_CREDIT_SIZE = 18
_OF_A_PERSON = re.compile("性[别別]|出生|[职職][务務位]|籍[贯貫]")
_MAINLAND_DIGITS = 6


class CodeSpotter:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.owners: dict[str, list[str]] = {}
        for entry in entries:
            if (codes := list(_codes(entry))) and _is_firm(entry):
                for code in codes:
                    self.owners.setdefault(code, []).append(name_key(entry.name))

    def find(self, text: str, folded: str, hits: list[Hit]) -> Iterator[Hit]:
        yield from hits
        for found in _WRITTEN.finditer(folded):
            group = found.lastindex or 0
            keys = sorted(set(self.owners.get(_plain(found[group]), ())))
            yield from (Hit.guessed(Kind.SHORT, key, found.span(group), len(keys)) for key in keys)
        for found in _AFTER_A_NAME.finditer(folded):
            for key in sorted(set(self.owners.get(_plain(found[2]), ()))):
                if is_subsequence(found[1], key):
                    yield Hit.guessed(Kind.SHORT, key, found.span(2), 1)


def _codes(entry: Entry) -> Iterator[str]:
    if len(entry.id) == _CREDIT_SIZE and re.fullmatch(_CREDIT, entry.id.lower()):
        yield entry.id.lower()
    if _ANY_CUE.search(description := entry.description):
        for stock, in_hong_kong, credit in _LISTED.findall(fold(description)):
            yield _plain(credit or stock)
            # A spreadsheet drops the zeros that open Shenzhen's codes.
            if stock and len(stock) < _MAINLAND_DIGITS and stock[0] != "0" and not in_hong_kong:
                yield stock.zfill(_MAINLAND_DIGITS)


def _is_firm(entry: Entry) -> bool:
    """A director's row may give the code of their employer."""
    name, *aliases = map(name_key, (entry.name, *entry.aliases))
    opening = re.split("[,。;]", fold(entry.text[:40]))[0]
    if any(map(parse_firm, (name, *aliases))) or (
        parse_firm(opening) and is_subsequence(name, opening)
    ):
        return True
    is_personal = any(_OF_A_PERSON.search(header) for header, _ in entry.columns)
    return len(name) > 3 and entry.name.isalpha() and not is_personal and not TITLE.search(opening)


def _plain(code: str) -> str:
    """Hong Kong's codes are written with four digits or with five."""
    return code.lstrip("0") if len(code) < _MAINLAND_DIGITS else code

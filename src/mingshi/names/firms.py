"""A firm's full name from its short name, and the reverse."""

import re
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
import rjieba

from mingshi.names.registered import Firm, parse_firm
from mingshi.names.shortening import forms_of
from mingshi.text.fold import fold, from_codes, name_key
from mingshi.text.lexicon import lexicon

_LEGAL_FORM = r"(?:[(（]?(?:集团|集團|控股)[)）]?)?(?:股份)?有限(?:责任|責任)?公司"
_OPENING_FULL_NAME = re.compile(rf"[\w()（）]{{3,30}}?{_LEGAL_FORM}(?=[，,。；;（(\s是]|$)")
_FULL_NAME = re.compile(rf"(\w{{2,}}?)(?:[(（]\w+[)）])?{_LEGAL_FORM}")
_TRADE = re.compile(r"(?<=\w{4})(?:科技|技术|技術|实业|實業|发展|發展)$")
_LISTED_AS = re.compile(r"(?:简称|簡稱)[为為：:]?[“「\"]?(\w{2,10})(?=[”」\"，,。；;)）]|$)")
LEAST_CHANCE = 0.002
# What the name's own opening is given, from this many characters up.
OPENING_CHANCE, OPENING_SIZE = 0.2, 4


@lru_cache(maxsize=1 << 14)
def short_forms(registered_name: str) -> Mapping[str, float]:
    """Return the folded forms that a text may have for a firm, each with the chance that it does.

    A stock's warning is a plain "st". A name that is no firm's has no forms.
    """
    firm = parse_firm(name_key(registered_name))
    return {} if firm is None else _forms(firm)


def _forms(firm: Firm) -> dict[str, float]:
    chances: dict[str, float] = {}
    _, heads, tails, found = forms_of([firm], LEAST_CHANCE)
    for codes, chance in zip(np.hstack([heads, tails]), found.tolist(), strict=True):
        form = from_codes(codes[codes > 0])
        # 中国银行 is made of the characters of 中国工商银行, but is known as something else.
        if form in firm.place + firm.body or not rjieba.has_word(form):
            chances[form] = min(chances.get(form, 0.0) + chance, 1.0)
    for place in {"", firm.place}:
        for size in range(max(OPENING_SIZE - len(place), 2), len(firm.body) + 1):
            if size % 2 == 0 or size == len(firm.body):
                form = place + firm.body[:size]
                chances[form] = max(chances.get(form, 0.0), OPENING_CHANCE)
    return chances


def other_firm_names(name: str, description: str) -> list[str]:
    """Return the names that a firm's entry implies without listing them as aliases."""
    if "公司" not in name and "公司" not in description:
        return []
    if full := _FULL_NAME.fullmatch(name):
        own = _without_place(full[1])
        forms = [full[1], own, _TRADE.sub("", own), *_LISTED_AS.findall(description)[:1]]
        return list(dict.fromkeys(forms))
    # An entry may also open with a person's employer, which does not spell the entry's name.
    if full := _OPENING_FULL_NAME.match(description):
        letters = iter(full[0])
        if all(char in letters for char in name) and name not in full[0]:
            return [full[0]]
    return []


def _without_place(name: str) -> str:
    """Drop the place of registration, unless too little would be left to tell the firm by."""
    for size in (4, 3, 2):
        place = fold(name[:size])
        if len(name) - size >= 4 and (place in lexicon()["divisions"] or place[-1] in "省市"):
            return name[size:]
    return name

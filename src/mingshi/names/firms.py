"""A firm's full name from its short name, and the reverse."""

import re
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
import rjieba

from mingshi.names.registered import Firm, parse_firm
from mingshi.names.shortening import forms_of
from mingshi.text.fold import from_codes, name_key

_LEGAL_FORM = r"(?:[(（]?(?:集团|集團|控股)[)）]?)?(?:股份)?有限(?:责任|責任)?公司"
_OPENING_FULL_NAME = re.compile(rf"[\w()（）]{{3,30}}?{_LEGAL_FORM}(?=[，,。；;（(\s是]|$)")
_SET_TRADES = {
    "律师事务所": ("律所",),
    "会计师事务所": ("会计所", "所"),
    "农村商业银行": ("农商行", "农商银行"),
    "农村信用合作": ("农信社", "信用社"),
    "小额贷款": ("小贷",),
    "城市建设投资": ("城投",),
    "城市投资": ("城投",),
    "交通投资": ("交投",),
    "建设投资": ("建投",),
    "创业投资": ("创投",),
    "房地产开发": ("房开", "地产"),
    "专业合作社": ("合作社",),
}
_SET_TRADE = re.compile("|".join(_SET_TRADES))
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
    chances |= dict.fromkeys(usual_forms(firm), OPENING_CHANCE)
    for place in {"", firm.place}:
        for size in range(max(OPENING_SIZE - len(place), 2), len(firm.body) + 1):
            if size % 2 == 0 or size == len(firm.body):
                form = place + firm.body[:size]
                chances[form] = max(chances.get(form, 0.0), OPENING_CHANCE)
    return chances


def usual_forms(firm: Firm) -> list[str]:
    """Return the forms that custom gives to some trades and seats: 芷澄律所, 芷澄中国."""
    forms = [firm.body[:2] + firm.seat] if firm.seat == "中国" else []
    if not (trade := _SET_TRADE.search(firm.body)):
        return forms
    brand = firm.body[: trade.start()] or firm.place
    # A long one has words of the trade too, as 绿沃蔬菜种植 has.
    brands = dict.fromkeys((brand, brand[:2] if len(brand) > 3 else brand))
    return forms + [each + short for each in brands for short in _SET_TRADES[trade[0]] if each]


def full_name_in(name: str, description: str) -> list[str]:
    """Return the registered name that opens the description, if the entry's name shortens it."""
    # An entry may also open with a person's employer, which does not spell the entry's name.
    if "公司" in description and (full := _OPENING_FULL_NAME.match(description)):
        return [full[0]] if is_subsequence(name, full[0]) and name not in full[0] else []
    return []


def is_subsequence(part: str, whole: str) -> bool:
    letters = iter(whole)
    return all(char in letters for char in part)

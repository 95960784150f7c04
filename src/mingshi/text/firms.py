"""A firm's full name from its short name, and the reverse."""

import re

from mingshi.text.fold import fold
from mingshi.text.lexicon import lexicon

_LEGAL_FORM = r"(?:[(（]?(?:集团|集團|控股)[)）]?)?(?:股份)?有限(?:责任|責任)?公司"
_OPENING_FULL_NAME = re.compile(rf"[\w()（）]{{3,30}}?{_LEGAL_FORM}(?=[，,。；;（(\s是]|$)")
_FULL_NAME = re.compile(rf"(\w{{2,}}?)(?:[(（]\w+[)）])?{_LEGAL_FORM}")
_TRADE = re.compile(r"(?<=\w{4})(?:科技|技术|技術|实业|實業|发展|發展)$")
_LISTED_AS = re.compile(r"(?:简称|簡稱)[为為：:]?[“「\"]?(\w{2,10})(?=[”」\"，,。；;)）]|$)")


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

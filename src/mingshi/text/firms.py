"""A firm's full name from its short name, and the reverse."""

import re

_LEGAL_FORM = r"(?:[(（]?(?:集团|集團|控股)[)）]?)?(?:股份)?有限(?:责任|責任)?公司"
_OPENING_FULL_NAME = re.compile(rf"[\w()（）]{{3,30}}?{_LEGAL_FORM}(?=[，,。；;（(\s是]|$)")
_FULL_NAME = re.compile(rf"(?:\w{{2,3}}?[省市])?(\w{{2,}}?)(?:[(（]\w+[)）])?{_LEGAL_FORM}")
_LISTED_AS = re.compile(r"(?:简称|簡稱)[为為：:]?[“「\"]?(\w{2,10})(?=[”」\"，,。；;)）]|$)")


def other_firm_names(name: str, description: str) -> list[str]:
    """Return the names that a firm's entry implies without listing them as aliases."""
    if "公司" not in name and "公司" not in description:
        return []
    if short := _FULL_NAME.fullmatch(name):
        return [short[1], *_LISTED_AS.findall(description)[:1]]
    # An entry may also open with a person's employer, which does not spell the entry's name.
    if full := _OPENING_FULL_NAME.match(description):
        letters = iter(full[0])
        if all(char in letters for char in name) and name not in full[0]:
            return [full[0]]
    return []

"""Characters that one person's name is written with in turn, though they differ as words."""

# The second round of simplification left these surnames with two forms each.
_SURNAMES = ("萧肖", "傅付", "阎闫", "蓝兰", "邱丘", "涂凃", "戴代", "詹占", "宁甯", "高髙")
# Names keep old forms that newspapers and registers replace.
_GIVEN = ("坤堃", "哲喆", "佩珮", "佑祐", "扬飏", "村邨", "苏甦", "巨钜", "奔犇", "浚濬", "俊儁")
# Japanese names keep their own forms in some texts.
_JAPANESE = ("惠恵", "崎﨑", "德徳", "泽沢", "边辺", "滨浜", "荣栄", "樱桜")

SURNAME_FORMS = {char: forms for forms in _SURNAMES for char in forms}
GIVEN_FORMS = {char: forms for forms in (*_GIVEN, *_JAPANESE) for char in forms}


def surname_variants(surname: str) -> list[str]:
    """Return the surname, and then its other forms."""
    return [surname, *SURNAME_FORMS.get(surname, "").replace(surname, "")]


def is_variant(written: str, key: str) -> bool:
    """Whether two keys of a personal name differ only in such characters."""
    if len(written) != len(key) or len(key) > 4:
        return False
    tables = (SURNAME_FORMS, *[GIVEN_FORMS] * (len(key) - 1))
    return all(a in table.get(b, b) for a, b, table in zip(written, key, tables, strict=True))

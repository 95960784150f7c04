"""Names that stand in for one that is withheld: 张某某, 刘某甲, 王×, 陈姓男子, 小李."""

import re

from mingshi.names.shapes import SURNAME

_MASK = "[某×*○〇x]"
# 林某1 and 林某2 are two people, but the digit of 林某3月 belongs to the date.
_ORDINAL = r"(?:[甲乙丙丁戊庚辛]|\d(?![\d.年月日时点分岁万千百元个次名人天克]))"
MASKED = re.compile(rf"(?:{SURNAME.pattern}){_MASK}{{1,2}}(?![a-z]){_ORDINAL}?")
BY_SURNAME = re.compile(
    "姓(?:[男女][子童生性嫌]|妇[人女]|[老少][翁妇年女]|[主嫌]犯|主嫌|被告|驾驶|司机|骑士|死者|民众|[男女](?![友主]))"
)
_PLACEHOLDER = re.compile(
    rf"(?=[^ -~]).*{_MASK}.*|..?{BY_SURNAME.pattern}"
    "|[小老阿].|.[男女嫌氏母父]|..?(?:先生|女士|小姐)"
)


def is_placeholder(key: str) -> bool:
    """Whether the name tells people apart only within one case or story."""
    return bool(_PLACEHOLDER.fullmatch(key))

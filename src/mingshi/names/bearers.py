"""How many people or things can be expected to bear a name. It is the prior against a link."""

import math
import re
from functools import lru_cache

from mingshi.names.registered import opening_place
from mingshi.text.lexicon import lexicon
from mingshi.text.places import place_names

_PEOPLE = 1.4e9
_SHARE_BY_SIZE = {2: 0.2, 3: 0.79}
_RARE_CHARACTER = 10.0
# Of a foreign surname or another longer name, and of a foreign full name.
_BEARERS_BY_SIZE, _LONG_NAME_BEARERS = {1: 1e7, 4: 100.0, 5: 30.0}, 3.0
_REGISTERED = re.compile(
    r".{2,}(?:有限(?:责任)?公司|股份公司|总公司|\(有限合伙\)|\(普通合伙\)|合作社|事务所|株式会社)"
    r"|.{2,}大学|.{3,}(?:学院|医院|中学|小学|研究[院所]|委员会|协会|基金会|法院|检察院|政府|[部厅局])"
    r"|.{2,}银行|.{7,}[店厂]"
)
# With no place in it, 实验中学 or 市教育局 is a name that every town has.
_OWN_NAME, _OF_EVERY_TOWN = (
    re.compile(r"(?:公司|\)|事务所|会社|大学|银行)$|^(?:中[国央华]|国[家务]|全国)"),
    1000.0,
)


def is_registered(key: str) -> bool:
    """Whether the name is a firm's or an institution's."""
    return bool(_REGISTERED.fullmatch(key))


@lru_cache(maxsize=1 << 16)
def expected_bearers(key: str) -> float:
    """Return at least 1: hundreds of thousands for a common personal name, a few for a rare one."""
    if is_registered(key):
        has_place = opening_place(key)[0] or any(place_names(key))
        return 1.0 if has_place or _OWN_NAME.search(key) else _OF_EVERY_TOWN
    if len(key) not in _SHARE_BY_SIZE:
        return _BEARERS_BY_SIZE.get(len(key), _LONG_NAME_BEARERS)
    # 秀英 is far commoner than its two characters would suggest.
    popular = lexicon()["popular"].get(key[1:], 0) / (_PEOPLE * _SHARE_BY_SIZE[3])
    share = max(math.prod(map(given_share, key[1:])), popular)
    return bearers_of(len(key), surname_share(key[0]) * share)


def bearers_of(size: int, share: float) -> float:
    """Return how many people a share of all the names of two or three characters stands for."""
    return 2 + _PEOPLE * _SHARE_BY_SIZE[size] * share


def surname_share(surname: str) -> float:
    return math.exp(-lexicon()["surnames"].get(surname, _RARE_CHARACTER))


def given_share(char: str) -> float:
    return math.exp(-lexicon()["given"].get(char, _RARE_CHARACTER))

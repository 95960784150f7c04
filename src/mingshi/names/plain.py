"""The everyday name behind a formal one: 赣州市政协, 工行赣州分行, 中建八局. All text is folded."""

import re
from collections.abc import Iterator

from mingshi.names.known_as import known_as
from mingshi.names.registered import LEGAL_FORM, opening_place

_NUMBER = "[一二三四五六七八九十]+"
# Each is applied to what the earlier ones gave, and what they gave is kept.
_SHORTENINGS = [
    (re.compile(formal), plain)
    for formal, plain in (
        ("^(?:中共|中国共产党|[财社]团法人)(?=....)", ""),
        ("^中华人民共和国(?=..+(?:海关|海事局|检查站)$)", ""),
        ("^中国人民政治协商会议(.{2,})委员会$", r"\1政协"),
        ("纪律检查委员会$", "纪委"),
        ("(?<=[省市县区州])委员会", "委"),
        ("人民代表大会常务委员会$", "人大常委会"),
        ("(?<=人大)常委会$", ""),
        ("经济(?:技术)?开发区", "经开区"),
        ("高新技术(?:产业)?开发区", "高新区"),
        ("(?<=区)管理委员会$", "管委会"),
        ("(?<=....)(?:公益|慈善)(?=基金会$)", ""),
        (rf"^中国?(.).?第({_NUMBER})(?:(.).)?工程局(?:集团)?(?:{LEGAL_FORM})?$", r"中\1\2\3局"),
    )
]
_OPENINGS = ("中共", "中国共产党", "财团法人", "社团法人")
_ENDINGS = (*"会关局站店园所行", "中学", "小学", "分公司", "支公司")
_BRANCH = re.compile(
    rf"(.{{2,}}?)(?:{LEGAL_FORM}|(?<=银行))(?!股份|有限)(.{{2,}}(?:[分支]行|[分支]公司))"
)
_OWN_NAME = re.compile(
    r"(?!第|实验|中心|人民|外国语|[高初]级|职业|慈善|教育|机关)\w{2,}(?:[中小]学|幼儿园|基金会|派出所|..店)"
)
_SEAT = re.compile(rf"(?<=\w)\((\w{{2,4}})\)(?=\w*(?:{LEGAL_FORM})$)")
_DISTRICT = re.compile(r"\w\w[区县镇乡]")
_SHORTEST = 4


def plain_names(key: str) -> set[str]:
    if "(" in key and _SEAT.search(key):
        return {_SEAT.sub(r"\1", key)}
    if not (key.endswith(_ENDINGS) or key.startswith(_OPENINGS) or "工程局" in key):
        return set()
    names = {key, *_branches(key)}
    for formal, plain in _SHORTENINGS:
        names |= {formal.sub(plain, name) for name in names}
    if len(names) > 1:
        names |= {each for name in names for each in _with_fewer_places(name, is_local=False)}
    names |= {each for name in names for each in _with_fewer_places(name, is_local=True)}
    return {name for name in names - {key} if len(name) >= _SHORTEST}


def _branches(key: str) -> Iterator[str]:
    if branch := _BRANCH.fullmatch(key):
        parent = branch[1]
        bare = parent.removeprefix("中国") if len(parent) > _SHORTEST else parent
        yield from (each + branch[2] for each in (parent, bare, *known_as(parent)))


def _with_fewer_places(name: str, is_local: bool) -> Iterator[str]:
    """Drop the wider of two places. A school or a shop with a name of its own needs none."""
    while end := opening_place(name)[1]:
        name = name[end:]
        district = _DISTRICT.match(name)
        own = name[district.end() :] if district else name
        if is_local and _OWN_NAME.fullmatch(own):
            yield from (name, own)
        elif not is_local and opening_place(name)[0]:
            yield name

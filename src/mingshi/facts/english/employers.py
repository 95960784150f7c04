"""Put an employer's English name into Chinese words and order: the widest unit first."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from mingshi.facts.english.glossary import BODY, LEVEL, PLACE, UNIT, WORD
from mingshi.facts.english.terms import AND, COMMA, CONTENT, LINK, NAME, Term
from mingshi.text.lexicon import lexicon

# Which of a unit's Chinese words fits, by what comes before it.
UNITS_IN_CONTEXT = {
    "department": (
        ("大学|学院", "系"),
        ("部|国家|总局|总署", "司"),
        ("[厅局]", "处"),
        ("公司|集团|银行|委|中共|中央", "部"),
        ("[市县]", "局"),
        ("省|自治区|^(?:新疆|西藏|内蒙古|宁夏|广西)", "厅"),
    ),
    "branch": (("银行", "分行"), ("局", "分局"), ("会", "分会"), ("", "分公司")),
    "school": (("大学", "学院"), ("", "学校")),
    "office": (("[区镇乡]$", "公所"),),
    "division": (("法院", "庭"), ("公司|集团|银行", "部")),
    "council": (("[市县区]$", "议会"),),
    "administration": (("(?:管理|监管)$", "局"),),
    "government": (("^(?:台|新北|桃园|高雄|香港|澳门)", "政府"), ("[省市县区镇乡]$", "人民政府")),
}
_OFFICIAL = re.compile("(?:[局厅委府办]|法院|检察院|委员会|办公室|中心|^部)$")
_CENTRAL = ("部", "委员会", "委会", "署", "政院", "法院", "察院", "总统府")
_ABROAD = ("embassy", "consulate", "consulate general", "mission", "representative office")
_DIVISIONS = ("province", "provincial", "city", "municipal", "municipality", "county", "district")
_SETTLEMENTS = ("village", "town", "township", "community", "subdistrict")


def employer_in_chinese(terms: Sequence[Term]) -> str:
    segments = _segments(terms)
    places = []
    while len(segments) > 1 and is_place(segments[-1]):
        places.append(segments.pop())
    ordered = [term for segment in reversed(segments) for term in in_order(segment)]
    # An address after the name adds nothing to one that has its own place.
    if not any(term.kind == PLACE for term in ordered[:2]) or is_place(ordered[:2]):
        address = [term for place in places for term in place if term.chinese[:1] != ["中国"]]
        has_city = len(places) > 1 or is_place(ordered[:1])
        # Taiwan's texts do not say whose their ministries are.
        has_city |= any(term.chinese[0].endswith(_CENTRAL) for term in ordered[:3] if term.chinese)
        ordered[:0] = [t for t in address if not (has_city and t.chinese[:1] == ["台湾"])]
    return joined(ordered)


def is_place(terms: Sequence[Term]) -> bool:
    """Whether the terms only name a country, a division or a settlement."""
    if not terms:
        return False
    if terms[-1].phrase in (*_DIVISIONS, *_SETTLEMENTS):
        return all(term.kind in (PLACE, LEVEL, NAME) for term in terms[:-1])
    return terms[0].kind == PLACE and all(term.kind in (PLACE, LEVEL) for term in terms)


def _split(terms: Sequence[Term], kind: str) -> list[list[Term]]:
    return [list(run) for is_it, run in groupby(terms, lambda t: t.kind == kind) if not is_it]


def _segments(terms: Sequence[Term]) -> list[list[Term]]:
    """Split at commas, except those of a list: Bureau of Culture, Sports and Tourism."""
    segments: list[list[Term]] = []
    for segment in _split(terms, COMMA):
        words = list(takewhile(lambda term: term.kind in (WORD, AND), segment))
        is_listed = segments and segments[-1][-1].kind == WORD and words
        if is_listed and (
            len(words) == len(segment)
            or (any(t.kind == AND for t in words) and all(t.kind == WORD for t in segments[-1]))
        ):
            segments[-1] += segment
        else:
            segments.append(segment)
    return segments


def in_order(terms: Sequence[Term]) -> list[Term]:
    """A of B is B's A if B is a body, and otherwise B goes between A's place and the rest of A."""
    at = next((at for at, term in enumerate(terms) if term.kind == LINK), None)
    if at is None:
        return list(terms)
    own, rest = list(terms[:at]), list(terms[at + 1 :])
    if not own or not rest:
        return in_order(own or rest)
    if own[-1].phrase in _ABROAD and terms[at].phrase in ("in", "to"):
        return [*own[:-1], Term("", WORD, ["驻"]), *rest, own[-1]]
    if own[0].kind == PLACE and terms[at].phrase == "in" and is_place(rest):
        return [own[0], Term("", WORD, ["驻"]), *rest, *own[1:]]
    if [term.chinese[:1] for term in rest] == [["中共"]]:
        return [*rest, *own]
    kinds = (WORD, AND, LEVEL, *[NAME] * (own[0].kind == PLACE))
    subject = list(takewhile(lambda term: term.kind in kinds, rest))
    after = rest[len(subject) :]
    # The Institute of Metals Co., Ltd. is one firm, if a place stands before it.
    is_legal_form = own[0].kind == PLACE and len(after) == 1 and after[0].phrase == "co ltd"
    if not subject or (after and after[0].kind != LINK and not is_legal_form):
        if rest[0].kind == PLACE and len(rest) == 2 and joined(rest[1:]).endswith("公司"):
            return [rest[0], *own, *rest[1:]]  # Bank of Ningbo Co., Ltd.
        return [*in_order(rest), *own]
    head = max(len(own) - 1, 0)
    while head and own[head - 1].phrase in ("research", "key", "general"):
        head -= 1
    return in_order([*own[:head], *subject, *own[head:], *after])


def joined(terms: Sequence[Term]) -> str:
    return "".join(_words([term for term in terms if term.kind in (*CONTENT, AND)]))


def _words(terms: list[Term]) -> Iterator[str]:
    so_far = ""
    widest = next((term for term in terms if term.kind in (UNIT, BODY)), None)
    is_official = bool(widest and _OFFICIAL.search(widest.chinese[0]))
    for at, term in enumerate(terms):
        after = terms[at + 1] if at + 1 < len(terms) else None
        if term.kind == AND:
            word = "和" * bool(so_far and after)
        elif term.kind == PLACE:
            word = _place(term, after, is_official and not so_far.strip("中共国"))
        elif term.kind == NAME:
            word = "-" * (so_far[-1:].isascii() and bool(so_far)) + term.chinese[0]
        else:
            fitting = (
                w
                for before, w in UNITS_IN_CONTEXT.get(term.phrase, ())
                if re.search(before, so_far)
            )
            word = next(fitting, term.chinese[0])
        word = word.removeprefix(so_far[-1:]) if term.kind == UNIT and word[:1] in "区村" else word
        if not so_far.endswith(word):
            so_far += word
            yield word


def _place(term: Term, after: Term | None, with_level: bool) -> str:
    """Tianjin Civil Affairs Bureau is 天津市's."""
    divisions = lexicon()["divisions"]
    if after and after.kind == LEVEL and len(after.chinese[0]) == 1:
        fitting = (name for name in term.chinese if name + after.chinese[0] in divisions)
        return next(fitting, term.chinese[0])
    name = term.chinese[0]
    if not with_level or name == "台湾":
        return name
    return next((name + level for level in "省市" if name + level in divisions), name)

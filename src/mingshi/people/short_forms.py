"""Within a document, a surname, a given name or a title form joins the full name that it is of."""

import re
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from mingshi.names.placeholders import is_placeholder
from mingshi.names.shapes import given_name, surname
from mingshi.people.tagged import Tagged, merged
from mingshi.records import Span
from mingshi.text.fold import JOINERS, fold, name_key
from mingshi.text.lexicon import lexicon, surname_rarity

_PART = re.compile(f"[^{re.escape(JOINERS)} ]+")
_ANYONES = "先生|女士|小姐|老师|同志|师傅|阿姨|大[爷叔妈姐哥]|[总董老氏导队]"
TITLE = re.compile(
    "(?:副|代)?(?:董事长|总经理|总[裁统理监]|书记|主[席任委]|经理|教授|院士|博士|教练|指导|律师|医[生师]|[委议]员|"
    "(?:秘书|理事|执行|检察|[省市县区州镇乡村部厅局处科所院校厂矿行会社队馆站司署组班团营连排旅师军])长)"
)
# A story may well call someone so before it gives the full name.
_HONOUR = re.compile("[大少女]侠|员外|[庄帮寨堡]主|掌[门柜]|教头|大官人")
_POLITE = re.compile(f"{_HONOUR.pattern}|{_ANYONES}")
# These bring in somebody new, or say that the full name is only that of the writer.
_NEWCOMER = re.compile(
    "(?:[市居村网股]民|[顾游乘旅]客|[业车店]主|家[长属]|读者|网友|患者|[位名]|[的人])$"
)
_BY_LINE = re.compile(
    r"(?:记者|编辑|作者|通讯员|实习生|摄影|责编|[文图]/)[ :/]*(?:\w{2,3}[ 、]){0,3}$"
)
_NEAR, _TITLE_REACH = 400, 14
_COMMON_SURNAME = 6.5


@lru_cache(maxsize=1 << 14)
def parts(name: str) -> Sequence[str]:
    """Return the keys of the parts by which a person may be called, each of two letters or more."""
    pieces = _PART.findall(fold(name))
    if len(pieces) > 1:
        return [piece for piece in dict.fromkeys((pieces[-1], pieces[0])) if len(piece) > 1]
    key = name_key(name)
    if is_placeholder(key) or key.isascii():
        return []
    if len(key) == 4 and len(surname(key)) == 1:  # A Japanese name.
        return [key[:2]]
    is_chinese = len(surname(key)) > 1 or key[0] in lexicon()["surnames"]
    return [given_name(key)] if is_chinese and len(given_name(key)) == 2 else []


def could_stand_alone(key: str) -> bool:
    """高明 may be the given name of 李高明, or a full name."""
    return len(key) == 2 and surname_rarity(key[0]) < _COMMON_SURNAME


def with_short_forms(
    folded: str, persons: Mapping[str, Tagged], single: Mapping[str, Tagged]
) -> dict[str, Tagged]:
    """`single` are the names of one character, which are left out unless they join another."""
    owners: dict[str, list[str]] = {}
    for key, person in persons.items():
        for part in parts(person.name):
            owners.setdefault(part, []).append(key)
    joined = dict(persons)
    for key in sorted(persons, key=len):
        candidates = owners.get(key, [])
        if (
            len(candidates) == 1
            and candidates[0] != key
            and not _is_someone_else(key, persons[key])
        ):
            joined[candidates[0]] = merged(joined[candidates[0]], joined.pop(key))

    forms = {**single, **{key: joined[key] for key in joined if _surname_in(key)}}
    full = {
        key: person
        for key, person in joined.items()
        if key not in forms and len(given_name(key)) <= 2 and not is_placeholder(key)
    }
    for key, form in forms.items():
        found = list(_owned(folded, key, form, full))
        for owner, span in found:
            joined[owner] = joined[owner]._replace(
                spans=tuple(sorted({*joined[owner].spans, span}))
            )
        if found and key in joined:
            del joined[key]
    return joined


def is_form_of_address(key: str) -> bool:
    return bool(_surname_in(key))


def _is_someone_else(key: str, person: Tagged) -> bool:
    return could_stand_alone(key) and bool(person.record.posts or person.record.claims)


@lru_cache(maxsize=1 << 14)
def _surname_in(key: str) -> str:
    """Return the surname of 小沈, 沈总, 沈局长 or 欧阳."""
    if len(key) == 2 and key[0] in "小老":
        return key[1]
    rest = given_name(key)
    return surname(key) if not rest or _POLITE.fullmatch(rest) or TITLE.fullmatch(rest) else ""


def _owned(
    folded: str, key: str, form: Tagged, full: Mapping[str, Tagged]
) -> Iterator[tuple[str, Span]]:
    family = _surname_in(key)
    by_surname = [name for name in full if surname(name) == family]
    by_given = [name for name in full if given_name(name) == key]
    if len(by_surname) + len(by_given) != 1:
        return
    (owner,) = (*by_surname, *by_given)
    starts = [start for start, _ in full[owner].spans]
    if _BY_LINE.search(folded, max(starts[0] - 18, 0), starts[0]) and len(starts) == 1:
        return
    if _NEWCOMER.search(folded, max(form.spans[0][0] - 3, 0), form.spans[0][0]):
        return
    for start, end in form.spans:
        earlier = bisect(starts, start)
        after = start + len(family)
        is_announced = by_surname and starts[0] - start < _NEAR and _HONOUR.match(folded, after)
        if not (earlier or is_announced) or folded.startswith(("某", "姓", "家"), end):
            continue
        if by_surname and (title := TITLE.match(folded, after)):
            if _holds(folded, full[owner], title[0]):
                yield owner, (start, max(end, title.end()))
        elif by_given or len(key) > 1 or not earlier or start - starts[earlier - 1] < _NEAR:
            polite = _POLITE.match(folded, after) if by_surname else None
            yield owner, (start, polite.end() if polite and len(polite[0]) > 1 else end)


def _holds(folded: str, person: Tagged, title: str) -> bool:
    """沈局长 is not the 沈岚 whom the text calls a driver."""
    beside = (folded[max(a - _TITLE_REACH, 0) : b + _TITLE_REACH] for a, b in person.spans[:4])
    return any(title[-2:] in each for each in (*beside, *(p.title for p in person.record.posts)))

"""How far a text goes on about one person before it turns to someone else."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mingshi.facts.clauses import CLAUSE, FEMALE_KIN, MALE_KIN
from mingshi.records import Span
from mingshi.text.sentences import SENTENCE, SENTENCE_END

_BEFORE, _AFTER = 24, 100
SOMEONE_ELSE = re.compile(
    "女士|先生|小姐|"
    rf"{FEMALE_KIN}|{MALE_KIN}|配偶|爱人|父母|子女|孩子|师从|师[父傅承]|徒弟|[同好]友|同[伙案事学]|(?<![省市县区州镇乡])某(?![公单企年月市县区镇村小银医学])"
    "|[被原]告|被?(?:申请|执行|上诉)人|被害人|受害[人者]|证人|嫌疑人|辩护人|代理人|第三人|死者|伤者|另一|一[名位个对]"
)
_TURNS = re.compile(rf"{SOMEONE_ELSE.pattern}|{SENTENCE_END.pattern}")
IS = re.compile(" ?[是系为]")
LABEL = re.compile(
    r"\s*(?:[男女]$|性别|出生|生日|年龄|民族|籍贯|户[籍口]|[现家]?住|(?:公民|居民)?身[份分]|证件"
    "|统一社会|曾用名|[别又化]名|绰号)"
)


class Stretch(NamedTuple):
    """The text around a mention in which nobody else comes up.

    `beyond` is a little past `end`, so that it takes in the 丈夫 of 与丈夫.
    """

    start: int
    mention: Span
    end: int
    beyond: int


def own_stretch(folded: str, mention: Span, others: Sequence[Span]) -> Stretch:
    start, end = mention
    first = max([start - _BEFORE, 0, *(last for _, last in others if last <= start)])
    first = max([first, *(found.end() for found in _TURNS.finditer(folded, first, start))])
    last = min([end + _AFTER, *(at for at, _ in others if at >= end)])
    if folded.startswith("的", end) and not LABEL.match(folded, end + 1):
        last = end
    # The 女士 of 梁女士 is no other person.
    turns = (each for each in SOMEONE_ELSE.finditer(folded, end, last))
    someone = next((each for each in turns if folded[each.start() - 1] != folded[start]), None)
    return Stretch(first, mention, *(someone.span() if someone else (last, last)))


def own_passages(folded: str, name: str) -> Iterator[Span]:
    """Yield each sentence of a description, up to the clause where it turns to someone else."""
    for sentence in SENTENCE.finditer(folded):
        end = sentence.end()
        for clause in CLAUSE.finditer(folded, *sentence.span()):
            if turns_away(clause[0].removeprefix(name)):
                end = clause.start()
                break
        if end > sentence.start():
            yield sentence.start(), end


def turns_away(clause: str) -> bool:
    """是一名教师 and 系张某之妻 still speak of the same person."""
    return not IS.match(clause) and bool(SOMEONE_ELSE.search(clause))

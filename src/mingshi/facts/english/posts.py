"""Find the titles in an English clause, and the employer that each of them goes with."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from mingshi.facts.english.employers import employer_in_chinese, is_place, joined
from mingshi.facts.english.glossary import BODY, LEVEL, PLACE, RANK, TITLE, UNIT, WORD
from mingshi.facts.english.terms import AND, CLOSE, COMMA, CONTENT, LINK, NAME, OPEN, STOP, Term

_NAMING = (UNIT, BODY, PLACE, NAME)
# The titles to prefer, by how the employer ends. Failing these, its last character and 长.
_TITLES = (
    ("(?:[大中小]学|学校)$", "校长"),
    ("(?:政协|党|盟|工会|联合会|总会)(?:.{0,6}委员会)?$", "主席"),
    ("(?:委员会|人大|中心|室|系)$", "主任"),
    ("银行(?:有限公司)?$", "行长 董事"),
    ("(?:公司|集团|控股|[a-z])$", "董事"),
    ("省(?:人民)?政府$", "省长"),
    ("县(?:人民)?政府$", "县长"),
    ("区(?:人民政府|政府|公所)$", "区长 主席"),
    ("政府$", "总统 总理 州长"),
)
# The unit that a title implies, after a bare subject or a bare place.
_UNIT_OF_SUBJECT = {
    "minister": "部",
    "vice minister": "部",
    "deputy minister": "部",
    "secretary of state": "部",
    "secretary": "局",
    "commissioner": "处",
    "professor": "系",
}
_HEADS = ("head", "director", "chief", "manager", "general manager")
_GOVERNING = ("mayor", "governor", "magistrate", "president", "premier", "prime minister", "head")
_ENVOYS = {"ambassador": "embassy", "consul general": "consulate general"}
_MISSIONS = {"embassy": "大使馆", "consulate general": "总领事馆"}
_PAST = {"was", "served", "previously", "worked"}
_LASTING = {"has", "appointed", "elected", "named"}
_WORKS_AT = ("works", "worked", "working", "serves", "served")
_DEPUTY = re.compile("((?:常务)?副)(党委|党组|党支部|董事会|监事会)")
FORMER = "原"
SEPARATOR = Term(",", COMMA, [])


class EnglishPost(NamedTuple):
    """The terms of one or more titles, and of their employer. `wording` is the list's own."""

    titles: list[list[Term]]
    employer: list[Term]
    former: bool = False
    period: str = ""
    wording: str = ""

    def in_chinese(self) -> tuple[str, str]:
        """Return the employer and its titles."""
        employer = employer_in_chinese(_with_implied_unit(self))
        titles = "、".join(_title(title, employer) for title in self.titles)
        return employer, FORMER * (self.former and titles[:1] not in FORMER) + titles + self.period


def posts_in(terms: Sequence[Term]) -> tuple[list[EnglishPost], list[Term]]:
    """Return the posts, and the terms that belong to none."""
    posts: list[EnglishPost] = []
    rest: list[Term] = []
    for stretch, former in _stretches(without_asides(terms)):
        found = list(_posts(stretch, former))
        posts += found
        rest += [] if found else stretch
    return posts, rest


def without_asides(terms: Sequence[Term]) -> list[Term]:
    """Keep (Group) and (Beijing) within a name and (Taiwan) after it, but not (CNPC)."""
    kept: list[Term] = []
    at = 0
    while at < len(terms):
        if terms[at].kind != OPEN:
            kept += [terms[at]] * (terms[at].kind != CLOSE)
            at += 1
            continue
        aside = list(takewhile(lambda term: term.kind != CLOSE, terms[at + 1 :]))
        at += len(aside) + 2
        if any(term.kind in CONTENT for term in terms[at : at + 1]) and not _is_name(aside):
            kept += aside
        elif is_place(aside) or any(term.kind == TITLE for term in aside):
            kept += [SEPARATOR, *aside]
    return kept


def _is_name(terms: list[Term]) -> bool:
    return all(term.kind in (NAME, BODY, STOP) for term in terms)


def _stretches(terms: Sequence[Term]) -> Iterator[tuple[list[Term], bool]]:
    """Split where the sentence goes on to something else. Say whether each part is of the past."""
    stretch: list[Term] = []
    verbs: set[str] = set()
    for at, term in enumerate(terms):
        before = stretch[-1] if stretch else None
        if term.phrase == "a" and before and before.kind == LINK:
            continue
        follows_a_name = any(t.kind in _NAMING and t.is_capitalised for t in stretch[-2:])
        goes_on = term.kind in (WORD, NAME) and not term.is_capitalised and follows_a_name
        run = takewhile(lambda each: each.kind in CONTENT, terms[at:])
        if term.kind == STOP or (goes_on and not any(t.kind in (TITLE, UNIT) for t in run)):
            yield stretch, bool(verbs & _PAST and not verbs & _LASTING)
            verbs = {term.phrase} | (set() if _trimmed(stretch) else verbs)
            stretch = []
        if term.kind != STOP or term.phrase in _WORKS_AT:
            stretch.append(term)
    yield stretch, bool(verbs & _PAST and not verbs & _LASTING)


def _posts(terms: list[Term], former: bool) -> Iterator[EnglishPost]:
    spans = list(_title_spans(terms))
    if not spans:
        if terms[1:] and terms[0].kind == STOP and terms[1].kind == LINK:
            yield EnglishPost([], _trimmed(terms[2:]), former)
        return
    titles: list[list[Term]] = []
    before = _trimmed(terms[: spans[0][0]])
    for (start, end), (following, _) in zip(spans, [*spans[1:], (len(terms), 0)], strict=True):
        titles.append(terms[start:end])
        between = terms[end:following]
        if [term.phrase for term in between] == ["to"] and following < len(terms):
            continue
        if (employer := _trimmed(between, keep=("to", "in"))) or following == len(terms):
            was = former or any(term.phrase == "former" for term in before)
            yield EnglishPost(_assistants_last(titles, terms), _both(before, employer), was)
            titles, before = [], []


def _both(before: list[Term], after: list[Term]) -> list[Term]:
    """Join what stands before a title, as in Politburo Member, to what follows it."""
    before = [term for term in before if term.kind != RANK]
    if not any(term.kind in _NAMING for term in before):
        return after
    if not after:
        return before * (before[0].phrase != "chinese" or len(before) > 1)
    return [*after, SEPARATOR, *before] if is_place(before) else [*before, SEPARATOR, *after]


def _title_spans(terms: list[Term]) -> Iterator[tuple[int, int]]:
    for at, term in enumerate(terms):
        if term.kind != TITLE:
            continue
        start = at
        while start and terms[start - 1].kind in (WORD, RANK, LEVEL):
            start -= 1
        # In Lanze Technology CEO, only the ranks are the title's.
        if start and terms[start - 1].kind in _NAMING and terms[start].kind != RANK:
            start = next(each for each in range(start, at + 1) if terms[each].kind in (RANK, TITLE))
        # The Office of the President.
        if not (start > 1 and terms[start - 1].phrase == "of" and terms[start - 2].kind == UNIT):
            yield start, at + 1


def _assistants_last(titles: list[list[Term]], terms: list[Term]) -> list[list[Term]]:
    """The Assistant to the President has one title."""
    if len(titles) == 2 and any(
        first is titles[0][-1] and link.phrase == "to" for first, link in pairwise(terms)
    ):
        return [[*titles[1], titles[0][-1]]]
    return titles


def _trimmed(terms: list[Term], keep: tuple[str, ...] = ()) -> list[Term]:
    content = [at for at, term in enumerate(terms) if term.kind in CONTENT]
    if not content:
        return []
    first = content[0] - (content[0] > 0 and terms[content[0] - 1].phrase in keep)
    return terms[first : content[-1] + 1]


def _with_implied_unit(post: EnglishPost) -> list[Term]:
    """The Minister of Education heads a ministry, and the Mayor of Wuhan a government."""
    title = post.titles[-1][-1].phrase if post.titles else ""
    terms = post.employer
    first = list(takewhile(lambda term: term.kind != COMMA, terms))
    rest = terms[len(first) :]
    if (mission := _ENVOYS.get(title)) and not any(term.kind in (UNIT, BODY) for term in terms):
        at = next((at for at, term in enumerate(first) if term.phrase in ("to", "in")), len(first))
        unit = Term(mission, UNIT, [_MISSIONS[mission]])
        return [*rest[1:], *first[:at], unit, *first[at:]]
    if (
        title in _GOVERNING
        and is_place(first)
        and first[-1].kind != UNIT
        and (not rest or is_place(rest[1:]))
    ):
        return [*first, Term("government", UNIT, ["政府"]), *rest]
    if title in ("party secretary", "party chief") and is_place(first):
        return [*first, Term("", UNIT, ["委"]), *rest]
    subject = list(takewhile(lambda term: term.kind in (WORD, AND), first))
    after = first[len(subject) :]
    if subject and (not after or after[0].kind == LINK):
        unit_word = _UNIT_OF_SUBJECT.get(title, "部" * (title in _HEADS and bool(after or rest)))
        if unit_word:
            return [*subject, Term("", UNIT, [unit_word]), *after, *rest]
    return terms


def _title(terms: list[Term], employer: str) -> str:
    at = next(at for at, term in enumerate(terms) if term.kind == TITLE)
    words = terms[at].chinese
    preferred = next((each for end, each in _TITLES if re.search(end, employer)), "").split()
    if any(term.kind == WORD for term in terms[:at]):  # A Sales Director directs no bureau.
        preferred = ["总监", "经理", "负责人"]
    head = next((w for w in (*preferred, employer[-1:] + "长") if w in words), words[0])
    if head == "党委书记" and employer.endswith(("委", "委员会")):
        head = "书记"
    if terms[0].phrase == "assistant" and at and head.endswith("长"):
        return joined(terms[1:at]) + head + "助理"
    title = (
        joined(terms[:at]).removesuffix(head[0] * (head[1:] == "长"))
        + head
        + joined(terms[at + 1 :])
    )
    return _DEPUTY.sub(r"\2\1", title)

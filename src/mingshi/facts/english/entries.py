"""An entry described in English, as a Chinese list would have it."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from mingshi.facts import columns, record
from mingshi.facts.english import prose
from mingshi.facts.english.glossary import BODY, COUNTY, PLACE, TITLE, UNIT, WORD, glossary
from mingshi.facts.english.posts import SEPARATOR, EnglishPost, posts_in, without_asides
from mingshi.facts.english.terms import COMMA, CONTENT, NAME, Term, terms_of
from mingshi.records import Entry
from mingshi.text.fold import CHINESE, fold
from mingshi.text.lexicon import lexicon

EMPLOYER, POSITION = "单位", "职务"
_OF_POSTS = (columns.EMPLOYER, columns.DEPARTMENT, columns.TITLE)
_IN_WORDS = (*_OF_POSTS, record.ORIGIN, columns.PROSE)
_HEADERS = {
    record.SEX: prose.SEX,
    record.BIRTH: prose.BIRTH,
    record.DEATH: prose.DEATH,
    record.IDENTITY: prose.IDENTITY,
}
_SEXES = {"male": "男", "m": "男", "female": "女", "f": "女"}
# CEO and IBM are Chinese enough.
_ENGLISH_WORD = re.compile(r"[A-Za-z][a-z]{2}|[A-Z]{6}|[A-Z]{3} [A-Z\d]")
_ENGLISH_AROUND_CHINESE = re.compile(r"[A-Za-z][A-Za-z -]* (?:of|at|is|was) (?![^《]*》)")
_BRACKETED = re.compile(r"[(（][^()（）]*[)）]")
_PERIOD = re.compile(r"(?<=[a-z.] )\(\d{4} ?[–—-] ?\d{4}\)$")
_LONGEST_CELL = 20_000


@lru_cache(maxsize=4096)
def translated(entry: Entry) -> Entry:
    """Return the entry with Chinese columns and a Chinese gloss, or itself if it has no English.

    A proper name that cannot be translated stays in lower-case letters: 湖南lanze建设集团.
    """
    if not (found := _translation(entry)):
        return entry
    return replace(entry, columns=found.cells, text="。".join(dict.fromkeys(found.gloss)))


def as_listed(entry: Entry, post: record.Post) -> record.Post:
    """Give a post that was read from the translation the English that it came from."""
    found = _translation(entry)
    fitting = [
        (post.title in titles, -len(employer + titles), wording)
        for (employer, titles), wording in (found.wordings.items() if found else ())
        if all(unit in fold(employer + titles) for unit in post.units or (post.title,))
    ]
    return post._replace(text=max(fitting)[-1]) if fitting else post


@lru_cache(maxsize=4)
def _translation(entry: Entry) -> "_Translation | None":
    cells = [("", columns.PROSE, entry.text)]
    cells += [(header, columns.field_of(header), value) for header, value in entry.columns]
    in_english = {kind for _, kind, value in cells if kind in _IN_WORDS and _is_english(value)}
    if not in_english:
        return None
    found = _Translation(entry.name)
    for header, kind, value in cells:
        if kind in _OF_POSTS and in_english.isdisjoint(_OF_POSTS):
            found.kept.append((header, value))
        else:
            found.read(header, kind, value)
    found.finish()
    return found


def _is_english(cell: str) -> bool:
    """A Chinese life story may well list a few English titles."""
    if not _ENGLISH_WORD.search(cell, 0, _LONGEST_CELL):
        return False
    clauses = prose.clauses(cell[:_LONGEST_CELL])
    english = sum(len(clause) for clause in clauses if _is_english_clause(clause))
    return english > sum(map(len, clauses)) / 2


def _is_english_clause(clause: str) -> bool:
    return not CHINESE.search(_BRACKETED.sub("", clause)) or bool(
        _ENGLISH_AROUND_CHINESE.match(clause)
    )


@dataclass
class _Translation:
    name: str
    facts: dict[str, list[str]] = field(default_factory=dict)
    posts: list[EnglishPost] = field(default_factory=list)
    employers: list[EnglishPost] = field(default_factory=list)
    department: list[Term] = field(default_factory=list)
    gloss: list[str] = field(default_factory=list)
    kept: list[tuple[str, str]] = field(default_factory=list)
    wordings: dict[tuple[str, str], str] = field(default_factory=dict)
    cells: tuple[tuple[str, str], ...] = ()

    def read(self, header: str, kind: str, value: str) -> None:
        if kind in _HEADERS:
            self._add_fact(_HEADERS[kind], value)
        elif kind in _OF_POSTS:
            for clause in prose.clauses(value[:_LONGEST_CELL]):
                self._read_post(kind, clause, columns.is_former(header))
        elif kind not in _IN_WORDS or (header and not _is_english(value)):
            self.kept.append((header, value))
        elif kind == record.ORIGIN:
            for clause in prose.clauses(value[:_LONGEST_CELL]):
                self._add_fact(prose.ORIGIN, clause)
        elif not _is_english(value):
            self.gloss += [value] * bool(value)
        else:
            for clause in prose.clauses(value[:_LONGEST_CELL]):
                self._read_clause(clause)

    def _add_fact(self, header: str, value: str) -> None:
        if header == prose.ORIGIN:
            value = _place(value)
        if value:
            self.facts.setdefault(header, []).append(_SEXES.get(value.lower(), value))

    def _read_clause(self, clause: str) -> None:
        if not _is_english_clause(clause):
            self.gloss.append(clause)
            return
        clause = prose.own_part(clause)
        for header, value in prose.stated_facts(clause):
            self._add_fact(header, value)
        said = prose.without_facts(clause).replace(self.name, ",")
        posts, rest = posts_in(terms_of(said, glossary()))
        self.posts += [post._replace(wording=clause.strip()) for post in posts]
        if words := [t.chinese[0] for t in rest if t.kind in CONTENT and t.kind != NAME]:
            self.gloss.append("、".join(words))

    def _read_post(self, kind: str, clause: str, former: bool) -> None:
        terms = without_asides(terms_of(prose.own_part(clause), glossary()))
        if not _is_english_clause(clause):
            terms = [Term(clause, NAME if kind != columns.TITLE else TITLE, [clause])]
        if kind == columns.DEPARTMENT:
            self.department = [*terms, SEPARATOR]
        elif kind == columns.EMPLOYER:
            self.employers.append(EnglishPost([], terms, former, wording=clause))
        elif posts := posts_in(terms)[0]:
            period = "".join(_PERIOD.findall(clause))
            self.posts += [
                p._replace(former=former or p.former, period=period, wording=clause) for p in posts
            ]
        elif (at := _end_of_unknown_title(terms)) is not None:
            title = [*terms[: at - 1], terms[at - 1]._replace(kind=TITLE)] if at else []
            employer = terms[at + bool(at) :]
            self.posts.append(EnglishPost([title] * bool(at), employer, former, wording=clause))
        else:
            self._read_clause(clause)

    def finish(self) -> None:
        """Employers and titles go in matching order, so a post lacking either joins the gloss."""
        self.wordings = {post.in_chinese(): post.wording.strip() for post in self._paired()}
        posts = list(self.wordings)
        listed = (
            [post for post in posts if all(post)] or [post for post in posts if post[0]] or posts
        )
        self.gloss[:0] = [
            f"任职于{employer}" if employer else title
            for employer, title in posts
            if (employer, title) not in listed
        ]
        cells = {header: list(dict.fromkeys(values)) for header, values in self.facts.items()}
        cells[EMPLOYER] = [employer for employer, _ in listed if employer]
        cells[POSITION] = [title for _, title in listed if title]
        self.cells = (*((h, "；".join(each)) for h, each in cells.items() if each), *self.kept)

    def _paired(self) -> list[EnglishPost]:
        """Give the employers' column to the titles that name no employer of their own."""
        posts = [post for post in self.posts if not (self.employers and _lacks_employer(post))]
        for former in (False, True):
            employers = [each for each in self.employers if each.former == former]
            bare = [p for p in self.posts if _lacks_employer(p) and p.former == former]
            for at, employer in enumerate(employers):
                held = bare[at : at + 1] if len(bare) == len(employers) else bare
                inner = [t for post in held[:1] for t in (*post.employer, SEPARATOR)]
                inner = inner if inner[1:] else self.department * (not former)
                titles = [title for post in held for title in post.titles]
                wording = ", ".join(dict.fromkeys(p.wording.strip() for p in (*held, employer)))
                terms = [*inner, *employer.employer]
                posts.append(EnglishPost(titles, terms, former, wording=wording))
            posts += bare * (bool(self.employers) and not employers)
        return posts


def _end_of_unknown_title(terms: list[Term]) -> int | None:
    """A cell of posts opens with a title, unless it is only an employer."""
    for at, term in enumerate(terms):
        if at and (term.kind == COMMA or term.phrase == "at"):
            return at if terms[at - 1].chinese else None
        if at and term.kind in (UNIT, BODY):
            return 0
    return len(terms) if terms and all(term.kind in (WORD, NAME) for term in terms) else None


def _lacks_employer(post: EnglishPost) -> bool:
    """The Head of Marketing does."""
    return all(term.kind == WORD for term in post.employer)


def _place(english: str) -> str:
    """Yueyang, Hunan is 湖南岳阳. What is in no gazetteer is left out."""
    names = [
        names
        for part in reversed(english.split(","))
        for term in terms_of(part, glossary())
        if (
            names := [term.phrase] * bool(CHINESE.match(term.phrase))
            + glossary().chinese(term.phrase, PLACE)
            + glossary().chinese(term.phrase, COUNTY)
        )
    ]
    # Of Suzhou in Jiangsu and Suzhou in Anhui, take the one that lies in a place named beside it.
    divisions = lexicon()["divisions"]
    provinces = {c[:2] for each in names for c in divisions.get(each[0], ()) if c[2:] == "0000"}

    def is_elsewhere(name: str) -> bool:
        return provinces.isdisjoint(code[:2] for code in divisions.get(name, ()))

    chosen = [min(each, key=is_elsewhere) for each in names]
    return "".join(dict.fromkeys(name for name in chosen if name != "中国"))

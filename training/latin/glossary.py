"""Build the glossary: model-written entries, the gazetteer, dictionaries, and labelled posts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

import pypinyin
from babel import Locale

from mingshi.facts.english.employers import joined
from mingshi.facts.english.glossary import (
    BODY,
    COUNTY,
    KINDS,
    LEVEL,
    PLACE,
    RANK,
    TITLE,
    UNIT,
    WORD,
    Glossary,
    phrase_of,
)
from mingshi.facts.english.posts import posts_in
from mingshi.facts.english.terms import AND, CONTENT, NAME, Term, terms_of
from mingshi.names.latin.sounds import PINYIN, splits
from mingshi.text.fold import CHINESE, fold
from mingshi.text.lexicon import lexicon
from mingshi.text.terms import commonness_of
from training import corpus
from training.latin.dictionary import headwords

Tables = dict[str, dict[str, list[str]]]
_FILES = {"titles": TITLE, "units": UNIT, "levels": LEVEL, "places": PLACE, "bodies": BODY}
_FILES |= {"words": WORD, "ranks": RANK}
_MOST_WORDS, _MOST_ADDED = 8, 4
# In the units of `commonness`: about 4 articles of 100,000, and about 250.
_SEEN, _WELL_KNOWN = 4, 16
_NO_SENSE = re.compile(
    r"variant of|^see |^CL:|surname|^used in|classifier|\bs(?:th|b)\b|one's|pr\.|[!?]"
)
_MARKED = re.compile(
    r"\((?:coll|literary|slang|old|archaic|dialect|fig|idiom|Internet|Tw|loanword)"
)
_IN_FULL = re.compile(r"abbr\. (?:for|of) (?:\w+\|)?([\u4e00-\u9fff]{4,})")
_ASIDE = re.compile(r"\([^()]*\)|\[[^]]*\]")
_SUFFIX = re.compile(
    r"(?<=.{4})(?:iz(?:e|ed|ation)|at(?:e|ed|ion|or|ive)|ical|ics?|ion|ing|ment|al|ive|ity|e[ds]?|y|s)$"
)
_LIGHT = {
    "area",
    "industry",
    "affairs",
    "work",
    "system",
    "sector",
    "studies",
    "business",
    "product",
}
_EDGES = {"of", "for", "at", "in", "on", "to", "and", "a", "an", "be", "or", "with", "by", "as"}
_GENERIC = re.compile("(?:department|bureau|office|school|college|institute|faculty|division) of")
_A_PLACE = re.compile(r"\b(?:capital|country|state|city|island|province|republic|kingdom)\b", re.I)
_OCCUPATIONS = ("er", "or", "ist", "ian", "man")
_LEGAL_FORM = re.compile(r"^中华人民共和国|(?:股份)?有限(?:责任)?公司$")
_UNSAID = re.compile("中华人民共和国|共和国|股份|有限|责任|公司|人民|政府|中国|[省市和与及()、]")


def written() -> Tables:
    tables: Tables = {kind: {} for kind in KINDS}
    for file, kind in _FILES.items():
        for line in corpus.lines(corpus.LABELS / "glossary" / f"{file}.txt"):
            phrases, words = line.split("=")
            tables[kind] |= {phrase_of(each): fold(words).split() for each in phrases.split(",")}
    return tables


def add_divisions(tables: Tables) -> None:
    """A county's name is often a brand's too, so it is kept apart from provinces and cities."""
    divisions, known = lexicon()["divisions"], set(tables[PLACE])
    own_readings = {each.word: each.syllables for each in headwords() if each.word in divisions}
    for name in sorted(divisions, key=lambda name: (-commonness_of(name), name)):
        if not any(name[:size] in divisions for size in range(2, len(name))):
            kind = PLACE if divisions[name][0].endswith("00") else COUNTY
            spelled = "".join(own_readings.get(name) or pypinyin.lazy_pinyin(name))
            for phrase in {spelled.replace("v", vowel) for vowel in ("v", "u", "yu")} - known:
                tables[kind].setdefault(phrase, []).append(name)


def _senses(data: Path) -> Iterator[tuple[str, str, str, float]]:
    """Yield English, Chinese, the whole definition, and how far down that definition it is."""
    for word, _, senses in headwords():
        for rank, sense in enumerate(senses):
            if not _NO_SENSE.search(sense):
                for english in _ASIDE.sub("", sense).split(";"):
                    english = english.split(",")[0].strip()
                    is_verb = english.startswith("to ")
                    place = rank + 2 * is_verb + 4 * bool(_MARKED.search(sense))
                    yield english.removeprefix("to "), word, sense, place
                    if full := _IN_FULL.search(sense):
                        yield english, fold(full[1]), sense, -1
    for row in corpus.records(data / "train/titles-zh-en.jsonl.xz"):
        english, word = (_ASIDE.sub("", row[side]).strip() for side in ("english", "chinese"))
        english = re.sub(r",.*| (?:A\.?)?F\.?C\.?$| C\.?F\.?$|^F\.?C\.? ", "", english)
        yield english, fold(word).removesuffix("足球俱乐部"), "", 1


def add_dictionaries(tables: Tables, data: Path) -> None:
    own = Glossary(_joined(tables))
    of_titles = {*tables[TITLE], "deputy", "vice", "former"}
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    kinds: dict[tuple[str, str], str] = {}
    for english, word, sense, rank in _senses(data):
        phrase, seen = phrase_of(english), commonness_of(word)
        words, is_proper = phrase.split(), english[:1].isupper()
        if (
            len(word) < 2
            or len(CHINESE.findall(word)) < len(word)
            or not re.fullmatch("[a-z][a-z &]+", phrase)
            or {words[0], words[-1]} & _EDGES
            or len(words) > (9 if is_proper else 3)
            or (seen < _SEEN and rank >= 0 and (len(words) > 1 or is_proper))
            or (len(words) > 1 and (of_titles & {words[0], words[-1]} or _GENERIC.match(phrase)))
            or (len(words) > 1 and tables[LEVEL].keys() & {words[-1]})
            or (is_proper and word.rstrip("市县区镇") in lexicon()["divisions"])
        ):
            continue
        is_romanised = is_proper and all(splits(each, PINYIN, 4) for each in words)
        is_romanised &= "".join(words) == "".join(pypinyin.lazy_pinyin(word))
        if is_romanised and (seen < _WELL_KNOWN or len(words) > 1 or phrase in own.kinds):
            continue
        terms = [term for term in terms_of(english, own) if term.kind in CONTENT]
        if len(terms) > 1 and terms[0].kind == TITLE:
            continue
        if len(words) == 1 and len(word) > 2 and is_proper:
            word = word.removesuffix("语").removesuffix("人")
        if len(terms) > 1 and not is_proper and all(term.kind != NAME for term in terms):
            continue  # The written entries translate it word by word, and at least as well.
        # A name in full comes before its abbreviations.
        in_full = len(terms) > 1 and all(any(w in word for w in _readings(t, word)) for t in terms)
        score = seen - 2 * min(rank, 4) + (20 - len(word)) * in_full
        score += 20 * (rank < 0) - 3 * (len(word) - 2) * (len(words) == 1 and not is_proper)
        scores[phrase][word] = max(scores[phrase].get(word, -99), score)
        kinds[phrase, word] = _kind(words, word, is_proper, sense, tables)
    for phrase, scored in scores.items():
        words = sorted(scored, key=lambda word: (-scored[word], word))
        kind = own.kinds.get(phrase)
        if kind == WORD:
            _extend(tables[WORD][phrase], words[:_MOST_ADDED])
        elif kind in (None, COUNTY):
            tables[kinds[phrase, words[0]]][phrase] = words[:_MOST_WORDS]


def add_countries(tables: Tables) -> None:
    simplified, traditional = (Locale.parse(each).territories for each in ("zh_Hans", "zh_Hant"))
    for code, english in Locale("en").territories.items():
        if code.isalpha() and code not in ("EU", "EZ", "UN", "ZZ") and code in simplified:
            names = [fold(each[code]) for each in (simplified, traditional) if code in each]
            for spelled in {english, english.replace("St.", "Saint")}:
                tables[PLACE].setdefault(phrase_of(spelled), list(dict.fromkeys(names)))


def add_relatives(tables: Tables, data: Path) -> None:
    """Let a word also stand for whatever is defined by its relatives: revitalization for 振兴."""
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    forms = {phrase for phrase in tables[WORD] if phrase.isalpha()}
    for english, word, sense, rank in _senses(data):
        words = [each for each in phrase_of(english).split() if each not in _EDGES]
        seen = commonness_of(word)
        if sense and english.islower() and len(words) < 3 and len(word) < 4 and seen > 2 * _SEEN:
            for each in words if len(word) > 1 and len(CHINESE.findall(word)) == len(word) else ():
                is_its_sense = set(words) - _LIGHT <= {each}
                score = seen - 2 * min(rank, 4) - 3 * len(word) + 30 * is_its_sense
                scored = scores[_stem(each)]
                scored[word] = max(scored.get(word, -99), score)
            forms.update(each for each in words if each.isalpha())
    taken, own = Glossary(_joined(tables)).kinds, written()[WORD]
    for form in sorted(forms):
        scored = scores.get(_stem(form), {})
        if scored and len(form) > 3 and taken.get(form, WORD) == WORD:
            best = sorted(scored, key=lambda word: (-scored[word], word))
            # A written entry is not widened so far, or 民政 and 地政 would be one.
            best = [word for word in best if form not in own or scored[word] > 24]
            _extend(tables[WORD].setdefault(form, []), best[: _MOST_ADDED if form in own else 12])


def _stem(word: str) -> str:
    return _SUFFIX.sub("", word)


def _kind(words: list[str], word: str, is_proper: bool, sense: str, tables: Tables) -> str:
    if any(each in tables[UNIT] for each in words[-1:] + words[:1] * ("of" in words)):
        return BODY
    if is_proper:
        is_place = (
            _A_PLACE.search(sense) and word[-1] not in "院部会局党府"
        ) or word in _place_words()
        return PLACE if is_place else WORD if len(words) == 1 else BODY
    return TITLE if words[-1].endswith(_OCCUPATIONS) and word[-1] in "家师员手官" else WORD


@cache
def _place_words() -> set[str]:
    return {word for word, _, part in corpus.dictionary() if part == "ns"}


def _extend(words: list[str], more: list[str]) -> None:
    words += [word for word in more if word not in words]


def add_labelled(tables: Tables, rows: list[dict[str, str]]) -> None:
    """Prefer the words that the labelled posts use, and learn what is left over on both sides."""
    glossary, own = Glossary(_joined(tables)), Glossary(_joined(written()))
    used: dict[str, Counter[str]] = defaultdict(Counter)
    learned: dict[str, Counter[str]] = defaultdict(Counter)
    literal: dict[str, str] = {}
    for english, employer in sorted({(row["english"], fold(row["employer"])) for row in rows}):
        terms = terms_of(english, glossary)
        posts = posts_in(terms)[0]
        terms = posts[-1].employer if posts else terms
        left, unmatched = _LEGAL_FORM.sub("", employer), []
        for term in terms:
            word = max((w for w in _readings(term, left) if w in left), key=len, default="")
            used[term.phrase][word] += 1
            left = left.replace(word, " ", 1) if word else left
            is_idle = term.kind in (UNIT, LEVEL, PLACE) or term.kind not in (*CONTENT, AND)
            unmatched.append(None if word or is_idle else term)
        runs = [list(run) for is_left, run in groupby(unmatched, bool) if is_left]
        runs = [run for run in runs if run[0].kind != AND and run[-1].kind != AND]
        leftovers = [each for each in _UNSAID.sub(" ", left).split() if len(each) > 1]
        if len(runs) == len(leftovers) == 1 and len(leftovers[0]) <= 2 + 2 * len(runs[0]):
            phrase = " ".join(term.phrase for term in runs[0])
            learned[phrase][leftovers[0]] += 1
            if all(term.kind != NAME for term in runs[0]):
                literal[phrase] = joined(runs[0])
        if len(terms) > 2 and left.strip() and _is_one_name(terms) and (runs or leftovers):
            phrase = " ".join(term.phrase for term in terms if term.phrase != "co ltd")
            _extend(tables[BODY].setdefault(phrase, []), [_LEGAL_FORM.sub("", employer)])
    for phrase, counts in used.items():
        if phrase in tables[WORD] and phrase not in own.kinds:
            tables[WORD][phrase].sort(key=lambda word: -counts[word])
    for phrase, counts in learned.items():
        if glossary.kinds.get(phrase, WORD) == WORD:
            words = tables[WORD].setdefault(phrase, [literal[phrase]] if phrase in literal else [])
            _extend(words, [word for word, _ in counts.most_common(3)])


def _readings(term: Term, chinese: str) -> list[str]:
    if term.kind != NAME:
        return term.chinese
    spans = (chinese[at : at + size] for at in range(len(chinese)) for size in (1, 2, 3, 4))
    return [span for span in spans if "".join(pypinyin.lazy_pinyin(span)) == term.phrase]


def _is_one_name(terms: list[Term]) -> bool:
    """Whether the terms are one body's whole name, which no other place's body shares."""
    kinds = {term.kind for term in terms}
    return "comma" not in kinds and terms[0].kind in (PLACE, NAME) and bool(kinds & {UNIT, BODY})


def _joined(tables: Tables) -> dict[str, dict[str, str]]:
    return {
        kind: {phrase: " ".join(table[phrase]) for phrase in sorted(table)}
        for kind, table in tables.items()
    }


def build(data: Path) -> dict[str, object]:
    tables = written()
    phrases = sorted({*tables[WORD], *tables[BODY]})
    add_countries(tables)
    add_divisions(tables)
    add_dictionaries(tables, data)
    add_relatives(tables, data)
    add_labelled(tables, [row for row in corpus.labelled("posts") if row["employer"]])
    return {"tables": _joined(tables), "written": phrases}

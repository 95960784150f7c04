"""Cut an English description into clauses, and take out the facts that cannot change."""

import re
from collections.abc import Iterator

SEX, BIRTH, DEATH, ORIGIN, IDENTITY = "性别", "出生日期", "死亡日期", "籍贯", "身份证号"

_ABBREVIATIONS = (
    r"Co|Corp|Inc|Ltd|No|St|Mr|Mrs|Ms|Dr|Prof|Gen|Dept|Univ"
    r"|Sci|Tech|Ind|Intl|Mfg|Bros|Pte|alt|Alt|ca|[A-Za-z]"
)
_NOT_AFTER = "".join(rf"(?<!\b{word})" for word in _ABBREVIATIONS.split("|"))
_CLAUSE_ENDS = re.compile(
    rf"[;；。\n|]|{_NOT_AFTER}\.(?=\s|$)"
    r"|(?:(?<=Ltd)|(?<=Inc)|(?<=Co)|(?<=Corp))\.(?= (?!Ltd|LTD|Lim|Inc)[A-Z])"
    r"(?! [\w ]{2,30}(?:Branch|Office|Plant|Factory))"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?", r"(?:1\d|20)\d\d"
_ONE_DATE = (
    rf"(?:(?:{_DAY}[ -])?{_MONTH}[ -](?:{_DAY},? )?{_YEAR}|\d\d?[./-]\d\d?[./-]{_YEAR}"
    rf"|{_YEAR}(?:[./-]\d\d?(?!\d)){{0,2}})"
)
_DATE = rf"(?:(?:circa|c\.|approx\w*\.?) ?)?{_ONE_DATE}(?: to {_ONE_DATE})?"
_NAME = r"(?!DOB|POB|Gender|Nationality)[A-Z][\w'’-]*"
_PLACE = rf"(?-i:{_NAME}(?:,? (?:{_NAME}|province|city|county)){{0,8}})"
_BORN = r"(?:was )?born"
# Compiled when first used: that is slow, and most lists have no English.
_FACTS = [
    (header, f"(?i){pattern}")
    for header, pattern in (
        (ORIGIN, rf"\b{_BORN}(?: on| in)?(?: {_DATE})?,? (?:in|at) (?!{_DATE})({_PLACE})"),
        (
            ORIGIN,
            r"\b(?:p\.?o\.?b\b\.?|place of birth|birth ?place|(?:a )?native (?:of"
            rf"|place)|hometown):? ({_PLACE})",
        ),
        (BIRTH, rf"\b{_BORN}(?: in {_PLACE},?)?(?: on| in|:)? ({_DATE})"),
        (BIRTH, rf"\b(?:d\.?o\.?b\b\.?|(?:date|year) of birth|birth ?date|b\.):? ?({_DATE})"),
        (DEATH, rf"\b(?:died|date of death|deceased)(?: on| in|:)? ({_DATE})"),
        (SEX, r"(?:\b(?:gender|sex):? |^|, )((?:fe)?male|(?<=[rx:] )[mf])\b(?=$|[,)])"),
        (
            IDENTITY,
            r"\b(?:(?:national|resident|citizen'?s?) )?(?:id|identity|identification"
            r"|passport|hkid|card|credit code|uscc)"
            r"(?: card)?(?: no\.?| number| #)?\)?:? ([a-z]{0,2}\d[\da-z*]{5,17}(?:\([\da]\))?)",
        ),
        ("", r"\b(?:nationality|citizenship|citizen(?: of)?):? ([\w' ]+)"),
    )
]
_PRONOUN = re.compile(r"(She|He) (?:is|was|has|had|served|serves|works|worked|became|joined)\b")
_SOMEONE_ELSE = re.compile(
    r"(?i)\b(?:wife|husband|spouse|widow|son|daughter|father|mother|brother|sister"
    r"|nephew|niece|cousin"
    r"|married to|relative of|associate of|aide to|driver (?:of|for|to)|linked to"
    r"|succeeded(?: by)?|on behalf of)\b(?!-)"
)


def clauses(text: str) -> list[str]:
    return [clause for each in _CLAUSE_ENDS.split(text) if (clause := each.strip())]


def own_part(clause: str) -> str:
    """What follows a mention of a relative or an associate is about them."""
    return _SOMEONE_ELSE.split(clause, maxsplit=1)[0]


def stated_facts(clause: str) -> Iterator[tuple[str, str]]:
    """Yield a header and a value, in English, for each fact."""
    for header, pattern in _FACTS:
        yield from ((header, found[1]) for found in re.finditer(pattern, clause) if header)
    if pronoun := _PRONOUN.match(clause):
        yield SEX, "female" if pronoun[1] == "She" else "male"


def without_facts(clause: str) -> str:
    spans = [found.span() for _, pattern in _FACTS for found in re.finditer(pattern, clause)]
    for start, end in spans:
        clause = clause[:start] + "," * (end - start) + clause[end:]
    return re.sub(",+", ",", clause)

"""Whose the other names are that a document states: 苇舟，原名樊柱; 姓沈名瑜，字子瑾."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import rjieba

from mingshi.names.shapes import ORGANISATION, SURNAME, given_name, surname
from mingshi.names.stated import Kind, Stated, stated_names
from mingshi.records import Span
from mingshi.text.fold import name_key
from mingshi.text.sentences import SENTENCE_END

SPLIT_NAME = re.compile(
    rf"(?<![百同异改本赐])姓(?!名)((?={SURNAME.pattern})\w\w??),?(?:[单双]?[名讳](?:[唤叫]|一个)?)(\w\w??)(?=[,。;:!”]|字|表字)"
)
# These can only be a person's, so they may stand some way from their owner.
_PERSONAL = re.compile(
    "[以用]?.{0,7}?(?:[笔艺化本真网花]名|曾用名|[绰外诨]号)|(?<=[,湖])人称|.{0,4}[都皆][唤呼]"
)
_BESIDE = re.compile(
    r"”?(?:先生|女士|同志)?"
    r"(?:[,(:、 ]+(?:[男女]|\w{1,3}族|\w{2,9}人[也氏]?|[^,。;]{0,6}\d[^,。;]{0,14})(?=[,)]))*"
    r"[,(): ]*(?:[他她其曾又也亦后还并现原的]|后来|早年|江湖|圈内)*"
)
_AFTER_ANOTHER = re.compile(r"”?[,、 ]*(?:[曾又也亦后还并现原]|后来)*")
_ONLY_GIVEN = re.compile(r"(?:名(\w\w?)[,:]?|(?:^|[。;,:\n“])(\w))$")
_RENAMED = re.compile(r",[后又]改(?:字|为|作)?(\w\w)(?=[,。;])")
_OWNER_FOLLOWS = re.compile(r"”?的[^,。;\n的]{0,6}")
_RUNS_ON = re.compile(
    "(?<=..)(?:发[表布]|出[版道]|[写创]作|登台|闻名|活[动跃]|注册|连载|撰[写文]).*"
)
_NOT_THEIRS = re.compile(
    r"[。;!?\n《]|[之其的][父母妻夫子女兄弟姐妹]|妻子|丈夫|[父母]亲|儿子|女儿|[饰扮]演|饰|与|和|同伙|朋友|认识|结识|一[名位个]"
)
_RUN_ON_CUE = re.compile(r"(?<=\w)表?字(\w\w)(?=[,。;:、)])")
_CALLED = re.compile(r"(?:江湖上)?人?[都皆][唤呼][他她之]?[做作为]“?(\w{2,4})(?=[”,。])")
# People are known in public by these, so they are names even where the text gives no other.
_HAS_PUBLIC = re.compile("[笔艺法]名|[法道]号")
_PUBLIC = re.compile(rf"(?:[以用][^,。]{{2,9}}?)?(?:{_HAS_PUBLIC.pattern})")
_LONGEST_PUBLIC = 4
_REACH, _FAMILY_REACH = 60, 120


class Alias(NamedTuple):
    """`owner` is the key of the name that the text gives it to. A pen name is `public`."""

    owner: str
    name: str
    span: Span
    kind: Kind
    public: bool = False

    def with_surname(self) -> str:
        """Return the key of 沈子瑾, for a courtesy name of someone surnamed 沈."""
        return surname(self.owner) + name_key(self.name) if self.kind == "courtesy" else ""


def aliases_in(written: str, folded: str, names: Mapping[str, Sequence[Span]]) -> list[Alias]:
    """`names` holds the mentions of each person, by key. A name of nobody there is left out."""
    stated = {
        each.span[0]: each for each in (*_in_old_prose(written, folded), *stated_names(written))
    }
    if not stated:
        return []
    ends = {end: key for key, spans in names.items() for _, end in spans}
    starts = {start: (key, end) for key, spans in names.items() for start, end in spans}
    found: list[Alias] = []
    for _, each in sorted(stated.items()):
        span = _trimmed(each, folded, starts)
        name = written[slice(*span)]
        if found and _AFTER_ANOTHER.fullmatch(folded, found[-1].span[1], each.cue):
            owner: str | None = found[-1].owner
        elif found and each.cue < found[-1].span[0]:  # One cue may list several.
            owner = found[-1].owner
        else:
            owner = _follows(folded, span[1], starts) or _precedes(folded, each, ends, names)
        key = name_key(name)
        if owner and owner != key and not ORGANISATION.search(key) and not key.endswith("曰"):
            found.append(Alias(owner, name, span, each.kind, _is_public(each, folded)))
    return found


def public_names(written: str, folded: str) -> Iterator[Span]:
    """Yield the pen names, stage names and names in religion, whether or not of someone named."""
    for each in stated_names(written) if _HAS_PUBLIC.search(folded) else ():
        start, end = _trimmed(each, folded, {})
        is_set_off = not folded[end : end + 1].isalpha() and end - start <= _LONGEST_PUBLIC
        if is_set_off and _is_public(each, folded) and not rjieba.has_word(folded[start:end]):
            yield start, end


def _is_public(stated: Stated, folded: str) -> bool:
    return bool(_PUBLIC.match(folded, stated.cue))


def _in_old_prose(written: str, folded: str) -> Iterator[Stated]:
    """Old prose sets no comma before 字, and may go on to a later courtesy name."""
    for found in _CALLED.finditer(folded) if "唤" in folded or "呼" in folded else ():
        yield Stated(written[slice(*found.span(1))], found.span(1), "nickname", found.start())
    if "字" not in folded:
        return
    for found in _RUN_ON_CUE.finditer(folded):
        at = found.start(1) - 1
        if not rjieba.has_word(folded[at : at + 2]):
            yield Stated(written[slice(*found.span(1))], found.span(1), "courtesy", found.start())
    for found in _RENAMED.finditer(folded):
        if folded[found.start() - 3 : found.start() - 2] == "字":
            name = written[slice(*found.span(1))]
            yield Stated(name, found.span(1), "courtesy", found.start() + 1)


def _trimmed(stated: Stated, folded: str, starts: Mapping[int, tuple[str, int]]) -> Span:
    """Without quotes, a name may have run on into its verb."""
    start, end = stated.span
    if stated.kind == "courtesy":
        return start, start + max(len(folded[start:end].rstrip("者也的")), 2)
    if folded[start - 1] in "“‘\"'":
        return start, end
    if verb := _RUNS_ON.search(folded[start:end]):
        return start, start + verb.start()
    tagged = starts.get(start, ("", end))[1]
    return start, tagged if start + 2 <= tagged <= end - 2 else end


def _follows(folded: str, end: int, starts: Mapping[int, tuple[str, int]]) -> str | None:
    """Read 绰号“疤脸”的男子沈岚."""
    gap = _OWNER_FOLLOWS.match(folded, end)
    places = range(end + 1, gap.end() + 1) if gap else ()
    return next((starts[at][0] for at in places if at in starts), None)


def _precedes(
    folded: str, stated: Stated, ends: Mapping[int, str], names: Mapping[str, Sequence[Span]]
) -> str | None:
    cue = stated.cue
    if folded.startswith(("简称", "全称"), cue):
        return None
    first = max(cue - _REACH, 0)
    first = max([first, *(stop.end() for stop in SENTENCE_END.finditer(folded, first, cue))])
    before = [at for at in range(cue, first, -1) if at in ends]
    if before and len(ends[before[0]]) > 1 and _BESIDE.fullmatch(folded, before[0], cue):
        return ends[before[0]]
    if stated.kind == "courtesy":
        given = _ONLY_GIVEN.search(folded[max(cue - 4, 0) : cue])
        bearers = [key for key in names if given and given_name(key) == (given[1] or given[2])]
        # 父名瑜 takes its surname from the people just named.
        near = {surname(key) for end, key in ends.items() if cue - _FAMILY_REACH < end < cue - 1}
        return bearers[0] if len(bearers) == 1 and surname(bearers[0]) in near else None
    alone = len({ends[at] for at in before}) == 1 and _PERSONAL.match(
        folded, cue, stated.span[1] + 6
    )
    return ends[before[0]] if alone and not _NOT_THEIRS.search(folded, before[0], cue) else None

"""The bearer's posts against the other's: employer by employer, and then the titles."""

import re
from collections.abc import Iterator

import numpy as np

from mingshi.default.clues import Clues
from mingshi.default.features.draft import MENTIONS_READ, Draft
from mingshi.default.features.kind import Credit, Feature, Kind, Weighted, lowers, raises
from mingshi.default.features.pairing import Pairing
from mingshi.facts.careers import (
    Career,
    PostMatches,
    as_written_by,
    is_membership,
    match_careers,
)
from mingshi.facts.columns import DEPARTMENT, EMPLOYER, TITLE, field_of
from mingshi.facts.english import is_guesswork
from mingshi.facts.record import Post
from mingshi.facts.surroundings import MEASURES, in_surroundings
from mingshi.networks.mlp import Floats, sigmoid

_BY_LINE = re.compile(
    r"(?:记者|编辑|校对|作者|通讯员|实习生|摄影|责编|审核|文/|图/)[ :/丨|]*(?:\w{2,3}[ 、]){0,3}$"
)
_SIGNED = re.compile(r" ?[/(]?(?:摄|报道|文\)|图\))")
_BYSTANDER = re.compile(
    r"(?:被害人|受害[人者]|证人|目击者|[顾游乘旅租房]客|[客保储用住]户|[市居村网股]民|网友|读者|患者"
    r"|病人|产妇|家[长属]|[业车]主|[学考]生|消费者|[购投报举]\w[人者])$"
)
# So few posts are taken to be all that matter, as on a list's row.
_FEW_EMPLOYERS, _BRIEF_ENTRY = 2, 70
_MEASURES = (
    "known",
    "log-odds",
    "least",
    "title",
    "seat",
    "implied",
    "guessed",
    "at the time",
    "at another time",
)
_CELLS = (EMPLOYER, DEPARTMENT, TITLE)
_UNDATED = np.nan, np.nan


def _extract(draft: Draft) -> None:
    text, posts = draft.text.folded, draft.clues.record.posts
    employers = {post.units[0] for post in posts if post.units}
    listed = any(post.units and field_of(post.column) in _CELLS for post in posts)
    brief = 0 < len(employers) <= _FEW_EMPLOYERS and len(draft.wide.codes) < _BRIEF_ENTRY
    draft.signal("employers", min(len(employers), 8))
    draft.signal("titled", any(post.title for post in posts))
    draft.signal("few posts", draft.is_entry and (listed or brief))
    draft.signal("listed post", listed)
    for start, end in () if draft.is_entry else draft.mentions[:MENTIONS_READ]:
        first = max(start - 18, 0)
        draft.signal(
            "by-line", bool(_BY_LINE.search(text, first, start) or _SIGNED.match(text, end))
        )
        draft.signal("bystander", bool(_BYSTANDER.search(text, first, start)))


def matches(pairing: Pairing) -> PostMatches:
    """Return the likest two posts of each pair in which both name an employer."""
    documents, others = pairing.left.clues, pairing.right.clues
    left, right = (
        [
            Career(
                each.record.posts * (not each.record.foreign),
                each.surroundings * pairing.with_entries,
            )
            for each in side
        ]
        for side in (documents, others)
    )
    found = match_careers(left, right)
    for column, entry in enumerate(others):
        for row, document in enumerate(documents) if entry.record.foreign else ():
            career = Career(_posts_of(entry, document), entry.surroundings)
            if match := match_careers([left[row]], [career]).get((0, 0)):
                found.put((row, column), match)
    return found


def _posts_of(entry: Clues, document: Clues) -> tuple[Post, ...]:
    if not entry.record.foreign:
        return entry.record.posts
    return as_written_by(entry.record.posts, document.record.posts, document.surroundings)


def _measures(pairing: Pairing) -> dict[str, Floats]:
    found, table = pairing.once(matches), np.zeros((len(_MEASURES), *pairing.shape), np.float32)
    if (known := found.own > 0).any():
        table[:] = (
            known,
            found.logits,
            found.least,
            found.titles_alike(),
            found.by_post(is_membership)[found.own],
            found.by_post(lambda post: post.implied)[found.own],
            known & list(map(_is_guessed, pairing.right.clues)),
            *_times(pairing, found),
        )
    measures: dict[str, Floats] = dict(zip(_MEASURES, table, strict=True))
    measures["same"] = measures["known"] * sigmoid(measures["log-odds"])
    measures["different"] = measures["known"] - measures["same"]
    return measures


def _is_guessed(entry: Clues) -> bool:
    """An English brand says little of the employer's Chinese name."""
    units = (unit for post in entry.record.posts for unit in post.units[:1])
    return entry.record.foreign and any(map(is_guesswork, units))


def _times(pairing: Pairing, found: PostMatches) -> tuple[Floats, Floats]:
    """Return whether the two posts were held at one time, and whether at different times."""
    former = found.by_post(lambda post: post.former)
    own_is_past, is_past = former[found.own], former[found.own] | former[found.theirs]
    if not any(post.period for post in found.posts):
        return np.zeros(pairing.shape, dtype=bool), is_past
    periods = found.by_post(lambda post: post.period or _UNDATED).T
    dates = np.array([each.record.date or _UNDATED for each in pairing.left.clues]).T
    own, theirs = periods[:, found.own], periods[:, found.theirs]
    own = np.where(np.isnan(own), dates[..., None], own)
    is_dated = ~np.isnan(own[0] + theirs[0]) & ~own_is_past
    overlap = (own[0] <= theirs[1]) & (theirs[0] <= own[1])
    return is_dated & overlap, np.where(is_dated, ~overlap, is_past)


def same_post(pairing: Pairing) -> Floats:
    """Return the probability that the document gives the other's employer and title."""
    measures = pairing.once(_measures)
    return np.asarray(measures["same"] * (measures["title"] > 0.5))


def other_employer(pairing: Pairing) -> Floats:
    """Return the probability that the document states an employer, and the other only others."""
    measures = pairing.once(_measures)
    return np.asarray(measures["different"] * (1 - measures["implied"]))


def contradicted(pairing: Pairing) -> Floats:
    """Return where the document names an employer, and the entry's few are all others; or
    where it gives the entry's post to someone else, and calls the bearer a bystander.
    """
    measures = pairing.once(_measures)
    named, *_, taken = pairing.once(_surroundings)
    # An implied employer is only a guess where the text names the entry's too.
    bar = np.where(measures["implied"], 0.97 + (named > 0.9), 0.8)
    elsewhere = measures["different"] > bar + measures["guessed"]
    bystander = (pairing.left["bystander"][:, None] > 0) & (measures["known"] == 0)
    elsewhere |= bystander & (taken > 0)
    return np.asarray(elsewhere & (pairing.right["few posts"] > 0))


def _compare(pairing: Pairing) -> Iterator[Feature]:
    left, right, measures = pairing.left, pairing.right, pairing.once(_measures)
    same, different, title = measures["same"], measures["different"], measures["title"]
    logits = measures["log-odds"]
    yield raises("employer match", same, "post")
    yield raises("employer surely match", logits.clip(0, 8) / 4, "post")
    yield raises("employer and title match", same * title, "post")
    yield lowers("employer conflict", different, "post")
    yield lowers("employer surely conflict", -logits.clip(-8, 0) / 4, "post")
    yield lowers("stated employer conflict", other_employer(pairing), "post")
    yield lowers("another employer conflict", same * sigmoid(-measures["least"]), "post")
    yield Feature("only a seat is shared", same * measures["seat"])
    yield Feature("employer differs but not the title", different * title)
    for side, table, rows in (("", left, np.s_[:, None]), ("their ", right, np.s_[:])):
        yield Feature(f"{side}employers", np.log1p(table["employers"][rows]))
        yield Feature(f"{side}titled", table["titled"][rows])
        if not side or not pairing.with_entries:
            yield Feature(f"{side}by-line", table["by-line"][rows])
            yield Feature(f"{side}bystander", table["bystander"][rows])
    if pairing.with_entries:
        yield lowers("only employer conflict", different * right["few posts"], "post")
        yield lowers("employer at the time conflict", different * measures["at the time"], "post")
        yield raises("employer at another time", different * measures["at another time"], "post")
        yield raises("other employer is a guess", different * measures["guessed"], "post")
        yield Feature("their few posts", right["few posts"])
        yield Feature("their listed post", right["listed post"])
        yield lowers("listed employer conflict", different * right["listed post"], "post")
        yield from _in_the_surroundings(pairing)


def _surroundings(pairing: Pairing) -> Floats:
    """An employer or its city may stand only in the headline, and its post be someone else's."""
    documents, entries = pairing.left.clues, pairing.right.clues
    careers = [Career(each.record.posts, each.surroundings) for each in documents]
    table = np.zeros((len(MEASURES), *pairing.shape), dtype=np.float32)
    held = [at for at, entry in enumerate(entries) if entry.record.posts]
    foreign = [at for at in held if entries[at].record.foreign]
    if native := [at for at in held if not entries[at].record.foreign]:
        table[..., native] = in_surroundings(careers, [entries[at].record.posts for at in native])
    for row, document in enumerate(documents if foreign else ()):
        posts = [_posts_of(entries[at], document) for at in foreign]
        table[:, row, foreign] = in_surroundings([careers[row]], posts)[:, 0]
    return table


def _in_the_surroundings(pairing: Pairing) -> Iterator[Feature]:
    share, rarest, near, apart, likeness, taken = pairing.once(_surroundings)
    yield raises("employer named match", share)
    yield raises("employer's rarest word match", rarest)
    yield raises("place of work named match", near)
    yield lowers("place of work conflict", apart * (1 - near))
    yield raises("title match", likeness, "post")
    both_titled = np.outer(pairing.left["titled"], pairing.right["titled"])
    yield lowers("title conflict", both_titled * (likeness == 0), "post")
    yield lowers("post held by another conflict", taken * share)


def _explain(credit: Credit) -> Iterator[Weighted]:
    match = credit.pairing.once(matches).get(credit.cell)
    for post in [match.own] if match else credit.own.record.posts[:1]:
        yield post.span[0], post.text, credit.shares.get("post", 0)


KIND = Kind("posts", _compare, _extract, _explain)

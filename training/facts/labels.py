"""The model-labelled and model-written material on posts, with the text that it points into."""

import json
import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mingshi.recognize.decode import Marked
from mingshi.recognize.posts import TITLE, UNIT
from mingshi.records import Span
from mingshi.text.fold import fold
from training import corpus

_PART = re.compile(r"(\d+)-(\d+)([UT])")
_MARKUP = re.compile(r"\{([^{}]*)\}|[^{}]+")
_NAME = "□"


class Mention(NamedTuple):
    """`label` is shown, same, Out, Other or None. `parts` are None where they are not known."""

    text: str
    date: str
    span: Span
    label: str | None
    parts: list[Marked] | None


class Person(NamedTuple):
    """A list's row, and texts with its name. `columns` are the row's, and `key` its split."""

    key: str
    name: str
    columns: dict[str, str]
    english: str
    mentions: list[Mention]


class Employer(NamedTuple):
    """Chains of units: the official one, other ways to write it, and others that look like it."""

    units: tuple[str, ...]
    title: str
    same: list[tuple[str, ...]]
    different: list[tuple[str, ...]]


@cache
def articles(data: Path) -> dict[str, tuple[str, str]]:
    """Return each article's text, with its title first, and its date."""
    rows = [*corpus.news(data), *corpus.records(data / "train/finance.jsonl.xz")]
    return {
        row["id"]: ("\n".join(filter(None, (row.get("title"), row["text"]))), row.get("date") or "")
        for row in rows
    }


def parts_of(written: str) -> list[Marked]:
    found = _PART.findall(written)
    return [Marked(int(start), int(end), UNIT if k == "U" else TITLE) for start, end, k in found]


def in_the_news(data: Path) -> Iterator[Person]:
    for row in (*corpus.labelled("posts"), *corpus.labelled("rows")):
        mentions = [
            Mention(
                *articles(data)[doc],
                (at, at + len(row["name"])),
                label,
                None if parts is None else parts_of(parts),
            )
            for doc, at, label, parts in row["mentions"]
        ]
        columns = {"性别": row["sex"], "单位": row["employer"], "职务": row["title"]}
        columns = {header: value for header, value in columns.items() if value}
        yield Person(row["name"], row["name"], columns, row["english"], mentions)


def lone_mentions(data: Path) -> Iterator[Person]:
    """Yield the mentions whose posts were labelled without a row."""
    for doc, start, end, parts in corpus.table("mentions"):
        (text, date), span = articles(data)[doc], (int(start), int(end))
        name = text[slice(*span)]
        yield Person(name, name, {}, "", [Mention(text, date, span, None, parts_of(parts))])


def invented(kind: str, names: list[str]) -> Iterator[Person]:
    """Give each model-written case one of the names. Texts of several bearers are left out."""
    rng = random.Random(0)
    for row in corpus.labelled(kind):
        name, mentions = rng.choice(names), []
        for said in row["texts"]:
            text, parts = unmarked(said["text"], name)
            at, label = text.index(name), "shown" if said["same"] else "Out"
            if said["same"] is not None:
                mentions.append(
                    Mention(text, said.get("date", ""), (at, at + len(name)), label, parts)
                )
        columns = {header: str(cell).replace(_NAME, name) for header, cell in row["row"].items()}
        yield Person(json.dumps(row["row"]), name, columns, "", mentions)


def unmarked(marked: str, name: str) -> tuple[str, list[Marked]]:
    """Read {unit|unit/title} out of a text, and put the name in."""
    text, parts = "", []
    for found in _MARKUP.finditer(marked.replace(_NAME, name)):
        if found[1] is None:
            text += found[0]
            continue
        units, _, titles = found[1].partition("/")
        pieces = [(unit, UNIT) for unit in units.split("|")]
        pieces += [(title, TITLE) for title in re.split("(、)", titles)]
        for piece, kind in pieces:
            if piece.strip("、"):
                parts.append(Marked(len(text), len(text) + len(piece), kind))
            text += piece
    return text, parts


def employers() -> Iterator[Employer]:
    def chains(field: str) -> list[tuple[str, ...]]:
        split = (fold(each).replace(" ", "").split("|") for each in field.split(";"))
        return [units for each in split if (units := tuple(filter(None, each)))]

    for official, title, same, different in corpus.table("employers"):
        yield Employer(chains(official)[0], fold(title), chains(same), chains(different))

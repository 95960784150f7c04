"""What the report shows of one link. Every word from a list or a document is masked here."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import unquote

from mingshi.formats.report.masking import masked, masked_id
from mingshi.markup.addresses import web_address
from mingshi.markup.ids import short_ids
from mingshi.markup.pieces import Piece, highlight_context
from mingshi.records import OTHER, OUT, Entry, Evidence, Fact, Link

_PIECE_OF_A_NUMBER = re.compile(r"\d{3}")


class Row(NamedTuple):
    """`chance` is that the document means the person under whom the row stands."""

    doc: str
    title: str
    date: str
    address: str
    kind: str
    chance: str
    decided_by: str
    sentence: list[Piece]
    facts: list[Fact]
    evidence: list[Evidence]


def row_of(link: Link, listed: bool, entries: Iterable[Entry]) -> Row:
    """`listed` says that the KB has the link's name."""
    context = masked(link.context)
    facts = [_masked_fact(fact) for fact in link.facts]
    # Evidence weighs for the row's label, and the report's colours for the listed person.
    sign = -1 if listed and link.kind != "entity" else 1
    evidence = [
        each._replace(weight=sign * each.weight)
        for each in link.evidence
        if each.text in context or not _PIECE_OF_A_NUMBER.search(each.text)
    ]
    stated = (
        Evidence(f.text, f.span, -1 if f.level == "conflicts" else 1) for f in facts if f.text
    )
    return Row(
        masked_id(short_ids(link.doc)),
        masked(str(link.columns.get("title") or "")),
        masked_id(str(link.columns.get("date") or "")),
        _address(link.columns),
        "person" if link.kind == "out" and not listed else link.kind,
        "" if link.decided_by else _chance(link, listed),
        masked(link.decided_by),
        highlight_context(replace(link, context=context, evidence=(*evidence, *stated)), entries),
        facts,
        evidence,
    )


def _masked_fact(fact: Fact) -> Fact:
    return fact._replace(entry=masked(fact.entry, fact.field), text=masked(fact.text, fact.field))


def _chance(link: Link, listed: bool) -> str:
    """A cleared row's own probability is that of being someone else, which would read as a hit."""
    chance = link.probability
    if link.kind == "other" and not listed:
        return ""
    if link.kind != "entity" and listed:
        chance = max((p for label, p in link.candidates if label not in (OUT, OTHER)), default=0)
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


def _address(columns: Mapping[str, Any]) -> str:
    """Return the document's web address, unless it would give a number away."""
    address = web_address(columns)
    return address if masked_id(unquote(address)) == unquote(address) else ""

"""Tables on a terminal."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from mingshi.records import Entity, Link

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_STYLES = {"entity": "green", "out": "yellow", "other": "dim"}
_SHOWN_ROWS = 500


def printable(text: str) -> str:
    """Return one line that cannot steer the terminal."""
    return _CONTROLS.sub(" ", text)


def show_links(links: Sequence[Link]) -> None:
    table = Table(box=None, pad_edge=False, caption_justify="left")
    for header in ("doc", "name", "label", "prob.", "who", "context"):
        table.add_column(header, overflow="fold")
    shown = links[:_SHOWN_ROWS]
    for link in shown:
        context = Text(printable(link.context))
        context.highlight_words([link.name], "bold")
        context.highlight_words([each.text for each in link.evidence if each.text], "underline")
        who = Text(printable(link.description))
        who.truncate(36, overflow="ellipsis")
        for fact in link.facts:
            if fact.level == "conflicts":
                who.append(f"\n{printable(fact.text)} ≠ {printable(fact.entry)}", "red")
        sureness = f"{link.probability:.2f}{'?' if link.review else ''}"
        table.add_row(
            Text(printable(link.doc)),
            Text(printable(link.name)),
            Text(printable(link.label), _STYLES[link.kind]),
            Text(f"{sureness} ✓{printable(link.decided_by)}" if link.decided_by else sureness),
            who,
            context,
        )
    console = Console()
    console.print(table)
    if any(link.review for link in shown):
        console.print("? marks a row that a person should review.", style="dim")
    if any(fact.level == "conflicts" for link in shown for fact in link.facts):
        console.print("≠ sets the text against the nearest entry.", style="dim")
    if any(link.decided_by for link in shown):
        console.print("✓ names the person who decided a row.", style="dim")
    if len(links) > len(shown):
        console.print(f"{len(links) - len(shown):,} more rows: write them all with -o FILE.")


def show_people(rows: Sequence[Mapping[str, Any]], total: int) -> None:
    table = Table(box=None, pad_edge=False)
    headers = ("name", "aliases", "documents", "description", "grouping")
    for header in headers:
        table.add_column(
            header, overflow="fold", justify="right" if header == "documents" else "left"
        )
    for row in rows:
        table.add_row(*(Text(printable(str(row[header]))) for header in headers))
    console = Console()
    console.print(table)
    if total > len(rows):
        console.print(f"{total - len(rows):,} more people: write them all with -o FILE.")


def show_tags(tagged: Iterable[tuple[str, Sequence[Entity]]]) -> None:
    console = Console(highlight=False)
    for doc, entities in tagged:
        console.print(Text(printable(doc), "bold"))
        lines = (f"{e.start:>7} {e.end:>7}  {e.type}  {printable(e.text)}" for e in entities)
        console.print(Text("\n".join(lines) or "  no names"))

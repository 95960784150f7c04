"""A score as tables for the terminal."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from mingshi.formats.terminal import printable
from mingshi.scoring.scores import Score

_KINDS = {"entity": "In KB", "out": "Out", "other": "Other"}
_MISSING_SHOWN = 3


def report(score: Score) -> Iterator[Table | Text]:
    """Yield the details first, so that the totals stay on the screen."""
    rows = [*score.names.items(), ("all", score)]
    yield _table(
        ("Name", "Docs", "P", "R", "F", "B-cubed+", "Pairwise", "Kept", "Cleared"),
        ((name, str(part.pairs), *map(_percent, _columns(part))) for name, part in rows),
    )
    yield _table(
        ("Name", *(f"{title} P/R/gold" for title in _KINDS.values())),
        ((name, *(_kind_cell(part, kind) for kind in _KINDS)) for name, part in rows),
    )
    yield Text("\n".join(map(printable, _totals(score))))


def _columns(score: Score) -> tuple[float | None, ...]:
    bakeoff = (score.precision, score.recall, score.f1)
    return (*bakeoff, score.b_cubed_plus.f1, score.pairwise_f1, score.kept, score.cleared)


def _kind_cell(score: Score, kind: str) -> str:
    part = score.kinds[kind]
    return f"{_percent(part.precision)}/{_percent(part.recall)}/{part.gold}"


def _totals(score: Score) -> Iterator[str]:
    for title, part in (("Bake-off", score), ("B-cubed+", score.b_cubed_plus)):
        precision, recall, f1 = map(_percent, (part.precision, part.recall, part.f1))
        yield f"{title}: precision {precision}, recall {recall}, F {f1}"
    clusters, out = _percent(score.pairwise_f1), _percent(score.out_pairwise_f1)
    yield f"Pairwise F: {clusters}; among gold Out documents: {out}"
    yield f"Name or Other: {_percent(score.name_accuracy)}"
    yield f"True hits kept: {_percent(score.kept)}; false hits cleared: {_percent(score.cleared)}"
    if score.missing:
        first = ", ".join(f"{name} in {doc}" for name, doc in score.missing[:_MISSING_SHOWN])
        yield (
            f"Gold pairs with no prediction, counted as Other: {len(score.missing)} "
            f"of {score.pairs}, such as {first}"
        )
    if score.ignored:
        yield f"Predictions with no gold label, ignored: {score.ignored}"


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for place, header in enumerate(headers):
        table.add_column(header, justify="right" if place else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))  # A name is never markup.
    return table


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"

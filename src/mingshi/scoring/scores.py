"""Average the measures over documents and names."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from statistics import fmean
from typing import Any, get_args

from mingshi.errors import MingshiError
from mingshi.records import Kind
from mingshi.scoring.labels import Labels, Pair
from mingshi.scoring.matching import Answer, align, answers_of
from mingshi.scoring.measures import Credit, Overlaps, pairwise_f1
from mingshi.text.fold import name_key


@dataclass(frozen=True, slots=True)
class Figures:
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, slots=True)
class KindFigures:
    """The bake-off's figures over the documents predicted as one kind.

    `gold` counts the gold's entries or Out clusters, or its Other documents.
    """

    precision: float | None
    recall: float | None
    gold: int


@dataclass(frozen=True, slots=True)
class Score:
    """Shares in 0..1, or None where there was nothing to measure. See docs/scoring.md."""

    precision: float
    recall: float
    f1: float
    b_cubed_plus: Figures
    kinds: Mapping[str, KindFigures]
    pairwise_f1: float | None
    out_pairwise_f1: float | None
    name_accuracy: float | None
    kept: float | None
    cleared: float | None
    pairs: int
    missing: Sequence[Pair] = ()
    ignored: int = 0
    names: Mapping[str, "Score"] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as JSON values."""
        row = asdict(replace(self, missing=(), names={}))
        if not self.names:
            return {key: row[key] for key in row if key not in ("missing", "ignored", "names")}
        row["missing"] = [{"name": name, "doc": doc} for name, doc in self.missing]
        row["names"] = {name: part.to_dict() for name, part in self.names.items()}
        return row


def score(gold: Labels, predicted: Labels) -> Score:
    """Score each gold pair; one with no prediction counts as Other, and is listed as missing."""
    if not gold:
        raise MingshiError("there are no gold labels to score against")
    matches = align(gold, predicted)
    spellings: dict[str, str] = {}
    groups: dict[str, list[Answer]] = {}
    for (name, _), answer in answers_of(gold, predicted).items():
        groups.setdefault(spellings.setdefault(name_key(name), name), []).append(answer)
    names = {name: _of_name(group) for name, group in groups.items()}
    return replace(
        _of_all(list(names.values()), [answer for group in groups.values() for answer in group]),
        missing=sorted(gold.keys() - matches.keys()),
        ignored=len(predicted.keys() - matches.values()),
        names=names,
    )


def _of_name(answers: Sequence[Answer]) -> Score:
    overlaps = Overlaps(answers)
    credits = {answer: overlaps.bakeoff(answer) for answer in set(answers)}
    kinds = {}
    for kind in get_args(Kind):
        labels = [answer.gold for answer in answers if answer.gold.kind == kind]
        kinds[kind] = _kind_figures(
            [credits[answer] for answer in answers if answer.predicted.kind == kind],
            len(labels if kind == "other" else set(labels)),
        )
    return Score(
        **asdict(_figures([credits[answer] for answer in answers])),
        b_cubed_plus=_figures([overlaps.b_cubed_plus(answer) for answer in answers]),
        kinds=kinds,
        pairwise_f1=pairwise_f1([each for each in answers if each.gold.kind in ("entity", "out")]),
        out_pairwise_f1=pairwise_f1([each for each in answers if each.gold.kind == "out"]),
        **_shares(answers),
    )


def _of_all(names: Sequence[Score], answers: Sequence[Answer]) -> Score:
    kinds = {}
    for kind in get_args(Kind):
        parts = [name.kinds[kind] for name in names]
        kinds[kind] = _kind_figures(parts, sum(part.gold for part in parts))
    return Score(
        **asdict(_figures(names)),
        b_cubed_plus=_figures([name.b_cubed_plus for name in names]),
        kinds=kinds,
        pairwise_f1=_mean(name.pairwise_f1 for name in names),
        out_pairwise_f1=_mean(name.out_pairwise_f1 for name in names),
        **_shares(answers),
    )


def _shares(answers: Sequence[Answer]) -> dict[str, Any]:
    """Return the figures in which every document weighs the same, whatever its name."""
    return {
        "name_accuracy": _mean(
            (gold.kind == "other") == (predicted.kind == "other")
            for gold, predicted in answers
            if gold.kind != "no"
        ),
        "kept": _mean(answer.right for answer in answers if answer.gold.kind == "entity"),
        "cleared": _mean(
            predicted.kind != "entity" for gold, predicted in answers if gold.kind != "entity"
        ),
        "pairs": len(answers),
    }


def _figures(parts: Sequence[Credit | Figures | Score]) -> Figures:
    """Equations 7 to 11: F comes from the mean precision and recall, and is no mean itself."""
    mean = Credit(fmean(part.precision for part in parts), fmean(part.recall for part in parts))
    return Figures(*mean, mean.f1)


def _kind_figures(parts: Sequence[Credit | KindFigures], gold: int) -> KindFigures:
    return KindFigures(
        _mean(part.precision for part in parts), _mean(part.recall for part in parts), gold
    )


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None

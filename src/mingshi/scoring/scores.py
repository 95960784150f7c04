"""Pair predictions with gold labels, and average the measures over documents and names."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from statistics import fmean
from typing import Any, get_args

from mingshi.errors import MingshiError
from mingshi.records import Kind
from mingshi.scoring.labels import NOT_A_NAME, Label, Labels, Pair
from mingshi.scoring.measures import Answer, Credit, Overlaps, pairwise_f1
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
    names: Mapping[str, "Score"] | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as JSON values."""
        row = asdict(replace(self, missing=(), names=None))
        if self.names is None:
            return {key: row[key] for key in row if key not in ("missing", "ignored", "names")}
        row["missing"] = [{"name": name, "doc": doc} for name, doc in self.missing]
        row["names"] = {name: part.to_dict() for name, part in self.names.items()}
        return row


def score(gold: Labels, predicted: Labels) -> Score:
    """Score each gold pair; one with no prediction counts as Other, and is listed as missing."""
    if not gold:
        raise MingshiError("there are no gold labels to score against")
    matches = align(gold, predicted)
    groups: dict[str, list[Answer]] = {}
    for pair in sorted(gold):
        label = predicted[matches[pair]] if pair in matches else NOT_A_NAME
        answer = Answer(gold[pair], NOT_A_NAME if label.kind == "no" else label)
        groups.setdefault(pair[0], []).append(answer)
    names = {name: _of_name(answers) for name, answers in groups.items()}
    return replace(
        _of_all(list(names.values()), [answer for group in groups.values() for answer in group]),
        missing=sorted(gold.keys() - matches.keys()),
        ignored=len(predicted.keys() - matches.values()),
        names=names,
    )


def align(gold: Iterable[Pair], predicted: Mapping[Pair, Any]) -> dict[Pair, Pair]:
    """Return the predicted pair that answers each gold pair, where there is one.

    Failing an exact match, a name may be spelled otherwise, and 雷雨/007 is 雷雨's document 007.
    """
    key = cache(name_key)

    def loosely(pair: Pair) -> Pair:
        name, doc = pair
        folder, _, rest = doc.partition("/")
        return key(name), rest if rest and key(folder) == key(name) else doc

    wanted = set(gold)
    matches = {pair: pair for pair in wanted if pair in predicted}
    if unmatched := wanted - matches.keys():
        spare = {loosely(pair): pair for pair in sorted(predicted.keys() - wanted)}
        matches.update({pair: found for pair in unmatched if (found := spare.get(loosely(pair)))})
    return matches


def _of_name(answers: Sequence[Answer]) -> Score:
    overlaps = Overlaps(answers)
    credits = {answer: overlaps.bakeoff(answer) for answer in set(answers)}
    kinds = {}
    for kind in get_args(Kind):
        labels: list[Label] = [answer.gold for answer in answers if answer.gold.kind == kind]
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

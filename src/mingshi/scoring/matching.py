"""Find the prediction that answers each gold label."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from mingshi.scoring.labels import NOT_A_NAME, Label, Labels, Pair
from mingshi.text.fold import name_key


class Answer(NamedTuple):
    """A document's gold label and its predicted one."""

    gold: Label
    predicted: Label

    @property
    def right(self) -> bool:
        """Whether the outcome is right, whichever Out cluster the document is in."""
        if self.gold.kind == "no":
            return self.predicted.kind != "entity"
        return self.gold == self.predicted or self.gold.kind == self.predicted.kind == "out"


def answers_of(gold: Labels, predicted: Labels) -> dict[Pair, Answer]:
    """Return each gold pair's answer. No prediction, or a predicted No, counts as Other."""
    matches = align(gold, predicted)
    answers = {}
    for pair in sorted(gold):
        label = predicted[matches[pair]] if pair in matches else NOT_A_NAME
        answers[pair] = Answer(gold[pair], NOT_A_NAME if label.kind == "no" else label)
    return answers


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

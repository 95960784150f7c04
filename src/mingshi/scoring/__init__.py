"""Score predicted labels against gold ones, as the CLP-2012 bake-off did, and more strictly."""

from mingshi.scoring.labels import Label, Labels, Pair, labels_of
from mingshi.scoring.matching import Answer, align, answers_of
from mingshi.scoring.reading import read_labels
from mingshi.scoring.scores import Score, score

__all__ = [
    "Answer",
    "Label",
    "Labels",
    "Pair",
    "Score",
    "align",
    "answers_of",
    "labels_of",
    "read_labels",
    "score",
]

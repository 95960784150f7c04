import numpy as np
import pytest

from mingshi.template.crf import LABELS, Crf
from mingshi.template.features import features
from mingshi.template.segment import segment
from training.peoples_daily import Example, paragraph
from training.template.crf import attributes, export, train
from training.template.dictionary import renamed
from training.template.fit import climb, fit_odds


def test_compounds_and_the_parts_of_a_name_are_joined():
    tokens = "[青岚/ns  电台/n]nt  林/nr  知远/nr  沈/nr  月/nr  在/p  上海/ns"
    assert paragraph(tokens) == (
        "青岚电台林知远沈月在上海",
        [(0, 4, "ORG"), (4, 7, "PER"), (7, 9, "PER"), (10, 12, "LOC")],
    )


def test_renaming_moves_the_other_spans():
    example = Example("昨天，林知远在上海。", [(3, 6, "PER"), (7, 9, "LOC")])
    assert list(renamed([example], ["温泉"])) == [("温泉在上海。", [(0, 2, "PER"), (3, 5, "LOC")])]


def test_the_exported_model_decodes_as_crfsuite_does(tmp_path):
    examples = [
        paragraph("记者/n  林/nr  知远/nr  在/p  上海/ns  报道/v"),
        paragraph("[青岚/ns  电台/n]nt  请来/v  沈/nr  月华/nr"),
    ]
    tagger = train([(example, frozenset()) for example in examples * 5], tmp_path / "model")
    export(tagger, tmp_path / "crf.npz")
    crf, text = Crf(tmp_path / "crf.npz"), "沈月华在青岚电台请来上海记者"
    paths = crf.best_paths(crf.emissions(features(text, segment(text))), np.array([len(text)]))
    expected = tagger.tag(attributes(text, frozenset()))
    tagger.close()
    assert [LABELS[label] for label in paths.argmax(axis=1)] == expected
    assert len(set(expected)) > 3


def test_climbing_finds_the_peak():
    assert climb(lambda at: -abs(at[0] - 9) - abs(at[1] - 2), [4, 3]) == [9, 2]


def test_fitted_odds_match_the_frequencies():
    signs = np.array([[1.0], [0.0]])
    assert fit_odds([(signs, 0)] * 3 + [(signs, 1)]) == pytest.approx([np.log(3)], abs=1e-3)

from argparse import Namespace

import pytest
from pytest import approx

from benchmarks import figures, trust
from benchmarks.recognition import f1
from benchmarks.sets import cut_to_post
from mingshi import Entry, Link
from mingshi.scoring import Label


def rows(*cases):
    """Each case is a true hit: whether it was linked, how surely, and whether it was marked."""
    gold = {("林远舟", str(doc)): Label("entity", "01") for doc in range(len(cases))}
    links = [
        Link(str(doc), "林远舟", *(("01", "entity") if linked else ("Out_01", "out")), *rest)
        for doc, (linked, *rest) in enumerate(cases)
    ]
    return trust.rows_of(gold, links)


def test_a_marked_hit_is_not_missed():
    found = rows((True, 1, False), (False, 1, True), (False, 1, False), (True, 1, True))
    assert (trust.missed(found), trust.marked(found)) == (0.25, 0.5)


def test_a_hit_with_no_row_is_missed_and_overconfident():
    found = trust.rows_of({("林远舟", "a"): Label("entity", "01")}, [])
    assert (trust.missed(found), trust.calibration_error(found)) == (1, 1)


def test_calibration_errors_of_different_bins_do_not_cancel():
    assert trust.calibration_error(rows(*[(True, 0.75)] * 3, (False, 0.75))) == 0
    found = rows((True, 0.5), (True, 0.5), (True, 1.0), (False, 1.0))
    assert trust.calibration_error(found) == 0.5


def test_an_out_row_is_right_in_any_cluster():
    gold = {("林远舟", "a"): Label("out", "Out_09")}
    found = trust.rows_of(gold, [Link("a", "林远舟", "Out_01", "out", 1.0)])
    assert trust.calibration_error(found) == 0


def test_equal_probabilities_catch_errors_only_by_chance():
    assert trust.errors_in_least_sure_fifth(rows((False, 1), *[(True, 1)] * 4)) == approx(0.2)
    found = rows((False, 0.4), (False, 0.9), *[(True, 0.8)] * 3)
    assert trust.errors_in_least_sure_fifth(found) == 0.5


@pytest.mark.parametrize(
    ("now", "faults"),
    [
        ({"F": 79.1, "missed, alone": 3.0}, 0),
        ({"F": 95.0, "missed, alone": 0.0}, 0),
        ({"F": 79.0, "missed, alone": 2.0}, 1),
        ({"F": 80.1, "missed, alone": 3.1}, 1),
        ({}, 2),
    ],
)
def test_a_figure_may_worsen_by_one_point_only(now, faults):
    recorded = {"default": {"a": {"F": 80.1, "missed, alone": 2.0}, "not run": {"F": 1.0}}}
    assert len(figures.regressions({"default": {"a": now}}, recorded)) == faults


def test_a_check_that_compares_nothing_fails():
    assert figures.regressions({"default": {"a": {"F": 1.0}}}, {"template": {"a": {"F": 1.0}}})


def test_recording_keeps_the_sets_that_were_not_run(tmp_path):
    file = tmp_path / "figures.json"
    for name in "ab":
        figures.check_and_record({"x": {name: {"F": 50.0}}}, Namespace(check=None, record=file))
    with pytest.raises(SystemExit, match=r"x, a, F: was 50\.0, is 40\.0"):
        figures.check_and_record({"x": {"a": {"F": 40.0}}}, Namespace(check=file, record=None))


def test_an_entity_needs_its_exact_span_type_and_sentence():
    gold = [[[0, 2, "PER"], [3, 5, "LOC"], [6, 8, "TITLE"]], [[0, 3, "PER"]]]
    found = [[(0, 2, "PER"), (3, 5, "ORG")], [(0, 2, "PER")]]
    assert f1(gold, found, ("PER", "LOC", "ORG")) == approx(1 / 3)
    assert f1(gold, found, ("PER",)) == 0.5


@pytest.mark.parametrize(
    ("text", "post"),
    [
        ("林远舟，男。曾任青川县县长，现任临江市副市长、党组成员。", "临江市副市长"),
        ("生于1960年。曾任青川县县长。", "青川县县长"),
        ("林远舟（1980年生），中国内地男演员，出演过多部话剧。", "中国内地男演员"),
        ("林远舟，喜欢钓鱼。", ""),
    ],
)
def test_an_entry_is_cut_to_its_post(text, post):
    assert cut_to_post(Entry("01", "林远舟", text)).text == post

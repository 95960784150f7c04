from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from mingshi import MingshiError
from mingshi.scoring import Label, score

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
WORDS = ["01", "02", "Out_01", "Out_02", "Out_03", "Other"]
sides = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(WORDS)), min_size=1, max_size=14)


def labels(words, name="林远舟"):
    words = words.split() if isinstance(words, str) else words
    return {(name, f"{doc:03d}"): Label.parse(word) for doc, word in enumerate(words)}


def scored(gold, predicted):
    return score(labels(gold), labels(predicted))


def as_printed(gold, predicted):
    """Equations 1 to 8, with sets."""
    precisions, recalls = [], []
    for truth, guess in zip(gold, predicted, strict=True):
        given_set = {doc for doc, word in enumerate(predicted) if word == guess}
        wanted = guess
        if guess.startswith("Out"):
            wanted = truth if truth.startswith("Out") else None
        gold_set = {doc for doc, word in enumerate(gold) if word == wanted}
        precisions.append(len(given_set & gold_set) / len(given_set))
        recalls.append(len(given_set & gold_set) / len(gold_set) if gold_set else 0)
    return fmean(precisions), fmean(recalls)


def test_worked_example():
    result = scored("01 01 Out_01 Other", "01 Out_05 Out_05 Other")
    assert (result.precision, result.recall, result.f1) == (0.625, 0.625, 0.625)
    assert result.to_dict()["kinds"] == {
        "entity": {"precision": 1.0, "recall": 0.5, "gold": 1},
        "out": {"precision": 0.25, "recall": 0.5, "gold": 1},
        "other": {"precision": 1.0, "recall": 1.0, "gold": 1},
    }
    assert (result.kept, result.cleared, result.name_accuracy) == (0.5, 1.0, 1.0)


def test_lumping_pays_in_the_bakeoff_score_but_not_in_b_cubed_plus():
    result = scored("01 02 02 Other", "01 01 01 01")
    assert (result.precision, result.recall) == (0.25, 1.0)
    assert (result.b_cubed_plus.precision, result.b_cubed_plus.recall) == (1 / 16, 0.25)


def test_recall_is_zero_for_a_label_that_the_gold_lacks():
    result = scored("01 01", "02 Other")
    assert (result.precision, result.recall, result.f1) == (0, 0, 0)


def test_names_weigh_the_same_and_f_comes_from_the_means():
    gold = labels("01 02 02 02") | labels("Out_01 Out_01", "许青禾")
    predicted = labels("01 01 01 01") | labels("Out_01 Out_02", "许青禾")
    result = score(gold, predicted)
    assert (result.precision, result.recall) == (0.625, 0.75)
    assert result.f1 == approx(2 * 0.625 * 0.75 / 1.375)
    assert result.names["许青禾"].recall == 0.5


def test_pairwise_f_leaves_out_gold_other_and_never_pairs_predicted_other():
    result = scored("Out_01 Out_01 Out_01 01 01 Other", "Out_07 Out_07 Other Other Other Out_07")
    assert result.pairwise_f1 == approx(2 * 1 / (4 + 1))
    assert result.out_pairwise_f1 == approx(2 * 1 / (3 + 1))


def test_figures_with_nothing_to_measure_are_none():
    result = scored("01 02", "01 02")
    assert (result.pairwise_f1, result.cleared, result.kinds["out"].precision) == (None,) * 3


@pytest.mark.parametrize("unlinked", ["Other", "No", "Out_01", "Out_09"])
def test_a_gold_no_accepts_anything_but_a_link(unlinked):
    result = scored("01 No No Out_01 Other", f"01 {unlinked} Other Out_01 Other")
    assert (result.f1, result.b_cubed_plus.f1, result.cleared) == (1, 1, 1)


def test_a_linked_gold_no_is_a_false_hit():
    result = scored("01 No No", "01 01 Other")
    assert (result.precision, result.kept, result.cleared) == (approx(2 / 3), 1, 0.5)


def test_a_hit_on_the_wrong_entry_is_not_kept():
    assert scored("01 02", "02 02").kept == 0.5


def test_missing_pairs_are_other_and_reported_while_extra_ones_are_ignored():
    result = score(labels("01 Other"), labels("01") | labels("01 01", "许青禾"))
    assert (result.f1, result.missing, result.ignored) == (1, [("林远舟", "001")], 2)


@pytest.mark.parametrize("pair", [("林远舟", "000"), ("林遠舟", "林遠舟/000"), ("林遠舟", "000")])
def test_a_pair_matches_in_either_script_with_or_without_its_folder(pair):
    one, other = {("林远舟", "林远舟/000"): Label.parse("01")}, {pair: Label.parse("01")}
    assert score(one, other).f1 == score(other, one).f1 == 1


def test_another_names_folder_holds_other_documents():
    result = score(
        {("林远舟", "林远舟/000"): Label.parse("01")}, {("林远舟", "许青禾/000"): Label.parse("01")}
    )
    assert (len(result.missing), result.ignored) == (1, 1)


def test_an_exact_match_is_not_lent_to_a_second_gold_pair():
    gold = {("林远舟", "林远舟/000"): Label.parse("01"), ("林远舟", "000"): Label.parse("01")}
    assert score(gold, labels("01")).missing == [("林远舟", "林远舟/000")]


def test_one_name_in_two_scripts_is_one_row():
    gold = {("林远舟", "a"): Label.parse("01"), ("林遠舟", "b"): Label.parse("01")}
    assert list(score(gold, gold).names) == ["林远舟"]


def test_empty_gold_is_refused():
    with pytest.raises(MingshiError, match="no gold labels"):
        score({}, labels("01"))


@seeded
@given(sides)
def test_counting_agrees_with_the_printed_equations(rows):
    gold, predicted = zip(*rows, strict=True)
    result = scored(gold, predicted)
    assert (result.precision, result.recall) == approx(as_printed(gold, predicted))
    assert 0 <= result.b_cubed_plus.precision <= result.precision + 1e-12
    assert 0 <= result.b_cubed_plus.recall <= result.recall + 1e-12


@seeded
@given(sides, st.randoms(use_true_random=False))
def test_neither_order_nor_cluster_numbers_matter(rows, random):
    shuffled = [(gold, guess.replace("Out_", "Out_9")) for gold, guess in rows]
    random.shuffle(shuffled)
    assert scored(*zip(*shuffled, strict=True)) == scored(*zip(*rows, strict=True))


@seeded
@given(st.lists(st.sampled_from([*WORDS, "No"]), min_size=1))
def test_gold_is_perfect_against_itself(words):
    result = scored(words, words)
    assert result.f1 == result.b_cubed_plus.f1 == 1
    assert {result.kept, result.cleared, result.pairwise_f1, result.name_accuracy} <= {1, None}

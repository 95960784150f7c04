import numpy as np
import pytest

from mingshi.default.features.organisations import forms
from mingshi.default.linking.blocks import BLOCK, alike_blocks
from mingshi.default.linking.cluster import Pairs, clusters
from mingshi.default.linking.evidence import merged
from mingshi.default.model import shipped
from mingshi.facts.record import Record
from mingshi.networks.choices import Choices
from mingshi.text.places import find_places
from mingshi.text.terms import whole_key


@pytest.mark.parametrize(
    ("full", "short"),
    [
        ("北京大学", "北大"),
        ("中国科学院物理研究所", "中科院"),
        ("哈尔滨工业大学", "哈工大"),
        ("工业和信息化部", "工信部"),
    ],
)
def test_organisations_share_a_form_with_their_abbreviation(full, short):
    assert dict(forms(full)).keys() & dict(forms(short)).keys()


def test_a_county_implies_its_city_province_and_country():
    def keys(text):
        return {place.key for place, _, _ in find_places(text)}

    assert keys("商南县") > keys("商洛") > keys("陕西") > keys("中国")


def test_overlapping_evidence_is_joined():
    found = merged([(2, "县委", 1.0), (3, "委书记", 0.5), (9, "会议", 0.001), (20, "医院", -2.0)])
    assert found == (("医院", (20, 22), -2.0), ("县委书记", (2, 6), 1.5))


@pytest.mark.parametrize("correction", [{}, {"meaning match": 0.7, "shipped log-odds": -0.2}])
def test_features_shares_add_up_to_the_gain_in_log_odds(correction):
    stage = shipped().corrected({"link": correction}).stages["link"]
    rng = np.random.default_rng(0)
    columns = np.vstack([rng.random((len(stage.names), 20)), np.ones(20)]).astype(np.float32)
    varied = rng.random(len(stage.names)) < 0.5
    without = columns * np.append(~varied, True)[:, None]
    gain = stage.of_columns(columns) - stage.of_columns(without)
    assert stage.shares(columns, varied).sum(0) == pytest.approx(gain, abs=1e-2)


def test_the_gradient_of_the_loss():
    truth, sizes = np.array([0, 1, 0, 0, 0, 0.3]), np.array([3, 2, 1])
    taught = Choices(np.empty((0, 6)), truth, sizes, np.array([1, 2, 0.5]))
    logits = np.random.default_rng(0).normal(size=6)
    loss, gradient = taught.loss(logits)
    slopes = [(taught.loss(logits + step)[0] - loss) / 1e-6 for step in np.eye(6) * 1e-6]
    assert gradient == pytest.approx(slopes, abs=1e-4)


@pytest.mark.parametrize("count", [1, BLOCK, BLOCK + 1, 5 * BLOCK + 7])
def test_blocks_hold_each_document_once(count):
    vectors = np.random.default_rng(count).normal(size=(count, 8)).astype(np.float32)
    found = list(alike_blocks(vectors, list(range(count)), 0))
    assert sorted(np.concatenate(found)) == list(range(count))
    assert max(map(len, found)) <= BLOCK


@pytest.mark.parametrize("seed", range(10))
def test_decided_documents_never_share_a_cluster_against_their_decisions(seed):
    rng = np.random.default_rng(seed)
    logits = rng.normal(scale=4, size=(12, 12))
    keys = {int(at): str(rng.integers(3)) for at in rng.choice(12, 6, replace=False)}
    posts = rng.random((12, 12)) < 0.1
    pairs = Pairs([Record()] * 12, logits + logits.T, np.zeros_like(posts), posts | posts.T)
    groups = clusters(pairs, keys, bearers=2**seed)
    number = {at: n for n, group in enumerate(groups) for at in group}
    assert all((number[a] == number[b]) == (keys[a] == keys[b]) for a in keys for b in keys)


def test_terms_that_differ_only_in_the_middle_have_different_keys():
    assert whole_key("中国工商银行") != whole_key("中国建设银行")

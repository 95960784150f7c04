import gc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from namesakes import DOCUMENTS, KB
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

from mingshi import Linker
from mingshi.default import describe
from mingshi.default.linking import cluster
from mingshi.default.linking.blocks import BLOCK, alike_blocks, mixed_blocks
from mingshi.default.terms import Channel, Offered, strongest
from mingshi.text.batch import past_nearest
from mingshi.text.fold import to_codes
from mingshi.text.terms import span_keys, whole_key
from mingshi.text.wraps import WRAP, with_wraps_marked


@pytest.mark.parametrize("at_once", [2, 64])
def test_a_profile_does_not_depend_on_its_batch(at_once, monkeypatch):
    monkeypatch.setattr(describe, "_AT_ONCE", at_once)
    linker = Linker(KB)
    apart = [profile for document in DOCUMENTS for profile in linker.describe([document])]
    encoded = [
        [linker.engine.encode(profile.clues) for profile in profiles]
        for profiles in (linker.describe(DOCUMENTS), apart)
    ]
    assert encoded[0] == encoded[1]


@pytest.mark.parametrize("seed", range(20))
def test_the_heaviest_term_of_the_heaviest_keys_is_kept(seed):
    rng = np.random.default_rng(seed)
    count, limit = rng.integers(0, 80), rng.integers(1, 30)
    keys, weights, starts = (
        rng.integers(0, 40, count),
        rng.integers(0, 8, count) / 4,
        np.arange(count),
    )
    owners = rng.integers(0, 3, count)
    offered = Offered(owners, Channel.PHRASE, keys, weights, starts, starts + 2)
    for owner, made in enumerate(strongest(offered, [limit] * 3)):
        best = {}
        for at in sorted(starts[owners == owner], key=lambda at: -weights[at]):
            best.setdefault(keys[at], at)
        assert made["start"].tolist() == [best[key] for key in sorted(list(best)[:limit])]


@given(st.text(st.characters(codec="utf-8"), min_size=1, max_size=7))
@settings(derandomize=True, max_examples=200, deadline=None, database=None)
def test_a_string_has_one_key_alone_and_as_a_span(text):
    assert whole_key(text) == span_keys(to_codes(f"名{text}"), np.r_[1], np.r_[1 + len(text)])[0]


def test_a_point_is_measured_from_its_own_texts_marks_only():
    owners, points = np.r_[0, 1, 1, 1, 2], np.r_[5, 0, 6, 30, 0]
    past = past_nearest(owners, points, np.r_[1, 1], np.r_[4, 20])
    assert past[1:4].tolist() == [-4, 2, 10]
    assert min(past[0], past[4]) > 1e9


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.text("名实。a ", min_size=9, max_size=13) | st.just(""), max_size=6))
def test_marking_wraps_moves_nothing_and_replaces_only_blanks(lines):
    text = "\n".join(lines)
    for before, after in zip(text, with_wraps_marked(text), strict=True):
        assert after == before or (after == WRAP and before in " \n")


@pytest.mark.parametrize("count", [1, 250, 251, 1234])
def test_each_document_of_a_large_name_is_judged_once_in_a_full_block(count):
    blocks = list(mixed_blocks([f"doc{at}" for at in range(count)]))
    assert sorted(at for block in blocks for at in block.own) == list(range(count))
    assert all(len(block.members) == min(count, BLOCK) for block in blocks)
    assert all(block.own <= set(block.members) for block in blocks)


def test_one_more_document_takes_the_place_of_at_most_one_in_anybodys_block():
    def company(count):
        blocks = mixed_blocks([f"doc{at}" for at in range(count)])
        return [(block.own, set(block.members)) for block in blocks]

    before = company(245)
    for count in range(246, 1100):
        after = company(count)
        for own, members in before:
            assert all(len(members - now) <= 1 for kept, now in after if kept & own)
        before = after


def test_alike_blocks_keep_alike_meanings_together():
    fields = np.arange(900) % 6
    vectors = np.eye(16)[fields] + np.random.default_rng(0).normal(0, 1e-5, (900, 16))
    blocks = list(alike_blocks(vectors, list(range(900)), 0))
    assert sorted(at for block in blocks for at in block) == list(range(900))
    assert sum(len(set(fields[block])) for block in blocks) == 6


@pytest.mark.parametrize("seed", range(10))
def test_average_link_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    condensed = pdist(rng.random((rng.integers(2, 40), 3)))
    numbers = fcluster(linkage(condensed, "average"), 1 - cluster._SAME_FROM, "distance")
    expected = [np.flatnonzero(numbers == each).tolist() for each in set(numbers)]
    assert cluster._average_link(squareform(condensed)) == sorted(expected)


def test_the_collector_is_left_as_it_was():
    before = gc.get_threshold()
    Linker(KB).link(DOCUMENTS[:1])
    assert gc.get_threshold() == before

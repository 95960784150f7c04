import numpy as np
import pytest

from mingshi.facts.alignment import place_in
from mingshi.facts.careers import Career, names_employer, title_likeness
from mingshi.facts.record import Post
from mingshi.facts.surroundings import MEASURES, in_surroundings
from mingshi.facts.units import parse

EMPLOYERS = ("岳阳市财政局", "苏州芷澄科技股份有限公司", "长沙市禾岭中学", "法国澜桥银行", "")
TITLES = ("局长", "副局长", "董事长", "独立董事", "董事", "长", "校长", "")
WORDS = ("岳阳市", "湖南", "江苏省", "法国", "芷澄科技", "财政局", "禾岭", "今天", "董事长", "会议")


def posts(rng):
    drawn = ((rng.choice(EMPLOYERS), rng.choice(TITLES)) for _ in range(rng.integers(3)))
    return [Post((str(unit),) * bool(unit), str(title), "") for unit, title in drawn]


@pytest.mark.parametrize("seed", range(10))
def test_all_pairs_at_once_are_as_each_by_itself(seed):
    rng = np.random.default_rng(seed)
    documents = [Career(posts(rng), ",".join(rng.choice(WORDS, 3))) for _ in range(5)]
    entries = [posts(rng) for _ in range(6)]
    table = in_surroundings(documents, entries)
    for row, (held, text) in enumerate(documents):
        for column, listed in enumerate(entries):
            employed = [post for post in listed if post.units]
            expected = (
                *max((names_employer(post, text) for post in employed), default=(0, 0)),
                *max((place_in(parse(p.units).place, text) for p in employed), default=(0, 0)),
                max((title_likeness(a.title, b.title) for a in held for b in listed), default=0),
            )
            assert table[:-1, row, column] == pytest.approx(expected)


def test_a_title_is_taken_where_a_surname_follows_it():
    documents = [Career([], text) for text in ("局长王立舟会见□", "□会见了局长。", "□到会。")]
    table = in_surroundings(documents, [[Post(("岳阳市财政局",), "副局长", "")]])
    assert table[MEASURES.index("held by another"), :, 0] == pytest.approx([1, 0.6, 0])

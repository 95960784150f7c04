import random

import pytest

from mingshi.facts.careers import Career, match_careers, title_likeness
from mingshi.facts.record import Post

EMPLOYERS = (
    (),
    ("云杉药业",),
    ("云杉置业",),
    ("禾岭大学", "化学学院"),
    ("禾岭市政协",),
)
TITLES = ("", "董事长", "副董事长", "教授", "委员")


def post(units, title, implied=False):
    return Post(units, title, "".join(units) + title, implied=implied)


def careers(rng, count):
    return [
        Career([post(rng.choice(EMPLOYERS), rng.choice(TITLES)) for _ in range(size)], "")
        for size in rng.choices(range(4), k=count)
    ]


def match(own, theirs):
    return match_careers([Career(own, "")], [Career(theirs, "")]).get((0, 0))


@pytest.mark.parametrize("seed", range(3))
def test_careers_match_alike_together_and_two_by_two(seed):
    rng = random.Random(seed)
    left, right = careers(rng, 6), careers(rng, 5)
    together = match_careers(left, right)
    alike = together.titles_alike()
    for row, own in enumerate(left):
        for column, theirs in enumerate(right):
            found, alone = together.get((row, column)), match(own.posts, theirs.posts)
            assert bool(found) == bool(alone)
            if found:
                assert found.own in own.posts
                assert found.theirs in theirs.posts
                assert found[2:] == pytest.approx(alone[2:], abs=1e-3)
                assert alike[row, column] == title_likeness(found.own.title, found.theirs.title)


def test_of_the_posts_at_one_employer_the_likest_titles_are_paired():
    firm, school = ("云杉药业",), ("禾岭大学",)
    own = [post(school, "教授"), post(firm, "监事"), post(firm, "董事长")]
    found = match(own, [post(firm, "总经理"), post(firm, "副董事长")])
    assert (found.own.title, found.theirs.title) == ("董事长", "副董事长")
    assert found.least < 0 < found.logit


def test_a_seat_elsewhere_is_no_other_employer():
    assert match([post(("禾岭市政协",), "委员")], [post(("云杉药业",), "董事长")]) is None

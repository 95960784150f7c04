"""Whose a post is. Everyone here is invented."""

import pytest

from mingshi import find_people
from mingshi.facts.holders import is_held_by
from mingshi.facts.record import Post


def held(text, title, name, *others):
    """Take the tagger to have given the title's first occurrence to the name."""

    def span(words):
        return text.index(words), text.index(words) + len(words)

    return is_held_by(Post((), title, title, span(title)), text, span(name), [*map(span, others)])


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("柯明轩调任林场场长。邵景澜主持了欢送会。", "场长"),
        ("大会选举柯明轩为会长,邵景澜为秘书长。", "会长"),
        ("邵景澜为会长、柯明轩为秘书长。", "秘书长"),
        ("邵景澜的女儿柯明轩是护士。", "护士"),
        ("护士柯明轩的母亲邵景澜来了。", "护士"),
        ("校长柯明轩为邵景澜颁奖。", "校长"),
        ("厂长柯明轩给邵景澜戴上红花。", "厂长"),
    ],
)
def test_a_post_that_the_words_give_to_another_is_not_ones_own(text, title):
    assert not held(text, title, "邵景澜", "柯明轩")
    assert held(text, title, "柯明轩", "邵景澜")


@pytest.mark.parametrize(
    "text",
    [
        "副场长柯明轩、邵景澜到会。",
        "(副场长柯明轩邵景澜)",
        "副场长柯明轩(女)、谷闻笛、tom邵景澜到会。",
        "聘任邵景澜和柯明轩为副场长。",
        "副场长柯明轩(原名邵景澜)到会。",
        "柯明轩是副场长邵景澜的徒弟。",
        "邵景澜的父亲柯明轩务农,她本人是副场长。",
        "邵景澜,师从柯明轩,现任副场长。",
    ],
)
def test_a_post_that_is_shared_or_ones_own_stays(text):
    assert held(text, "副场长", "邵景澜", "柯明轩")


def test_a_heading_of_minutes_is_no_post_but_a_presenter_is():
    assert not held("列席人员:邵景澜", "列席", "邵景澜")
    assert not held("主持人:邵景澜", "主持人", "邵景澜")
    assert held("主持人邵景澜走上台。", "主持人", "邵景澜")


@pytest.mark.parametrize(
    ("text", "posts"),
    [
        ("柯明轩调任县林业局局长。邵景澜接任白沙乡党委书记。", ["白沙乡党委书记"]),
        ("邵景澜自下月初起正式出任县水利局局长。", ["县水利局局长"]),
        ("乡人代会选举柯明轩为白沙乡乡长，邵景澜为副乡长。", ["白沙乡副乡长"]),
        ("会议纪要。出席人员：邵景澜 柯明轩 谷闻笛。", []),
        ("河口村党支部书记邵景澜看望了老人。", ["河口村党支部书记"]),
        ("任命邵景澜同志为乡司法所所长，免去其乡团委书记职务。", ["乡司法所所长", "乡团委书记"]),
    ],
)
def test_the_posts_of_a_notice(text, posts):
    (person,) = (each for each in find_people([text]) if each.name == "邵景澜")
    assert sorted(post.value for post in person.posts) == posts

"""The collection as evidence for names, with the tagger's marks given."""

import re

from mingshi import Document
from mingshi.facts.record import Post, Record
from mingshi.people.cast import cast
from mingshi.people.census import census_of
from mingshi.people.survey import Survey
from mingshi.people.tagged import Tagged


def survey(marked, probability=1.0, **given):
    """Brackets hold what the tagger marked. After `?` it hesitated."""
    text, tagged = "", {}
    for plain, name in re.findall(r"([^\[]*)(?:\[(.*?)\])?", marked):
        text += plain
        if name:
            key = name.removeprefix("?")
            spans = (*(tagged[key].spans if key in tagged else ()), (len(text), len(text + key)))
            tagged[key] = Tagged(key, spans, probability if key == name else 0.6, **given)
            text += key
    return Survey(Document(text), tagged)


def names(*surveys):
    census = census_of(surveys)
    return [sorted(member.sighting.name for member in cast(census, each)) for each in surveys]


def test_a_string_that_the_collection_uses_as_a_word_is_nobody():
    words = [survey(f"第{at}天，晚高峰的车流很大，高峰过后才好走。") for at in range(6)]
    assert names(survey("避开[高峰]出行。"), *words)[0] == []


def test_unless_a_document_gives_it_a_post():
    record = Record(posts=(Post(("商会",), "会长", "商会会长"),))
    words = [survey(f"第{at}天，晚高峰的车流很大，高峰过后才好走。") for at in range(6)]
    found = names(survey("商会会长[高峰]致辞。", record=record), survey("避开[高峰]。"), *words)
    assert found[:3] == [["高峰"], [], []]


def test_a_name_with_a_stray_character_is_that_name():
    marked = survey("局长[邵岚]到场。[?邵岚强]调要保证安全。[邵岚]随后离开。")
    (member,) = cast(census_of([marked]), marked)
    assert (member.sighting.name, len(member.sighting.spans)) == ("邵岚", 3)


def test_but_a_longer_name_may_stand_beside_a_shorter():
    assert names(survey("[邵岚]和[邵岚丽]是同事，[邵岚]年长一些。")) == [["邵岚", "邵岚丽"]]


def test_a_name_that_is_sure_elsewhere_is_found_where_the_tagger_missed_it():
    missed = survey("会上，兽医亓望岫介绍了手术的经过。")
    assert names(missed) == [[]]
    assert names(missed, survey("兽医[亓望岫]做了手术。"))[0] == ["亓望岫"]


def test_where_the_tagger_is_lost_only_what_looks_like_a_name_or_recurs_is_one():
    chapter = survey(
        "[岑岳]引兵出城，[岑岳]大喝一声。[岳乃]回马便走，[?乃下]马步行，[?忽闻]喊声，[?吾欲]往救之。"
        "[?汝等]且退，[?遂令]军士下寨。[岑岳笑]曰：“[韩渊]来矣。”[岑岳]乃止。"
        + "乃笑而止，吾乃去也。"
        * 40
    )
    assert names(chapter) == [["岑岳", "韩渊"]]


def test_a_name_cut_short_is_the_whole_name():
    marked = survey("寨主[孟玄通]下山迎接。[孟玄]通道：“久闻大名。”")
    (member,) = cast(census_of([marked]), marked)
    assert (member.sighting.name, len(member.sighting.spans)) == ("孟玄通", 2)

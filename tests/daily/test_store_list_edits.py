"""A decision keeps its meaning when the list is edited, or else its row is asked again."""

import warnings
from dataclasses import replace

import pytest
from toy_engine import DIRECTOR, DOCTOR, KB, documents, labels

from mingshi import Entry, KnowledgeBase, MingshiWarning

NAME = "林小禾"
CLERK = {
    "name": NAME,
    "性别": "男",
    "出生年月": "1965年3月",
    "单位": "南城机械厂",
    "职务": "主任",
    "更新日期": "2024-01-05",
}
NAMESAKE = CLERK | {"性别": "女", "出生年月": "1988年7月", "单位": "北山超市", "职务": "店长"}
PROSE = {"name": NAME, "text": "1965年生，南城机械厂车间主任，曾获市劳动模范称号。"}


@pytest.mark.parametrize(
    ("entries", "label"),
    [
        ([replace(DOCTOR, id="02"), replace(DIRECTOR, id="01")], "02"),
        ([replace(DOCTOR, text="儿科医生，住在南城"), DIRECTOR], "01"),
        ([replace(DOCTOR, aliases=("禾苗",), columns=(("单位", "市医院"),))], "01"),
    ],
)
def test_a_decision_follows_its_person(store, entries, label):
    store.add(documents(a="林小禾。"))
    store.decide("a", NAME, "entity", "01")
    store.add(kb=KnowledgeBase(entries))
    assert labels(store.links()) == {"a": label}


@pytest.mark.parametrize("entries", [[DIRECTOR], [Entry("01", NAME, "司机"), DIRECTOR]])
def test_a_decision_is_retired_and_restored_with_its_entry(store, entries):
    store.add(documents(a="林小禾。"))
    store.decide("a", NAME, "entity", "01")
    with pytest.warns(MingshiWarning, match="retired"):
        (link,) = store.add(kb=KnowledgeBase(entries))
    assert (link.kind, link.review) == ("out", True)
    assert labels(store.add(kb=KB)) == {"a": "01"}


def after_edit(store, before, after):
    """Decide for the first entry, edit the list, and return the place of the entry decided now."""
    store.add(documents(a="林小禾。"), old := KnowledgeBase.from_records(before))
    action = store.decide("a", NAME, "entity", old.entries[0].id)
    with warnings.catch_warnings(action="ignore"):
        store.add(kb=(new := KnowledgeBase.from_records(after)))
    (link,) = store.links()
    if link.probability == 1:
        return [entry.id for entry in new].index(link.label)
    with store.view() as view:
        assert view.next_case().earlier["number"] == action
    return None


def numbered(*rows):
    return [row | {"id": str(number)} for number, row in enumerate(rows, 1)]


@pytest.mark.parametrize("ids", [lambda *rows: rows, numbered], ids=["no ids", "ids"])
@pytest.mark.parametrize(
    ("row", "change"),
    [
        (CLERK, {"出生年月": "1966年3月"}),
        (CLERK, {"出生年月": "1956年3月"}),
        (CLERK, {"出生年月": "1965-03"}),
        (CLERK, {"职务": "副厂长"}),
        (CLERK, {"单位": "河东区工信局", "职务": "副局长"}),
        (CLERK, {"更新日期": "2025-11-30"}),
        (CLERK, {"民族": "汉族"}),
        (CLERK, {"别名": "禾苗"}),
        (CLERK, {"性别": "M", "出生年月": "196503"}),
        ({"name": NAME, "出生年份": "1965", "职务": "主任"}, {"出生年份": "1967"}),
        ({"name": NAME, "职务": "主任"}, {"风险等级": "高", "民族": "汉族"}),
        (PROSE, {"text": "1965年生;南城机械厂车间主任 曾获市劳动模范称号"}),
        (PROSE, {"text": "1964年生，南城机械厂车间主任，曾获市劳动模范称号。"}),
        (PROSE, {"text": "1965年生，河东区工信局副局长，曾获市劳动模范称号。"}),
    ],
    ids=range(14),
)
def test_a_routine_edit_keeps_the_decision(store, ids, row, change):
    assert after_edit(store, ids(row, NAMESAKE), ids(row | change, NAMESAKE)) == 0


def test_a_decision_follows_an_entry_that_is_renumbered_and_edited_at_once(store):
    edited = [row | {"民族": "汉族", "更新日期": "2025-01-01"} for row in (NAMESAKE, CLERK)]
    assert after_edit(store, numbered(CLERK, NAMESAKE), numbered(*edited)) == 1


@pytest.mark.parametrize("ids", [lambda *rows: rows, numbered], ids=["no ids", "ids"])
@pytest.mark.parametrize(
    ("row", "change"),
    [
        ({"name": NAME, "职务": "主任"}, {"职务": "村委会副主任"}),
        ({"name": NAME, "text": "主任"}, {"text": "村委会副主任"}),
        ({"name": NAME, "单位": "南城机械厂", "职务": "副总经理"}, {"单位": "北山超市"}),
        (CLERK, {"性别": "女"}),
        (CLERK, {"出生年月": "1990年8月"}),
        (CLERK | {"身份证号": "99010119650312001X"}, {"身份证号": "990101196503250037"}),
        (PROSE, {"text": "1990年生，北山超市店员。"}),
        ({"name": NAME, "单位": "南城机械（集团）有限公司"}, {"单位": "北山（河东）有限公司"}),
        ({"name": NAME, "text": "南城机械厂，副总经理"}, {"text": "北山超市，副总经理"}),
        (
            {"name": NAME, "text": "中共党员，本科学历，河东区局长"},
            {"text": "中共党员，本科学历，店员"},
        ),
    ],
    ids=range(10),
)
def test_what_may_be_someone_else_is_asked_again(store, ids, row, change):
    assert after_edit(store, ids(row), ids(row | change)) is None


def test_an_id_counts_for_nothing_once_ids_have_shifted(store):
    head, other = {"name": NAME, "职务": "主任"}, {"name": "何清", "职务": "会计"}
    last = {"name": "孙远", "职务": "出纳"}
    after = numbered(head | {"职务": "村委会主任"}, last, other)
    assert after_edit(store, numbered(head, other, last), after) is None


def test_an_entry_that_two_new_ones_resemble_is_asked_again(store):
    twins = [CLERK | {"职务": "厂长"}, CLERK | {"职务": "会计"}]
    assert after_edit(store, [CLERK], twins) is None


@pytest.mark.parametrize("ruling", [("entity", "01"), ("other", ""), ("out", "")])
@pytest.mark.parametrize(
    "newcomer", [Entry("03", "禾苗", "画家"), Entry("03", "何清", "画家", ("禾苗",))]
)
def test_a_decision_on_an_alias_stays_when_another_entry_takes_it(store, ruling, newcomer):
    entries = [replace(DOCTOR, aliases=("禾苗",)), DIRECTOR]
    store.add(documents(a="禾苗来了。"), KnowledgeBase(entries))
    store.decide("a", NAME, *ruling, who="甲")
    (decided,) = store.links()
    for name, kb in (("禾苗", [*entries, newcomer]), (NAME, entries)):
        store.add(kb=KnowledgeBase(kb))
        (link,) = store.links()
        assert (link.name, link.kind, link.decided_by) == (name, decided.kind, "甲")
        assert link.entity == decided.entity


def test_a_word_that_is_no_name_says_nothing_of_an_alias_that_comes_later(store):
    store.add(documents(a="林小禾。医生禾苗出诊。"))
    store.decide("a", NAME, "other")
    (link,) = store.add(kb=KnowledgeBase([replace(DOCTOR, aliases=("禾苗",))]))
    assert (link.label, link.decided_by) == ("01", "")


def test_someone_decided_as_unlisted_is_marked_when_a_fitting_entry_comes(store):
    store.add(documents(a="律师林小禾。", b="画家林小禾。"))
    for doc in "ab":
        store.decide(doc, NAME, "out")
    (link,) = store.add(kb=KnowledgeBase([*KB, Entry("03", NAME, "律师")]))
    assert (link.doc, link.label, link.probability, link.review) == ("a", "Out_01", 1, True)
    store.decide("a", NAME, "out")
    assert not any(link.review for link in store.links())


def test_a_steady_id_keeps_the_decision_through_a_transfer_within_a_town(store):
    head = {"name": NAME, "单位": "南城市交通运输局", "职务": "局长"}
    moved = head | {"单位": "南城市政协", "职务": "副主席"}
    assert after_edit(store, numbered(head), numbered(moved)) == 0


def test_a_decision_follows_a_corrected_name_that_keeps_the_old_as_an_alias(store):
    assert after_edit(store, [CLERK], [CLERK | {"name": "林晓禾", "别名": NAME}]) == 0

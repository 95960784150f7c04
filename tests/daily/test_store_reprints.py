from dataclasses import replace

import pytest
from toy_engine import KB, ToyEngine, documents

from mingshi import Document
from mingshi.store import Store

NAME = "林小禾"
ARTICLE = (
    "林小禾昨天出席了新馆的开幕式。新馆位于河东区，建筑面积两万平方米，历时三年建成。"
    "馆内设有六个展厅和一座小剧场，下月起向公众免费开放，预计每年接待观众五十万人次。"
)
FORM = (
    "本院依法受理的执行案件中，下列人员未履行生效法律文书确定的义务，现予以公告。"
    "如有知情者，请及时与本院执行局联系，本院将对线索提供者的信息严格保密。"
    "逾期仍不履行的，本院将依法采取限制消费、司法拘留等措施，情节严重的依法追究责任。"
) * 3


def test_reprints_are_asked_once_even_when_they_come_later(store):
    other = "林小禾昨天出席了新馆的开幕式。随后前往码头，察看了防汛物资的储备情况。"
    store.add(documents(a=ARTICLE, b=f"【转载】{ARTICLE}来源：晚报", c=other))
    with store.view() as view:
        assert (view.waiting(), view.case("a", NAME).reprints) == (2, 1)
    store.decide("b", NAME, "entity", "02")
    store.add([Document(ARTICLE.replace("馆", "館"), "d", title="林小禾现身")])
    assert [link.label for link in store.links()] == ["02", "02", "Out_02", "02"]
    store.decide("a", NAME, "other")
    assert [link.label for link in store.links()][:2] == ["Other", "02"]


def test_a_form_letter_about_another_person_is_no_reprint(store):
    store.add(documents(a=f"{ARTICLE}林小禾来自甲校。", b=f"{ARTICLE}林小禾来自乙校。"))
    store.decide("a", NAME, "entity", "01")
    assert store.links()[1].review


def test_a_short_text_under_another_title_is_no_reprint(store):
    store.add(Document("林小禾出席会议。", title=title) for title in ("甲校新闻", "乙厂简报"))
    with store.view() as view:
        assert view.waiting() == 2


def follows(store, first, second):
    """Whether deciding the first text decides the second."""
    first, second = (Document(each) if isinstance(each, str) else each for each in (first, second))
    store.add([replace(first, id="first")])
    store.decide("first", NAME, "entity", "01")
    (link,) = store.add([replace(second, id="second")])
    return link.probability == 1


@pytest.mark.parametrize(
    "copy",
    [
        ARTICLE + " ",
        "\u3000\u3000" + ARTICLE.replace("。", "。\r\n"),
        ARTICLE.replace("，", ",").replace("馆", "館"),
        "\n".join(ARTICLE[at : at + 23] for at in range(0, len(ARTICLE), 23)),
        Document(ARTICLE, title="林小禾现身河东"),
        f"新馆开幕\n{ARTICLE}",
        f"{ARTICLE}（来源：河东晚报）\n责任编辑：小周",
        f"{ARTICLE}欢迎关注我们。",
    ],
    ids=range(8),
)
def test_a_true_reprint_follows(store, copy):
    assert follows(store, Document(ARTICLE, title="河东有了新馆"), copy)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            f"{FORM}\n被执行人：林小禾\n男，1965年生\n南城机械厂职工",
            f"{FORM}\n被执行人：林小禾\n女，1990年生\n北山超市店员",
        ),
        (f"被执行人：林小禾\n南城机械厂\n{FORM}", f"被执行人：林小禾\n北山超市\n{FORM}"),
        (f"{FORM}\n被执行人：林小禾", f"{FORM}\n被执行人：林小禾\n北山超市店员"),
        (f"被执行人：林小禾\n{FORM}南城区人民法院", f"被执行人：林小禾\n{FORM}北山县人民法院"),
        (f"被执行人：林小禾\n{FORM}", f"被执行人：林小禾\n{FORM}该人1990年出生。"),
        (f"林小禾，南城人\n{FORM}", f"林小禾，北山人\n{FORM}"),
        (Document(ARTICLE, title="南城市长林小禾"), Document(ARTICLE, title="北山县长林小禾")),
        (Document(ARTICLE, title="林小禾（男）"), Document(ARTICLE, title="林小禾（女）")),
    ],
    ids=range(8),
)
def test_a_notice_that_may_be_about_someone_else_does_not(store, first, second):
    assert not follows(store, first, second)


def test_two_texts_that_add_to_a_third_are_not_reprints_of_each_other(store):
    store.add(documents(bare=f"林小禾\n{FORM}"))
    assert not follows(store, f"林小禾\n{FORM}南城法院", f"林小禾\n{FORM}北山法院")


@pytest.mark.parametrize("change", [{"text": "林小禾出席会议。 "}, {"title": "另一个标题"}])
def test_the_same_text_under_its_old_id_is_not_asked_again(store, change):
    store.add([document := Document("林小禾出席会议。", "a", "简报")])
    store.decide("a", NAME, "entity", "01")
    with pytest.warns(match="other text"):
        links = store.add([replace(document, **change)])
    assert [(link.label, link.probability) for link in links] == [("01", 1)] * 2


def test_a_copy_is_no_further_evidence_and_has_its_own_offsets(path):
    class Counting(ToyEngine):
        def resolve(self, profiles, entries, decisions):
            links = super().resolve(profiles, entries, decisions)
            return [replace(link, probability=0.9 - len(links) / 100) for link in links]

    store = Store(path, engine=Counting())
    store.add(documents(a=ARTICLE, b=f"医生{ARTICLE}"), KB)
    store.decide("a", NAME, "other")
    before = store.links()
    store.add(documents(c=ARTICLE, d=f"【转载】医生{ARTICLE}"))
    *old, _, copy = store.links()
    assert old == before
    assert (copy.label, copy.probability) == ("01", before[1].probability)
    assert (copy.mentions, copy.evidence[0].span) == (((6, 9),), (4, 6))


def test_a_copy_with_no_id_leaves_the_decided_date_and_link_on_record(store):
    def printed(date):
        return Document(
            "医生林小禾坐诊。", date=date, columns={"url": f"https://news.example/{date}"}
        )

    store.add([printed("2024-04-30")])
    (link,) = store.add([first := printed("2024-05-01")])
    action = store.decide(link.doc, link.name, "entity", "01", who="甲")
    (link,) = store.add([printed("2024-06-09")])
    with store.view() as view:
        assert ([row.document for row in view.covered(action)], link.decided_by) == ([first], "甲")

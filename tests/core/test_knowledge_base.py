from pathlib import Path

import pytest
from pandas import DataFrame

from mingshi import Document, Entry, KnowledgeBase, Linker, MingshiError, MingshiWarning
from mingshi.names.firms import full_name_in


def test_an_alias_joins_its_entrys_name():
    kb = KnowledgeBase([Entry("1", "陆启航", "作家", ("青舟",)), Entry("2", "陸啟航", "医生")])
    assert kb.group_name("青舟") == kb.group_name("陸啟航") == "陆启航"
    assert [entry.id for entry in kb.candidates("青舟")] == ["1", "2"]


def test_a_shared_nickname_does_not_chain_names():
    kb = KnowledgeBase(
        [Entry("1", "陆启航", "作家", ("老陆",)), Entry("2", "陆晚晴", "医生", ("老陆",))]
    )
    assert [entry.id for entry in kb.candidates("陆启航")] == ["1"]
    assert [entry.id for entry in kb.candidates("老陆")] == ["1", "2"]


def test_one_id_twice_under_a_name_is_refused():
    with pytest.raises(MingshiError, match=r"陆启航.*'1'"):
        KnowledgeBase([Entry("1", "陆启航", "作家"), Entry("1", "陆启航", "医生")])


def test_loading_an_entry_that_is_only_a_name_says_so():
    with pytest.warns(MingshiWarning, match=r"clears nobody.*陆启航"):
        KnowledgeBase([Entry("1", "陆启航")])


@pytest.mark.parametrize(
    ("name", "description", "implied"),
    [
        ("青澜港务", "青澜国际港务集团有限公司，上市公司", ["青澜国际港务集团有限公司"]),
        ("陆启航", "云杉医疗有限公司，董事长", []),
    ],
)
def test_a_firms_description_may_open_with_its_full_name(name, description, implied):
    assert full_name_in(name, description) == implied


def test_one_id_for_two_texts_is_refused():
    with pytest.raises(MingshiError, match="'a'"):
        Linker(names=["陆启航"]).link([Document("甲", "a"), Document("乙", "a")])


def test_a_title_is_searched_and_passed_through():
    document = Document("详情待查。", "a", title="作家陆启航获奖", date="2024-05-01")
    (link,) = Linker(names=["陆启航"]).link(document)
    assert [document.body[start:end] for start, end in link.mentions] == ["陆启航"]
    assert link.to_dict()["date"] == "2024-05-01"


@pytest.mark.parametrize(
    "given", [[None], [b"x"], [{"text": "x"}], {"a": "x"}, Path("news"), DataFrame({"text": ["x"]})]
)
def test_what_is_no_document_is_refused(given):
    with pytest.raises(MingshiError, match="strings or Documents"):
        Linker(names=["陆启航"]).link(given)


def test_a_path_for_a_knowledge_base_and_a_list_for_a_name_are_refused():
    with pytest.raises(MingshiError, match=r"KnowledgeBase\.read"):
        Linker("people.xlsx")
    with pytest.raises(MingshiError, match="several names"):
        Linker(names=["陆启航，沈月华"])


def test_two_names_in_one_cell_are_both_looked_for():
    kb = KnowledgeBase.from_records([{"name": "陆启航、沈月华", "text": "作家"}])
    assert kb.candidates("陆启航") and kb.candidates("沈月华")

import json

import pytest

from mingshi import Document, KnowledgeBase, Store
from mingshi.cli import main

MONDAY = [
    Document("郦德福捐出了十幅水墨画。", "a", date="2024-05-06"),
    Document("郦青崖的水墨画展开幕。", "b", date="2024-05-06"),
]
TUESDAY = [Document("画家郦青崖，原名郦德福，以水墨画闻名。", "c", date="2024-05-07")]


def entities(store):
    return {(link.doc, link.name): link.entity for link in store.links()}


def test_a_later_statement_joins_two_names_and_the_older_id_lasts(tmp_path):
    store = Store(tmp_path / "s.db")
    store.add(MONDAY)
    before = entities(store)
    assert len(set(before.values())) == 2
    reported = store.add(TUESDAY)
    (entity,) = set(entities(store).values())
    assert entity in before.values()
    changed = {row for row, old in before.items() if old != entity}
    assert changed <= {(link.doc, link.name) for link in reported}

    store.add([Document("郦德福的水墨画又有新作。", "d"), Document("郦青崖谈水墨画。", "0")])
    assert set(entities(store).values()) == {entity}
    (person,) = store.people()
    assert (person.id, len(person.documents), len(person.aliases)) == (entity, 5, 1)


def test_a_reviewer_can_take_a_row_out_of_such_a_person(tmp_path):
    store = Store(tmp_path / "s.db")
    store.add([*MONDAY, *TUESDAY])
    store.decide("a", "郦德福", "out", who="审")
    store.add([Document("郦青崖谈水墨画。", "d")])
    found = entities(store)
    assert found["a", "郦德福"] != found["b", "郦青崖"] == found["c", "郦德福"]


def test_discover_is_remembered_and_reaches_the_documents_already_there(tmp_path):
    store = Store(tmp_path / "s.db")
    kb = KnowledgeBase.from_records([{"id": "P1", "name": "郦青崖", "text": "画家，擅长水墨。"}])
    store.add([Document("画家郦青崖与评论家谷闻笛对谈水墨。", "a")], kb)
    assert [person.id for person in store.people()] == ["P1"]
    store.add(discover=True)
    store.add([Document("兽医亓望岫做了手术。", "b")])
    assert {person.name for person in store.people()} == {"郦青崖", "谷闻笛", "亓望岫"}


def test_the_command_reads_a_store(tmp_path, capsys):
    Store(path := tmp_path / "s.db").add([*MONDAY, *TUESDAY])
    with pytest.raises(SystemExit) as ended:
        main(["people", "--store", str(path)])
    (row,) = map(json.loads, capsys.readouterr().out.splitlines())
    assert (ended.value.code, row["documents"], row["last_seen"]) == (0, 3, "2024-05-07")

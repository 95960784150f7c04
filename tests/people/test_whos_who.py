"""`mingshi people`, and its table as tomorrow's list."""

import json
import warnings

import pytest
from python_calamine import CalamineWorkbook

from mingshi import Document, KnowledgeBase, Linker, find_people
from mingshi.cli import main
from mingshi.formats import write_links
from mingshi.people.writing import write_people

ARCHIVE = [
    Document(
        "青溪市财政局局长亓望岫作了预算报告，副市长谷闻笛主持会议。", "b", date="2021年6月2日"
    ),
    Document("青溪市教育局局长亓望岫检查了校舍，副市长谷闻笛同行。", "a", "开学", "2019/9/1"),
    Document("画家郦青崖，原名郦德福，女，1958年4月生，以水墨闻名。", "c", date="2020-01-05"),
    Document("郦青崖的水墨画展开幕。", "d"),
    Document("心外科主任王建军完成了一台心脏搭桥手术。", "e"),
    Document("前锋王建军梅开二度，球队客场取胜。", "f"),
]


@pytest.fixture(scope="module")
def people():
    return find_people(ARCHIVE)


def called(people, name):
    return next(person for person in people if person.name == name)


def test_a_person_has_their_names_particulars_and_documents(people):
    painter = called(people, "郦青崖")
    assert (painter.aliases, painter.sex, painter.birth) == (("郦德福",), "女", "1958-04")
    assert (painter.documents, painter.first_date) == (["c", "d"], "2020-01-05")
    entities = {row.entity for row in Linker().link(ARCHIVE)}
    assert entities == {person.id for person in people}


def test_posts_come_in_order_of_date(people):
    official = called(people, "亓望岫")
    assert [(post.value, post.first_date) for post in official.posts] == [
        ("青溪市教育局局长", "2019-09-01"),
        ("青溪市财政局局长", "2021-06-02"),
    ]
    assert [each.name for each in official.associates] == ["谷闻笛"]
    assert (official.grouping, official.basis) == ("sure", ("rare name",))


def test_every_fact_points_to_its_sentence(people):
    bodies = {document.id: document.body for document in ARCHIVE}
    facts = [fact for person in people for fact in person.facts]
    assert len(facts) > 5
    for fact in facts:
        assert bodies[fact.doc][slice(*fact.span)] in fact.sentence in bodies[fact.doc]


def test_namesakes_that_nothing_rules_out_may_be_the_same(people):
    surgeon, striker = (person for person in people if person.name == "王建军")
    assert [each.id for each in surgeon.possibly_same] == [striker.id]
    assert called(people, "亓望岫").possibly_same == ()


@pytest.mark.parametrize("ending", ["xlsx", "csv", "jsonl"])
def test_the_table_reads_back_as_a_list(people, tmp_path, ending):
    write_people(people, path := tmp_path / f"people.{ending}")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        kb = KnowledgeBase.read(path)
    assert [entry.id for entry in kb] == [person.id for person in people]
    official, painter, namesake = Linker(kb).link_each(
        [
            "青溪市财政局局长亓望岫调研了企业。",
            "画家郦德福捐出了十幅水墨画。",
            "被告人郦青崖，男，1990年7月2日出生。",
        ]
    )
    assert [row.entity for row in official] == [called(people, "亓望岫").id]
    assert [row.entity for row in painter] == [called(people, "郦青崖").id]
    assert [row.kind for row in namesake] == ["out"]
    assert "sure" not in official[0].description


def test_the_command_lists_persons_and_gives_the_listed_their_ids(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text = "青溪远帆机械有限公司董事长亓望岫会见了画家郦青崖。"
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    kb = "id,name,text\nP1,亓望岫,青溪远帆机械有限公司董事长\nF1,青溪远帆机械有限公司,机械制造\n"
    (tmp_path / "kb.csv").write_text(kb, encoding="utf-8")
    with pytest.raises(SystemExit) as ended:
        main(["people", "a.txt", "--kb", "kb.csv"])
    out, err = capsys.readouterr()
    rows = {row["name"]: row for row in map(json.loads, out.splitlines())}
    assert (ended.value.code, set(rows)) == (0, {"亓望岫", "郦青崖"})
    assert (rows["亓望岫"]["id"], rows["郦青崖"]["listed"]) == ("P1", False)
    assert "2 people" in err


def test_the_workbook_has_a_row_for_each_person_fact_and_source(people, tmp_path):
    write_people(people, path := tmp_path / "people.xlsx")
    workbook = CalamineWorkbook.from_path(path)
    counts = [
        workbook.get_sheet_by_name(name, load_merged_cells=False).height - 1
        for name in workbook.sheet_names
    ]
    assert counts == [
        len(people),
        *(sum(len(getattr(p, a)) for p in people) for a in ("facts", "sources")),
    ]


def test_workers_change_nothing(people):
    assert find_people(ARCHIVE, jobs=2) == people


def sheets_of(path):
    workbook = CalamineWorkbook.from_path(path)
    return {
        name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in workbook.sheet_names
    }


def test_a_run_with_no_list_gets_a_workbook_of_people(people, tmp_path):
    write_links(rows := Linker().link(ARCHIVE), path := tmp_path / "rows.xlsx")
    sheets = sheets_of(path)
    assert list(sheets) == ["People 人物", "Documents 出处", "Review 待复核"]
    assert {row[0] for row in sheets["People 人物"][1:]} == {person.id for person in people}
    assert len(sheets["Documents 出处"]) == len(rows) + 1


def test_discovered_people_are_not_among_the_cleared(tmp_path):
    kb = KnowledgeBase.from_records([{"name": "王建军", "text": "心脏外科医生，心外科主任。"}])
    rows = Linker(kb, discover=True).link(ARCHIVE)
    write_links(rows, path := tmp_path / "rows.xlsx", entries_of=kb.candidates)
    sheets = sheets_of(path)
    listed = [row[1] for name in list(sheets)[:3] for row in sheets[name][1:]]
    assert listed == ["王建军", "王建军"]
    assert {row[1] for row in sheets["People 人物"][1:]} == {"亓望岫", "谷闻笛", "郦青崖"}


def test_an_editor_has_only_that_role_and_comes_last():
    texts = [f"青溪日报社第{n}期。（青溪市融媒体中心）【编辑:王建军】" for n in range(12)]
    vet, editor = find_people([*texts, "兽医亓望岫做了手术。【编辑:王建军】"])
    assert (editor.description, len(editor.documents), vet.associates) == ("编辑", 13, ())


def test_many_documents_with_one_post_stay_one_person_beside_a_namesake():
    texts = [f"青溪市教育局局长王建军检查了第{n}中学的校舍。" for n in range(20)]
    official, striker = find_people([*texts, "前锋王建军梅开二度，球队客场取胜。"])
    assert (len(official.documents), official.grouping, len(striker.documents)) == (20, "sure", 1)


def test_a_title_inside_a_name_leaves_no_alias():
    texts = ["青溪中学教导主任柯明轩介绍了招生情况。邵校长淑芬出席家长会。", "校长邵淑芬退休。"]
    assert {p.name: p.aliases for p in find_people(texts)} == {"柯明轩": (), "邵淑芬": ()}


@pytest.mark.parametrize("ending", ["xlsx", "csv", "jsonl"])
def test_its_own_bookkeeping_stays_out_of_tomorrows_hits(people, tmp_path, ending):
    write_people(people, path := tmp_path / f"people.{ending}")
    (row,) = Linker(KnowledgeBase.read(path)).link("青溪市财政局局长亓望岫调研了企业。")
    assert (row.kind, row.entry_columns) == ("entity", {})


def test_but_a_column_that_was_added_to_it_comes_along():
    entry = {"name": "亓望岫", "text": "兽医", "grouping_basis": "rare name", "风险等级": "高"}
    (row,) = Linker(KnowledgeBase.from_records([entry])).link("兽医亓望岫做了手术。")
    assert row.entry_columns == {"风险等级": "高"}

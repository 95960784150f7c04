"""OpenSanctions' and Wikidata's exports, with invented people."""

import csv
import io
import json

import pytest

from mingshi import Entry, MingshiError
from mingshi.formats import read_entries


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_text(content, "utf-8")
        return read_entries(tmp_path / name)

    return read


def as_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def entity(id, schema, **properties):
    caption = properties.get("name", [schema])[0]
    return {"id": id, "schema": schema, "caption": caption, "properties": properties}


def person(**more):
    own = {
        "gender": ["female"],
        "birthDate": ["1970-04-02", "1971"],
        "weakAlias": ["Nan", "顾小满"],
    }
    found = entity("p", "Person", name=["GU, Nanzhi", "顾南枝"], notes=["Producer."], **own, **more)
    return found | {"datasets": ["a_list"], "first_seen": "2024-01-05T00:00:00", "target": True}


FIRM = entity("c", "Company", name=["Nan'an Film Co., Ltd.", "南岸影业有限公司"])
SEAT = entity("s", "Position", name=["Mayor of Qinglan"])
PERSON = Entry(
    "p",
    "GU, Nanzhi",
    "Producer.",
    ("顾南枝", "顾小满"),
    "Person",
    (
        ("position", "Mayor of Qinglan (2010–2015); 南岸影业有限公司董事长"),
        ("gender", "female"),
        ("birth_date", "1970-04-02; 1971"),
        ("id_number", "990101197004020021"),
        ("programs", "A-1"),
        ("dataset", "a_list"),
        ("first_seen", "2024-01-05T00:00:00"),
    ),
)


def relations(seat, firm):
    years = {"startDate": ["2010-03"], "endDate": ["2015"]}
    return {
        "positionOccupancies": [entity("o", "Occupancy", holder=["p"], post=[seat], **years)],
        "directorshipDirector": [
            entity("d", "Directorship", director=["p"], organization=[firm], role=["董事长"])
        ],
        "identification": [
            entity("i", "Identification", holder=["p"], number=["990101197004020021"])
        ],
        "sanctions": [entity("x", "Sanction", entity=["p"], program=["A-1"])],
    }


def test_flat_entities_are_joined_by_id(read):
    flat = [each for found in relations("s", "c").values() for each in found]
    entries = read("entities.ftm.json", as_lines(*flat, person(), SEAT, FIRM | {"target": False}))
    unlisted = (("list_status", "not a target"),)
    assert entries == [
        PERSON,
        Entry("c", FIRM["caption"], "", ("南岸影业有限公司",), "Company", unlisted),
    ]


def test_nested_targets_give_the_same_entry(read):
    assert read("targets.nested.json", as_lines(person(**relations(SEAT, FIRM)))) == [PERSON]


def test_simple_csv(read):
    row = {
        "id": "p",
        "schema": "Person",
        "name": "GU, Nanzhi",
        "aliases": 'GU;Nanzhi;"Nancy; Gu";南枝;顾;顾南枝',
        "birth_date": "1970-04-02;1971",
        "identifiers": "E1234;990101197004020021",
        "dataset": "A List",
        "phones": "",
    }
    csv.writer(stream := io.StringIO(), csv.unix_dialect).writerows([row, row.values()])
    [entry] = read("targets.simple.csv", stream.getvalue())
    assert (entry.name, entry.aliases, entry.type) == (
        "GU, Nanzhi",
        ("Nancy; Gu", "顾南枝"),
        "Person",
    )
    assert dict(entry.columns) == {
        "birth_date": "1970-04-02; 1971",
        "id_number": "E1234; 990101197004020021",
        "dataset": "A List",
    }


def snak(value):
    return {"snaktype": "value", "datavalue": {"value": value}}


def claim(value, rank="normal", **qualifiers):
    return {
        "mainsnak": snak(value),
        "rank": rank,
        "qualifiers": {k: [snak(v)] for k, v in qualifiers.items()},
    }


def time(year, precision):
    return {"time": f"+{year}-01-01T00:00:00Z", "precision": precision}


def terms(**texts):
    return {key.replace("_", "-"): {"value": text} for key, text in texts.items()}


ITEMS = [
    {
        "id": "Q90001",
        "type": "item",
        "labels": terms(en="Gu Nanzhi", zh_hant="顧南枝", ru="Гу"),
        "descriptions": terms(en="film director", zh="电影导演"),
        "aliases": {"zh": [{"value": "顾小满"}]},
        "claims": {
            "P31": [claim({"id": "Q5"})],
            "P21": [claim({"numeric-id": 6581072})],
            "P569": [
                claim(time(1960, 11), "deprecated"),
                claim(time(1969, 9)),
                claim(time(1970, 9), "preferred"),
            ],
            "P570": [
                {"mainsnak": {"snaktype": "somevalue"}, "rank": "normal"},
                claim(time(2000, 7)),
            ],
            "P19": [claim({"id": "Q90009"})],
            "P108": [claim({"id": "Q90002"})],
        },
    },
    # Empty maps are sometimes written as arrays.
    {"id": "Q90002", "type": "item", "labels": terms(zh="南岸影业"), "aliases": [], "claims": []},
    {"id": "P90003", "type": "property", "labels": terms(zh="雇主")},
]


@pytest.mark.parametrize(
    "content",
    [
        as_lines(*ITEMS),
        "[\n" + ",\n".join(map(json.dumps, ITEMS)) + "\n]\n",
        json.dumps(
            {"entities": {each["id"]: each for each in [{"id": "Q9", "missing": ""}, *ITEMS]}},
            indent=1,
        ),
    ],
    ids=["lines", "dump", "api"],
)
def test_wikidata(read, content):
    columns = (("employer", "南岸影业"), ("gender", "female"), ("birth_date", "1970"))
    assert read("a.json", content) == [
        Entry("Q90001", "顧南枝", "电影导演", ("Gu Nanzhi", "顾小满"), "Person", columns),
        Entry("Q90002", "南岸影业"),
    ]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"name": "陈立舟"}, "line 2: is not of the first"),
        ({"id": "Q1", "labels": {"zh": 1}}, "laid out"),
    ],
)
def test_a_broken_export_is_refused(read, second, message):
    with pytest.raises(MingshiError, match=message):
        read("a.jsonl", as_lines(ITEMS[0], second))

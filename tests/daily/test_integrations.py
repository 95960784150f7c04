import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
import spacy
from spacy.tokens import Doc, Span
from toy_engine import KB, ToyEngine

from mingshi import Document, Linker
from mingshi.frames import to_pandas, to_polars
from mingshi.spacy_component import Component

PIPELINE = """
import spacy, sys
nlp = spacy.blank("zh")
nlp.add_pipe("mingshi", config={"kb": sys.argv[1]})
nlp.to_disk(sys.argv[2])
doc = spacy.load(sys.argv[2])("\\U0001f600 导演林小禾执导的电影《渡口》获得最佳导演奖。")
print([(each.text, each.label_, each.kb_id_) for each in doc.ents])
"""


def test_spacy_finds_the_component_by_its_entry_point(tmp_path):
    kb = tmp_path / "kb.csv"
    rows = "01,林小禾,儿科医生，擅长治疗哮喘\n02,林小禾,电影导演，执导影片《渡口》，获最佳导演奖\n"
    kb.write_text(f"id,name,text\n{rows}", encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-c", PIPELINE, str(kb), str(tmp_path / "nlp")]
    assert subprocess.check_output(command, encoding="utf-8").strip() == "[('林小禾', 'PER', '02')]"


def test_a_pickled_pipeline_runs_in_a_new_process():
    nlp = spacy.blank("zh")
    nlp.add_pipe("mingshi", config={"kb": [{"id": "02", "name": "林小禾", "text": "电影导演"}]})
    script = (
        "import pickle, sys\n"
        "doc = pickle.load(sys.stdin.buffer)('电影导演林小禾的新片今日开机。')\n"
        "print(doc._.mingshi[0]['label'])"
    )
    command = [sys.executable, "-c", script]
    assert subprocess.check_output(command, input=pickle.dumps(nlp)).strip() == b"02"


def test_the_component_splits_tokens_and_keeps_other_entities():
    words = ["南城", "律师林", "小禾说"]
    doc = Doc(spacy.blank("xx").vocab, words, [False] * 3, heads=[1, 2, 2], deps=["dep"] * 3)
    doc.ents = [Span(doc, 0, 1, "GPE"), Span(doc, 2, 3, "ORG")]
    doc = Component(Linker(KB, engine=ToyEngine()))(doc)
    assert [(each.text, each.kb_id_) for each in doc.ents] == [("南城", ""), ("林小禾", "NIL")]
    assert doc._.mingshi[0]["label"] == "Out_01"
    assert doc.text == "".join(words)


@pytest.fixture
def links():
    documents = [
        Document("林小禾。", "01", columns={"page": 3}),
        Document("导演林小禾。", "02", columns={"page": "A4", "url": "x"}),
    ]
    links = Linker(KB, engine=ToyEngine()).link(documents)
    return [replace(link, entry_columns={}) for link in links]


def test_pandas(links):
    frame = to_pandas(iter(links))
    assert frame.iloc[1].to_dict() == links[1].to_dict()
    assert list(to_pandas([]).columns) == list(frame.columns)[:-2]


def test_polars(links):
    frame = to_polars(iter(links))
    assert frame.to_dicts() == [links[0].to_dict() | {"page": "3", "url": None}, links[1].to_dict()]
    assert to_polars([]).schema == frame.drop("page", "url").schema

import json
import random
import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient
from toy_engine import DIRECTOR, DOCTOR, KB, ToyEngine, documents, labels

from mingshi import Document, Entry, KnowledgeBase, Link, Linker
from mingshi.store import Store
from mingshi.web.app import create_app
from mingshi.web.highlight import highlight
from mingshi.web.report import render_report

MARKUP = "<x y='\"&/?#>"


def ruling(store, doc, *choice):
    with store.view() as view:
        place = {"doc": view.case(doc, "林小禾").version, "revision": view.revision}
    return {**place, "name": "林小禾", "choice": json.dumps(choice)}


@pytest.mark.parametrize(
    ("accepted", "word"),
    [("zh-TW,en;q=0.5", "判定记录"), ("fr,en;q=0.8,zh;q=0.5", "Decisions"), ("", "Decisions")],
)
def test_the_language_is_the_browsers(client, accepted, word):
    assert word in client.get("/", headers={"accept-language": accepted}).text


def test_names_are_found_by_a_part_another_script_or_an_alias(client, store):
    kb = KnowledgeBase([DOCTOR, Entry("03", "孙远", aliases=("山樵",))])
    store.add(documents(a="林小禾与孙远。"), kb)
    for search in ("远", "孫遠", "山樵"):
        html = client.get("/", params={"search": search}).text
        assert ">孙远<" in html and ">林小禾<" not in html


def test_the_queue_has_the_least_sure_first(client, store):
    store.add(documents(a="林小禾昨天到了南城。", b="林小禾到了。", c="医生林小禾。"))
    pages = [client.get("/review", params={"skip": skip}).text for skip in range(3)]
    assert "</mark>到了。" in pages[0] and "</mark>昨天到了" in pages[1]
    assert "Go back to what you skipped (2)" in pages[2]


def test_every_linked_page_answers_and_keeps_markup_as_text(client, store):
    name = f"何清{MARKUP}"
    kb = KnowledgeBase([Entry(MARKUP, name, f"医生{MARKUP}")])
    docs = [
        Document(f"{MARKUP}\ud800{trade}{name}。", f"{n}{MARKUP}", MARKUP, MARKUP, {MARKUP: MARKUP})
        for n, trade in enumerate(["医生", "律师", "", "画家", "厨师"])
    ]
    store.add(docs, kb)
    store.decide(f"3{MARKUP}", name, "entity", MARKUP, who=MARKUP, note=MARKUP)
    pending, seen = ["/"], set()
    while pending:
        response = client.get(address := pending.pop())
        assert response.is_success, address
        if "html" in response.headers["content-type"]:
            assert "<x" not in response.text, address
            links = {a.replace("&amp;", "&") for a in re.findall('href="(/[^"]*)', response.text)}
            pending += links - seen
            seen |= links
    assert sum("doc=" in address for address in seen) == 5
    pasted = client.post("/paste", data={"text": f"</textarea>医生{name}"}).text
    for html in (pasted, render_report(store.links())):
        assert "&lt;x" in html and "<x" not in html


def test_a_form_decides_the_text_that_was_shown(client, store):
    store.add(documents(a="林小禾。"))
    form = ruling(store, "a", "entity", "02")
    with pytest.warns(match="other text"):
        store.add(documents(a="林小禾来了。"))
    assert client.post("/decide", data=form).is_success
    assert [(link.doc == "a", link.kind) for link in store.links()] == [
        (True, "out"),
        (False, "entity"),
    ]


def test_long_lists_are_paged_and_any_cluster_can_be_chosen(client, store):
    store.add(Document(f"林小禾{n}。", f"{n:02d}") for n in range(60))
    assert "Out_60" not in client.get("/name?name=林小禾").text
    assert "Out_60" in client.get("/name?name=林小禾&start=50").text
    assert 'name="cluster"' in client.get("/review").text
    form = ruling(store, "00", "out", None)
    assert client.post("/decide", data=form).status_code == 400
    assert client.post("/decide", data=form | {"cluster": "Out_60"}).is_success
    assert labels(store.links())["00"] == "Out_60"


def test_a_form_from_before_a_change_of_kb_is_refused(client, store):
    store.add(documents(a="林小禾。"))
    form = ruling(store, "a", "entity", "02")
    store.add(kb=KnowledgeBase([replace(DOCTOR, id="02"), replace(DIRECTOR, id="01")]))
    assert "the KB changed" in client.post("/decide", data=form).json()["detail"]
    assert store.links()[0].review


def test_a_decision_that_cannot_be_written_is_not_acknowledged(store, path, engine):
    store.add(documents(a="林小禾。"))
    client = TestClient(create_app(Store(path, patience=0, engine=engine)), "http://localhost")
    form = ruling(store, "a", "other", "")
    with closing(sqlite3.connect(path)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert client.post("/decide", data=form).status_code == 503
    assert client.post("/decide", data=form).is_success


@pytest.mark.parametrize("format", ["xlsx", "jsonl"])
def test_the_exported_kb_reads_back_with_its_promoted_entry(client, store, tmp_path, format):
    entry = Entry("007", "何清", "=1+1", ("小何", "阿清"), "PER", (("单位", "市医院"),))
    store.add(documents(a="律师林小禾。", b="画家林小禾。"), KnowledgeBase([*KB, entry]))
    form = {"name": "林小禾", "label": "Out_02", "other_name": "林小禾", "other_label": "Out_01"}
    assert client.post("/join", data=form).is_success
    assert client.post("/promote", data=form | {"label": "Out_01", "text": "律师"}).is_success
    file = tmp_path / f"kb.{format}"
    file.write_bytes(client.get(f"/export/{file.name}").content)
    assert KnowledgeBase.read(file).entries == store.kb.entries
    assert set(labels(store.links()).values()) == {store.kb.entries[3].id}
    exported = client.get("/export/decisions.jsonl").text.splitlines()
    assert [json.loads(line)["verb"] for line in exported] == ["promote", "join"]


def test_with_a_kb_alone_there_is_only_the_box():
    client = TestClient(create_app(Linker(KB, engine=ToyEngine())), "http://localhost")
    assert "<textarea" in client.get("/").text
    assert (
        '<mark class="for">导演</mark>' in client.post("/paste", data={"text": "导演林小禾"}).text
    )
    assert client.get("/review").status_code == 404


@pytest.mark.parametrize("seed", range(10))
def test_highlighting_keeps_the_text_and_shows_each_mention(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices("甲乙😀\n", k=rng.choice([50, 9000])))
    spans = tuple((at, at + 2) for at in sorted(rng.sample(range(0, len(text) - 2, 3), 5)))
    pieces = highlight(text, [Link("a", "名", "01", "entity", 1, mentions=spans)])
    assert [piece.text for piece in pieces if piece.mark] == [text[a:b] for a, b in spans]
    shown = "".join(piece.text for piece in pieces)
    assert shown == text or (len(shown) < 3000 < len(text))

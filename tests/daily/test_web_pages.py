import csv
import json
import random
import re
import shutil
import sqlite3
import subprocess
import threading
from contextlib import closing
from dataclasses import replace
from html import unescape

import pytest
from fastapi.testclient import TestClient
from toy_engine import DIRECTOR, DOCTOR, KB, ToyEngine, documents, labels

from mingshi import Document, Entry, KnowledgeBase, Link, Linker
from mingshi.formats import write_links
from mingshi.formats.report import render_report
from mingshi.markup.templates import LANGUAGES
from mingshi.records import Candidate, Fact
from mingshi.store import Store
from mingshi.store.refusals import MESSAGES
from mingshi.web.app import create_app
from mingshi.web.highlight import highlight_passages
from mingshi.web.rendering import words

MARKUP = "<x y='\"&/?#>"
CHINESE = {"accept": "text/html", "accept-language": "zh-CN"}


def ruling(store, doc, *choice):
    with store.view() as view:
        case = view.case(doc, "林小禾")
    place = {"doc": case.version, "revision": case.revision, "decision": case.decision}
    return {**place, "name": "林小禾", "choice": json.dumps(choice)}


def fields(html):
    """The hidden fields of a page's first form."""
    form = html[html.index('method="post"') :].partition("</form>")[0]
    return {k: unescape(v) for k, v in re.findall(r'hidden" name="(\w+)" value="([^"]*)', form)}


def another_browser(client):
    return TestClient(client.app, str(client.base_url))


@pytest.mark.parametrize(
    ("accepted", "word"),
    [("zh-TW,en;q=0.5", "判定记录"), ("fr,en;q=0.8,zh;q=0.5", "Decisions"), ("", "Decisions")],
)
def test_the_language_is_the_browsers(client, accepted, word):
    assert word in client.get("/", headers={"accept-language": accepted}).text


def test_names_are_found_by_part_of_a_name_alias_or_id_even_with_no_rows(client, store):
    kb = KnowledgeBase([DOCTOR, Entry("P-730", "孙远", aliases=("山樵",))])
    for text in ("林小禾。", "林小禾与孙远。"):
        store.add([text], kb)
        for search in ("远", "孫遠", "山樵", "樵", "730"):
            html = client.get("/", params={"search": search}).text
            assert html.count(">孙远<") == 1 and ">林小禾<" not in html


def test_the_queue_has_the_least_sure_first(client, store):
    store.add(documents(a="林小禾昨天到了南城。", b="林小禾到了。", c="医生林小禾。"))
    pages = [client.get("/review").text]
    for _ in range(2):
        pages.append(client.post("/skip", data=fields(pages[-1])).text)
    assert "</mark>到了。" in pages[0] and "</mark>昨天到了" in pages[1]
    assert "Review them (2)" in pages[2]
    assert "</mark>到了。" in client.get("/review?again=1").text


def test_a_skipped_row_does_not_come_back_after_a_decision(client, store):
    store.add(documents(a="林小禾昨天到了南城。", b="林小禾到了。", c="林小禾今天一早又去了北山。"))
    second = client.post("/skip", data=fields(client.get("/review").text)).text
    third = client.post("/decide", data=fields(second) | {"choice": '["other", ""]'}).text
    assert "</mark>今天一早" in third


def test_two_browsers_get_different_rows_and_a_late_decision_is_told_why(client, store):
    store.add(documents(a="林小禾。", b="林小禾到了。"))
    other = another_browser(client)
    mine, theirs = (fields(each.get("/review").text) for each in (client, other))
    assert mine["doc"] != theirs["doc"]
    late = fields(other.get(mine["here"]).text) | {"choice": '["other", ""]', "note": "是书名"}
    client.post("/decide", data=mine | {"choice": '["entity", "01"]', "who": "小周"})
    refusal = other.post("/decide", data=late, headers=CHINESE)
    assert refusal.status_code == 409
    assert re.search("小周 已于 .* 判定了这一条：01 林小禾：医生", refusal.text)
    assert store.links()[0].label == "01"
    again = other.get(unescape(re.search('data-key="B" href="([^"]*)', refusal.text)[1])).text
    assert 'value="是书名"' in again and "小周" in again
    other.post("/decide", data=late | fields(again))
    assert store.links()[0].label == "Other"


def test_a_fresh_browser_has_no_key_to_undo_and_must_sign_an_undoing(client, store):
    store.add(documents(a="林小禾。", b="林小禾到了。"))
    assert 'data-key="U"' in client.post("/decide", data=ruling(store, "a", "other", "")).text
    fresh = another_browser(client)
    assert 'data-key="U"' not in fresh.get("/review").text
    assert fresh.post("/undo", data={"number": 1}).status_code == 400
    assert fresh.post("/undo", data={"number": 1, "who": "小吴"}).is_success
    with store.view() as view:
        assert view.action(1)["undone_by"] == "小吴"


def test_the_servers_account_is_not_offered_as_the_name_of_someone_elsewhere(store):
    store.add(documents(a="林小禾。"))
    client = TestClient(create_app(store, token="s3cret"), "http://office.example")
    assert 'name="who" value=""' in client.get("/review?token=s3cret").text
    assert client.post("/decide", data=ruling(store, "a", "other", "")).status_code == 400


@pytest.mark.parametrize(
    ("page", "address", "more"),
    [
        ("/review?doc=a&name=林小禾", "/decide", {"choice": '["out", ""]'}),
        ("/person?name=林小禾&kind=out&label=Out_01", "/join", {"target": "Out_02"}),
        ("/person?name=林小禾&kind=out&label=Out_01", "/promote", {}),
    ],
)
def test_a_form_that_is_sent_twice_counts_once_and_is_confirmed(client, store, page, address, more):
    store.add(documents(a="律师林小禾。", b="画家林小禾。"))
    form = fields(client.get(page).text) | more
    for _ in range(2):
        assert "<b>Saved</b>" in client.post(address, data=form).text
    for _ in range(2):
        assert "<b>Undone</b>" in client.post("/undo", data={"number": 1}).text
    with store.view() as view:
        assert len(view.actions()) == 1


def test_an_action_returns_to_its_page_and_never_to_another_site(client, store):
    store.add(documents(a="林小禾。"))
    form = ruling(store, "a", "other", "")
    for back in ("//site.example", "https://site.example", "/\\site.example"):
        assert client.post("/decide", data=form | {"back": back}).status_code == 422
    assert client.post("/decide", data=form | {"back": "/decisions"}).url.path == "/decisions"


@pytest.mark.parametrize("address", ["/nowhere", "/decision?number=9", "/name", "/document?doc=z"])
def test_errors_are_in_the_pages_language_and_lead_back(client, address):
    response = client.get(address, headers=CHINESE)
    assert response.is_client_error and ">返回</a>" in response.text
    assert re.match("[没请]", re.search('role="alert">([^<]*)', response.text)[1])


def test_every_refusal_has_words_in_each_language():
    for language in LANGUAGES:
        assert {f"refusal_{reason}" for reason in MESSAGES} <= words(language).keys()


def test_a_persons_page_lists_articles_by_date_with_those_of_a_shared_alias(client, store):
    kb = KnowledgeBase([replace(DOCTOR, aliases=("禾苗",)), Entry("03", "何清", "律师", ("禾苗",))])
    texts = [
        Document("医生林小禾出诊。", "a", "九月的", "2024年9月5日"),
        Document("医生禾苗出诊。", "b", "十月的", "2024/10/1"),
        Document("医生林小禾休假。", "c", "去年的", "2023-12-31"),
        Document("律师禾苗出庭。", "d", "别人的", "2024-01-01"),
    ]
    store.add(texts, kb)
    html = client.get("/person?name=林小禾&kind=entity&label=01").text
    assert re.findall('class="title"[^>]*>([^<]*)', html) == ["十月的", "九月的", "去年的"]


def test_an_article_is_read_whole_away_from_the_keys_and_its_address_is_a_link(client, store):
    address = "https://news.example/" + "a" * 100
    columns = {"链接": address, "另一个": "javascript:alert(1)"}
    store.add([Document("林小禾。" + "文" * 5000 + "结尾", "a", columns=columns)])
    queue, whole = client.get("/review").text, client.get("/document?doc=a").text
    assert "结尾" not in queue and "文" * 5000 + "结尾" in whole
    assert "<form" not in whole
    for html in (queue, whole):
        assert f'href="{address}"' in html and 'href="javascript' not in html


def test_the_queue_holds_facts_against_each_other_and_explains_a_lower_figure(path):
    class Leaning(ToyEngine):
        def resolve(self, profiles, entries, decisions):
            fact = Fact("birth", "conflicts", "1965年3月", "1990年生", (4, 10))
            ranking = (Candidate("Out", 0.6), Candidate("02", 0.4))
            details = {"review": True, "facts": (fact,), "candidates": ranking}
            return [each.link("entity", "02", 0.4, **details) for each in profiles]

    store = Store(path, engine=Leaning())
    store.add(documents(a="林小禾，1990年生。"), KB)
    html = TestClient(create_app(store), "http://localhost").get("/review").text
    shown = " ".join(re.sub("<[^>]*>", " ", html).split())
    assert "This document 1 Entry 02 2 Entry 01 Birth 1990年生 ✗ Conflicts 1965年3月" in shown
    assert "02 Suggested 40% 导演" in shown and "Suggested at a lower figure" in shown


def test_a_large_name_catches_up_behind_the_pages(client, store, monkeypatch):
    monkeypatch.setattr("mingshi.store.store.RESOLVED_AT_ONCE", 0)
    store.add(documents(a="律师林小禾。", b="画家林小禾。", c="画家林小禾办展。"))
    before = set(threading.enumerate())
    client.post("/decide", data=ruling(store, "b", "out", "Out_01"))
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
    with store.view() as view:
        assert view.case("c", "林小禾").link.label == "Out_01"


def test_pasted_text_has_every_mention_marked_or_is_plainly_too_long(client):
    text = ("医生林小禾。" + "文" * 500) * 30
    assert client.post("/paste", data={"text": text}).text.count('class="mention">林') == 30
    for size in (100_001, 200_000):
        response = client.post("/paste", data={"text": "文" * size}, headers=CHINESE)
        assert (response.status_code, "一次最多 100,000 字" in response.text) == (413, True)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_the_exported_workbooks_open_in_libreoffice(client, store, tmp_path):
    columns = {"url": "https://news.example/1"}
    store.add([Document("林小禾到了南城。", title="=1+1", date="2024-05-01", columns=columns)])
    (link,) = store.links()
    store.decide(link.doc, "林小禾", "entity", "02", who="甲")
    store.decide(link.doc, "林小禾", "entity", "01", who="乙", note="@见前文")
    store.undo(store.decide(link.doc, "林小禾", "other", who="丙"), who="丁")
    books = [tmp_path / f"{name}.xlsx" for name in ("decisions", "kb", "hits")]
    for book in books[:2]:
        book.write_bytes(client.get(f"/export/{book.name}", headers=CHINESE).content)
    write_links(store.links(), books[2])
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    as_csv = ["--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76", "--outdir", tmp_path]
    subprocess.run(["soffice", profile, "--headless", *as_csv, *books], check=True, timeout=300)
    record, kb, hits = (
        list(csv.DictReader(book.with_suffix(".csv").read_text(encoding="utf-8").splitlines()))
        for book in books
    )
    assert [(row["状态"], row["条目或人物"], row["判定人"], row["撤销人"]) for row in record] == [
        ("已撤销", "≠ 林小禾：医生 ≠ 林小禾：导演", "丙", "丁"),
        ("有效", "林小禾：医生", "乙", ""),
        ("已被改判", "林小禾：导演", "甲", ""),
    ]
    cited = [record[1][header] for header in ("标题", "日期", "链接", "原句", "备注")]
    assert cited == ["=1+1", "2024-05-01", columns["url"], "林小禾到了南城。", "@见前文"]
    assert record[0]["撤销时间（UTC）"] >= record[0]["时间（UTC）"] > "2000"
    assert [row["id"] for row in kb] == ["01", "02"]
    assert "乙" in hits[0].values()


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
            found = re.findall('href="(/[^"]*)', response.text)
            links = {unescape(each).partition("&back=")[0] for each in found}
            pending += links - seen
            seen |= links
    pages = {address.partition("?")[0] for address in seen}
    assert {"/name", "/person", "/document", "/review", "/decision"} <= pages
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
    pieces = highlight_passages(text, Link("a", "名", "01", "entity", 1, mentions=spans), KB)
    assert [piece.text for piece in pieces if piece.mark] == [text[a:b] for a, b in spans]
    shown = "".join(piece.text for piece in pieces)
    assert shown == text or (len(shown) < 3000 < len(text))


def words_on(client, address):
    return " ".join(re.sub("<[^>]*>", " ", client.get(address).text).split())


def test_the_queue_holds_the_document_against_each_namesake(tmp_path):
    people = [("A", "男", "1965年3月"), ("B", "女", "1982年7月")]
    rows = [
        {"id": id_, "name": "林小禾", "性别": sex, "出生日期": born} for id_, sex, born in people
    ]
    store = Store(tmp_path / "work.db")
    store.add(
        documents(a="被执行人林小禾，男，1965年3月12日出生。"), KnowledgeBase.from_records(rows)
    )
    shown = words_on(TestClient(create_app(store), "http://localhost"), "/review?doc=a&name=林小禾")
    assert "1 Entry A 2 Entry B Sex 男 ✓ Agrees 男 ✗ Conflicts 女" in shown
    assert "✓ Agrees 1965年3月 ✗ Conflicts 1982年7月" in shown


def test_no_page_shows_a_hash_or_repeats_a_documents_title_and_date(client, store):
    columns = {"title": "义诊", "date": "2024-05-01", "案号": "6222020200112233"}
    document = Document("医生林小禾坐诊。", title="义诊", date="2024-05-01", columns=columns)
    kb = KnowledgeBase.from_records([{"name": "林小禾", "text": "医生"}])
    (link,) = store.add([document], kb)
    store.decide(link.doc, link.name, "entity", link.label)
    row = f"doc={link.doc}&name=林小禾"
    pages = [f"/review?{row}", f"/document?{row}", f"/name?{row}", "/decisions"]
    for address in (*pages, f"/person?{row}&kind=entity&label={link.label}"):
        shown = words_on(client, address)
        assert f"#{link.label[:4]}" in shown
        assert link.label not in shown
        assert link.doc not in shown
        assert shown.count("2024-05-01") == 1
    assert f"2024-05-01 · #{link.doc[:4]} · 案号 6222020200112233" in words_on(client, pages[0])
    report = render_report([link], kb.candidates)
    assert link.label not in report
    assert link.doc not in report


def test_an_alias_is_marked_in_a_rows_sentence(client, store):
    kb = KnowledgeBase([replace(DOCTOR, aliases=("禾苗",))])
    links = store.add(documents(a="医生禾苗坐诊。"), kb)
    for html in (client.get("/name?name=林小禾").text, render_report(links, kb.candidates)):
        assert '<mark class="mention">禾苗</mark>' in html


def test_a_cluster_is_joined_to_an_entry_chosen_under_another_name(client, store):
    kb = KnowledgeBase.from_records([{"name": "林小禾", "text": "医生"}, {"name": "孙远"}])
    store.add(documents(a="画家孙远。"), kb)
    html = client.get("/person?name=孙远&kind=out&label=Out_01&other=林小禾").text
    (target,) = re.findall('<option value="(.+?)"', html)
    client.post("/join", data=fields(html) | {"target": target, "who": "甲"})
    assert labels(store.links()) == {"a": kb.entries[0].id}

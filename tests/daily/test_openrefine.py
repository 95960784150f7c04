"""Typed properties with the default engine, and previews."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import quote

import pytest
import uvicorn
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from toy_engine import ToyEngine

from mingshi import Entry, KnowledgeBase, Linker
from mingshi.facts.telling import told
from mingshi.web.app import create_app
from mingshi.web.server import listen

HEADERS = ("性别", "出生日期", "身份证号", "单位", "职务")
SHE = ("女", "1990-07-02", "330102199007020021", "杭州市水利局", "副局长")
HE = ("男", "1965-03-12", "510104196503120035", "成都市水利局", "副局长")
KB = KnowledgeBase(
    Entry(id, "林小禾", columns=tuple(zip(HEADERS, cells, strict=True)))
    for id, cells in (("she", SHE), ("he", HE))
)


def client_of(linker, **options):
    return TestClient(create_app(linker, **options), "http://127.0.0.1:8000")


def candidates(client, name, **properties):
    query = {"query": name, "properties": [{"pid": p, "v": v} for p, v in properties.items()]}
    return client.post("/reconcile", data={"queries": json.dumps({"q": query})}).json()["q"][
        "result"
    ]


@pytest.fixture(scope="module")
def typed():
    return client_of(Linker(KB))


@pytest.mark.parametrize(
    ("properties", "likelier"),
    [
        ({"性别": "女"}, "she"),
        ({"gender": "M"}, "he"),
        ({"DOB": "1990-07-02T00:00:00Z"}, "she"),
        ({"出生年月": 1965.03}, "he"),
        ({"birth_date": 33056}, "she"),
        ({"id_number": "510104********0035"}, "he"),
        ({"单位": "成都市水利局", "更新日期": "1990-07-02"}, "he"),
        ({"employer": {"id": "Q1", "name": "杭州市水利局"}, "职务": "副局长"}, "she"),
    ],
)
def test_a_property_is_compared_as_its_fact(typed, properties, likelier):
    first, second = candidates(typed, "林小禾", **properties)
    assert first["id"] == likelier and first["score"] > 3 * second["score"]


def test_an_equal_number_matches_and_a_conflict_outweighs_an_equal_post(typed):
    assert candidates(typed, "林小禾", 身份证号=SHE[2])[0]["match"]
    other = candidates(typed, "林小禾", 单位=SHE[3], 职务=SHE[4], sex="M", DOB="1971/5/9")
    assert not any(each["match"] for each in other) and other[0]["score"] < 20


@pytest.mark.parametrize(
    ("listed", "cell"),
    [("LIN Xiaohe", "林小禾"), ("林小禾", "林小禾"), ("成都岚桥机械股份有限公司", "岚桥机械")],
)
def test_a_cell_may_spell_the_name_as_a_document_could(listed, cell):
    client = client_of(Linker(KnowledgeBase([Entry("1", listed, "生产水泵")])))
    [found] = candidates(client, cell, 简介="生产水泵")
    assert found["name"] == listed and found["score"] > 0
    assert candidates(client, f"{cell}的邻居") == []


def test_what_describes_no_one_or_cannot_be_read_is_not_told():
    cells = [("手机", "13957123456"), ("生日", "不详"), ("配偶", "何清"), ("x", "爱好围棋")]
    assert told("林小禾", cells) == "林小禾，爱好围棋。配偶：何清。"


@pytest.mark.parametrize("id", ["01", "a&b+c d", "50%/甲?", "no#7", "<x>"])
def test_a_preview_is_of_its_candidate_even_where_ids_repeat(id):
    kb = KnowledgeBase([Entry(id, "林小禾", "<x>医生"), Entry(id, "孙远", "律师")])
    client = client_of(Linker(kb, engine=ToyEngine()))
    [found] = candidates(client, "林小禾")
    pattern = client.get("/reconcile").json()["preview"]["url"]
    # As OpenRefine's encodeURI does it.
    shown = client.get(quote(pattern.replace("{{id}}", found["id"]), ";,/?:@&=+$#")).text
    assert "&lt;x&gt;医生" in shown and "律师" not in shown and "<x>" not in shown
    assert client.get(pattern.replace("{{id}}", "nobody")).status_code == 404


class Blank(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("content-type", "text/html")
        self.end_headers()


def test_only_an_allowed_origin_may_frame_a_preview(browser):
    sites = [HTTPServer(("127.0.0.1", 0), Blank) for _ in range(2)]
    allowed, other = (f"http://localhost:{site.server_port}" for site in sites)
    app = create_app(Linker(KB, engine=ToyEngine()), token="s3cret", origins=[allowed])
    listener, address = listen("127.0.0.1", 0)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
    for serve in (lambda: server.run([listener]), *(site.serve_forever for site in sites)):
        threading.Thread(target=serve, daemon=True).start()
    page = browser.new_page()
    try:
        pattern = page.request.get(f"{address}/reconcile?token=s3cret").json()["preview"]["url"]
        page.context.clear_cookies()
        assert page.request.get(f"{address}/reconcile/preview?id=she").status == 401
        for origin, shown in ((allowed, 1), (other, 0)):
            page.goto(origin)
            page.set_content(f'<iframe sandbox src="{pattern.replace("{{id}}", "she")}"></iframe>')
            expect(page.frame_locator("iframe").get_by_text("杭州市水利局")).to_have_count(shown)
    finally:
        page.close()
        server.should_exit = True
        for site in sites:
            site.shutdown()
            site.server_close()

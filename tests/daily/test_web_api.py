import json
from pathlib import Path

import jsonschema
import pytest
from fastapi.testclient import TestClient
from referencing import Registry
from referencing.jsonschema import DRAFT7
from toy_engine import KB, ToyEngine

from mingshi import Document, Linker
from mingshi.web.api import Row
from mingshi.web.app import create_app
from mingshi.web.guard import MAX_BODY_BYTES

SCHEMAS = Path(__file__).parents[3] / "shared" / "reconciliation-0.2"
JSON = {"content-type": "application/json"}
QUERIES = {
    "q0": {"query": "林小禾", "properties": [{"pid": "职业", "v": "导演"}]},
    "q1": {"query": "林小禾", "limit": 1, "properties": [{"pid": "x", "v": [{"id": "医生"}, 7]}]},
    "q2": {"query": "林小禾", "type": "entry", "type_strict": "should"},
    "q3": {"query": "何清"},
    "q4": {"properties": [{"pid": "x", "v": True}]},
}


def test_link_returns_the_usual_rows_and_stores_nothing(client, store):
    body = {"documents": [{"id": 7, "text": "😀\ud800导演林小禾。", "url": "x"}]}
    rows = client.post("/api/link", content=json.dumps(body), headers=JSON).json()
    document = Document("😀\ud800导演林小禾。", "7", columns={"url": "x"})
    assert rows == [link.to_dict() for link in Linker(KB, engine=ToyEngine()).link(document)]
    assert list(rows[0]) == [*Row.model_fields, "url"]
    assert store.links() == []


def test_tag_health_and_openapi(client):
    tagged = client.post("/api/tag", json={"documents": [{"id": "a", "text": "见何清"}]}).json()
    entity = {"start": 1, "end": 3, "type": "PER", "text": "何清"}
    assert tagged == [{"doc": "a", "entities": [entity]}]
    assert client.get("/health").json() == {"status": "ok"}
    assert {"/api/link", "/api/tag"} < client.get("/openapi.json").json()["paths"].keys()


@pytest.mark.parametrize(
    ("body", "headers", "cause"),
    [
        (b"{", JSON, "JSON"),
        (b'"\xff"', JSON, "pars"),
        (b"[" * 5000, JSON, "pars"),
        (b'{"documents": []}', {"content-type": "text/plain"}, "Content-Type"),
        (b'{"documents": [{"id": "\\ud800"}]}', JSON, "documents.0.text"),
        (b'{"documents": [{"id": 1, "text": "a"}, {"id": 1, "text": "b"}]}', JSON, "the id '1'"),
        (json.dumps({"documents": [{"text": ""}] * 1001}), JSON, "1000"),
    ],
    ids=range(7),
)
def test_a_malformed_body_is_told_why(client, body, headers, cause):
    response = client.post("/api/link", content=body, headers=headers)
    assert response.status_code in (400, 422)
    assert cause in response.json()["detail"]


def test_an_oversized_body_is_refused_with_or_without_its_length(client):
    large = b" " * (MAX_BODY_BYTES + 1)
    for content in (large, iter([large])):
        assert client.post("/api/link", content=content, headers=JSON).status_code == 413


def test_each_query_is_reconciled_by_its_own_properties(client):
    answer = client.post("/reconcile", data={"queries": json.dumps(QUERIES)}).json()
    found = {key: [(c["id"], c["match"]) for c in each["result"]] for key, each in answer.items()}
    assert found == {
        "q0": [("02", True), ("01", False)],
        "q1": [("01", True)],
        "q2": [("01", False), ("02", False)],
        "q3": [],
        "q4": [],
    }
    assert client.get("/reconcile", params={"queries": json.dumps(QUERIES)}).json() == answer


@pytest.mark.parametrize("queries", ["{", "[]", '{"q": {"limit": -1}}', '{"q": {"query": 1}}'])
def test_malformed_queries_are_told_why(client, queries):
    response = client.post("/reconcile", data={"queries": queries})
    assert (response.status_code, response.json()["detail"][:8]) == (400, "queries:")


@pytest.mark.skipif(not SCHEMAS.is_dir(), reason="the protocol's schemas are not here")
@pytest.mark.parametrize(
    ("schema", "address", "query"),
    [
        ("manifest", "/reconcile", {}),
        ("reconciliation-result-batch", "/reconcile", {"queries": json.dumps(QUERIES)}),
        ("suggest-properties-response", "/reconcile/properties", {"prefix": "单位"}),
    ],
)
def test_answers_fit_the_protocols_schemas(client, schema, address, query):
    schemas = {p.stem: json.loads(p.read_text(encoding="utf-8")) for p in SCHEMAS.glob("*.json")}
    resources = [(each["$id"], DRAFT7.create_resource(each)) for each in schemas.values()]
    validator = jsonschema.Draft7Validator(
        schemas[schema], registry=Registry().with_resources(resources)
    )
    assert list(validator.iter_errors(client.get(address, params=query).json())) == []


@pytest.mark.parametrize(
    ("method", "address", "headers", "status"),
    [
        ("GET", "/", {"host": "localhost:8000"}, 200),
        ("GET", "/", {"host": "[::1]:8000"}, 200),
        ("GET", "/", {"host": "site.example:8000"}, 403),
        ("GET", "/", {"host": "127.0.0.1.site.example"}, 403),
        ("GET", "/reconcile", {"host": "site.example"}, 403),
        ("GET", "/", {"origin": "http://127.0.0.1:8000"}, 200),
        ("GET", "/export/kb.jsonl", {"origin": "http://site.example"}, 403),
        ("GET", "/export/kb.jsonl", {"origin": "http://127.0.0.1:3333"}, 403),
        ("GET", "/export/kb.jsonl", {"sec-fetch-site": "same-site"}, 403),
        ("GET", "/", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, 200),
        ("POST", "/decide", {"origin": "http://127.0.0.1:8001"}, 403),
        ("POST", "/decide", {"origin": "null"}, 403),
        ("POST", "/undo", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, 403),
        ("GET", "/reconcile", {"origin": "http://127.0.0.1:3334"}, 403),
        ("GET", "/reconcile?callback=f", {}, 400),
    ],
)
def test_other_sites_are_kept_out(client, method, address, headers, status):
    response = client.request(method, address, headers=headers)
    assert response.status_code == status
    assert "access-control-allow-origin" not in response.headers


@pytest.mark.parametrize("origin", ["http://localhost:3333", "https://refine.example"])
def test_openrefine_and_named_origins_may_reconcile(store, origin):
    client = TestClient(create_app(store, origins=["https://refine.example/"]), "http://localhost")
    for method in ("GET", "OPTIONS"):
        response = client.request(method, "/reconcile", headers={"origin": origin})
        assert response.is_success
        assert response.headers["access-control-allow-origin"] == origin

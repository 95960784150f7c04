import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from mingshi import MingshiError
from mingshi.web.app import create_app
from mingshi.web.server import choose_token, listen

BROWSER = {"accept": "text/html"}


@pytest.fixture
def guarded(store):
    app = create_app(store, token="s3cret")
    return TestClient(app, "http://office.example:8000", follow_redirects=False)


@contextmanager
def serving(folder, **environment):
    """Run the real command, and yield what it tells the user to open."""
    kb = folder / "kb.csv"
    kb.write_text("name,text\n林小禾,儿科医生\n", encoding="utf-8")
    command = [sys.executable, "-m", "mingshi", "serve", "--kb", str(kb), "--port", "0"]
    environment = os.environ | {"MINGSHI_TOKEN": ""} | environment
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            yield next(line for line in server.stderr if line.startswith("Open"))
        finally:
            server.terminate()


def test_a_program_gives_the_token_as_a_header_or_in_the_address(guarded):
    for address in ("/", "/reconcile", "/export/kb.jsonl", "/?token=", "/?token=错"):
        response = guarded.get(address)
        assert response.status_code == 401 and "token" in response.json()["detail"]
    assert guarded.get("/health").is_success
    assert guarded.get("/", headers={"authorization": "Bearer s3cret"}).is_success
    assert guarded.get("/export/kb.jsonl?token=s3cret").is_success


@pytest.mark.parametrize(
    ("address", "after"),
    [
        ("/?token=s3cret", "/"),
        ("/review?only=a%26b&token=s3cret", "/review?only=a%26b"),
        ("//review?token=s3cret", "/review"),
    ],
)
def test_a_browser_trades_the_token_for_a_cookie(guarded, address, after):
    response = guarded.get(f"http://office.example:8000{address}", headers=BROWSER)
    assert (response.status_code, response.headers["location"]) == (303, after)
    assert "s3cret" not in response.headers["set-cookie"]
    assert guarded.get("/decisions").is_success
    assert guarded.get("http://office.example:8001/decisions").status_code == 401


def test_a_browser_with_an_old_token_is_told_so_in_its_language(guarded):
    response = guarded.get("/?token=old&x=<b>", headers=BROWSER | {"accept-language": "zh-CN"})
    assert response.status_code == 401
    assert "令牌不对" in response.text and "<b>" not in response.text


def test_two_servers_stay_open_in_one_browser(browser, tmp_path):
    page = browser.new_page(locale="en")
    with serving(tmp_path) as first, serving(tmp_path, MINGSHI_TOKEN="s3cret") as second:
        link, address = (re.search(r"http://\S+", line)[0] for line in (first, second))
        assert "s3cret" not in second
        assert httpx.get(link.partition("?")[0], trust_env=False).status_code == 401
        page.goto(link)
        assert "token" not in page.url
        page.goto(f"{address}/paste")
        page.get_by_label("Token").press_sequentially("s3cret\n")
        expect(page.locator("textarea")).to_be_visible()
        assert page.url == f"{address}/paste"
        assert page.goto(link.partition("?")[0]).ok


def test_each_start_makes_a_token_unless_one_is_given():
    assert len({choose_token("127.0.0.1", given, False) for given in (None, None, "")}) == 3
    assert choose_token("0.0.0.0", "s3cret", False) == "s3cret"
    assert choose_token("localhost", None, True) is None
    with pytest.raises(MingshiError, match="MINGSHI_TOKEN"):
        choose_token("127.0.0.1", "s3cret", True)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "office.example"])
def test_only_loopback_may_go_without_a_token(host):
    with pytest.raises(MingshiError, match="--no-token"):
        choose_token(host, None, True)


def test_a_port_in_use_is_reported():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(MingshiError, match="port"):
        listen("127.0.0.1", taken.getsockname()[1])

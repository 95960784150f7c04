"""The real command, in a real browser."""

import re
import shutil
import socket
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from mingshi import Document, Entry, KnowledgeBase, MingshiError
from mingshi.store import Store
from mingshi.web.report import render_report
from mingshi.web.server import check_access, listen

CHROMIUM = shutil.which("chromium")
KB = KnowledgeBase(
    [
        Entry("01", "林小禾", "儿科医生，南城儿童医院主任医师，擅长治疗儿童哮喘。"),
        Entry("02", "林小禾", "电影导演，执导影片《渡口》，获青年电影节最佳导演奖。"),
        Entry("03", "何清远"),
    ]
)
FILM = "导演林小禾执导的电影《渡口》今天上映，这部影片曾获青年电影节最佳导演奖。"
DOCUMENTS = [
    Document(FILM, "film"),
    Document("记者采访了何清远先生。<img src=x onerror=alert(1)>", "vague"),
]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    store = Store(path := tmp_path_factory.mktemp("served") / "work.db")
    store.add(DOCUMENTS, KB)
    command = [sys.executable, "-m", "mingshi", "serve", "--store", str(path), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = next(line for line in server.stderr if not line.startswith("warning:"))
            address = re.search(r"http://127\.0\.0\.1:\d+", line)
            assert address, line
            yield store, address[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    """A page that fails its test if it breaks its own policy or loads from elsewhere."""
    page, faults = browser.new_page(locale="zh-CN"), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on(
        "request", lambda r: r.url.startswith(("http://127.0.0.1", "file:")) or faults.append(r)
    )
    yield page
    page.close()
    assert faults == []


def test_one_key_decides_and_one_undoes(browser, served, page):
    store, address = served
    before = store.links()
    page.goto(f"{address}/review?only=何清远")
    expect(page.locator("mark.mention")).to_have_text("何清远")
    page.get_by_label("判定人").fill("小周")
    page.get_by_label("备注").press_sequentially("x1\n")
    page.keyboard.press("Escape")
    page.keyboard.press("1")
    expect(page.get_by_text("没有待复核的结果了")).to_be_visible()
    assert store.links()[1].label == "03"
    with store.view() as view:
        assert [(each["who"], each["note"]) for each in view.actions()] == [("小周", "x1")]
    page.wait_for_load_state()
    page.keyboard.press("u")
    expect(page.locator(".text")).to_have_text(DOCUMENTS[1].text)
    assert store.links() == before


def test_pasted_text_is_linked(browser, served, page):
    page.goto(f"{served[1]}/paste")
    page.locator("textarea").fill(FILM)
    page.get_by_role("button", name="识别").click()
    expect(page.locator(".badge.entity")).to_have_text("02")


def test_the_report_stands_alone_in_the_browsers_language(browser, served, page, tmp_path):
    report = tmp_path / "report.html"
    report.write_text(render_report(served[0].links()), encoding="utf-8")
    page.goto(report.as_uri())
    expect(page.get_by_text("结果报告")).to_be_visible()
    expect(page.get_by_text("Report", exact=True)).to_be_hidden()
    expect(page.locator("mark.mention")).to_have_text(["何清远", "林小禾"])
    expect(page.locator("form")).to_have_count(0)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "office.example"])
def test_any_address_but_loopback_needs_a_token(host):
    with pytest.raises(MingshiError, match="MINGSHI_TOKEN"):
        check_access(host, "")
    check_access(host, "s3cret")


def test_a_port_in_use_is_reported():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(MingshiError, match="port"):
        listen("127.0.0.1", taken.getsockname()[1])

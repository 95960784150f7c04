"""The real command, in a real browser."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from mingshi import Document, Entry, KnowledgeBase
from mingshi.store import Store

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
    with subprocess.Popen([*command, "--no-token"], stderr=subprocess.PIPE, text=True) as server:
        try:
            line = next(line for line in server.stderr if not line.startswith("warning:"))
            address = re.search(r"http://127\.0\.0\.1:\d+", line)
            assert address, line
            yield store, address[0]
        finally:
            server.terminate()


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

"""The pages in a real browser: from the real command, and with an engine that is predictable."""

import re
import subprocess
import sys
import threading

import pytest
import uvicorn
from playwright.sync_api import expect

from mingshi import Document, Entry, KnowledgeBase
from mingshi.store import Store
from mingshi.web.app import create_app
from mingshi.web.server import listen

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
    expect(page.locator(".text .mention")).to_have_text("何清远")
    page.get_by_label("判定人").fill("小周")
    page.keyboard.press("Escape")
    page.keyboard.type("mx1\n")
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


def test_too_long_a_text_is_refused_before_it_is_sent(served, page):
    page.goto(f"{served[1]}/paste")
    box = page.locator("textarea")
    box.evaluate("box => box.value = '文\\n'.repeat(50_001)")
    box.dispatch_event("input")
    assert "一次最多 100,000 字" in box.evaluate("box => box.validationMessage")


@pytest.fixture
def site(store, page):
    """A queue of long articles about a name with many long entries, on a small laptop."""
    entries = [
        Entry(f"0{n}", "林小禾", f"第{n}位" + "很长的简历。" * 60 + "末尾") for n in range(9)
    ]
    texts = [f"林小禾{n}号。" + "很长的正文。\n" * 200 for n in range(5)]
    store.add(texts, KnowledgeBase(entries))
    listener, address = listen("127.0.0.1", 0)
    server = uvicorn.Server(uvicorn.Config(create_app(store), log_level="warning"))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    page.set_viewport_size({"width": 1366, "height": 657})
    page.goto(f"{address}/review")
    yield address
    server.should_exit = True
    thread.join()


def decided(store):
    with store.view() as view:
        return [action["verb"] for action in view.actions()]


def saved(page):
    expect(page.get_by_role("status")).to_contain_text("已保存")
    page.wait_for_load_state()


def test_the_choices_the_note_and_undo_fit_a_small_screen(site, page):
    page.keyboard.press("x")
    saved(page)
    for key in "123456NXSMU":
        expect(page.locator(f'[data-key="{key}"]')).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollHeight") == 657


def test_a_key_shows_entries_whole_and_another_the_article(site, page, store):
    about = page.locator(".about").first
    cut = "about => about.scrollHeight > about.clientHeight"
    assert about.evaluate(cut)
    page.keyboard.press("e")
    assert not about.evaluate(cut)
    expect(page.locator('[data-key="N"]')).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("a")
    page.wait_for_url("**/document?*")
    page.keyboard.type("nx1b")
    expect(page.get_by_text("文中指的是谁")).to_be_visible()
    assert decided(store) == []


def test_keys_work_while_an_input_method_is_on(site, page, store):
    press = {"key": "Process", "code": "KeyX", "keyCode": 229, "bubbles": True}
    page.locator("body").dispatch_event("keydown", press)
    saved(page)
    assert decided(store) == ["other"]


@pytest.mark.parametrize("press", ["key", "click"])
def test_a_repeated_press_does_not_decide_the_next_row_unread(site, page, store, press):
    box = page.locator('[data-key="X"]').bounding_box()

    def no_name():
        if press == "key":
            page.keyboard.press("x")
        else:
            page.mouse.click(box["x"] + 30, box["y"] + 12)

    page.clock.set_fixed_time(1000)
    no_name()
    saved(page)
    no_name()
    page.keyboard.press("s")
    expect(page.get_by_role("status")).to_contain_text("上一次判定")
    page.wait_for_load_state()
    assert decided(store) == ["other"]
    page.clock.set_fixed_time(1002)
    no_name()
    saved(page)
    assert decided(store) == ["other"] * 2


def test_a_long_note_does_not_squeeze_the_record(site, page, store):
    store.decide(
        store.links()[0].doc, "林小禾", "entity", "01", who="小周", note="很长的备注" * 2000
    )
    page.goto(f"{site}/decisions")
    cells = [cell.bounding_box() for cell in page.locator("td").all()]
    assert min(cell["width"] for cell in cells) > 100
    assert max(cell["height"] for cell in cells) < 200


def test_a_cluster_becomes_an_entry_that_can_be_renamed(site, page, store):
    page.goto(f"{site}/name?name=林小禾")
    page.get_by_role("link", name="合并，或加入知识库").first.click()
    page.locator("summary", has_text="加入知识库").click()
    page.get_by_label("描述").fill("南城的律师")
    page.get_by_role("button", name="加入知识库").dblclick()
    saved(page)
    page.get_by_role("link", name="NEW-001").click()
    page.get_by_text("修改名字或描述").click()
    page.get_by_label("名字").fill("林晓禾")
    page.get_by_role("button", name="保存").click()
    expect(page.locator("h1")).to_have_text("林晓禾")
    assert store.kb.entries[-1] == Entry("NEW-001", "林晓禾", "南城的律师", ("林小禾",))
    assert decided(store) == ["edit", "promote"]

import shutil

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import sync_playwright
from toy_engine import KB, ToyEngine

from mingshi.store import Store
from mingshi.web.app import create_app

CHROMIUM = shutil.which("chromium")


@pytest.fixture
def engine():
    return ToyEngine()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "名单 #1.db"


@pytest.fixture
def store(path, engine):
    store = Store(path, engine=engine)
    store.add(kb=KB)
    return store


@pytest.fixture
def client(store):
    return TestClient(create_app(store), "http://127.0.0.1:8000")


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

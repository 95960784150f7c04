import pytest
from fastapi.testclient import TestClient
from toy_engine import KB, ToyEngine

from mingshi.store import Store
from mingshi.web.app import create_app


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

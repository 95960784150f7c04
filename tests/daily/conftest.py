import pytest
from toy_engine import KB, ToyEngine

from mingshi.store import Store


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

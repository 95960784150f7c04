"""An error names the Python argument in Python, and the option on the command line."""

import pytest

from mingshi import KnowledgeBase, MingshiError
from mingshi.cli import main
from mingshi.formats import read_documents, write_links


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "odd.csv"
    path.write_text("当事方,情况\n沈岚,记者沈岚今天在杭州报道了这件事。\n", encoding="utf-8")
    return path


def test_python_errors_name_arguments(table):
    calls = {
        "columns={'text': HEADER}": lambda: list(read_documents([table])),
        "columns={'name': HEADER}": lambda: KnowledgeBase.from_records([{"当事方": "沈岚"}]),
        "path=": lambda: write_links([], None, "xlsx"),
    }
    for argument, call in calls.items():
        with pytest.raises(MingshiError) as raised:
            call()
        assert argument in str(raised.value)
        assert "--" not in str(raised.value)
    kb = KnowledgeBase.from_records(
        [{"当事方": "沈岚", "text": "记者"}], columns={"name": "当事方"}
    )
    assert [entry.name for entry in kb] == ["沈岚"]


@pytest.mark.parametrize(
    ("more", "option"),
    [([], "with --column text=HEADER"), (["--format", "xlsx"], "xlsx needs -o,")],
)
def test_the_command_names_options(table, capsys, more, option):
    with pytest.raises(SystemExit):
        main(["link", str(table), "--name", "沈岚", *more])
    assert option in capsys.readouterr().err

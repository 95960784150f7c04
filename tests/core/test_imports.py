"""The shape of the package, read from its source. Late imports and those for types count too."""

import ast
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

import mingshi


@pytest.fixture(scope="module")
def imports():
    """For each module, those of the package that it imports."""
    root = Path(mingshi.__file__).parent
    paths = {module_at(path.relative_to(root.parent)): path for path in root.rglob("*.py")}
    return {module: set(imported(path, paths)) & paths.keys() for module, path in paths.items()}


def module_at(path):
    return ".".join(path.with_suffix("").parts).removesuffix(".__init__")


def imported(path, modules):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path}: a relative import would go unseen here"
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in modules else node.module


def within(module, package):
    return f"{module}.".startswith(f"mingshi.{package}.")


def test_no_imports_form_a_cycle(imports):
    assert "mingshi.default.engine" in imports["mingshi.pipeline.engines"]  # A late one.
    TopologicalSorter(imports).prepare()


@pytest.mark.parametrize(
    ("package", "unknown"),
    [
        ("linker", "parallel.cluster"),
        ("parallel", "linker"),
        ("formats", "web"),
        ("formats", "store"),
        ("store", "web"),
        ("web", "cli"),
    ],
)
def test_a_layer_does_not_import_one_that_it_need_not_know(imports, package, unknown):
    own = {module: used for module, used in imports.items() if within(module, package)}
    assert own
    assert any(within(module, unknown) for module in imports)
    assert not [module for module, used in own.items() if any(within(u, unknown) for u in used)]


@pytest.mark.parametrize(
    ("module", "names"),
    [
        ("mingshi", "Document Entry KnowledgeBase Linker tag"),
        ("mingshi.default.adapt", "adapt"),
        ("mingshi.formats", "Tally read_documents write_links"),
        ("mingshi.frames", "to_pandas to_polars"),
        ("mingshi.parallel.workers", "Workers"),
        ("mingshi.scoring", "labels_of read_labels score"),
        ("mingshi.store", "Store"),
        ("mingshi.tagging", "tag_documents"),
        ("mingshi.template", "TemplateEngine"),
    ],
)
def test_what_released_docs_import_is_still_there(module, names):
    for name in names.split():
        assert callable(getattr(import_module(module), name))

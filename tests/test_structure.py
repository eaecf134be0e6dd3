"""Rules about the source tree as a whole."""

import ast
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent


@cache
def modules():
    paths = (path for top in ("racer", "plugins", "examples", "tools") for path in (ROOT / top).rglob("*.py"))
    return {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
            path.read_bytes()
        )
        for path in paths
    }


def test_no_two_classes_share_a_name():
    nodes = (node for tree in modules().values() for node in ast.walk(tree))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def imports(tree):
    """Every module of the project that is imported anywhere in a file, for types or inside a function too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and not node.level:
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in modules() else node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_no_files_import_each_other_in_a_circle():
    graph = {name: set(imports(tree)) & modules().keys() for name, tree in modules().items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph)


def test_the_architecture_page_lists_every_package():
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    packages = [path.parent for path in (ROOT / "racer").glob("*/**/__init__.py")]
    assert [package for package in packages if f" {package.name}/" not in text] == []

"""Works out the paths that a module builds, such as `Path(__file__).parent / "maps"`, without running it."""

# These paths are glob patterns, which are text.
# ruff: noqa: PTH111, PTH117, PTH118, PTH120, PTH207

import ast
import glob
import os.path
from collections.abc import Iterable
from pathlib import Path

_JOINING_CALLS = {"Path", "join", "joinpath"}
_UNCHANGING_CALLS = {"resolve", "absolute", "abspath", "realpath", "normpath", "expanduser", "fspath", "str"}
_MAX_DEPTH = 40
"""Maximum nesting of expressions and variables that is followed. The limit also ends circular assignments."""


def name_of(node: ast.AST) -> str:
    """Return the name of a variable or an attribute, or "" for any other expression."""
    if isinstance(node, ast.Name):
        return node.id
    return node.attr if isinstance(node, ast.Attribute) else ""


def single_assignments(nodes: Iterable[ast.AST]) -> dict[str, ast.expr]:
    """Return the value of each variable or attribute that is assigned exactly once, by name."""
    values: dict[str, list[ast.expr]] = {}
    for node in nodes:
        if isinstance(node, ast.Assign):
            values.setdefault(name_of(node.targets[0]), []).append(node.value)
        elif isinstance(node, ast.AnnAssign) and node.value:
            values.setdefault(name_of(node.target), []).append(node.value)
    return {name: found[0] for name, found in values.items() if name and len(found) == 1}


class SourcePaths:
    """Works out the file paths that a module's code builds, without running the code.

    `tree` is the module's syntax tree, and `file` is the path of its source.
    """

    def __init__(self, tree: ast.Module, file: Path) -> None:
        self._file = file
        self._variables = single_assignments(ast.walk(tree))

    def existing(self, nodes: Iterable[ast.AST]) -> set[Path]:
        """Return the existing files and folders whose absolute paths the expressions in `nodes` build."""
        patterns = {self._pattern(node, 0) for node in nodes if isinstance(node, ast.BinOp | ast.Call)}
        return {
            Path(name).resolve()
            for pattern in patterns
            if os.path.isabs(pattern) and "\0" not in pattern
            for name in glob.glob(pattern)
        }

    def _pattern(self, node: ast.AST, depth: int) -> str:
        """Return an expression's value as a glob pattern, or "" if it cannot be worked out."""
        if depth > _MAX_DEPTH:
            return ""
        depth += 1
        match node:
            case ast.Constant(value=str(text)):
                return glob.escape(os.path.expanduser(text))
            case ast.JoinedStr(values=pieces):
                return "".join(self._pattern(piece, depth) or "*" for piece in pieces)
            case ast.FormattedValue(value=inner):
                return self._pattern(inner, depth)
            case ast.Name(id="__file__"):
                return glob.escape(str(self._file))
            case ast.Attribute(value=owner, attr="parent"):
                return os.path.dirname(self._pattern(owner, depth))
            case ast.Subscript(ast.Attribute(value=owner, attr="parents"), ast.Constant(value=int(levels))):
                parents = Path(self._pattern(owner, depth)).parents
                return str(parents[levels]) if levels < len(parents) else ""
            case ast.BinOp(left, ast.Div(), right):
                return _joined([self._pattern(left, depth), self._pattern(right, depth)])
            case ast.Call():
                return self._call_pattern(node, depth)
        value = self._variables.get(name_of(node))
        return self._pattern(value, depth) if value else ""

    def _call_pattern(self, call: ast.Call, depth: int) -> str:
        name = name_of(call.func)
        if name == "home":
            return glob.escape(str(Path.home()))
        if name not in (*_JOINING_CALLS, *_UNCHANGING_CALLS, "dirname", "iterdir", "glob"):
            return ""
        steps = [self._pattern(argument, depth) for argument in call.args]
        if isinstance(call.func, ast.Attribute) and (owner := self._pattern(call.func.value, depth)):
            steps.insert(0, owner)
        if name == "dirname":
            return os.path.dirname(_joined(steps))
        if name == "iterdir":
            steps.append("*")
        elif name == "glob":
            return _joined(steps).replace("[*]", "*")
        return _joined(steps)


def _joined(steps: list[str]) -> str:
    return os.path.join(*steps) if steps and all(steps) else ""

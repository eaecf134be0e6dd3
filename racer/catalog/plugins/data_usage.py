"""Finds the data files that a part's code may read, from the file names and patterns in its source."""

import ast
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from racer.catalog.file_watch import plugin_file_paths
from racer.catalog.plugins.syntax_tokens import does_nothing

_WRITING_CALLS = {
    *("write_text", "write_bytes", "touch", "mkdir", "makedirs"),
    *("save", "savez", "savez_compressed", "savetxt", "savefig", "to_csv"),
    *("FileHandler", "RotatingFileHandler", "basicConfig"),
}
_WRITING_MODE = re.compile(r"[wax][bt+]{0,2}")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[\d.]*[sdf]")
_ASSIGNMENT_DEPTH = 3
"""Number of assignments that are followed from a write back to the name of its file."""
_MAX_PATH = 260


class DataUsage:
    """The file names in some modules, apart from those of files that the modules write.

    Written files are left out so that a part which keeps a log does not look different after every run.
    """

    def __init__(self, trees: Sequence[ast.Module]) -> None:
        nodes = [node for tree in trees for node in ast.walk(tree)]
        targets = [target for node in nodes for target in _write_targets(node)]
        self.writes_files = bool(targets)
        written = set(_with_assigned_values(targets, nodes))
        self._names = {text for tree in trees for text in _texts(tree, written)}

    def files(self, folder: Path) -> list[Path]:
        """Return the existing files that the names match in a plugin's folder, or spell out elsewhere."""
        patterns = {_pattern(name) for name in self._names} - {""}
        found = set()
        for path in map(Path, plugin_file_paths(folder)):
            steps = path.relative_to(folder).as_posix().casefold().split("/")
            if any(_matches(steps, pattern) for pattern in patterns):
                found.add(path)
        for name in self._names:
            found.update(files_named(name, folder))
        return sorted(found)


def files_named(name: str, folder: Path) -> list[Path]:
    """Return the files that `name` is the path of, from `folder` or from the working directory."""
    if "." not in name or len(name) > _MAX_PATH:
        return []
    name = os.path.expanduser(name)  # noqa: PTH111
    # Unlike `Path.is_file`, this never raises, whatever text it is given.
    return [path.resolve() for path in (folder / name, Path(name)) if os.path.isfile(path)]  # noqa: PTH113


def _pattern(name: str) -> str:
    """Return a pattern for the last step of a path, or "" for text that is too vague to name a file."""
    last = PurePosixPath(_PLACEHOLDER.sub("*", name).replace("\\", "/")).name.casefold()
    if len(name) > _MAX_PATH or not re.search(r"\w", last):
        return ""
    # Text such as ".json" or "_map.csv" is joined to the end of something else.
    return f"*{last}" if last[0] in "._-" else last


def _matches(steps: Sequence[str], pattern: str) -> bool:
    """Whether a pattern names a file, with or without its suffix, or one of the folders that hold it."""
    *folders, name = steps
    if name.endswith(".py") or name == "plugin.toml":
        return name == pattern
    if "." in pattern and fnmatchcase(name, pattern):
        return True
    return pattern in folders


def _texts(node: ast.AST, skipped: set[ast.AST]) -> Iterator[str]:
    """Yield the strings in a tree. An f-string has `*` in place of each expression."""
    if node in skipped or does_nothing(node):
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.JoinedStr):
        pieces = [str(piece.value) if isinstance(piece, ast.Constant) else "*" for piece in node.values]
        yield from "".join(pieces).split("/")
    else:
        for child in ast.iter_child_nodes(node):
            yield from _texts(child, skipped)


def _name_of(node: ast.AST) -> str:
    """Return the name of a variable or an attribute, or "" for any other expression."""
    if isinstance(node, ast.Name):
        return node.id
    return node.attr if isinstance(node, ast.Attribute) else ""


def _write_targets(node: ast.AST) -> list[ast.expr]:
    """Return the expressions that may hold the path, if a node is a call that writes a file."""
    if not isinstance(node, ast.Call):
        return []
    arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
    modes = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
    name = _name_of(node.func)
    opens_to_write = name == "open" and any(_WRITING_MODE.fullmatch(mode) for mode in modes)
    if not opens_to_write and name not in _WRITING_CALLS:
        return []
    owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
    if name in ("write_text", "write_bytes"):
        return owner
    named = [keyword.value for keyword in node.keywords if keyword.arg in ("file", "filename")]
    return [*owner, *node.args[:1], *named]


def _with_assigned_values(targets: Iterable[ast.expr], nodes: Sequence[ast.AST]) -> list[ast.AST]:
    """Return the targets and the values of the variables in them.

    A variable that is assigned more than once is not followed, since it may also name a file that is read.
    """
    values: dict[str, list[ast.expr]] = {}
    for node in nodes:
        if isinstance(node, ast.Assign):
            values.setdefault(_name_of(node.targets[0]), []).append(node.value)
        elif isinstance(node, ast.AnnAssign) and node.value:
            values.setdefault(_name_of(node.target), []).append(node.value)
    found: list[ast.AST] = list(targets)
    for _ in range(_ASSIGNMENT_DEPTH):
        names = {_name_of(inner) for node in found for inner in ast.walk(node)} - {""}
        found += [values[name][0] for name in names if len(values.get(name, ())) == 1]
    return found

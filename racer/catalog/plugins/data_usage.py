"""Finds the data files that a part's code may read, from the file names and patterns in its source."""

import ast
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from racer.catalog.file_watch import plugin_file_paths
from racer.catalog.plugins.source_paths import SourcePaths, name_of, single_assignments
from racer.catalog.plugins.syntax_tokens import does_nothing

_WRITING_CALLS = {
    *("write_text", "write_bytes", "touch", "mkdir", "makedirs"),
    *("save", "savez", "savez_compressed", "savetxt", "savefig", "to_csv"),
    *("FileHandler", "RotatingFileHandler", "basicConfig"),
}
_NOT_READING = ("exists", "is_file", "isfile", "stat", "unlink", "remove", "parent", "name")
"""Functions and attributes that take a path but do not read the file."""
_WRITING_MODE = re.compile(r"[wax][bt+]{0,2}")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[\d.]*[sdf]")
_ASSIGNMENT_DEPTH = 3
"""Maximum number of variable assignments followed to find the name of a file that code writes.

For example, `name = "log.csv"; path = Path(name); path.write_text(text)` needs two.
"""
_MAX_PATH = 260


class DataUsage:
    """Finds the data files that a part's Python modules may read, by analysing their source.

    `trees` maps each module's file to its syntax tree. Files that are only written are left out, so that a
    part which writes a log does not seem to have changed after every run.
    """

    def __init__(self, trees: Mapping[Path, ast.Module]) -> None:
        nodes = [node for tree in trees.values() for node in ast.walk(tree)]
        targets = [target for node in nodes for target in _write_targets(node)]
        self.writes_files = bool(targets)
        written = _write_only_nodes(targets, nodes)
        self._names = {text for tree in trees.values() for text in _texts(tree, written)}
        self._written_names = {text for node in written for text in _texts(node, set())} - self._names
        self._expressions = [
            (SourcePaths(tree, file), [node for node in ast.walk(tree) if node not in written])
            for file, tree in trees.items()
        ]

    def files(self, folder: Path) -> list[Path]:
        """Return the existing files that the code names, inside the plugin's `folder` or outside it."""
        patterns = {_pattern(name) for name in self._names} - {""}
        written = {_pattern(name) for name in self._written_names}
        found = set()
        for path in map(Path, plugin_file_paths(folder)):
            *folders, name = path.relative_to(folder).as_posix().casefold().split("/")
            is_named = any(_names_file(pattern, name) for pattern in patterns)
            is_output = any(_names_file(pattern, name) for pattern in written)
            in_named_folder = not patterns.isdisjoint(folders) and not _is_source(name)
            if is_named or (in_named_folder and not is_output):
                found.add(path)
        for name in self._names:
            found.update(files_named(name, folder))
        for source_paths, nodes in self._expressions:
            outside = (
                path for path in source_paths.existing(nodes) if not path.is_relative_to(folder.resolve())
            )
            found.update(path for path in outside if path.is_file())
        return sorted(found)


def files_named(name: str, folder: Path) -> list[Path]:
    """Return the existing files at the path `name`, relative to `folder` or to the working directory."""
    if "." not in name or len(name) > _MAX_PATH:
        return []
    name = os.path.expanduser(name)  # noqa: PTH111
    # Unlike `Path.is_file`, this never raises, whatever text it is given.
    return [path.resolve() for path in (folder / name, Path(name)) if os.path.isfile(path)]  # noqa: PTH113


def _pattern(name: str) -> str:
    """Turn a string from source code into a glob pattern for the file name that it may refer to.

    For example, "maps/{}.csv" gives "*.csv". Return "" if the string is too long to be a path, or if its last
    component has no letter, digit or underscore.
    """
    last = PurePosixPath(_PLACEHOLDER.sub("*", name).replace("\\", "/")).name.casefold()
    if len(name) > _MAX_PATH or not re.search(r"\w", last):
        return ""
    # Text such as ".json" or "_map.csv" is joined to the end of something else.
    return f"*{last}" if last[0] in "._-" else last


def _is_source(name: str) -> bool:
    return name.endswith(".py") or name == "plugin.toml"


def _names_file(pattern: str, name: str) -> bool:
    """Return whether the glob `pattern` matches the file name `name`.

    An exact match always counts. A match by wildcard counts only if the pattern contains a dot, and the file
    is neither a Python module nor `plugin.toml`.
    """
    return name == pattern or ("." in pattern and not _is_source(name) and fnmatchcase(name, pattern))


def _texts(node: ast.AST, skipped: set[ast.AST]) -> Iterator[str]:
    """Yield the strings in a syntax tree, except under `skipped` nodes.

    An f-string's expressions become `*`.
    """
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


def _write_targets(node: ast.AST) -> list[ast.expr]:
    """If `node` is a call that writes a file, return the expressions that may be the file's path."""
    if not isinstance(node, ast.Call):
        return []
    arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
    modes = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
    name = name_of(node.func)
    opens_to_write = name == "open" and any(_WRITING_MODE.fullmatch(mode) for mode in modes)
    if not opens_to_write and name not in _WRITING_CALLS:
        return []
    owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
    if name in ("write_text", "write_bytes"):
        return owner
    named = [keyword.value for keyword in node.keywords if keyword.arg in ("file", "filename")]
    return [*owner, *node.args[:1], *named]


def _write_only_nodes(targets: Iterable[ast.expr], nodes: Sequence[ast.AST]) -> set[ast.AST]:
    """Return the syntax nodes that serve only to name files that the code writes.

    `targets` are the path expressions of the calls that write files, and `nodes` are all the nodes of the
    code. The result has every node inside `targets`, and inside the value of any variable that is used only
    there. A variable with another use, or with several assignments, is left out because it may also name a
    file that is read.
    """
    written = {inner for target in targets for inner in ast.walk(target)}
    harmless: set[ast.AST] = {
        node.value for node in nodes if isinstance(node, ast.Attribute) and node.attr in _NOT_READING
    }
    for node in nodes:
        if isinstance(node, ast.Call) and name_of(node.func) in (*_NOT_READING, "print"):
            harmless.update(inner for argument in node.args for inner in ast.walk(argument))
    uses = [
        node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Load) and node not in harmless
    ]
    values = single_assignments(nodes)
    for _ in range(_ASSIGNMENT_DEPTH):
        used_elsewhere = {name_of(node) for node in uses if node not in written}
        for name in {name_of(node) for node in written} - used_elsewhere:
            if name in values:
                written.update(ast.walk(values[name]))
    return written

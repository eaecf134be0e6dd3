"""A part's source code, divided into statements that each know which variables they read and set."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.abc import InspectLoader
from typing import Any, Literal, NamedTuple, TypeAlias

Kind: TypeAlias = Literal["plain", "test", "return", "def"]
_Function: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef
_NOT_A_STEP = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Global, ast.Nonlocal)


class Reference(NamedTuple):
    """One mention of a variable in the source, such as `lock` or `signals.wheels[0].speed`."""

    text: str
    name: str
    path: tuple[str | int, ...]
    """Each attribute name or list index that is applied to the variable called `name`."""
    line: int
    start: int
    """The column of the first character."""
    end: int


@dataclass(eq=False)
class Statement:
    """A statement inside a function. An `if` or a loop is only its heading, and a function is its `def`."""

    source: "PartSource"
    function: str
    kind: Kind
    lines: range
    body: range
    """The lines of the block under the heading, if it has one."""
    opens_branch: bool
    """Whether this is the first statement in its block."""
    reads: list[Reference] = field(default_factory=list)
    sets: list[Reference] = field(default_factory=list)


class PartSource:
    """One version of a Python file. A file with a syntax error has lines, but no statements."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.lines = text.removesuffix("\n").split("\n")
        self.statement_at: dict[int, Statement] = {}
        """The statement that each line belongs to, by line number."""
        self.functions: dict[int, Statement] = {}
        """Each function's `def`, by the number of its first line, which may be a decorator."""
        try:
            tree = ast.parse(text)
        except (SyntaxError, ValueError):
            return
        for node in ast.walk(tree):
            if isinstance(node, _Function):
                self._add_function(node)

    def _add_function(self, node: _Function) -> None:
        heading = range(node.lineno, max(node.lineno + 1, node.body[0].lineno))
        definition = Statement(self, node.name, "def", heading, _span(node.body), False)
        arguments = (each for each in ast.walk(node.args) if isinstance(each, ast.arg))
        definition.sets = [self._reference(each, (each.arg,), each.arg) for each in arguments]
        self.functions[min(each.lineno for each in (node, *node.decorator_list))] = definition
        self._add_block(node.name, node.body, is_branch=False)

    def _add_block(self, function: str, block: list[ast.stmt], is_branch: bool) -> None:
        for node in block:
            is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if is_docstring or isinstance(node, _NOT_A_STEP):
                continue
            self._add_statement(function, node, is_branch and node is block[0])
            for inner in _blocks(node):
                self._add_block(function, inner, is_branch=True)

    def _add_statement(self, function: str, node: ast.stmt, opens_branch: bool) -> None:
        children = ast.iter_child_nodes(node)
        heading = [child for child in children if isinstance(child, ast.expr | ast.withitem)]
        body = _span(next(_blocks(node), []))
        last = max(node.lineno, body.start - 1) if body else node.end_lineno or node.lineno
        while body and last > node.lineno and self.lines[last - 1].lstrip()[:1] in ("", "#"):
            last -= 1
        kind: Kind = "return" if isinstance(node, ast.Return) else "plain"
        if isinstance(node, ast.If | ast.While) and body.start > last:
            kind = "test"
        # Python reports lines and not statements, so those that share a line are treated as one.
        statement = self.statement_at.get(node.lineno)
        if statement is None:
            statement = Statement(self, function, kind, range(node.lineno, last + 1), body, opens_branch)
        elif kind == "return":
            statement.kind = kind
        for line in range(node.lineno, last + 1):
            self.statement_at[line] = statement
        for child in heading:
            self._add_references(statement, child)

    def _add_references(self, statement: Statement, node: ast.AST) -> None:
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript) and (path := _path(node)):
            is_set = isinstance(node.ctx, ast.Store)
            references = statement.sets if is_set else statement.reads
            references.append(self._reference(node, path, ast.unparse(node)))
            return
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute):
            # The function itself is not a value, but the object that has the method is.
            children[:1] = [node.func.value] if isinstance(node.func, ast.Attribute) else []
        for child in children:
            self._add_references(statement, child)

    def _reference(self, node: ast.expr | ast.arg, path: tuple[str | int, ...], text: str) -> Reference:
        # `ast` counts columns in bytes.
        start = len(self.lines[node.lineno - 1].encode()[: node.col_offset].decode())
        return Reference(text, str(path[0]), path[1:], node.lineno, start, start + len(text))

    def statements(self) -> list[Statement]:
        """Return every statement and every `def`, in the order of their lines."""
        found = dict.fromkeys([*self.functions.values(), *self.statement_at.values()])
        return sorted(found, key=lambda statement: statement.lines.start)


def _span(block: list[ast.stmt]) -> range:
    return range(block[0].lineno, (block[-1].end_lineno or 0) + 1) if block else range(0)


def _blocks(node: ast.stmt) -> Iterator[list[ast.stmt]]:
    """Yield each block of statements that is directly under `node`, starting with its body."""
    for _, value in ast.iter_fields(node):
        if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
            yield value
        elif isinstance(value, list):
            yield from (each.body for each in value if isinstance(each, ast.ExceptHandler | ast.match_case))


def _path(node: ast.expr) -> tuple[str | int, ...]:
    """Return an expression's variable name and each attribute or index after it, or () if it has more."""
    if isinstance(node, ast.Name):
        return (node.id,)
    if isinstance(node, ast.Attribute) and (owner := _path(node.value)):
        return (*owner, node.attr)
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
        index = node.slice.value
        if type(index) is int and (owner := _path(node.value)):
            return (*owner, index)
    return ()


@lru_cache(maxsize=64)
def parsed_source(path: str, text: str) -> PartSource:
    """Return the `PartSource` of this text. The same text gives the same object and statements."""
    return PartSource(path, text)


@lru_cache(maxsize=64)
def _loaded_source(loader: object, module: str, path: str) -> PartSource:
    text = loader.get_source(module) if isinstance(loader, InspectLoader) else None
    return parsed_source(path, text or "")


def module_source(names: Mapping[str, Any]) -> PartSource:
    """Return the source of the module whose globals are `names`. A plugin's is the version that runs."""
    return _loaded_source(names.get("__loader__"), names["__name__"], names.get("__file__", ""))

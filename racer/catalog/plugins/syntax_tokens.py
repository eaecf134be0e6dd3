"""Reduces Python source to what affects its behaviour, in a form that is the same in every Python version."""

import ast
from collections.abc import Iterator

_IGNORED_FIELDS = ("ctx", "kind", "type_comment", "type_ignores")


def syntax_tokens(node: object) -> Iterator[str]:
    """Yield a syntax tree as text, without its comments, docstrings, layout or quoting style.

    `ast.dump` is not used, because its output differs between Python versions. Fields are sorted and empty
    ones are skipped, so a field that a later version adds changes nothing in code that does not use it.
    """
    if isinstance(node, ast.Constant):
        yield ascii(node.value)
    elif isinstance(node, ast.JoinedStr):
        yield "f-string"
        yield from syntax_tokens(_joined_pieces(node))
    elif isinstance(node, ast.AST):
        yield f"{type(node).__name__}("
        for name in sorted(node._fields):
            value = getattr(node, name, None)
            if isinstance(value, list):
                value = [item for item in value if not does_nothing(item)]
            if name not in _IGNORED_FIELDS and value is not None and value != []:
                yield name
                yield from syntax_tokens(value)
        yield ")"
    elif isinstance(node, list):
        yield "["
        for item in node:
            yield from syntax_tokens(item)
        yield "]"
    else:
        yield ascii(node)


def does_nothing(node: object) -> bool:
    """Return whether a node is `pass`, a docstring, or another constant that stands alone as a statement."""
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def _joined_pieces(node: ast.JoinedStr) -> list[object]:
    """Return an f-string's pieces with adjacent text merged, since parsers split the text differently."""
    pieces: list[object] = [""]
    for value in node.values:
        if isinstance(value, ast.Constant):
            pieces[-1] = f"{pieces[-1]}{value.value!s}"
        else:
            pieces += [value, ""]
    return pieces

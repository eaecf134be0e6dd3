"""A condition on a car's channels, such as `speed > 20 and gear == 2`. It is never run as code."""

import ast
import operator
from collections.abc import Callable, Collection
from itertools import pairwise
from typing import Any, TypeAlias

from racer.api import Frame
from racer.files.errors import InputError, match_name, quote

MAX_LENGTH = 300
_EXAMPLE = "speed > 20 and center.mode == 'released'"
_COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}

_Test: TypeAlias = Callable[[Frame], bool]
_Operand: TypeAlias = Callable[[Frame], float | str | None]


class Condition:
    """A parsed condition. `numbers` and `texts` name the channels that it may use.

    Raises `InputError` if the text is not a condition on those channels.
    """

    def __init__(self, text: str, numbers: Collection[str], texts: Collection[str]) -> None:
        self.text = text.strip()
        self._numbers = numbers
        self._texts = texts
        if len(self.text) > MAX_LENGTH:
            raise InputError(f"a condition may have at most {MAX_LENGTH} characters")
        try:
            tree = ast.parse(self.text, mode="eval")
        except (SyntaxError, ValueError):
            raise InputError(
                f"cannot read {quote(self.text)}; write a condition such as {_EXAMPLE}"
            ) from None
        self.holds = self._test(tree.body)
        """Returns whether the condition is true of a frame. A comparison with a missing channel is false."""

    def _test(self, node: ast.expr) -> _Test:
        if isinstance(node, ast.BoolOp):
            tests = [self._test(each) for each in node.values]
            combine = all if isinstance(node.op, ast.And) else any
            return lambda frame: combine(test(frame) for test in tests)
        if not isinstance(node, ast.Compare):
            raise InputError(f"{quote(ast.unparse(node))} is not a comparison; write one such as {_EXAMPLE}")
        pairs = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
        comparisons = [self._comparison(sign, *sides) for sign, sides in pairs]
        return lambda frame: all(comparison(frame) for comparison in comparisons)

    def _comparison(self, sign: ast.cmpop, left: ast.expr, right: ast.expr) -> _Test:
        if type(sign) not in _COMPARISONS:
            raise InputError("compare with <, <=, >, >=, == or !=")
        compare = _COMPARISONS[type(sign)]
        read_left, left_is_text = self._operand(left)
        read_right, right_is_text = self._operand(right)
        if left_is_text != right_is_text:
            text, number = (left, right) if left_is_text else (right, left)
            raise InputError(f"{ast.unparse(text)} is text, and {ast.unparse(number)} is a number")
        if left_is_text and not isinstance(sign, ast.Eq | ast.NotEq):
            raise InputError("compare text with == or !=")

        def test(frame: Frame) -> bool:
            one, other = read_left(frame), read_right(frame)
            return one is not None and other is not None and compare(one, other)

        return test

    def _operand(self, node: ast.expr) -> tuple[_Operand, bool]:
        """Return a function that reads one side of a comparison from a frame, and whether it is text."""
        name = ast.unparse(node)
        if all(word.isidentifier() for word in name.split(".")) and not isinstance(node, ast.Constant):
            name = match_name("channel", name, [*self._numbers, *self._texts])
        if name in self._numbers:
            return (lambda frame: frame.get(name)), False
        if name in self._texts:
            return (lambda frame: frame.labels.get(name)), True
        is_negative = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)
        constant = node.operand if isinstance(node, ast.UnaryOp) and is_negative else node
        value = constant.value if isinstance(constant, ast.Constant) else None
        if isinstance(value, int | float):
            return (lambda frame: -value if is_negative else value), False
        if isinstance(value, str) and not is_negative:
            return (lambda frame: value), True
        raise InputError(f"{quote(name)} is not a channel, a number or quoted text")

"""Finds state that is shared between instances of a part: class attributes and the plugin's globals.

A value that changes as the part runs may be only a cache. The value counts as state if the part's commands
depend on other instances that ran earlier or alongside, or if it changes again when the same runs are
repeated.
"""

import ast
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from random import Random
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from racer.api import PartSpec
from racer.check.part_stress import commands, settings
from racer.files.faults import PLUGIN_PACKAGE, Fault

ADVICE = "so cars share it and results vary with --jobs; set it on self in reset()"
MAX_DEPTH = 6


class _Variable(NamedTuple):
    """Identifies a variable in a plugin's code that instances of a part could share.

    `file` is the module's source file. The variable is a global of that module, or an attribute of the
    module's class or function called `owner`.
    """

    file: str
    owner: str
    name: str


def _contents(value: Any, depth: int = MAX_DEPTH) -> Any:
    """Return a deep copy of `value` that can be compared with `==`.

    Code, and objects whose contents cannot be inspected, are replaced by their type.
    """
    if isinstance(value, int | float | complex | str | bytes | bytearray | np.generic | None):
        return repr(value)
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if isinstance(value, Random):
        return value.getstate() if type(value) is Random else type(value)
    if isinstance(value, np.random.Generator):
        return repr(value.bit_generator.state)
    if isinstance(value, np.random.RandomState):
        return repr(value.get_state())
    if not depth or isinstance(value, type | ModuleType | FunctionType):
        return type(value)
    if isinstance(value, dict):
        return {repr(key): _contents(item, depth - 1) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return set(value)
    if isinstance(value, list | tuple | deque):
        return [_contents(item, depth - 1) for item in value]
    # Look inside only the plugin's objects. A library's object, such as a logger, changes harmlessly.
    if type(value).__module__.startswith((PLUGIN_PACKAGE, "types")):
        return _contents(object.__getstate__(value), depth - 1)
    return type(value)


def _variables(spec: PartSpec) -> Iterator[tuple[_Variable, object]]:
    package = spec.cls.__module__.partition(".")[0]
    if not package.startswith(PLUGIN_PACKAGE):
        return
    for module_name, module in list(sys.modules.items()):
        if module_name.partition(".")[0] != package:
            continue
        file = vars(module).get("__file__") or ""
        owners: dict[str, object] = {"": module}
        for candidate in (*vars(module).values(), *spec.cls.__mro__):
            if isinstance(candidate, type | FunctionType) and candidate.__module__ == module_name:
                owners[candidate.__name__] = candidate
        for owner, namespace in owners.items():
            for name, value in vars(namespace).items():
                if not name.startswith("__"):
                    yield _Variable(file, owner, name), value


def snapshot(spec: PartSpec) -> dict[_Variable, Any]:
    """Return a copy of every global and class attribute in the plugin that defines a part."""
    return {variable: _contents(value) for variable, value in _variables(spec)}


def _changed(before: Mapping[_Variable, Any], after: Mapping[_Variable, Any]) -> list[_Variable]:
    # Ignore a module that was imported between the snapshots: setting its constants is not a change.
    files = {variable.file for variable in before}
    return [v for v, contents in after.items() if v.file in files and contents != before.get(v)]


def _only_filled(before: object, after: object) -> bool:
    """Return whether a value changed only as a cache would: it was missing or None, or only gained keys."""
    if isinstance(before, dict) and isinstance(after, dict):
        return before.items() <= after.items()
    return before in (None, "None")


def shared_state_warnings(
    spec: PartSpec, before: Mapping[_Variable, Any], load_again: Callable[[], PartSpec], is_random: bool
) -> list[Fault]:
    """Return warnings about shared state in a part that has run since the snapshot `before` was taken.

    `load_again` must import the part again and return its spec. Pass `is_random=True` if the part is already
    known to give different commands from run to run.
    """
    after = snapshot(spec)
    changed = _changed(before, after)
    if not changed:
        if is_random or commands(spec) == commands(spec, beside_another=True):
            return []
        problem = "two runs on the same signals differ, so results vary with --jobs"
        advice = "keep state on self, set in reset(), draw from self.random, and count time with dt"
        return [Fault(spec.id, f"{problem}; {advice}", str(spec.source or ""))]
    numbers = range(len(settings(spec)))
    warm = [commands(spec, number) for number in numbers]
    once = snapshot(spec)
    differs = warm != [commands(spec, number, beside_another=True) for number in numbers]
    state = _changed(once, snapshot(spec))
    if not state and not is_random:
        # Running the settings in reverse order reveals a cache that depends on the first parameters used.
        fresh = load_again()
        if differs or warm[::-1] != [commands(fresh, number) for number in reversed(numbers)]:
            overwritten = [each for each in changed if not _only_filled(before.get(each), after[each])]
            state = overwritten or changed
    return [_warning(spec, variable) for variable in state]


def _warning(spec: PartSpec, variable: _Variable) -> Fault:
    file, owner, name = variable
    where = f"{owner}.{name}" if owner else f"the module global {name}"
    return Fault(spec.id, f"it keeps state in {where}, {ADVICE}", file, _line_of(variable))


def _line_of(variable: _Variable) -> int:
    """Return the number of the first line that assigns to `variable`, or 0 if there is none."""
    tree = ast.parse(Path(variable.file).read_bytes())
    classes = [n for n in ast.walk(tree) if isinstance(n, ast.ClassDef) and n.name == variable.owner]
    for scope in (*classes, tree):
        for node in ast.walk(scope):
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
                name = node.id if isinstance(node, ast.Name) else node.attr
                if name == variable.name:
                    return node.lineno
    return 0

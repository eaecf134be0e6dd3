"""Compares what a release recorded with what the current code gives.

A table may gain keys, a list must stay as it is, and a number may differ only by rounding. A table whose one
key starts with `$` is compared by the rule of that name.
"""

import re
from collections.abc import Iterable, Iterator
from math import isclose
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]

ABSOLUTE_TOLERANCE = 1e-6
RELATIVE_TOLERANCE = 1e-8
POSITIONAL = ("positional_only", "positional_or_keyword")
VARIADIC = ("var_positional", "var_keyword")


def includes(names: Iterable[str]) -> Json:
    """Return the record of a set of names, which a later version may add to but not remove from."""
    return {"$includes": sorted(set(names))}


def limits(minimum: float | None, maximum: float | None) -> Json:
    """Return the record of a range, which a later version may widen but not narrow. None means no limit."""
    return {"$limits": [minimum, maximum]}


def parameters(listed: Iterable[Json]) -> Json:
    """Return the record of a list of parameters, to which a later version may add optional ones.

    Each parameter has a `name`, a `kind` and, if it is optional, a `default`.
    """
    return {"$parameters": list(listed)}


def differences(released: Any, today: Any, path: str = "") -> list[str]:
    """Return a message for each thing in `released` that is missing or different in `today`."""
    return list(_differences(released, today, path))


def _differences(released: Any, today: Any, path: str) -> Iterator[str]:
    if isinstance(released, dict) and isinstance(today, dict):
        for key, value in released.items():
            if key not in today:
                yield f"{path}/{key} is gone"
            else:
                yield from _RULES.get(key, _differences)(value, today[key], _joined(path, key))
    elif isinstance(released, list) and isinstance(today, list) and len(released) == len(today):
        for index, (before, now) in enumerate(zip(released, today, strict=True)):
            yield from _differences(before, now, f"{path}[{index}]")
    elif not _same(released, today):
        yield f"{path} was {released!r}, and is {today!r}"


def _joined(path: str, key: str) -> str:
    return path if key in _RULES else f"{path}/{key}"


def _same(released: Any, today: Any) -> bool:
    if type(released) in (int, float) and type(today) in (int, float):
        return isclose(released, today, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)
    return type(released) is type(today) and bool(released == today)


def _missing_names(released: list[str], today: list[str], path: str) -> Iterator[str]:
    for name in released:
        if not any(_is_or_widens(name, now) for now in today):
            yield f"{path}/{name} is gone"


def _is_or_widens(before: str, now: str) -> bool:
    """Return whether the name `now` equals `before`, or is the same type with more members in its unions."""
    return bool(re.fullmatch(re.escape(before).replace(re.escape(" | "), r"( \| \w+)* \| "), now))


def _narrowed_limits(released: list[float | None], today: list[float | None], path: str) -> Iterator[str]:
    old_minimum, old_maximum = released
    minimum, maximum = today
    if minimum is not None and (old_minimum is None or minimum > old_minimum):
        yield f"{path} has narrowed from {released} to {today}"
    if maximum is not None and (old_maximum is None or maximum < old_maximum):
        yield f"{path} has narrowed from {released} to {today}"


def _changed_parameters(released: list[Json], today: list[Json], path: str) -> Iterator[str]:
    old_names = [each["name"] for each in released]
    new_names = [each["name"] for each in today]
    for index, before in enumerate(released):
        name = before["name"]
        if name not in new_names:
            yield f"{path}/{name} is gone"
            continue
        now = today[new_names.index(name)]
        if before["kind"] in POSITIONAL and new_names.index(name) != index:
            yield f"{path}/{name} has moved"
        if before["kind"] not in VARIADIC and now["kind"] == "positional_or_keyword":
            # This kind accepts every call that the others did.
            now = now | {"kind": before["kind"]}
        yield from _differences(before, now, f"{path}/{name}")
    if [name for name in old_names if name in new_names] != [name for name in new_names if name in old_names]:
        yield f"{path} is in another order"
    for now in today:
        if now["name"] not in old_names and "default" not in now and now["kind"] not in VARIADIC:
            yield f"{path}/{now['name']} is new and required"


_RULES: dict[str, Any] = {
    "$includes": _missing_names,
    "$limits": _narrowed_limits,
    "$parameters": _changed_parameters,
}

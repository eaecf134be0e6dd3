"""Refuses TOML text that holds too much before it is parsed, since parsing 16 MB takes many seconds."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias

from racer.files.errors import InputError
from racer.files.schema import key_name, too_many_items
from racer.files.toml_lines import KeyPath, KeyScanner, TomlEntry, line_at

MAX_VALUES = 200_000
"""Maximum number of plain values in a file, apart from the points that a `ListLimit` counts."""
MAX_VALUE_LENGTH = 2_000_000
"""Maximum number of characters in one plain value. A file parameter's contents, as base64, must fit."""
_SMALL_TEXT = 2 * MAX_VALUES
"""A text with fewer characters is not scanned: it is quickly parsed, and then checked by its schema."""


class ListLimit(NamedTuple):
    """The maximum number of items in one list."""

    items: int
    points_in_all: int | None = None
    """For a list of points, the maximum number in all the lists that share this limit."""


ListLimits: TypeAlias = Mapping[tuple[str | int, str | int], ListLimit]
"""Limits by the first and last key of a list's path, such as ("patches", "points") or ("props", "props")."""


def check_size(text: str, path: Path, lists: ListLimits) -> None:
    """Raise `InputError` at the first place where `text`, read from `path`, passes a limit on its size."""
    if len(text) < _SMALL_TEXT:
        return
    point_lists = {key for key, limit in lists.items() if limit.points_in_all}

    def is_point(at: KeyPath) -> bool:
        return len(at) > 1 and (at[0], at[-2]) in point_lists

    def error(entry: TomlEntry, key: KeyPath, problem: str) -> InputError:
        return InputError(problem, path, line_at(text, entry.offset), key_name(key))

    values = 0
    points: Counter[str | int] = Counter()
    for entry in KeyScanner(text, lambda at: not is_point(at)).entries():
        at = entry.path
        if isinstance(at[-1], int) and (limit := lists.get((at[0], at[-2]))):
            if at[-1] >= limit.items:
                raise error(entry, at[:-1], too_many_items(limit.items))
            if limit.points_in_all:
                points[at[0]] += 1
                if points[at[0]] > limit.points_in_all:
                    raise error(
                        entry, at[:1], f"its points in all are over the limit of {limit.points_in_all}"
                    )
        if entry.value_length is None or is_point(at[:-1]):
            continue
        if entry.value_length > MAX_VALUE_LENGTH:
            raise error(entry, at, f"the value is over the limit of {MAX_VALUE_LENGTH:,} characters")
        values += 1
        if values > MAX_VALUES:
            raise error(entry, at, f"here the file passes the limit of {MAX_VALUES:,} values")

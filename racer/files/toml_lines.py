"""Finds where each key is in TOML text, which `tomllib` does not keep."""

import re
from collections.abc import Callable, Generator, Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

KeyPath: TypeAlias = tuple[str | int, ...]

MAX_NESTING = 20
_STRING = (
    r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{3,5}'
    r"|'''(?:[^']++|'(?!''))*+'{3,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"'
    r"|'[^'\n]*+'"
)
_STRING_OR_COMMENT = rf"{_STRING}|#[^\n]*+"
_NAME = rf"[\w-]++|{_STRING}"
_KEY = rf"(?:{_NAME})(?:[ \t]*+\.[ \t]*+(?:{_NAME})){{0,{MAX_NESTING}}}+"
_GAP = r"[\s,]*+(?:#[^\n]*+[\s,]*+)*+"


class TomlEntry(NamedTuple):
    """A key or a list item in TOML text. The names in its `path` are in lower case."""

    path: KeyPath
    offset: int
    """The index in the text of the key's, or the item's, first character."""
    value_length: int | None
    """The number of characters in a plain value, such as a number or a string. None for a list or a table."""


def line_of(text: str, path: KeyPath) -> int | None:
    """Return the line number of the key `path` in valid TOML `text`.

    If the key is missing, return the line of its nearest enclosing table, or None if there is none.
    """
    wanted = tuple(step.lower() if isinstance(step, str) else step for step in path)
    found = 0
    offset = 0
    for entry in KeyScanner(text, lambda inner: inner == wanted[: len(inner)]).entries():
        while found < len(wanted) and entry.path[: found + 1] == wanted[: found + 1]:
            found += 1
            offset = entry.offset
        if found == len(wanted):
            break
    return line_at(text, offset) if found else None


def line_at(text: str, offset: int) -> int:
    """Return the number of the line that holds the character at index `offset` of `text`."""
    return text.count("\n", 0, offset) + 1


def has_comments(text: str) -> bool:
    """Return whether valid TOML `text` has a comment, that is, a `#` outside its strings."""
    return "#" in text and any(token[0].startswith("#") for token in re.finditer(_STRING_OR_COMMENT, text))


@cache
def _bracketed() -> re.Pattern[str]:
    """Return a pattern that matches a whole list or inline table, if it is not nested too deeply."""
    pattern = "(?!)"
    for _ in range(MAX_NESTING):
        pattern = rf"""[\[{{](?:[^\[\]{{}}"'#]++|{pattern}|{_STRING_OR_COMMENT})*+[\]}}]"""
    return re.compile(pattern)


class KeyScanner:
    """Scans TOML text for its keys and list items, without parsing values. It stops at a syntax error.

    `should_enter` is given the path of each list and inline table. Those that it rejects are skipped, which
    is many times faster.
    """

    def __init__(self, text: str, should_enter: Callable[[KeyPath], bool]) -> None:
        self._text = text
        self._should_enter = should_enter
        self._offset = 0
        self._last_item: dict[KeyPath, int] = {}
        self._header = re.compile(rf"{_GAP}(\[\[?)[ \t]*+({_KEY})[ \t]*+\]\]?")
        self._pair = re.compile(rf"{_GAP}({_KEY})[ \t]*+=[ \t]*+")
        self._gap = re.compile(_GAP)
        self._name = re.compile(_NAME)
        self._plain_value = re.compile(rf"""{_STRING}|[^\[\]{{}}"'#,\n]++""")

    def entries(self) -> Iterator[TomlEntry]:
        """Yield each table, key and list item, in the order of the text."""
        table: KeyPath = ()
        while (yield from self._pairs(table)) and (header := self._take(self._header)):
            table = self._table_path(header[2], is_list=header[1] == "[[")
            yield TomlEntry(table, header.start(1), None)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self._text, self._offset)
        if match:
            self._offset = match.end()
        return match

    def _take_closer(self, closer: str) -> bool:
        self._take(self._gap)
        if not self._text.startswith(closer, self._offset):
            return False
        self._offset += 1
        return True

    def _names(self, key: str) -> list[str]:
        names = [key] if key.isidentifier() else self._name.findall(key)
        return [name.strip("\"'").lower() for name in names]

    def _table_path(self, key: str, is_list: bool) -> KeyPath:
        """Return the path of the table under the header `key`. A name of a list means its last item."""
        path: KeyPath = ()
        for name in self._names(key):
            if path in self._last_item:
                path = (*path, self._last_item[path])
            path = (*path, name)
        if not is_list:
            return path
        self._last_item[path] = self._last_item.get(path, -1) + 1
        return (*path, self._last_item[path])

    def _pairs(self, table: KeyPath) -> Generator[TomlEntry, None, bool]:
        """Yield the entries of the `key = value` pairs that come next. Return False at a syntax error."""
        while pair := self._take(self._pair):
            if not (yield from self._value((*table, *self._names(pair[1])), pair.start(1))):
                return False
        return True

    def _value(self, path: KeyPath, offset: int) -> Generator[TomlEntry, None, bool]:
        """Yield the entry for the value that comes next, and those in it. Return False at a syntax error."""
        if value := self._take(self._plain_value):
            yield TomlEntry(path, offset, self._offset - value.start())
            return True
        opener = self._text[self._offset : self._offset + 1]
        if opener not in ("[", "{") or len(path) > MAX_NESTING:
            return False
        yield TomlEntry(path, offset, None)
        if not self._should_enter(path):
            return bool(self._take(_bracketed()))
        self._offset += 1
        if opener == "{":
            return (yield from self._pairs(path)) and self._take_closer("}")
        index = 0
        while not self._take_closer("]"):
            if not (yield from self._value((*path, index), self._offset)):
                return False
            index += 1
        return True

"""Finds the line of a key in TOML text, which `tomllib` does not keep."""

import re
from collections.abc import Iterator
from typing import TypeAlias

KeyPath: TypeAlias = tuple[str | int, ...]

_TOKEN = re.compile(
    r'''\#[^\n]*|"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|[\[\]{}=,.\n]'''
    r"""|[^\s\[\]{}=,.\#"']+""",
    re.DOTALL,
)


def line_of(text: str, path: KeyPath) -> int | None:
    """Return the line number of the key `path` in valid TOML `text`.

    If the key is missing, return the line of its nearest enclosing table, or None if there is none.
    """
    lines = _KeyScanner(text).lines
    wanted = tuple(step.lower() if isinstance(step, str) else step for step in path)
    while wanted and wanted not in lines:
        wanted = wanted[:-1]
    return lines.get(wanted)


def has_comments(text: str) -> bool:
    """Return whether valid TOML `text` has a comment, that is, a `#` outside its strings."""
    return "#" in text and any(token[0].startswith("#") for token in _TOKEN.finditer(text))


class _KeyScanner:
    """Scans TOML text once, and records in `lines` the line where each key and array item first appears."""

    def __init__(self, text: str) -> None:
        self.lines: dict[KeyPath, int] = {}
        self._line = 1
        self._tokens = self._tokenize(text)
        self._token = next(self._tokens, "")
        self._last_item: dict[KeyPath, int] = {}
        table: KeyPath = ()
        while self._token:
            if self._token == "\n":
                self._take()
            elif self._token == "[":
                table = self._header()
            else:
                self._pair(table)

    def _tokenize(self, text: str) -> Iterator[str]:
        for match in _TOKEN.finditer(text):
            if not match[0].startswith("#"):
                yield match[0]
                self._line += match[0].count("\n")

    def _take(self) -> str:
        token = self._token
        self._token = next(self._tokens, "")
        return token

    def _key(self, path: KeyPath, is_header: bool = False) -> KeyPath:
        while True:
            path = (*path, self._token.strip("\"'").lower())
            self.lines.setdefault(path, self._line)
            self._take()
            if self._token != ".":
                return path
            self._take()
            if is_header and path in self._last_item:
                path = (*path, self._last_item[path])

    def _header(self) -> KeyPath:
        self._take()
        is_array = self._token == "["
        if is_array:
            self._take()
        path = self._key((), is_header=True)
        if is_array:
            self._last_item[path] = self._last_item.get(path, -1) + 1
            path = (*path, self._last_item[path])
            self.lines[path] = self._line
        while self._token == "]":
            self._take()
        return path

    def _pair(self, table: KeyPath) -> None:
        path = self._key(table)
        self._take()
        self._value(path)

    def _value(self, path: KeyPath) -> None:
        self.lines.setdefault(path, self._line)
        closer = {"[": "]", "{": "}"}.get(self._take())
        if closer is None:
            while self._token not in ("", "\n", ",", "]", "}"):
                self._take()
            return
        index = 0
        while self._token not in ("", closer):
            if self._token in ("\n", ","):
                self._take()
            elif closer == "}":
                self._pair(path)
            else:
                self._value((*path, index))
                index += 1
        self._take()

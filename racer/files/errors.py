"""The one error for bad input, and the wording that its messages share."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

from racer.api.hints import did_you_mean

T = TypeVar("T")

MAX_NAMES_LISTED = 30
MAX_QUOTE = 60
_HARMLESS = re.compile(r"[\u00a0\u2000-\u200a\u200c-\u200f\u202f\u3000\U000e0020-\U000e007f]")
"""Spaces, and the joiners, marks and tags that Persian and emoji are spelt with."""


class InputError(Exception):
    """An error in a user's input. The message says what is wrong, and what would be right."""

    def __init__(
        self, problem: str, file: Path | None = None, line: int | None = None, key: str = ""
    ) -> None:
        super().__init__(problem, file, line, key)
        self.problem = problem
        self.file = file
        self.line = line
        self.key = key

    def __str__(self) -> str:
        location = f"{self.file}, line {self.line}" if self.file and self.line else str(self.file or "")
        return printable(": ".join(piece for piece in (location, self.key, self.problem) if piece))


class UnknownNameError(InputError):
    """The error for a name or an id that is not among the known ones."""


class WriteError(InputError):
    """The error for a file that could not be written, as on a full disk."""

    @classmethod
    def of(cls, error: OSError, file: Path) -> "WriteError":
        """Return the error for what the system refused."""
        return cls(f"cannot write it: {error.strerror or error}", file)


class NewerFormatError(InputError):
    """The error for a file from a later release, which must be left as it is."""

    def __init__(self, version: float, known: int, file: Path | None, line: int | None = None) -> None:
        problem = f"format {version} is from a newer Difflock; this one reads up to format {known}"
        super().__init__(problem, file, line, "format")


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that it cannot command a terminal."""
    return "".join(
        char if char.isprintable() or _HARMLESS.match(char) else ascii(char)[1:-1] for char in text
    )


def quote(value: object) -> str:
    """A user's value, short enough for a message."""
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    if isinstance(value, str) and _HARMLESS.search(value):
        text = f"'{printable(value)}'"
    return text if len(text) <= MAX_QUOTE else text[:MAX_QUOTE] + "..."


def unknown_name_message(kind: str, name: str, known: Iterable[str]) -> str:
    """The message for a name that is not among the `known` ones."""
    names = sorted(known)
    problem = f"unknown {kind} {quote(name)}"
    if hint := did_you_mean(name.lower()[:MAX_QUOTE], names):
        return problem + hint
    if not names:
        return f"{problem}; there are none"
    more = ", ..." if len(names) > MAX_NAMES_LISTED else ""
    return f"{problem}; choose from {', '.join(names[:MAX_NAMES_LISTED])}{more}"


def normalize_filename(name: str) -> str:
    """A file's name as text that can be drawn and saved, and is the same on any system.

    Python keeps the bytes that the locale cannot decode as lone surrogates, and macOS splits accents off.
    """
    try:
        raw = name.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        raw = name.encode("utf-8", "replace")
    return normalize("NFC", raw.decode("utf-8", "replace"))


def name_key(name: str) -> str:
    """A key for comparing names that ignores letter case and decomposed accents, as macOS stores them."""
    return normalize_filename(name).casefold()


def match_name(kind: str, name: str, known: Iterable[str]) -> str:
    """The known name that `name` spells, in any letter case."""
    names = list(known)
    if name in names:
        return name
    for candidate in names:
        if name_key(candidate) == name_key(name.strip()):
            return candidate
    raise UnknownNameError(unknown_name_message(kind, name, names))


def look_up(kind: str, name: str, known: Mapping[str, T]) -> T:
    """The entry that `name` spells, in any letter case."""
    return known[match_name(kind, name, known)]

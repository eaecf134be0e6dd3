"""The errors for bad input, and helpers for wording their messages."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

from racer.api.hints import did_you_mean

T = TypeVar("T")

MAX_NAMES_LISTED = 30
MAX_QUOTE = 60
_SAFE_UNPRINTABLE = re.compile(r"[\u00a0\u2000-\u200a\u200c-\u200f\u202f\u3000\U000e0020-\U000e007f]")
"""Matches characters that `str.isprintable` rejects, but that are safe to print.

They are special spaces, and the invisible joiners and marks that Persian text and emoji need.
"""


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
        """Return a `WriteError` for the `OSError` that was raised while writing `file`."""
        return cls(f"cannot write it: {error.strerror or error}", file)


class NewerFormatError(InputError):
    """The error for a file in a format from a later release of the game.

    Such a file must not be changed.
    """

    def __init__(self, version: float, known: int, file: Path | None, line: int | None = None) -> None:
        problem = f"format {version} is from a newer Difflock; this one reads up to format {known}"
        super().__init__(problem, file, line, "format")


def printable(text: str) -> str:
    """Return `text` with control characters escaped, so that printing it cannot control a terminal."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or _SAFE_UNPRINTABLE.match(char) else ascii(char)[1:-1] for char in text
    )


def quote(value: object) -> str:
    """Return a user's value quoted for an error message, and truncated if it is long."""
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    if isinstance(value, str) and _SAFE_UNPRINTABLE.search(value):
        text = f"'{printable(value)}'"
    return text if len(text) <= MAX_QUOTE else text[:MAX_QUOTE] + "..."


def unknown_name_message(kind: str, name: str, known: Iterable[str]) -> str:
    """Return the error message for a `name` that is not in `known`.

    `kind` says what was being named, such as "car". The message suggests a similar name, or else lists the
    choices.
    """
    names = sorted(known)
    problem = f"unknown {kind} {quote(name)}"
    if hint := did_you_mean(name.lower()[:MAX_QUOTE], names):
        return problem + hint
    if not names:
        return f"{problem}; there are none"
    more = ", ..." if len(names) > MAX_NAMES_LISTED else ""
    return f"{problem}; choose from {', '.join(names[:MAX_NAMES_LISTED])}{more}"


def normalize_filename(name: str) -> str:
    """Return a file name as text that can be displayed and saved, and is the same on every system.

    Invalid bytes, which Python keeps in file names as lone surrogates, are replaced. Accents, which macOS
    stores separately, are joined to their letters.
    """
    try:
        raw = name.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        raw = name.encode("utf-8", "replace")
    return normalize("NFC", raw.decode("utf-8", "replace"))


def name_key(name: str) -> str:
    """Return a form of `name` for comparisons that ignore letter case and the encoding of accents."""
    return normalize_filename(name).casefold()


def match_name(kind: str, name: str, known: Iterable[str]) -> str:
    """Return the name in `known` that matches `name` in any letter case, or raise `InputError`.

    `kind` says what is being named, such as "car", and is used in the error message. "centre", as the screens
    spell it, matches "center".
    """
    names = list(known)
    if name in names:
        return name
    typed = name_key(name.strip())
    for spelling in (typed, typed.replace("centre", "center")):
        for candidate in names:
            if name_key(candidate) == spelling:
                return candidate
    raise UnknownNameError(unknown_name_message(kind, name, names))


def look_up(kind: str, name: str, known: Mapping[str, T]) -> T:
    """Return the value in `known` whose key matches `name` in any letter case, or raise `InputError`.

    `kind` says what is being named, such as "car", and is used in the error message.
    """
    return known[match_name(kind, name, known)]

"""A TOML file that remembers its text, so that any later error can name its line."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from racer.files.errors import InputError, NewerFormatError, quote
from racer.files.schema import Model, SchemaError, key_name, validate
from racer.files.text import read_text
from racer.files.toml_lines import MAX_NESTING, KeyPath, line_at, line_of
from racer.files.toml_size import ListLimits, check_size

FORMAT = 1
"""The highest `format` version accepted in a TOML file, unless the code reading it passes another."""
MAX_WHOLE = 2**63
_DEEP_KEY = re.compile(
    rf"""[\n\[{{,](?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){{{MAX_NESTING}}}"""
)
"""Matches a dotted TOML key, such as `a.b.c`, that has `MAX_NESTING` dots or more.

Such a key is refused before parsing, because tomllib's time and memory grow as the square of the number of
dots.
"""


@dataclass(frozen=True)
class TomlDocument:
    """Parsed TOML data, kept with its path and text so that errors can name the file and line.

    The `format` key is removed from `data`. `path` is None for data from the command line or from code.
    """

    data: dict[str, Any]
    path: Path | None = None
    text: str = ""
    within: KeyPath = ()
    """The key path of `data` within the file, if `data` is only one of the file's tables."""
    format: int = field(default=FORMAT, compare=False)

    @classmethod
    def read(cls, path: Path, lists: ListLimits | None = None) -> "TomlDocument":
        """Read and parse the TOML file `path`, and check that its `format` version is supported.

        Give `lists` for a kind of file that may be very large, so that one over a limit is refused quickly.
        """
        return cls.from_text(read_text(path), path, lists=lists)

    @classmethod
    def from_text(
        cls, text: str, path: Path, newest: int = FORMAT, lists: ListLimits | None = None
    ) -> "TomlDocument":
        """Parse `text`, read from `path`, and check that its format version is at most `newest`."""
        check_size(text, path, lists or {})
        document = cls(_parse(text, path), path, text)
        key = next((key for key in document.data if key.lower() == "format"), None)
        if key is None:
            raise InputError(f"the file must start with 'format = {FORMAT}'", path, 1)
        version = document.data.pop(key)
        if isinstance(version, bool) or not isinstance(version, int | float) or version % 1 or version < 1:
            raise document.error(("format",), f"expected {FORMAT}, not {quote(version)}")
        if version > newest:
            raise NewerFormatError(version, newest, path, line_of(text, ("format",)))
        return replace(document, format=int(version))

    def parse(self, model: type[Model]) -> Model:
        """Validate the whole document, and return it as an instance of `model`."""
        with self.at():
            return validate(model, self.data)

    def error(self, key: KeyPath, problem: str) -> InputError:
        """Return an `InputError` about the value at `key`, with its file and line."""
        key = (*self.within, *key)
        return InputError(problem, self.path, line_of(self.text, key), key_name(key))

    def section(self, data: dict[str, Any], *key: str | int) -> "TomlDocument":
        """Return the table `data`, found at `key`, as a document whose errors point into this file."""
        return TomlDocument(data, self.path, self.text, (*self.within, *key))

    @contextmanager
    def at(self, *key: str | int) -> Iterator[None]:
        """A context that adds the file, line and `key` to any `InputError` that does not name a file."""
        try:
            yield
        except InputError as error:
            if error.file is not None:
                raise
            inner = error.path if isinstance(error, SchemaError) else ()
            raise self.error((*key, *inner), error.problem) from None


def _parse(text: str, path: Path) -> dict[str, Any]:
    too_deep = InputError(f"values are nested deeper than the limit of {MAX_NESTING}", path)
    if deep := _DEEP_KEY.search(f"\n{text}"):
        raise InputError(too_deep.problem, path, line_at(text, deep.start()))
    try:
        data = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise _syntax_error(error, text, path) from None
    containers: list[Any] = [data]
    for _ in range(MAX_NESTING):
        items: list[Any] = []
        for container in containers:
            items += container.values() if isinstance(container, dict) else container
        if any(isinstance(item, int) and abs(item) > MAX_WHOLE for item in items):
            digits = re.search(r"[\da-fA-F_]{16}", text)
            line = line_at(text, digits.start()) if digits else None
            raise InputError("a number has too many digits", path, line)
        containers = [item for item in items if isinstance(item, dict | list)]
    if containers:
        raise too_deep
    return data


def _syntax_error(error: ValueError, text: str, path: Path) -> InputError:
    """Convert tomllib's `error` to an `InputError` that quotes the line and explains common mistakes."""
    problem = re.sub(r" \(at .*\)$", "", str(error))
    location = re.search(r"at line (\d+)", str(error))
    line = int(location[1]) if location else text.rstrip().count("\n") + 1
    source = text.split("\n")[line - 1].strip()
    if re.search(r"=\s*-?\d+,\d+\s*(#.*)?$", source):
        problem = "write decimals with a point, not a comma"
    elif "\xa0" in source:
        problem = "the line has a no-break space; type an ordinary space"
    elif re.search("[“”‘’]", source):
        problem = "use straight quotes, not curly ones"
    elif "\\" in problem or "hex value" in problem:
        problem = "write / between folders, or double each \\"
    return InputError(f"not valid TOML ({problem}) in {quote(source)}", path, line)

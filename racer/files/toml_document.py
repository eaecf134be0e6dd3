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
from racer.files.toml_lines import KeyPath, line_of

FORMAT = 1
"""The newest format of a TOML file, unless its reader names a later one."""
MAX_NESTING = 20
MAX_WHOLE = 2**63
_DEEP_KEY = re.compile(
    rf"""[\n\[{{,](?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){{{MAX_NESTING}}}"""
)
"""tomllib's time and memory go as the square of the number of dots in a key."""


@dataclass(frozen=True)
class TomlDocument:
    """Parsed TOML, without its `format` key. With no `path`, it came from the command line or from code."""

    data: dict[str, Any]
    path: Path | None = None
    text: str = ""
    within: KeyPath = ()
    """Where `data` stands in the file, if it is only one of its tables."""
    format: int = field(default=FORMAT, compare=False)

    @classmethod
    def read(cls, path: Path) -> "TomlDocument":
        """Read `path` and check its format."""
        return cls.from_text(read_text(path), path)

    @classmethod
    def from_text(cls, text: str, path: Path, newest: int = FORMAT) -> "TomlDocument":
        """Parse the text of `path` and check its format."""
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
        """The whole document as a `model`."""
        with self.at():
            return validate(model, self.data)

    def error(self, key: KeyPath, problem: str) -> InputError:
        """An error about the value at `key`."""
        key = (*self.within, *key)
        return InputError(problem, self.path, line_of(self.text, key), key_name(key))

    def section(self, data: dict[str, Any], *key: str | int) -> "TomlDocument":
        """The table `data`, which stands at `key`, as a document whose errors are located in this one."""
        return TomlDocument(data, self.path, self.text, (*self.within, *key))

    @contextmanager
    def at(self, *key: str | int) -> Iterator[None]:
        """A context that locates at `key` any `InputError` raised inside it that names no file."""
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
        raise InputError(too_deep.problem, path, text.count("\n", 0, deep.start()) + 1)
    try:
        data = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        problem = re.sub(r" \(at .*\)$", "", str(error))
        location = re.search(r"at line (\d+)", str(error))
        line = int(location[1]) if location else text.rstrip().count("\n") + 1
        source = text.split("\n")[line - 1].strip()
        if re.search(r"=\s*-?\d+,\d+\s*(#.*)?$", source):
            problem = "write decimals with a point, not a comma"
        elif "\xa0" in source:
            problem = "it holds a no-break space; type an ordinary one"
        elif re.search("[“”‘’]", source):
            problem = "use straight quotes, not curly ones"
        elif "\\" in problem or "hex value" in problem:
            problem = "write / between folders, or double each \\"
        raise InputError(f"not valid TOML ({problem}) in {quote(source)}", path, line) from None
    layer: list[Any] = [data]
    for _ in range(MAX_NESTING):
        inner = [item for box in layer for item in (box.values() if isinstance(box, dict) else box)]
        if any(isinstance(item, int) and abs(item) > MAX_WHOLE for item in inner):
            long = re.search(r"[\da-fA-F_]{16}", text)
            raise InputError(
                "a number has too many digits", path, long and text.count("\n", 0, long.start()) + 1
            )
        layer = [item for item in inner if isinstance(item, dict | list)]
    if layer:
        raise too_deep
    return data

"""Checks that a command's output files overwrite neither its inputs nor each other."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from racer.files.errors import InputError
from racer.files.text import check_writable, overwrites_input, refusing_reads

OUTPUT = click.Path(path_type=Path)
"""The click type of a flag that names a file to write."""


class GuardedCommand(click.Command):
    """A command that checks its `OUTPUT` flags before it does any work. Every command uses this class."""

    def invoke(self, ctx: click.Context) -> Any:
        # An input that is named by an id or by another file is not known yet. It is refused when it is read.
        with refusing_reads(self._check_outputs(ctx.params)):
            return super().invoke(ctx)

    def _check_outputs(self, values: dict[str, Any]) -> dict[Path, str]:
        """Check the command's output files, and return a dict that maps each one's path to its flag.

        Raise `InputError` if an output cannot be written, or would overwrite an input or another output.
        """
        inputs: list[Path] = []
        outputs: list[tuple[str, Path]] = []
        for param in self.params:
            value = values.get(param.name or "")
            if not value:
                continue
            if param.type is OUTPUT:
                outputs.append((param.opts[0], value))
            else:
                inputs.extend(_paths_in(value))

        checked: dict[Path, str] = {}
        for flag, path in outputs:
            check_writable(path)
            for other_path, other_flag in checked.items():
                if is_same_file(path, other_path):
                    raise InputError(f"{other_flag} and {flag} name the same file", path)
            if any(is_same_file(path, source) or _is_code_in(path, source) for source in inputs):
                raise overwrites_input(path, flag)
            checked[path] = flag
        return checked


def _paths_in(value: object) -> Iterator[Path]:
    """Yield the existing files that an argument names, as in `engine.torque_nm=a.csv` or `open+a.toml`."""
    arguments = value if isinstance(value, tuple) else (value,)
    for argument in arguments:
        if not isinstance(argument, str | Path):
            continue
        text = str(argument)
        for piece in (text, *re.split(r"[=+]", text)):
            path = os.path.expanduser(piece.strip(" \"'"))  # noqa: PTH111
            if os.path.lexists(path):
                yield Path(path)


def is_same_file(one: Path, other: Path) -> bool:
    """Return whether two paths name the same file. The file need not exist yet."""
    with suppress(OSError):
        return one.samefile(other)
    if os.path.lexists(one) or os.path.lexists(other):
        return False
    # Neither file exists yet, and the file system may ignore letter case.
    return str(one.resolve()).casefold() == str(other.resolve()).casefold()


def _is_code_in(path: Path, folder: Path) -> bool:
    """Return whether `path` is an existing Python module or plugin manifest inside `folder`."""
    is_code = path.suffix.lower() == ".py" or path.name.lower() == "plugin.toml"
    return is_code and path.exists() and path.resolve().is_relative_to(folder.resolve())

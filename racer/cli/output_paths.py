"""The check that a command's outputs destroy neither its inputs nor each other. Every command passes it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

import click

from racer.files.errors import InputError
from racer.files.text import check_writable, overwrites_input, reads_refused

OUTPUT = click.Path(path_type=Path)
"""The type of each flag that names a file to write."""


def guard_outputs(command: click.Command) -> click.Command:
    """Make a command, and any subcommands, check its outputs before it does any work."""
    for each in command.commands.values() if isinstance(command, click.Group) else ():
        guard_outputs(each)
    if (run := command.callback) and not hasattr(run, "guarded"):

        @wraps(run)
        def guarded(**values: Any) -> Any:
            # An input that an id or another file names is met when it is read.
            with reads_refused(_checked_outputs(command, values)):
                return run(**values)

        vars(guarded)["guarded"], command.callback = True, guarded
    return command


def _checked_outputs(command: click.Command, values: dict[str, Any]) -> dict[Path, str]:
    """The flag of each output, by its path."""
    given = [(param, value) for param in command.params if (value := values.get(param.name or ""))]
    inputs = [path for param, value in given if param.type is not OUTPUT for path in _paths_in(value)]
    outputs: dict[Path, str] = {}
    for param, path in given:
        if param.type is OUTPUT:
            flag = param.opts[0]
            check_writable(path)
            if other := next((outputs[other] for other in outputs if is_same_file(path, other)), None):
                raise InputError(f"{other} and {flag} name the same file", path)
            if any(is_same_file(path, source) or _is_code_in(path, source) for source in inputs):
                raise overwrites_input(path, flag)
            outputs[path] = flag
    return outputs


def _paths_in(value: object) -> Iterator[Path]:
    """The files that an argument may name, as in `a.toml`, `engine.torque_nm=a.csv` or `open+a.toml`."""
    for text in value if isinstance(value, tuple) else (value,):
        if isinstance(text, str | Path):
            for piece in (str(text), *re.split(r"[=+]", str(text))):
                if os.path.lexists(path := os.path.expanduser(piece.strip(" \"'"))):  # noqa: PTH111
                    yield Path(path)


def is_same_file(one: Path, other: Path) -> bool:
    """Whether two paths name one file, which need not exist yet."""
    with suppress(OSError):
        return one.samefile(other)
    # Where neither exists yet, the disk may be one that ignores letter case.
    return not (os.path.lexists(one) or os.path.lexists(other)) and (
        str(one.resolve()).casefold() == str(other.resolve()).casefold()
    )


def _is_code_in(path: Path, folder: Path) -> bool:
    """Whether a file is a manifest or a module of a folder of plugins."""
    is_code = path.suffix.lower() == ".py" or path.name.lower() == "plugin.toml"
    return is_code and path.exists() and path.resolve().is_relative_to(folder.resolve())

"""Runs the `racer` command in this process, and describes its flags and its JSON output."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import click
from click.testing import CliRunner, Result

from racer.cli import racer
from racer.cli.command_list import COMMANDS
from tools.releases.comparison import Json, includes, limits, parameters
from tools.releases.folder import ReleaseFolder


@contextmanager
def temporary_home(release: ReleaseFolder | None = None) -> Iterator[Path]:
    """Use a temporary folder as the user's folder and the working directory, and yield its path.

    The folder is a copy of the user's folder of `release`, or is empty if `release` is None.
    """
    with TemporaryDirectory() as name, patch.dict(os.environ, RACER_HOME=name), chdir(name):
        if release:
            release.copy_home(Path(name))
        yield Path(name)


def run(*words: object) -> Result:
    """Run a `racer` command in this process, and return its result."""
    return CliRunner().invoke(racer, [str(word) for word in words], catch_exceptions=False)


def run_json(*words: object) -> Any:
    """Run a `racer` command and return its JSON. Raises `RuntimeError` if the command fails or warns."""
    result = run(*words, "--json")
    if result.exit_code or result.stderr:
        raise RuntimeError(f"{words} gave status {result.exit_code}: {result.stderr or result.stdout}")
    return json.loads(result.stdout)


def describe_commands(
    command: click.Command = racer, name: str = "racer", parent: click.Context | None = None
) -> Json:
    """Return the flags and arguments of `command` and of each command under it, by full name."""
    context = click.Context(command, parent, **command.context_settings)
    options = [each for each in command.get_params(context) if isinstance(each, click.Option)]
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    described = {
        name: {
            "flags": {flag: _flag(each) for each in options for flag in (*each.opts, *each.secondary_opts)},
            "required_flags": sorted(each.opts[0] for each in options if each.required),
            "arguments": parameters(_argument(index, each) for index, each in enumerate(arguments)),
        }
    }
    if isinstance(command, click.Group):
        for word in COMMANDS if command is racer else command.list_commands(context):
            if inner := command.get_command(context, word):
                described |= describe_commands(inner, f"{name} {word}", context)
    return described


def _flag(option: click.Option) -> Json:
    described = {"values": 0 if option.is_flag else option.nargs, **_accepted(option)}
    if option.multiple:
        described["repeats"] = True
    if option.show_default:
        described["default"] = option.default
    return described


def _argument(index: int, argument: click.Argument) -> Json:
    """Describe a positional argument. It is named by its position, since users never type its name."""
    described: Json = {"name": str(index + 1), "kind": "positional_only", "values": argument.nargs}
    described |= _accepted(argument)
    if not argument.required:
        described["default"] = None
    return described


def _accepted(parameter: click.Parameter) -> Json:
    if isinstance(parameter.type, click.Choice):
        return {"choices": includes(map(str, parameter.type.choices))}
    if isinstance(parameter.type, click.IntRange | click.FloatRange):
        return {"range": limits(parameter.type.min, parameter.type.max)}
    # Some flags check their own choices, and list them only in their help, before any ID of a plugin.
    if parameter.metavar and re.fullmatch(r"[a-z_]+(\|[a-z_]+)+(\|ID)?", parameter.metavar):
        return {"choices": includes(parameter.metavar.split("|"))}
    return {}


def describe_output(line: str) -> Json:
    """Run a command line with `--json`, and return its exit status and the keys that it prints."""
    result = run(*shlex.split(line), "--json")
    return {"status": result.exit_code, "keys": includes(key_paths(json.loads(result.stdout or "null")))}


def key_paths(data: Any, path: str = "") -> Iterator[str]:
    """Yield the path of every key in JSON data, in the form `.results[].time`."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield f"{path}.{key}"
            yield from key_paths(value, f"{path}.{key}")
    elif isinstance(data, list):
        for value in data:
            yield from key_paths(value, f"{path}[]")

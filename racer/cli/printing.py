"""Prints a command's lines, tables, JSON and warnings."""

import json
import os
import shlex
import subprocess
from collections.abc import Iterable
from pathlib import Path

import click

from racer.files import output_failures
from racer.files.errors import printable
from racer.files.faults import Fault


def warn(faults: Iterable[Fault]) -> None:
    """Print each fault as a warning on standard error."""
    for fault in faults:
        click.echo(f"racer: warning: {fault}", err=True)


def report_problem(problem: str) -> None:
    """Report a problem with a stored file on standard error."""
    click.echo(f"racer: {problem}.", err=True)


def print_lines(*lines: str) -> None:
    """Print each line on standard output, with control characters escaped."""
    for line in lines:
        click.echo(printable(line))


def print_written(*paths: Path | None) -> None:
    """Print "Wrote PATH" for each of `paths`, except those that are None or that failed to be written."""
    for path in paths:
        if path and path not in output_failures.failed:
            print_lines(f"Wrote {path}")


def print_json(data: object) -> None:
    """Print `data` as indented JSON. NaN and infinity raise `ValueError`."""
    click.echo(json.dumps(data, indent=2, allow_nan=False, default=float))


def shown(value: object) -> str:
    """Format a value as a person would type it in a flag or a TOML file."""
    if value is None:
        return "none"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, list):
        return "[" + ", ".join(shown(item) for item in value) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {shown(item)}" for key, item in value.items()) + "}"
    return str(value)


def command_line(*words: str) -> str:
    """Return a `racer` command with the arguments `words`, quoted so that it can be pasted into a shell.

    The environment variable `RACER_COMMAND`, if set, replaces the program's name.
    """
    program = os.environ.get("RACER_COMMAND", "racer")
    arguments = subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
    return f"{program} {arguments}"

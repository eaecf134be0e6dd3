"""Suggestions for misspelt names."""

from collections.abc import Iterable
from difflib import get_close_matches


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Return "; did you mean 'X'?", where X is the `known` name nearest to `name`, or "" if none is near."""
    close = get_close_matches(name, list(known), 1)
    return f"; did you mean '{close[0]}'?" if close else ""


def no_such_parameter(name: str, declared: Iterable[str]) -> str:
    """Return the message for a part that reads a parameter which its manifest does not declare."""
    return f"plugin.toml declares no parameter '{name}'{did_you_mean(name, declared)}"

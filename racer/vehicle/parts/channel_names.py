"""The names under which a part may publish channels, whether or not its manifest declares them."""

import ast
import inspect
import keyword
from collections.abc import Mapping
from textwrap import dedent
from tokenize import TokenError
from typing import Any

from racer.api import Part, PartSpec
from racer.files.errors import quote
from racer.vehicle.parts.slots import SLOTS

MAX_UNDECLARED = 32
"""Maximum number of channels that a part may publish without declaring them."""


def identifier_problem(name: str) -> str:
    """Return why `name` cannot name a parameter or a channel, or "" if it can."""
    if not name.isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
        return f"{quote(name)} must be a letter and then letters, digits or _, as in Python"
    return ""


def channel_name_problem(slot: str, name: str) -> str:
    """Return why a part of the kind `slot` cannot have a channel called `name`, or "" if it can."""
    if name in SLOTS[slot].taken_names:
        return f"every {slot} already reports '{name}'; choose another name"
    return identifier_problem(name)


class ChannelNames:
    """The channel names of one running part: those that it declares, and those that it has added."""

    def __init__(self, spec: PartSpec, position: str) -> None:
        self._slot = spec.slot
        self._position = position
        self._accepted = {name: f"{position}.{name}" for name in spec.channels}
        """The full name, `POSITION.NAME`, of each channel that the part may publish."""
        self._declared = dict.fromkeys(self._accepted.values(), 0.0)

    def refusal(self, name: str) -> str:
        """Return why the part cannot publish `name`. If it can, count the name as used and return ""."""
        if name in self._accepted:
            return ""
        if problem := channel_name_problem(self._slot, str(name)):
            return problem
        if len(self._accepted) - len(self._declared) >= MAX_UNDECLARED:
            return (
                f"{quote(name)} is one too many: a part may publish {MAX_UNDECLARED} channels that"
                " plugin.toml does not declare. Use the same names in every tick"
            )
        self._accepted[name] = f"{self._position}.{name}"
        return ""

    def add_values(self, channels: dict[str, float], published: Mapping[str, Any]) -> None:
        """Add the part's channels to `channels` by full name. A declared one not in `published` reads 0."""
        channels |= self._declared
        accepted = self._accepted
        for name, value in published.items():
            # A part can write to `published` itself, so a name may not have been checked yet.
            if name in accepted or not self.refusal(name):
                channels[accepted[name]] = float(value)


def names_in_code(spec: PartSpec) -> list[str]:
    """Return the keywords of the `self.publish` calls in the source of a part's class and its bases.

    This finds a channel before the part first publishes it, unless its name is computed.
    """
    names = []
    for cls in spec.cls.__mro__[: spec.cls.__mro__.index(Part)]:
        for method in filter(inspect.isfunction, vars(cls).values()):
            try:
                tree = ast.parse(dedent(inspect.getsource(method)))
            except (OSError, SyntaxError, TokenError):
                # The file may have been edited, and broken, since the part was loaded.
                continue
            for node in ast.walk(tree):
                if isinstance(node, ast.Call) and ast.unparse(node.func) == "self.publish":
                    names += [each.arg for each in node.keywords if each.arg]
    return list(dict.fromkeys(names))


def channels_in_code(parts: Mapping[str, PartSpec]) -> list[str]:
    """Return `POSITION.NAME` for each of the `names_in_code` of `parts`, which are keyed by position."""
    return [f"{position}.{name}" for position, spec in parts.items() for name in names_in_code(spec)]

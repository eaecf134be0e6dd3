"""Writes a starter plugin for a challenge in which the player writes their own part."""

import os
import re
from pathlib import Path
from string import Template
from typing import NamedTuple

from racer.api import POSITIONS
from racer.catalog.plugins.manifest import MANIFEST
from racer.challenges.challenge import Challenge
from racer.challenges.restricted_commands import RESTRICTED
from racer.files.folders import home_folder
from racer.files.text import saving

TEMPLATES = Path(__file__).with_name("starters")
CODE_FILE = "part.py"


class Starter(NamedTuple):
    """Describes a starter plugin: the template code that a player edits to solve a coding challenge.

    It has the position on the car, the part's id and the path of the source file, which may not exist yet.
    """

    position: str
    part: str
    code: Path

    @property
    def exists(self) -> bool:
        """Whether the plugin's source file exists."""
        return os.path.lexists(self.code)


def starter_for(challenge: Challenge) -> Starter | None:
    """Describe the starter plugin (template code) for a challenge, or return None if it has none.

    The plugin is for the first position at which the player may fit any part, and for which there is a
    template. No files are written.
    """
    for position in challenge.regulations.free:
        if (TEMPLATES / f"{POSITIONS.get(position)}.py.in").is_file():
            part = "my_" + re.sub("[^a-z0-9]+", "_", challenge.id)[:36]
            return Starter(position, part, home_folder() / "plugins" / part / CODE_FILE)
    return None


def write_starter(challenge: Challenge, starter: Starter) -> None:
    """Write the starter plugin's missing files. Existing files are never changed."""
    slot = POSITIONS[starter.position]
    allowed = [f"{name} ({RESTRICTED[name]})" for name in challenge.file.commands]
    values = {"part": starter.part, "slot": slot, "allowed": ", ".join(allowed) or "nothing"}
    # The manifest goes last, so that a running game never finds half a plugin.
    for path, template in (
        (starter.code, f"{slot}.py.in"),
        (starter.code.with_name(MANIFEST), "plugin.toml.in"),
    ):
        if not os.path.lexists(path):
            text = Template((TEMPLATES / template).read_text(encoding="utf-8")).substitute(values)
            with saving(path) as draft:
                draft.write_text(text, encoding="utf-8")

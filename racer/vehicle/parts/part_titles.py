"""The plain names by which menus call parts."""

import re
from collections.abc import Mapping

from racer.api import PartSpec
from racer.files.errors import printable

MAX_TEXT = 40


def _as_words(part_id: str) -> str:
    return re.sub("[_-]", " ", part_id).capitalize()


def part_title(spec: PartSpec) -> str:
    """Return the name that menus show for a part: its `label`, or else its id written as words."""
    return spec.label or _as_words(spec.id)


def title_of_id(parts: Mapping[str, PartSpec], part_id: str) -> str:
    """Return the name that menus show for a stored part id, which may no longer be among `parts`."""
    return part_title(parts[part_id]) if part_id in parts else _as_words(part_id)


def short_text(name: str, text: object) -> str:
    """Return a plugin's `text` as one printable line of at most `MAX_TEXT` characters.

    Raise `TypeError` if `text` is not a string. `name` identifies the value in the error message.
    """
    if not isinstance(text, str):
        raise TypeError(f"{name} must be text, not a {type(text).__name__}")
    return printable(" ".join(text.split()))[:MAX_TEXT]


def mode_title(spec: PartSpec) -> str:
    """Return the name that menus show for a mode: its class's `title`, or else the name of its part."""
    title = getattr(spec.cls, "title", "")
    if not title or not isinstance(title, str):
        title = part_title(spec)
    return short_text("title", title)

"""The plain names by which menus call parts."""

import re
from collections.abc import Mapping

from racer.api import PartSpec


def _as_words(part_id: str) -> str:
    return re.sub("[_-]", " ", part_id).capitalize()


def part_title(spec: PartSpec) -> str:
    """Return the name that menus show for a part: its `label`, or else its id written as words."""
    return spec.label or _as_words(spec.id)


def title_of_id(parts: Mapping[str, PartSpec], part_id: str) -> str:
    """Return the name that menus show for a stored part id, which may no longer be among `parts`."""
    return part_title(parts[part_id]) if part_id in parts else _as_words(part_id)

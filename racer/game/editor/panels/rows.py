"""Rows of the side panel that each change one value of the draft."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from racer.api import clamp
from racer.files.errors import InputError, printable, quote
from racer.game.editor.model.level_data import rounded
from racer.game.ui.menu import MenuItem, cycle

Setter = Callable[[Any], object]


@dataclass(frozen=True)
class TextItem(MenuItem):
    """A row whose value can be typed. `enter` is given the text, which starts as `text`."""

    text: str = ""
    enter: Setter = str
    max_length: int = 12


def display_name(name: str) -> str:
    """An id formatted for display."""
    return name.replace("_", " ").capitalize()


def choice(label: str, now: str, options: Sequence[str], change: Setter, help: str = "") -> MenuItem:
    """A row that cycles through a few names."""
    now = now.strip().lower()
    return MenuItem(label, None, display_name(now), lambda step: change(cycle(options, now, step)), help)


def text(label: str, now: str, max_length: int, change: Setter, help: str) -> MenuItem:
    """A row with a line of text."""
    return TextItem(
        label,
        value=printable(now) or "…",
        help=help,
        text=now,
        enter=lambda typed: change(" ".join(typed.split())),
        max_length=max(max_length, len(now)),
    )


def number(
    label: str,
    now: float,
    unit: str,
    limits: tuple[float, float],
    step: float,
    change: Setter,
    help: str = "",
    slider: tuple[float, float] | None = None,
) -> MenuItem:
    """A row with a number. Its `slider` covers the useful values, and any within `limits` can be typed."""

    def snap(value: float) -> None:
        change(rounded(clamp(round(value / step) * step, *limits), 2))

    def enter(typed: str) -> None:
        try:
            value = float(typed.strip().removesuffix(unit.strip()).replace(",", "."))
        except ValueError:
            value = math.nan
        if not limits[0] <= value <= limits[1]:
            raise InputError(
                f"{label} must be a number from {limits[0]:g} to {limits[1]:g}, not {quote(typed)}"
            )
        change(rounded(value, 2))

    low, high = slider or limits
    return TextItem(
        label,
        value=f"{rounded(now):g}{unit}",
        step=lambda steps: snap(now + steps * step),
        help=f"{help} Click the figure to type it.".strip(),
        share=clamp((now - low) / (high - low)) if slider else None,
        slide=(lambda share: snap(low + share * (high - low))) if slider else None,
        text=f"{now:g}",
        enter=enter,
    )

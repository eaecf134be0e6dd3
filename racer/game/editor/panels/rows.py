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
    """A row whose value can be typed. `text` is the initial text, and `enter` is called with the result."""

    text: str = ""
    enter: Setter = str
    max_length: int = 12


def display_name(name: str) -> str:
    """Return an id formatted for display, such as "Deep snow" for "deep_snow"."""
    return name.replace("_", " ").capitalize()


def choice(label: str, current: str, options: Sequence[str], change: Setter, help: str = "") -> MenuItem:
    """Return a row that cycles through `options`, and calls `change` with the chosen option."""
    current = current.strip().lower()
    return MenuItem(
        label, None, display_name(current), lambda step: change(cycle(options, current, step)), help
    )


def text(label: str, current: str, max_length: int, change: Setter, help: str) -> MenuItem:
    """Return a row with an editable line of text, which calls `change` with the typed text."""
    return TextItem(
        label,
        value=printable(current) or "…",
        help=help,
        text=current,
        enter=lambda typed: change(" ".join(typed.split())),
        max_length=max(max_length, len(current)),
    )


def number(
    label: str,
    current: float,
    unit: str,
    limits: tuple[float, float],
    step: float,
    change: Setter,
    help: str = "",
    slider: tuple[float, float] | None = None,
) -> MenuItem:
    """Return a row with a number, which calls `change` with each new value.

    `slider`, if given, is the range of the row's slider. Any value within `limits` can be typed.
    """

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
        value=f"{rounded(current):g}{unit}",
        step=lambda steps: snap(current + steps * step),
        help=f"{help} Click the figure to type it.".strip(),
        share=clamp((current - low) / (high - low)) if slider else None,
        slide=(lambda share: snap(low + share * (high - low))) if slider else None,
        text=f"{current:g}",
        enter=enter,
    )

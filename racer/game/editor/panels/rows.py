"""Rows of the side panel that each change one value of the draft."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from racer.api import clamp
from racer.files.errors import InputError, printable, quote
from racer.game.editor.model.draft import figure
from racer.game.ui.menu import MenuItem, cycle

Setter = Callable[[Any], object]


@dataclass(frozen=True)
class TextItem(MenuItem):
    """A row whose value can be typed. `enter` is given the text, which starts as `text`."""

    text: str = ""
    enter: Setter = str
    longest: int = 12


def words(name: str) -> str:
    """An id as a person reads it."""
    return name.replace("_", " ").capitalize()


def choice(label: str, now: str, options: Sequence[str], change: Setter, help: str = "") -> MenuItem:
    """One of a few names."""
    now = now.strip().lower()
    return MenuItem(label, None, words(now), lambda step: change(cycle(options, now, step)), help)


def text(label: str, now: str, longest: int, change: Setter, help: str) -> MenuItem:
    """A line of words."""
    return TextItem(
        label,
        value=printable(now) or "…",
        help=help,
        text=now,
        enter=lambda typed: change(" ".join(typed.split())),
        longest=max(longest, len(now)),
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
    """A figure. Its `slider` covers the useful values, and any within the `limits` can be typed."""

    def snap(value: float) -> None:
        change(figure(clamp(round(value / step) * step, *limits), 2))

    def enter(typed: str) -> None:
        try:
            value = float(typed.strip().removesuffix(unit.strip()).replace(",", "."))
        except ValueError:
            value = math.nan
        if not limits[0] <= value <= limits[1]:
            raise InputError(
                f"{label} must be a number from {limits[0]:g} to {limits[1]:g}, not {quote(typed)}"
            )
        change(figure(value, 2))

    low, high = slider or limits
    return TextItem(
        label,
        value=f"{figure(now):g}{unit}",
        step=lambda places: snap(now + places * step),
        help=f"{help} Click the figure to type it.".strip(),
        share=clamp((now - low) / (high - low)) if slider else None,
        slide=(lambda share: snap(low + share * (high - low))) if slider else None,
        text=f"{now:g}",
        enter=enter,
    )

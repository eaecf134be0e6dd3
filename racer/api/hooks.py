"""The hooks through which plugins add things to the game and hear about races."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pluggy

from racer.api.overlay import Overlay
from racer.api.sink import TelemetrySink
from racer.api.specs import PartSpec

PROJECT = "racer"

hookimpl = pluggy.HookimplMarker(PROJECT)
"""Marks a function in a plugin's `hooks` module as the implementation of the hook of the same name."""
hookspec = pluggy.HookspecMarker(PROJECT)


@dataclass(frozen=True, slots=True, kw_only=True)
class RaceEvent:
    """Something that happened in a race."""

    kind: str
    """`start`, `lap`, `finish`, `retire`, `penalty`, `rescue`, `wall_hit`, `car_hit` or `end`.

    Ignore kinds you do not know.
    """
    time: float
    """Seconds since the start."""
    car: int | None = None
    """The car's index in the entry list, or None for the whole race."""
    player: bool = False
    """The car is a player's."""
    value: float = 0.0
    """The time in s for `lap`, `finish` and `penalty`; the closing speed in m/s for a hit."""


class Hooks:
    """Every hook. A plugin's manifest and folders answer the first three for it."""

    @hookspec
    def racer_parts(self) -> Iterable[PartSpec]:
        """Return parts that can be fitted."""
        return ()

    @hookspec
    def racer_cars(self) -> Iterable[Path]:
        """Return car files. A car's id is its file's name without `.toml`."""
        return ()

    @hookspec
    def racer_levels(self) -> Iterable[Path]:
        """Return level files. A level's id is its file's name without `.toml`."""
        return ()

    @hookspec
    def racer_overlays(self) -> Iterable[Overlay]:
        """Return new overlays. It is called for each race, and again after a reload."""
        return ()

    @hookspec
    def racer_telemetry_sinks(self) -> Iterable[TelemetrySink]:
        """Return sinks, unopened. It is called once, if the player has asked for any."""
        return ()

    @hookspec
    def racer_race_event(self, event: RaceEvent) -> None:
        """Hear of an event, after the tick in which it happened."""

"""The hooks through which plugins add content to the game and receive race events."""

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
    """The kind of event.

    One of `start`, `lap`, `finish`, `retire`, `penalty`, `rescue`, `wall_hit`, `car_hit` or `end`. Ignore
    kinds you do not know.
    """
    time: float
    """The time of the event, in seconds since the race started."""
    car: int | None = None
    """The car's index among the race's cars, or None if the event concerns the whole race."""
    player: bool = False
    """Whether the event's car belongs to a player."""
    value: float = 0.0
    """A time in seconds for `lap`, `finish` and `penalty`, or the closing speed in m/s for a hit."""


class Hooks:
    """The specification of every hook that a plugin can implement.

    The game itself implements `racer_parts`, `racer_cars` and `racer_levels` for each plugin, from the
    plugin's manifest and folders.
    """

    @hookspec
    def racer_parts(self) -> Iterable[PartSpec]:
        """Return the declaration of each part that this plugin adds to the game."""
        return ()

    @hookspec
    def racer_cars(self) -> Iterable[Path]:
        """Return the paths of this plugin's car files. A car's id is its file's name without `.toml`."""
        return ()

    @hookspec
    def racer_levels(self) -> Iterable[Path]:
        """Return the paths of this plugin's level files. A level's id is its file's name without `.toml`."""
        return ()

    @hookspec
    def racer_overlays(self) -> Iterable[Overlay]:
        """Return new overlay instances. Called for each race, and again after a reload."""
        return ()

    @hookspec
    def racer_telemetry_sinks(self) -> Iterable[TelemetrySink]:
        """Return telemetry sinks that are not yet open. Called once, if the player asked for any sink."""
        return ()

    @hookspec
    def racer_race_event(self, event: RaceEvent) -> None:
        """Receive a race event, after the tick in which it happened."""

"""The frame: a read-only snapshot of one car's channels."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, Protocol

from racer.api.chassis import Force
from racer.api.commands import EngineCommand
from racer.api.hints import did_you_mean
from racer.api.hull import Ray
from racer.api.parts import CarFacts, Part
from racer.api.specs import PartSpec


class Spares(Protocol):
    """Second instances of a car's parts, to ask "what if?" without touching the car."""

    def ask(self, position: str, seconds: float = 0.0, **signals: float) -> Any:
        """The command of a freshly reset part, given the car's live signals but for those named.

        It runs for one tick, or for `seconds` unless its answer stops changing sooner.
        """

    def torque(self, rpm: float) -> EngineCommand:
        """The engine's settled curve at `rpm`."""


class _NoChannel(KeyError):
    """The error for a missing channel. Its message is lazy, since `Frame.get` raises one for each miss."""

    def __str__(self) -> str:
        name, known = self.args
        return f"this car has no channel {name!r}{did_you_mean(str(name), known)}"


def _api_base(cls: type[Part]) -> type[Part]:
    return next(base for base in cls.__mro__ if base.__module__.startswith("racer.api."))


class Frame(Mapping[str, float]):
    """A read-only snapshot of one car's channels, such as `frame["speed"]` or `frame["center.lock"]`.

    It can be pickled. The copy has no `spares`, and each of its `parts` has its slot's base class as `cls`.
    """

    __slots__ = ("_channels", "car", "forces", "labels", "parts", "published", "rays", "spares")

    labels: Mapping[str, str]
    """Text channels, such as `center.mode` and `fl.surface`."""
    parts: Mapping[str, PartSpec]
    """What is fitted in each position."""
    published: Collection[str]
    """The parts' own channels that have been given a value. The rest read 0."""
    car: CarFacts
    """The car's fixed values."""
    rays: Sequence[Ray]
    """Those that a chassis cast in the last tick."""
    forces: Sequence[Force]
    """Those that a chassis put on its hull in the last tick."""
    spares: Spares | None
    """None where the parts are not running. It is a new object whenever a part or a setting changes."""

    def __init__(
        self,
        channels: Mapping[str, float],
        *,
        labels: Mapping[str, str] | None = None,
        parts: Mapping[str, PartSpec] | None = None,
        published: Collection[str] = (),
        car: CarFacts | None = None,
        rays: Sequence[Ray] = (),
        forces: Sequence[Force] = (),
        spares: Spares | None = None,
    ) -> None:
        self._channels = channels
        self.labels = MappingProxyType(labels or {})
        self.parts = MappingProxyType(parts or {})
        self.published = published
        self.car = car or CarFacts()
        self.rays, self.forces, self.spares = rays, forces, spares

    def __getstate__(self) -> dict[str, Any]:
        # A plugin's classes cannot be imported by name in another process.
        parts = {position: replace(spec, cls=_api_base(spec.cls)) for position, spec in self.parts.items()}
        return {
            "channels": dict(self._channels),
            "labels": dict(self.labels),
            "parts": parts,
            "published": self.published,
            "car": self.car,
            "rays": self.rays,
            "forces": self.forces,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        Frame.__init__(self, **state)

    def __getitem__(self, name: str) -> float:
        try:
            return self._channels[name]
        except KeyError:
            raise _NoChannel(name, self._channels) from None

    def __contains__(self, name: object) -> bool:
        return name in self._channels

    def __iter__(self) -> Iterator[str]:
        return iter(self._channels)

    def __len__(self) -> int:
        return len(self._channels)

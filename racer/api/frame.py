"""`Frame`: a read-only snapshot of one car's channels, which are its named telemetry values."""

from collections.abc import Collection, Iterator, Mapping, Sequence, ValuesView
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
    """Separate copies of a car's parts, which can be run on made-up inputs without affecting the car."""

    def ask(self, position: str, seconds: float = 0.0, **signals: float) -> Any:
        """Reset and run a separate copy of the part at `position`, and return the copy's command.

        The copy sees the car's live signals, except those overridden in `signals`, as in `ask("throttle",
        rpm=3000)`. It runs for one tick by default. Given `seconds`, it runs for that long, or until its
        command stops changing.
        """

    def torque(self, rpm: float) -> EngineCommand:
        """Return the engine's steady-state torque at `rpm`."""


class _NoChannel(KeyError):
    """The error raised when a frame has no channel of the requested name.

    The message is built only when it is read, because `Frame.get` raises and catches this error for every
    missing name.
    """

    def __str__(self) -> str:
        name, known = self.args
        return f"this car has no channel {name!r}{did_you_mean(str(name), known)}"


def _api_base(cls: type[Part]) -> type[Part]:
    return next(base for base in cls.__mro__ if base.__module__.startswith("racer.api."))


class Frame(Mapping[str, float]):
    """A read-only snapshot of one car's channels, which are its named telemetry values.

    Read a channel as `frame["speed"]` or `frame["center.lock"]`.

    A frame can be pickled. In the unpickled copy, `spares` is None, and the `cls` of each entry in `parts` is
    replaced by the base class of that part's slot.
    """

    __slots__ = ("_channels", "car", "forces", "labels", "parts", "published", "rays", "spares")

    labels: Mapping[str, str]
    """Text channels, such as `center.mode` and `fl.surface`."""
    parts: Mapping[str, PartSpec]
    """The declaration of the part that is fitted in each position."""
    published: Collection[str]
    """The channels that parts have published. Until then a declared one reads 0, and any other is absent."""
    car: CarFacts
    """The car's fixed properties, such as its mass and wheelbase."""
    rays: Sequence[Ray]
    """The rays that a hover craft's chassis cast to find the ground in the last tick."""
    forces: Sequence[Force]
    """The forces that the chassis applied to the hull in the last tick."""
    spares: Spares | None
    """Spare instances of the car's parts, or None if the parts are not running.

    A new object replaces this one whenever a part or a setting changes.
    """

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
        self.rays = rays
        self.forces = forces
        self.spares = spares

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

    def get(self, name: str, default: Any = None) -> Any:
        """Return the channel `name`, or `default` if the car has no such channel."""
        return self._channels.get(name, default)

    def values(self) -> ValuesView[float]:
        """Return the values of all the channels, in the order of their names."""
        return self._channels.values()

    def __contains__(self, name: object) -> bool:
        return name in self._channels

    def __iter__(self) -> Iterator[str]:
        return iter(self._channels)

    def __len__(self) -> int:
        return len(self._channels)

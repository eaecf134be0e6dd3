"""Runs a new instance of a part on fixed signals, outside any race."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

from racer.api import WHEELS, CarFacts, Hull, Signals
from racer.files.errors import InputError, match_name
from racer.files.faults import Fault
from racer.vehicle.car_spec import ConfiguredPart
from racer.vehicle.constants import DT, KMH, TICK_HZ
from racer.vehicle.parts.part_runner import PartHost

_SIGNAL_TYPES = {field.name: field.type for field in fields(Signals) if field.type in (float, int, bool)}
_WHEEL_SIGNALS = [f"{wheel}.{name}" for wheel in WHEELS for name in ("speed", "slip", "load", "grip")]
_HULL_SIGNALS = [f"hull.{field.name}" for field in fields(Hull) if field.type is float]
SIGNAL_NAMES = [*_SIGNAL_TYPES, "speed_kmh", *_WHEEL_SIGNALS, *_HULL_SIGNALS]
_RANGES = {
    **dict.fromkeys(("throttle", "brake", "handbrake", "clutch", "demand", "charge"), (0.0, 1.0)),
    "steer": (-1.0, 1.0),
    "rpm": (0.0, 1e5),
    "max_rpm": (1.0, 1e5),
}
_ANY_RANGE = (-1e6, 1e6)


def signal_named(name: str) -> str:
    """Return the exact name of the input signal that the user typed as `name`, or raise `InputError`.

    A name such as `throttle.demand`, which refers to a channel of another part, is returned unchecked.
    """
    owner, dot, _ = name.partition(".")
    if dot and owner not in (*WHEELS, "hull"):
        return name
    return match_name("signal", name, SIGNAL_NAMES)


def make_signals(given: Mapping[str, float], recorded: Mapping[str, float] | None = None) -> Signals:
    """Return a part's input `Signals`, with the values in `given` set by signal name.

    Other signals are 0, except `max_rpm`, which is 8000. `recorded` has the values of channels that other
    parts publish. If a channel is in both mappings, `given` wins.
    """
    channels = dict(recorded or {})
    signals = Signals(channels=channels)
    for key, value in given.items():
        name = signal_named(key)
        low, high = _RANGES.get(name, _ANY_RANGE)
        if not low <= value <= high:
            raise InputError(f"{value:g} is outside the range {low:g} to {high:g}", key=name)
        if name in _SIGNAL_TYPES:
            kind: Any = _SIGNAL_TYPES[name]
            setattr(signals, name, kind(value))
        elif name == "speed_kmh":
            signals.speed = value / KMH
        elif name in _WHEEL_SIGNALS:
            wheel, _, field = name.partition(".")
            setattr(signals.wheels[WHEELS.index(wheel)], field, value)
        elif name in _HULL_SIGNALS:
            setattr(signals.hull, name.removeprefix("hull."), value)
        else:
            channels[name] = value
    return signals


def raise_fault(fault: Fault) -> None:
    """Raise a part's fault as an `InputError`.

    Outside a race, there is no reason to carry on after a fault.
    """
    raise InputError(f"the part failed: {fault}")


def hold(host: PartHost, signals: Signals, seconds: float) -> None:
    """Run a part on fixed signals for `seconds`, and for at least one tick."""
    for _ in range(max(1, round(seconds * TICK_HZ))):
        host.run(signals, DT)


def settle(
    configured: ConfiguredPart, signals: Signals, position: str | None = None, car: CarFacts | None = None
) -> PartHost:
    """Run a new instance of a part on fixed `signals` for 1 s, and return the `PartHost` that runs it.

    `position` defaults to the first position that the part fits, which is the centre for most differentials.
    """
    host = PartHost(position or configured.spec.fits[0], configured, car or CarFacts(), raise_fault)
    hold(host, signals, 1.0)
    return host


def outputs(host: PartHost) -> dict[str, Any]:
    """Return a part's latest outputs in one dict: its command's fields, its `mode` and its channels.

    A command field with a value for each wheel becomes one `WHEEL.FIELD` entry per wheel.
    """
    command: dict[str, Any] = {}
    for name, value in asdict(host.command).items():
        if host.configured.spec.slot == "controller" and isinstance(value, list | tuple):
            command |= {f"{wheel}.{name}": each for wheel, each in zip(WHEELS, value, strict=True)}
        else:
            command[name] = value
    channels: dict[str, float] = {}
    host.add_channels(channels)
    own = {name.partition(".")[2]: value for name, value in channels.items()}
    return {**command, "mode": host.mode, **own}

"""Runs a fresh part against fixed signals."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

from racer.api import WHEELS, CarFacts, Hull, Signals
from racer.files.errors import InputError, match_name
from racer.files.faults import Fault
from racer.vehicle.car_spec import ConfiguredPart
from racer.vehicle.constants import DT, TICK_HZ
from racer.vehicle.parts.part_runner import PartHost

_KINDS = {field.name: field.type for field in fields(Signals) if field.type in (float, int, bool)}
_WHEEL_SIGNALS = [f"{wheel}.{name}" for wheel in WHEELS for name in ("speed", "slip", "load", "grip")]
_HULL_SIGNALS = [f"hull.{field.name}" for field in fields(Hull) if field.type is float]
SIGNAL_NAMES = [*_KINDS, "speed_kmh", *_WHEEL_SIGNALS, *_HULL_SIGNALS]
_RANGES = dict.fromkeys(("throttle", "brake", "handbrake", "clutch", "demand", "charge"), (0.0, 1.0)) | {
    "steer": (-1.0, 1.0),
    "rpm": (0.0, 1e5),
    "max_rpm": (1.0, 1e5),
}
_ANY_RANGE = (-1e6, 1e6)


def signal_named(name: str) -> str:
    """The signal that `name` spells. Any other dotted name is another part's channel."""
    owner, dot, _ = name.partition(".")
    return name if dot and owner not in (*WHEELS, "hull") else match_name("signal", name, SIGNAL_NAMES)


def make_signals(given: Mapping[str, float], recorded: Mapping[str, float] | None = None) -> Signals:
    """Signals from values by name, over any `recorded` channels. The rest are 0, but `max_rpm` is 8000."""
    channels = dict(recorded or {})
    signals = Signals(channels=channels)
    for key, value in given.items():
        name = signal_named(key)
        low, high = _RANGES.get(name, _ANY_RANGE)
        if not low <= value <= high:
            raise InputError(f"{value:g} is outside the range {low:g} to {high:g}", key=name)
        if name in _KINDS:
            kind: Any = _KINDS[name]
            setattr(signals, name, kind(value))
        elif name == "speed_kmh":
            signals.speed = value / 3.6
        elif name in _WHEEL_SIGNALS:
            setattr(signals.wheels[WHEELS.index(name[:2])], name[3:], value)
        elif name in _HULL_SIGNALS:
            setattr(signals.hull, name.removeprefix("hull."), value)
        else:
            channels[name] = value
    return signals


def refuse(fault: Fault) -> None:
    """Raise a part's fault as an error, since on a bench there is no race to carry on with."""
    raise InputError(f"the part failed: {fault}")


def hold(host: PartHost, signals: Signals, seconds: float) -> None:
    """Run a part on fixed signals for `seconds`, or for one tick at least."""
    for _ in range(max(1, round(seconds * TICK_HZ))):
        host.run(signals, DT)


def settle(
    configured: ConfiguredPart, signals: Signals, position: str | None = None, car: CarFacts | None = None
) -> PartHost:
    """A fresh part after 1 s of `signals`, in the centre if it fits there."""
    host = PartHost(position or configured.spec.fits[0], configured, car or CarFacts(), refuse)
    hold(host, signals, 1.0)
    return host


def outputs(host: PartHost) -> dict[str, Any]:
    """A part's last command, mode and channels, by name. A field for each wheel becomes `WHEEL.FIELD`."""
    channels = {name: float(host.part.published.get(name, 0)) for name in host.configured.spec.channels}
    command: dict[str, Any] = {}
    for name, value in asdict(host.command).items():
        if host.configured.spec.slot == "controller" and isinstance(value, list | tuple):
            command |= {f"{wheel}.{name}": each for wheel, each in zip(WHEELS, value, strict=True)}
        else:
            command[name] = value
    return {**command, "mode": host.mode, **channels}

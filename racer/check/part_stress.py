"""Runs a part over ordinary and extreme signals, looking for the case that breaks it."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from racer.api import WHEELS, CarFacts, PartSpec, Value
from racer.catalog.probe import make_signals
from racer.catalog.resolve_car import configure_part
from racer.files.faults import PLUGIN_ERRORS, Fault
from racer.vehicle.car_spec import ConfiguredPart
from racer.vehicle.constants import DT
from racer.vehicle.parts.part_runner import PartHost
from racer.vehicle.parts.slots import SLOTS

RANDOM_CASES = 150
TICKS_PER_CASE = 3

_CRUISING = {
    "speed": 20.0,
    "rpm": 4000.0,
    "gear": 3.0,
    "throttle": 0.5,
    "demand": 0.5,
    "input_torque": 300.0,
} | {
    f"{wheel}.{name}": value
    for wheel in WHEELS
    for name, value in (("speed", 20.0), ("load", 3300.0), ("grip", 1.0))
}
_EXTREMES: dict[str, tuple[float, ...]] = (
    dict.fromkeys(("throttle", "brake", "handbrake", "clutch", "demand"), (0.0, 0.3, 1.0))
    | dict.fromkeys(("reverse", "manual"), (0.0, 1.0))
    | dict.fromkeys(("steer", "shift"), (-1.0, 0.0, 1.0))
    | dict.fromkeys(("slip_angle", "steer_angle", "hull.pitch", "hull.roll"), (-1.3, 0.0, 1.3))
    | dict.fromkeys(("accel_x", "accel_y", "hull.side_speed", "hull.climb"), (-40.0, 0.0, 40.0))
    | {"speed": (-25.0, 0.0, 0.01, 90.0), "yaw_rate": (-6.0, 0.0, 6.0), "gear": (-1.0, 0.0, 1.0)}
    | {"rpm": (0.0, 8000.0, 12000.0), "input_torque": (-5000.0, 0.0, 15000.0)}
    | {"speed_difference": (-500.0, 0.0, 500.0), "hull.z": (0.15, 0.8, 30.0)}
    | {f"{wheel}.speed": (-25.0, 0.0, 90.0) for wheel in WHEELS}
    | {f"{wheel}.slip": (-1.0, 0.0, 30.0) for wheel in WHEELS}
    | {f"{wheel}.load": (0.0, 30000.0) for wheel in WHEELS}
)


def _cases() -> list[tuple[str, dict[str, float]]]:
    """The plainest come first, so that a fault is reported in the fewest words."""
    cases = [("at rest, with every signal 0", {}), ("cruising at 20 m/s", _CRUISING)]
    for name, values in _EXTREMES.items():
        cases += [(f"cruising, but with {name}={value:g}", _CRUISING | {name: value}) for value in values]
    random = Random(0)
    for _ in range(RANDOM_CASES):
        mixed = {name: random.choice(_EXTREMES[name]) for name in random.sample(list(_EXTREMES), 6)}
        cases.append(
            (f"cruising, but with {' '.join(f'{k}={v:g}' for k, v in mixed.items())}", _CRUISING | mixed)
        )
    return cases


def _settings(spec: PartSpec) -> Iterator[tuple[str, ConfiguredPart]]:
    """Its defaults, each preset, and each parameter at each end of its range."""
    usual = configure_part(spec)
    yield "", usual
    for preset in spec.presets:
        yield f", preset {preset}", configure_part(spec, preset)
    for name, param in spec.params.items():
        ends: dict[str, tuple[Value, ...]] = {
            "number": (round(param.min), round(param.max)) if param.integer else (param.min, param.max),
            "switch": (False, True),
            "choice": param.choices,
        }
        for value in ends.get(param.kind, ()):
            yield f", {name}={value}", replace(usual, values={**usual.values, name: value})


def sweep(spec: PartSpec) -> tuple[int, list[Fault]]:
    """The number of cases that were run, and each different fault with the first case that raised it."""
    cases = [(words, make_signals(values)) for words, values in _cases()]
    found: dict[tuple[str, int], Fault] = {}
    runs = 0
    for position in spec.fits:
        for setting, configured in _settings(spec):
            faults: list[Fault] = []
            host = PartHost(position, configured, CarFacts(), faults.append)
            words = "on starting"
            for case, signals in () if faults else cases:
                words, runs = case, runs + 1
                for _ in range(TICKS_PER_CASE):
                    host.run(signals, DT)
                if faults:
                    break
            else:
                words = words if faults else "when asked about itself"
                _ask_about_itself(host, faults)
            for fault in faults:
                message = f"{fault.message} [in {position}{setting}, {words}]"
                found.setdefault((fault.file, fault.line), replace(fault, message=message))
    return runs, list(found.values())


def _ask_about_itself(host: PartHost, faults: list[Fault]) -> None:
    """Plots ask an engine for its curve, and the AI asks a chassis how it handles."""
    spec = host.configured.spec
    if spec.slot == "chassis":
        for grip in (0.1, 1.17):
            host.handling(grip)
    elif spec.slot == "engine":
        try:
            for rpm in range(0, 8001, 500):
                SLOTS["engine"].check.coerce(host.part.curve(float(rpm), 8000.0))
        except PLUGIN_ERRORS as error:
            faults.append(Fault.caught(spec.id, error, host.part.curve))

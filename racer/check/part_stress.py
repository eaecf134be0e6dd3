"""Runs a part over ordinary and extreme signals, looking for the case that breaks it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from random import Random

from racer.api import WHEELS, CarFacts, PartSpec, Signals, Value
from racer.catalog.probe import make_signals
from racer.catalog.resolve_car import configure_part
from racer.files.faults import HUNG, PLUGIN_ERRORS, Fault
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
    "shaft_speed": 62.0,
    "charge": 0.6,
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
    | {"shaft_speed": (-300.0, 0.0, 0.01, 1500.0), "charge": (0.0, 0.001, 1.0)}
    | {f"{wheel}.speed": (-25.0, 0.0, 90.0) for wheel in WHEELS}
    | {f"{wheel}.slip": (-1.0, 0.0, 30.0) for wheel in WHEELS}
    | {f"{wheel}.load": (0.0, 30000.0) for wheel in WHEELS}
)


def _cases() -> list[tuple[str, dict[str, float]]]:
    """Return a description and signal values for each test case.

    The simplest cases come first, so that a fault is reported with the shortest description.
    """
    cases = [("at rest, with every signal 0", {}), ("cruising at 20 m/s", _CRUISING)]
    for name, values in _EXTREMES.items():
        cases += [(f"cruising, but with {name}={value:g}", _CRUISING | {name: value}) for value in values]
    random = Random(0)
    for _ in range(RANDOM_CASES):
        mixed = {name: random.choice(_EXTREMES[name]) for name in random.sample(list(_EXTREMES), 6)}
        description = " ".join(f"{name}={value:g}" for name, value in mixed.items())
        cases.append((f"cruising, but with {description}", _CRUISING | mixed))
    return cases


@cache
def _signals() -> list[tuple[str, Signals]]:
    return [(words, make_signals(values)) for words, values in _cases()]


def cruising_signals() -> Signals:
    """Return the signals of a car that cruises at 20 m/s."""
    return make_signals(_CRUISING)


def settings(spec: PartSpec) -> list[tuple[str, ConfiguredPart]]:
    """Return the configurations of a part to test, each with a description.

    They are the defaults, each preset, and each parameter at each end of its range. Text and file parameters
    are not varied, since they have no range and a part may reject what it cannot read.
    """
    usual = configure_part(spec)
    found = [("", usual), *((f", preset {preset}", configure_part(spec, preset)) for preset in spec.presets)]
    for name, param in spec.params.items():
        ends: dict[str, tuple[Value, ...]] = {
            "number": (round(param.min), round(param.max)) if param.integer else (param.min, param.max),
            "switch": (False, True),
            "choice": param.choices,
        }
        for value in ends.get(param.kind, ()):
            found.append((f", {name}={value}", replace(usual, values={**usual.values, name: value})))
    return found


def sweep(spec: PartSpec, published: set[str]) -> tuple[int, list[Fault]]:
    """Run a part through every test case. Return the number of cases run, and the distinct faults.

    Each fault's message names the first case that raised it. The names of the channels that the part
    publishes are added to `published`.
    """
    found: dict[tuple[str, int], Fault] = {}
    runs = 0
    # A controller's position decides only when it runs, so testing one position is enough.
    positions = spec.fits[:1] if spec.slot == "controller" else spec.fits
    for position in positions:
        for setting, configured in settings(spec):
            faults: list[Fault] = []
            host = PartHost(position, configured, CarFacts(), faults.append)
            for words in _stages(host, faults):
                runs += 1
                if faults:
                    message = f"{faults[0].message} [in {position}{setting}, {words}]"
                    found.setdefault((faults[0].file, faults[0].line), replace(faults[0], message=message))
                    if message.startswith(HUNG):
                        return runs, list(found.values())
                    break
            published.update(map(str, host.part.published))
    return runs, list(found.values())


def _stages(host: PartHost, faults: list[Fault]) -> Iterator[str]:
    """Run a part through each step of the stress test, and yield a description after each step.

    The steps are starting, each case of signals, a rescue, and calls to the part's other methods. Errors from
    those calls are appended to `faults`.
    """
    yield "on starting"
    for words, signals in _signals():
        for _ in range(TICKS_PER_CASE):
            host.run(signals, DT)
        yield words
    host.reset(rescue=True)
    yield "on a rescue"
    for words, signals in _signals()[:2]:
        host.run(signals, DT)
        yield f"after a rescue, {words}"
    _call_query_methods(host, faults)
    yield "when asked about itself"


def commands(spec: PartSpec, setting: int = 0, beside_another: bool = False) -> list[str]:
    """Run a new instance of a part on every test case, and return the `repr` of each command it gives.

    `setting` chooses the parameter values, as an index into `settings(spec)`. If `beside_another` is true, a
    second instance runs on different signals before each case, to expose any state that instances share.
    """
    _, configured = settings(spec)[setting]
    cases = [signals for _, signals in _signals()]

    def new_host() -> PartHost:
        return PartHost(spec.fits[0], configured, CarFacts(), lambda fault: None)

    host = new_host()
    other = new_host() if beside_another else None
    given = []
    for signals, opposite in zip(cases, reversed(cases), strict=True):
        if other:
            other.run(opposite, DT)
        given.append(repr(host.run(signals, DT)))
    return given


def _call_query_methods(host: PartHost, faults: list[Fault]) -> None:
    """Call the methods through which the game asks a part about itself, to see whether they fail.

    These are an engine's `curve`, which plots use, and a chassis's `handling`, which the AI uses. Errors are
    collected in `faults`.
    """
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

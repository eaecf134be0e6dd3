"""Runs a part on the signals recorded in one of the game's telemetry files.

A row has the controls of one tick, and the measurements taken after that tick. So during the tick, a part
read the controls of that row and the measurements of the previous row.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from racer.api import WHEELS, CarFacts, Signals
from racer.catalog.probe import hold, make_signals, outputs, raise_fault
from racer.files.errors import InputError
from racer.files.telemetry_reader import TelemetryFile, TelemetryRow
from racer.vehicle.car_spec import ConfiguredPart
from racer.vehicle.constants import DT
from racer.vehicle.parts.part_runner import PartHost

MAX_BYTES = 200_000_000
"""Maximum size of a telemetry file to run a part on, in bytes: about half an hour of driving.

The size is limited because the part's outputs for every row are kept in memory.
"""
_CONTROLS = ("throttle", "brake", "handbrake", "clutch", "steer", "reverse")
_SAME_NAME = (
    "steer_angle",
    "speed",
    "yaw_rate",
    "slip_angle",
    "accel_x",
    "accel_y",
    "rpm",
    "max_rpm",
    "gear",
)
_MEASURED = {
    **{name: name for name in _SAME_NAME},
    **{f"{wheel}.{name}": f"{wheel}.{name}" for wheel in WHEELS for name in ("speed", "slip")},
    **{f"{wheel}.load": f"{wheel}.load_n" for wheel in WHEELS},
    **{f"hull.{name}": name for name in ("z", "pitch", "roll")},
    "demand": "throttle.demand",
    "charge": "battery.charge",
}
"""The name of the telemetry column for each measured signal."""
_MAX_GAP_S = 1.0
"""The longest time between two telemetry rows that counts as continuous driving, in seconds.

After a longer gap, or a step back in time, the part under test is reset.
"""


def is_telemetry(path: Path) -> bool:
    """Return whether a CSV file has the columns that `--telemetry` writes."""
    return not TelemetryFile(path).missing


def _signals(now: TelemetryRow, before: TelemetryRow, position: str, fixed: Mapping[str, float]) -> Signals:
    """Rebuild the input signals that the part at `position` read during one tick of recorded telemetry.

    The driver's controls come from that tick's row, `now`, and the measurements come from the row `before`.
    Values in `fixed` override the recorded ones, by signal name.
    """
    columns = _MEASURED | {
        "input_torque": f"{position}.input_nm",
        "speed_difference": f"{position}.slip",
        "shaft_speed": f"{position}.speed",
    }
    given = {name: before.channels[column] for name, column in columns.items() if column in before.channels}
    # The engine and the motors run after the throttle map, so they read this tick's demand.
    if position.startswith(("engine", "motor")) and "throttle.demand" in now.channels:
        given["demand"] = now.channels["throttle.demand"]
    given |= {name: now.channels[name] for name in _CONTROLS if name in now.channels}
    signals = make_signals(given | dict(fixed), before.channels)
    for name, wheel in zip(WHEELS, signals.wheels, strict=True):
        wheel.surface = before.labels.get(f"{name}.surface", "")
    return signals


def _turn_dials(host: PartHost, row: TelemetryRow, before: TelemetryRow) -> None:
    """Apply the changes to the part's dials that were recorded between the rows `before` and `row`.

    Until its first recorded change, a dial keeps the value that the command line gave it.
    """
    for name, param in host.configured.spec.params.items():
        column = f"{host.position}.dial.{name}"
        value = row.channels.get(column)
        if not param.dial or value is None or value == before.channels.get(column):
            continue
        if param.kind == "choice":
            host.turn(name, param.choices[round(value) % len(param.choices)])
        elif param.kind == "switch":
            host.turn(name, bool(value))
        else:
            host.turn(name, round(value) if param.integer else value)


def probe_telemetry(
    path: Path, configured: ConfiguredPart, position: str, car: CarFacts, fixed: Mapping[str, float]
) -> list[dict[str, Any]]:
    """Run a part on the signals in each row of a telemetry file, and return its outputs for each row.

    Each result also has the row's `time`. If the file has a lock column for `position`, its value is included
    as `recorded_lock`. Values in `fixed` override the recorded signals, by name.
    """
    results: list[dict[str, Any]] = []
    host = None
    before = None
    for row in TelemetryFile(path, MAX_BYTES).rows():
        elapsed = row.channels["time"] - before.channels["time"] if before else 0.0
        if host is None or before is None or not 0 <= elapsed <= _MAX_GAP_S:
            host = PartHost(position, configured, car, raise_fault)
            before = row
            elapsed = DT
        _turn_dials(host, row, before)
        # If ticks were skipped, as in telemetry from a replay, the row's own measurements are nearer in time.
        measured = before if elapsed < 1.5 * DT else row
        try:
            signals = _signals(row, measured, position, fixed)
            hold(host, signals, elapsed)
        except InputError as error:
            raise InputError(error.problem, path, row.line, error.key) from None
        result = {"time": row.channels["time"]}
        if f"{position}.lock" in row.channels:
            result["recorded_lock"] = row.channels[f"{position}.lock"]
        results.append(result | outputs(host))
        before = row
    if not results:
        raise InputError("found no row of numbers", path)
    return results

"""Runs a part through the game's own telemetry.

A row holds the controls of one tick, and what was measured after it. So in that tick a part read the controls
of that row, and the measurements of the row before.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from racer.api import WHEELS, CarFacts, Signals
from racer.catalog.probe import hold, make_signals, outputs, refuse
from racer.files.errors import InputError
from racer.files.telemetry_reader import TelemetryFile, TelemetryRow
from racer.vehicle.car_spec import ConfiguredPart
from racer.vehicle.constants import DT
from racer.vehicle.parts.part_runner import PartHost

MAX_BYTES = 200_000_000
"""About half an hour of telemetry. The results of every row are held in memory."""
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
"""The column that each measured signal comes from."""
_MAX_GAP_S = 1.0
"""A longer gap between rows, or a step back in time, starts the part afresh."""


def is_telemetry(path: Path) -> bool:
    """Whether a file has the columns that `--telemetry` writes, and so is no table of signals."""
    return not TelemetryFile(path).missing


def _signals(now: TelemetryRow, before: TelemetryRow, position: str, fixed: Mapping[str, float]) -> Signals:
    columns = _MEASURED | {"input_torque": f"{position}.input_nm", "speed_difference": f"{position}.slip"}
    columns["shaft_speed"] = f"{position}.speed"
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
    """Repeat the driver's turns. Until the first, a dial stays where the flags put it."""
    for name, param in host.configured.spec.params.items():
        column = f"{host.position}.dial.{name}"
        value = row.channels.get(column)
        if not param.dial or value is None or value == before.channels.get(column):
            continue
        if param.kind == "choice":
            host.turn(name, param.choices[round(value) % len(param.choices)])
        else:
            host.turn(
                name, bool(value) if param.kind == "switch" else round(value) if param.integer else value
            )


def probe_telemetry(
    path: Path, configured: ConfiguredPart, position: str, car: CarFacts, fixed: Mapping[str, float]
) -> list[dict[str, Any]]:
    """One part's outputs at each row in turn, with the row's `time` and any `recorded_lock`."""
    results: list[dict[str, Any]] = []
    host, before = None, None
    for row in TelemetryFile(path, MAX_BYTES).rows():
        elapsed = row.channels["time"] - before.channels["time"] if before else 0.0
        if host is None or before is None or not 0 <= elapsed <= _MAX_GAP_S:
            host, before, elapsed = PartHost(position, configured, car, refuse), row, DT
        _turn_dials(host, row, before)
        try:
            # Where ticks were left out, as from a replay, a row's own measurements are the nearer in time.
            signals = _signals(row, before if elapsed < 1.5 * DT else row, position, fixed)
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

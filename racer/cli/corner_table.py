"""Prints a comparison of two laps, corner by corner, as a table or as JSON."""

from typing import Any

from racer.cli.printing import print_lines
from racer.cli.tables import print_table
from racer.race.time_format import format_gap, format_time, time_gap
from racer.replay.lap_comparison import ComparedCorner, CornerPass, LapComparison
from racer.vehicle.constants import KMH

_SPEED_KEYS = ("entry_kmh", "slowest_kmh", "exit_kmh")


def print_corners(comparison: LapComparison, a_name: str, b_name: str) -> None:
    """Print which laps A and B are, and then a row for each corner and one for the whole lap."""
    print_lines(
        f"A  {format_time(comparison.a.time)}  {a_name}", f"B  {format_time(comparison.b.time)}  {b_name}"
    )
    headings = ["Corner", ">From, m", ">Entry", ">Slowest", ">Exit", ">A loses, s", ""]
    rows = [_row(corner) for corner in comparison.corners]
    rows.append(["Lap", "", "", "", "", format_gap(time_gap(comparison.a.time, comparison.b.time)), ""])
    print_table(headings, rows)
    print_lines("Speeds are A / B, in km/h.")


def _row(corner: ComparedCorner) -> list[str]:
    speeds = [
        f"{KMH * a:.0f} / {KMH * b:3.0f}" for a, b in zip(corner.a.speeds, corner.b.speeds, strict=True)
    ]
    words = {"A": corner.a.mishap_words, "B": corner.b.mishap_words}
    notes = "; ".join(f"{letter}: {', '.join(own)}" for letter, own in words.items() if own)
    return [corner.section.name, f"{corner.section.from_m:.0f}", *speeds, format_gap(corner.delta_s), notes]


def corners_json(comparison: LapComparison) -> dict[str, Any]:
    """Return the keys `delta_s` and `corners`. A delta is A's time less B's."""
    corners = [
        {
            "name": corner.section.name,
            "from_m": round(corner.section.from_m, 2),
            "to_m": round(corner.section.to_m, 2),
            "delta_s": round(corner.delta_s, 4),
            "a": _pass_json(corner.a),
            "b": _pass_json(corner.b),
        }
        for corner in comparison.corners
    ]
    return {"delta_s": round(comparison.delta_s, 4), "corners": corners}


def _pass_json(driven: CornerPass) -> dict[str, Any]:
    data: dict[str, Any] = {"time_s": round(driven.time, 4)}
    data |= {key: round(KMH * speed, 2) for key, speed in zip(_SPEED_KEYS, driven.speeds, strict=True)}
    if mishaps := driven.mishaps:
        data |= mishaps._asdict() | {"off_road_s": round(mishaps.off_road_s, 2)}
    return data

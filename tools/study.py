"""Compares centre differentials and throttle maps, and rewrites docs/reference/findings.md."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from racer.cli.lab.number_format import format_stats, format_value
from racer.cli.process_setup import make_output_safe
from racer.lab.car_under_test import CarUnderTest
from racer.lab.comparison import compare, seeds_from
from racer.lab.dyno import engine_runs
from racer.lab.experiment import Experiment
from racer.lab.plots import plot_comparison, plot_dyno
from racer.lab.stats import SampleStats
from racer.lab.workers import Workers

DOCS = Path(__file__).resolve().parent.parent / "docs"
PAGE = DOCS / "reference" / "findings.md"
CAR = CarUnderTest("wrc", shipped_only=True)
CENTRES = {"wrc_active": "stock", "open": "open", "split_shaft": "split_shaft"}
"""The columns that compare centre differentials: each heading, and its variant of the car."""
MAPS = {"airflow": "stock", "linear": "linear"}
"""The columns that compare throttle maps: each heading, and its variant of the car."""
REMAPPED = {
    "wrc_active": "stock",
    **{key: f"center.{key}" for key in ("steering_contribution=0", "throttle_threshold=0.5")},
    "split_shaft": "split_shaft",
}
"""The columns that retune the active centre: each heading, and its variant of the car."""
LEVELS = {"tarmac": "col_des_aigles", "gravel": "pine_hollow"}
LAP_SEEDS = 10


class StudyRow(NamedTuple):
    """One row of a table: a manoeuvre on which the variants of the car are compared."""

    label: str
    manoeuvre: str
    conditions: Mapping[str, object]
    metric: str | None = None
    """Name of the metric to show, or None for the manoeuvre's first."""
    plot: str = ""
    """File name, without suffix, of the plot to write in docs/images, or "" for no plot."""


def on_both_surfaces(
    label: str, manoeuvre: str, metric: str | None = None, plot: str = "", **conditions: object
) -> list[StudyRow]:
    """Return a row on tarmac and a row on gravel. Only the gravel row is plotted."""
    return [
        StudyRow(
            f"{surface.capitalize()}, {label}",
            manoeuvre,
            {"level": level, **conditions} if manoeuvre == "lap" else {"surface": surface, **conditions},
            metric,
            plot if surface == "gravel" else "",
        )
        for surface, level in LEVELS.items()
    ]


def turn_in(label: str, speed: float, steer: float, pedal: float, plot: str = "") -> list[StudyRow]:
    """Return the rows for a step of `steer` degrees at `speed` km/h. A negative `pedal` is the brake."""
    return on_both_surfaces(label, "step-steer", plot=plot, speed_kmh=speed, steer_deg=steer, pedal=pedal)


TABLES: dict[str, tuple[Mapping[str, str], list[StudyRow]]] = {
    "turn-in": (
        CENTRES,
        [
            *turn_in("15 km/h and 35°, coasting", 15, 35, 0, "lab_turn_in"),
            *turn_in("30 km/h and 20°, coasting", 30, 20, 0),
            *turn_in("70 km/h and 6°, coasting", 70, 6, 0),
            *turn_in("70 km/h and 6°, half brake", 70, 6, -0.5),
            *turn_in("45 km/h and 11°, half throttle", 45, 11, 0.5),
        ],
    ),
    "exit": (
        CENTRES,
        [
            *on_both_surfaces("full throttle", "power-exit", plot="lab_exit"),
            *on_both_surfaces("half throttle", "power-exit", pedal=0.5),
        ],
    ),
    "laps": (
        CENTRES,
        [
            *on_both_surfaces("rally", "lap", plot="lab_lap"),
            *on_both_surfaces("tidy", "lap", driver="tidy"),
            *on_both_surfaces("keys", "lap", driver="sliding"),
        ],
    ),
    "why": (
        REMAPPED,
        [
            *turn_in("turn-in at 15 km/h, °", 15, 35, 0),
            *on_both_surfaces("exit at half throttle, s", "power-exit", pedal=0.5),
            *on_both_surfaces("lap, s", "lap"),
        ],
    ),
    "maps": (
        MAPS,
        [
            *on_both_surfaces("100 m at full throttle, s", "launch"),
            *on_both_surfaces("100 m at half throttle, s", "launch", pedal=0.5),
            *on_both_surfaces("wheelspin at half throttle, km/h", "launch", "wheelspin_kmh", pedal=0.5),
            *on_both_surfaces("exit at half throttle, s", "power-exit", plot="lab_maps_exit", pedal=0.5),
            *on_both_surfaces("lap, s", "lap"),
            *on_both_surfaces("lap on keys, s", "lap", driver="sliding"),
        ],
    ),
}


def table_row(row: StudyRow, variants: Mapping[str, str], workers: Workers) -> str:
    """Run a row's comparison, and return its Markdown: the first variant's value, then each change."""
    test_cars = (replace(CAR.variant(text), label=name) for name, text in variants.items())
    experiments = [Experiment.of(row.manoeuvre, test_car, row.conditions) for test_car in test_cars]
    comparison = compare(experiments, seeds_from(0, LAP_SEEDS if row.manoeuvre == "lap" else 1), workers)
    if row.plot:
        plot_comparison(DOCS / "images" / f"{row.plot}.png", comparison)
    metric = experiments[0].manoeuvre.metric(row.metric)
    first = SampleStats.of(comparison.columns[0].values(metric))
    changes = (
        format_stats(comparison.change(column, metric), signed=True) for column in comparison.columns[1:]
    )
    return f"| {row.label} | {format_value(first.mean if first else None)} | {' | '.join(changes)} |"


def main() -> None:
    """Run the comparisons, and rewrite the page's tables and plots. This takes a few minutes."""
    make_output_safe()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=TABLES, help="a table to rewrite; by default, all")
    wanted = parser.parse_args().only or list(TABLES)
    page = PAGE.read_text(encoding="utf-8")
    with Workers() as workers:
        for name in wanted:
            variants, rows = TABLES[name]
            head = [
                f"| | {' | '.join(f'`{each}`' for each in variants)} |",
                "|---" * (len(variants) + 1) + "|",
            ]
            table = "\n".join([*head, *(table_row(row, variants, workers) for row in rows)])
            print(table, end="\n\n", flush=True)
            page = re.sub(rf"(<!-- {name} -->\n)(\|.*\n)*", rf"\g<1>{table}\n", page)
    dyno_runs = [
        run for name in ("airflow", "linear") for run in engine_runs(CAR.variant(name), (0.25, 0.5, 1.0))
    ]
    plot_dyno(DOCS / "images" / "lab_dyno.png", "Dyno: Kestrel WRC", dyno_runs)
    PAGE.write_text(page, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()

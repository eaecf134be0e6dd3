"""Records how the shipped parts, the physics and the AI behave at this `HANDLING_VERSION`.

A test compares the current behaviour with this snapshot, because lap records rely on that version number.
"""

import argparse
import json
from math import fsum, isclose
from pathlib import Path

from racer.api.specs import RACE_SLOTS
from racer.catalog.catalog import Catalog
from racer.catalog.fingerprint import HANDLING_VERSION
from racer.cli.process_setup import make_output_safe
from racer.sim import Simulation
from racer.testing import DT
from tools.releases.commands import temporary_home
from tools.releases.folder import RELEASES, ReleaseFolder, as_json
from tools.releases.inputs import law_cases
from tools.releases.surface import describe_law

SNAPSHOT = Path(__file__).resolve().parents[1] / "tests" / "career" / "handling_snapshot.json"
RELEASE = ReleaseFolder(RELEASES / "c1d7a59")
"""The release whose user-made cars and level are driven, since the shipped ones may be retuned."""
RACE_S = 14.0
TOLERANCE = 1e-4


def _law_totals() -> dict[str, float]:
    """Return the sum of each output of each car part, over the release's sequences of signals."""
    signals = RELEASE.read("inputs")["signals"]
    totals = {}
    for case_name, case in law_cases():
        for output, values in describe_law(case, signals).items():
            totals[f"{case_name}: {output}"] = _total(values)
    return {name: total for name, total in totals.items() if total}


def _total(value: object) -> float:
    if isinstance(value, dict):
        return _total(list(value.values()))
    if isinstance(value, list | tuple):
        return fsum(map(_total, value))
    return abs(value) if isinstance(value, int | float) else 0.0


def _race(car: str, driver: str | None = None, mode: str | None = None) -> dict[str, float]:
    """Return where a short race on autopilot ends, with its score and the channels of its driver or mode."""
    sim = Simulation(level="my_circuit", car=car, driver=driver, mode=mode, laps=2, speed=15)
    frame = sim.step(ticks=round(RACE_S / DT))
    names = [name for name in frame if name.startswith(("driver.", "mode.", "score"))]
    return {name: frame[name] for name in ("x", "y", "speed", "distance", *names)}


def behaviour() -> dict[str, float]:
    """Return figures that change when a shipped part, the physics or the AI does."""
    with temporary_home():
        figures = _law_totals()
    with temporary_home(RELEASE):
        races = {car: _race(car) for car in ("my_gravel", "my_rally", "my_hover")}
        for part in Catalog(shipped_only=True).parts.values():
            if part.slot in RACE_SLOTS:
                races[part.id] = _race("my_gravel", **{part.slot: part.id})
    for race, values in races.items():
        figures |= {f"{race}: {name}": value for name, value in values.items()}
    return figures


def changed_figures(recorded: dict[str, float], figures: dict[str, float]) -> list[str]:
    """Return the names of the recorded figures that differ now."""
    return [
        name
        for name, value in recorded.items()
        if not isclose(value, figures.get(name, 0.0), rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    ]


def main() -> None:
    """Rewrite the snapshot. Refuse if behaviour has changed but `HANDLING_VERSION` has not."""
    make_output_safe()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.parse_args()
    figures = behaviour()
    if SNAPSHOT.exists():
        recorded = json.loads(SNAPSHOT.read_text(encoding="utf-8"))
        changed = changed_figures(recorded["figures"], figures)
        if changed and recorded["handling"] == HANDLING_VERSION:
            parser.error(f"{changed[0]} has changed, so raise HANDLING_VERSION first")
    text = json.dumps(as_json({"handling": HANDLING_VERSION, "figures": figures}), indent=0)
    SNAPSHOT.write_text(text + "\n", encoding="utf-8", newline="\n")
    print(f"Wrote {SNAPSHOT}")


if __name__ == "__main__":
    main()

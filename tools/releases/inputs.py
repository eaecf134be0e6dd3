"""The command lines, signals and controls with which a new snapshot is taken.

Each release keeps its own copy in `inputs.json`, so a change here leaves older snapshots valid.
"""

from collections.abc import Iterator
from random import Random

from racer.api import WHEELS
from racer.api.specs import RACE_SLOTS
from racer.testing import DT
from tools.releases.commands import run_json
from tools.releases.comparison import Json

_BRAKING = "braking --car my_rally --speed 10"
_FAULT = "--fit center=my_diff --set center.fail=true"
COMMANDS = [
    "race --headless --car my_rally --level my_stage --opponents 0",
    f"race --headless --car my_rally --level my_stage --opponents 0 --at 0 {_FAULT}",
    "race --headless --car no_such_car",
    "replay replays/field.replay --headless",
    *(f"list {kind}" for kind in ("parts", "tyres", "cars", "levels", "setups", "modes", "challenges")),
    "list plugins",
    "rerun replays/hover.replay --headless",
    "race --headless --car my_rally --level my_stage --opponents 0 --mode drift --driver pursuit",
    "challenge thin_ice --headless --fit rear=spool",
    "show my_diff",
    *(f"probe {part}" for part in ("open", "linear", "sine_engine", "sequential", "hover_cross")),
    "check cars/my_rally.toml",
    "check broken.toml --as car",
    "new-plugin my_new_plugin --dir new",
    "pack new/my_new_plugin -o packed.zip",
    "install packed.zip",
    "uninstall my_new_plugin",
    "import-track line.csv -o imported.toml",
    "generate-track --seed 1 --length 500 -o generated.toml",
    f"lab run {_BRAKING} {_FAULT}",
    f"lab compare {_BRAKING} open spool --seeds 2 --jobs 1",
    "lab compare replays/field.replay replays/split_screen.replay",
    f"lab sweep {_BRAKING} car.brake_bias=0.6,0.7 --seeds 2 --jobs 1",
    f"lab tune {_BRAKING} --vary car.brake_bias=0.6,0.7 --trials 1 --jobs 1 -o tuned.toml",
    "lab dyno --car my_rally --pedals 1",
    "lab map wrc_active --steps 2",
]
FILES = {"broken.toml": "format = 1\nno_such_key = 1\n", "line.csv": "x,y\n0,0\n80,0\n160,20\n240,20\n"}
EVENT_RACES = [
    "race --headless --car my_rally --level my_stage --opponents 0",
    # Neither car obeys its driver, so the hits and the rescues do not depend on how well the AI drives.
    "race --headless --car my_sledge --rival my_parked_sledge --level my_circuit --opponents 3 --at 28",
]
SURFACES = ["tarmac", "gravel", "snow"]
PHASES = [
    {"seconds": 1.75, "controls": {"throttle": 1.0}},
    {"seconds": 1.0, "controls": {"throttle": 0.6, "steer": 0.5}},
    {"seconds": 0.25, "controls": {"handbrake": 1.0, "steer": -0.6}},
    {"seconds": 0.5, "controls": {"throttle": 0.8, "steer": -0.3}},
    {"seconds": 0.25, "controls": {"brake": 0.6}},
]
SEEDS = (1, 2, 3)
STEPS = 10
SIGNAL_RANGES = {
    "steer": (-1, 1),
    "steer_angle": (-0.5, 0.5),
    "yaw_rate": (-1.2, 1.2),
    "slip_angle": (-0.6, 0.6),
    "accel_x": (-8, 8),
    "accel_y": (-9, 9),
    "rpm": (900, 8000),
    "demand": (0, 1),
    "input_torque": (-400, 1500),
    "speed_difference": (-12, 12),
    "shaft_speed": (-20, 300),
    "charge": (0, 1),
    "hull.z": (0.3, 1.6),
    "hull.pitch": (-0.15, 0.15),
    "hull.roll": (-0.15, 0.15),
    "hull.side_speed": (-6, 6),
    "hull.climb": (-2, 2),
    "hull.pitch_rate": (-0.5, 0.5),
    "hull.roll_rate": (-0.5, 0.5),
}
PRESSED_SHARES = {"throttle": 0.7, "brake": 0.3, "handbrake": 0.2, "clutch": 0.15}
"""The share of the steps in which each control is pressed."""


def _signal_sequence(seed: int) -> list[Json]:
    """Return random steps of signals. Seed 1 is slow and reverses, 2 shifts by hand, and 3 is fast."""
    random = Random(seed)
    steps = []
    for _ in range(STEPS):
        step: Json = {name: random.uniform(*span) for name, span in SIGNAL_RANGES.items()}
        for name, share in PRESSED_SHARES.items():
            step[name] = min(1.0, random.uniform(0, 1.4)) if random.random() < share else 0.0
        speed = random.uniform(-3, 6 * seed**2 - 1)
        step["speed"] = speed
        step["gear"] = random.randint(1, 5)
        step["reverse"] = 1 if speed < 0 else 0
        step["manual"] = 1 if seed == SEEDS[1] else 0
        step["shift"] = random.choice((-1, 0, 0, 1, 1)) if step["manual"] else 0
        for wheel in WHEELS:
            slip = random.uniform(-0.2, 0.4)
            step |= {f"{wheel}.slip": slip, f"{wheel}.speed": speed * (1 + slip)}
            step |= {f"{wheel}.load": random.uniform(1500, 5000), f"{wheel}.grip": random.uniform(0.4, 1.3)}
        seconds = DT if step["shift"] else random.choice((0.025, 0.1, 0.4))
        steps.append({"seconds": seconds} | {name: round(value, 3) for name, value in step.items()})
    return steps


def _other_values(part: str, params: Json) -> Json:
    """Return parameter values that differ from the defaults, to reach behaviour that a default turns off."""
    random = Random(part)
    values = {}
    for name, param in params.items():
        default = param["default"]
        if param["kind"] == "number":
            value = default + 0.3 * (random.uniform(param["min"], param["max"]) - default)
            values[name] = round(value) if param["integer"] else round(value, 4)
        elif param["kind"] == "switch":
            values[name] = not default
        elif param["kind"] == "choice":
            values[name] = next(choice for choice in param["choices"] if choice != default)
    return values


def law_cases() -> Iterator[tuple[str, Json]]:
    """Yield a name and the arguments of `racer.testing.fit` for each way in which a shipped part is tried."""
    for row in run_json("list", "parts"):
        # A driver or a mode reads no signals, so it has no law to record.
        if row["slot"] in RACE_SLOTS:
            continue
        part = row["id"]
        shown = run_json("show", part)
        case = {"part": part, "position": row["positions"][0]}
        yield part, case
        if len(row["positions"]) > 1:
            yield f"{part} at {row['positions'][-1]}", case | {"position": row["positions"][-1]}
        for preset in shown["presets"]:
            yield f"{part}:{preset}", case | {"preset": preset}
        if values := _other_values(part, shown["params"]):
            yield f"{part} with other values", case | {"params": values}


def new_inputs(handling_cars: list[str]) -> Json:
    """Return the content of a new release's `inputs.json`."""
    return {
        "commands": COMMANDS,
        "files": FILES,
        "event_races": EVENT_RACES,
        "handling": {"cars": handling_cars, "surfaces": SURFACES, "phases": PHASES},
        "laws": dict(law_cases()),
        "signals": [_signal_sequence(seed) for seed in SEEDS],
    }

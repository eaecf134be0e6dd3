"""Races whose every result must be the same in both builds. As a script, it prints them as JSON."""

import json
import math
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np

from racer.api import Controls
from racer.compiled import is_compiled
from racer.sim import Simulation

from support.builders import catalog, write_plugin

DIFF = "return DiffCommand(lock=0.5, capacity_nm=90.0, {})".format
RAY = "signals.hull.ray({}); return super().update(signals, dt)".format
SEEN = "self.types = [type(v).__name__ for v in vars(signals).values()]; return super().update(signals, dt)"

ACCEPTED = [
    ("center", "return DiffCommand(lock=1, capacity_nm=90, split=1, disconnect=1, declutch=0)"),
    ("center", DIFF("disconnect=np.float64(signals.speed) > 2, declutch=None, damping_nm_s=np.int8(3)")),
    ("rear", DIFF("speed_ratio=np.float32(1.1), torque_cut=Fraction(1, 3), brake_first_nm=True")),
    ("rear", "return type('Own', (DiffCommand,), {})(lock=0.5, capacity_nm=9.0)"),
    ("rear", "copy.deepcopy(signals); pickle.dumps((signals, self.car)); " + SEEN),
    ("rear", "assert isinstance(self.params, Params) and not hasattr(self.params, 'x'); " + SEEN),
    ("gearbox", "return GearCommand(gear=1.0, ratio=2, engagement=True)"),
    ("gearbox", "return GearCommand(gear=np.int64(2), ratio=np.float16(2.1))"),
    ("throttle", "return ThrottleCommand(demand=1)"),
    ("engine", "return EngineCommand(full_torque_nm=300, closed_torque_nm=0)"),
    ("motor_rear", "return MotorCommand(torque_nm=np.float32(99.9), efficiency=1)"),
    ("controller", "return ControllerCommand(throttle=1, shift=1.0, brake_nm=np.arange(4), rear_steer=1)"),
    ("controller", "return ControllerCommand(brake_release=(0.5, 0.0, 0.0, 1.0), steer=np.float32(0.1))"),
    ("chassis", RAY("[0, 1, 0], 3, np.array([0, 0, -1], np.float32)")),
    ("chassis", RAY("np.float32([0.1, 0.2, 0.3]), Fraction(5, 2)")),
    ("chassis", "return ChassisCommand(forces=[[np.ones(3, np.float32), [1, 2, 9000]]], airborne=1)"),
    ("chassis", "return ChassisCommand(forces=[({0: 0, 1: 0, 2: 0}.keys(), range(9000, 9003))])"),
    ("chassis", "return ChassisCommand(thrust_n=4000, attitude=[0, np.float32(0.1)], attitude_rate=3)"),
    ("chassis", "self.kept = signals.copy(); copy.deepcopy(self.kept).hull.ray((0, 0, 0), 2); " + SEEN),
    ("driver", "return Controls(throttle=1, steer=dt.steer_for(np.float32(0.01)), reverse=0, shift=0.0)"),
    ("driver", "return Controls(throttle=dt.ahead(np.float32(9.1)).left_m / 9, rescue=np.bool_(0))"),
    ("mode", "signals.player.score += signals.road_at(Fraction(7, 3)).x; signals.player.add_penalty(1)"),
]
FAULTY = [
    ("center", "return 1 / 0"),
    ("center", "return self.params.gone"),
    ("center", "return self.update(signals, dt)"),
    ("center", "signals.speed = 1"),
    ("center", "pass"),
    ("center", DIFF("split='1'")),
    ("center", DIFF("split=None")),
    ("center", DIFF("disconnect=np.ones(2)")),
    ("center", DIFF("unknown=1")),
    ("center", "self.published = [1]; return super().update(signals, dt)"),
    ("center", "self.published['x'] = 'a'; return super().update(signals, dt)"),
    ("center", "self.published['x'] = 10**400; return super().update(signals, dt)"),
    ("gearbox", "return GearCommand(gear=100, ratio=1.0)"),
    ("controller", "return ControllerCommand(brake_nm=[1.0])"),
    ("chassis", RAY("(0, 0, 0), 99")),
    ("chassis", RAY("(0, 0, 0), None")),
    ("chassis", RAY("(0, 0, 0), 'far'")),
    ("chassis", RAY("(0, 0), 1")),
    ("chassis", RAY("(0, 0, 1j), 1")),
    ("chassis", "return ChassisCommand(forces=[(1, 2)])"),
    ("driver", "dt.ahead('far')"),
    ("driver", "dt.steer_for(float('nan'))"),
    ("mode", "signals.player.add_penalty('long')"),
    ("mode", "signals.player.road_ahead(None)"),
]
SLOT_AT = {"center": "differential", "rear": "differential", "motor_rear": "motor"}
IMPORTS = "import copy, pickle, numpy as np; from fractions import Fraction; "


def outcome(sim, ticks, controls=None):
    """The hash, the faults, and the last frame with the type of each value."""
    frame = sim.step(controls, ticks)
    faults = [(fault.message, Path(fault.file).name, fault.line) for fault in sim.faults]
    return [sim.state_hash(), faults, repr([*frame.items()]), dict(frame.labels)]


def with_plugin(folder, position, body):
    slot = SLOT_AT.get(position, position)
    plugin = write_plugin(folder, body=IMPORTS + body, slot=slot)
    if slot == "driver":
        source = plugin / "diff.py"
        source.write_text(source.read_text("utf-8").replace("signals, dt):", "frame, dt, _):"), "utf-8")
    choice = {slot: "mine"} if slot in ("driver", "mode") else {"fit": [f"{position}=mine"]}
    return outcome(Simulation(plugins=[plugin], car="hover" if slot == "chassis" else "wrc", **choice), 60)


def cars():
    """Each car with a rival, on a level of its own: on autopilot, and then into whatever is there."""
    found = {}
    for car, level in zip(catalog().cars, list(catalog().levels)[::-1], strict=False):
        sim = Simulation(car=car, level=level, opponents=1, assists="sport")
        found[car] = [outcome(sim, 600)]
        state = sim.save_state()
        for turn in range(6):
            found[car].append(
                outcome(sim, 90, Controls(throttle=1.0, steer=math.sin(turn), rescue=turn == 4))
            )
        sim.load_state(state)
        found[car].append(outcome(sim, 60))
    return found


def odd_controls():
    sim = Simulation(assists="arcade", speed=10)
    return [
        outcome(sim, 30, Controls(throttle=1, steer=np.float32(0.3), reverse=0, rescue=None)),
        outcome(sim, 30, Controls(brake=Fraction(1, 3), manual=np.bool_(1), shift=1.0, dial=np.int64(1))),
        outcome(sim, 30, Controls(throttle=math.nan, steer=-9, handbrake=True, rescue=1)),
    ]


def everything(folder):
    plugins = {
        kind: [with_plugin(folder / f"{kind}{number}", *case) for number, case in enumerate(cases)]
        for kind, cases in (("accepted", ACCEPTED), ("faulty", FAULTY))
    }
    return {"compiled": is_compiled(), "cars": cars(), "controls": odd_controls(), **plugins}


if __name__ == "__main__":
    print(json.dumps(everything(Path(sys.argv[1]))))

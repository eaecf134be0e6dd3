"""What a plugin's driver and mode can do to a race, and what happens when they fail."""

import pickle

import pytest

from racer.api import Controls
from racer.sim import Simulation
from racer.testing import run_race

from support.race_plugins import COUNTING_DRIVER, COUNTING_MODE, oval, sprint, write_race_part


def finish(sim):
    while not sim.finished:
        sim.step(ticks=12)
    return sim.result


def race_with(folder, body, seconds=30, **more):
    plugin = write_race_part(folder, "mode", body)
    return run_race(seconds, mode="my_mode", plugin=plugin, **{"level": sprint(folder)} | more)


def test_a_driver_is_asked_30_times_a_second_and_a_shift_acts_once(tmp_path):
    body = COUNTING_DRIVER.replace("throttle=", "manual=True, shift=int(self.count == 10), throttle=")
    plugin = write_race_part(tmp_path, "driver", body)
    run = run_race(1, driver="my_driver", set=["driver.gain=0.75"], level=sprint(tmp_path), plugin=plugin)
    assert [run.frames[-1][name] for name in ("driver.count", "throttle", "gear")] == [30, 0.75, 2]


def test_a_score_adds_up_until_the_time_limit(tmp_path):
    run = race_with(tmp_path, COUNTING_MODE, level=oval(tmp_path))
    assert (run.result["time"], run.result["score"], run.hud.texts) == (3, 1.5, ["90 updates"])
    assert run.frames[29]["time_left"] == pytest.approx(2)


@pytest.mark.parametrize(("ranking", "position"), [("high", 1), ("low", 2)])
def test_the_score_decides_the_order(tmp_path, ranking, position):
    body = COUNTING_MODE.replace("high", ranking).replace("limit_s=3", "limit_s=0.5")
    assert race_with(tmp_path, body, opponents=1).result["position"] == position


def test_a_car_that_has_laps_to_do_is_retired_at_the_time_limit(tmp_path):
    result = race_with(tmp_path, "def rules(self, race): return ModeRules(laps=1, time_limit_s=0.5)").result
    assert (result["finished"], result["reason"]) == (False, "out of time") and "score" not in result


def test_interval_starts_time_each_car_from_its_own_start_with_its_penalties(tmp_path):
    body = """
def rules(self, race):
    return ModeRules(laps=1, start_interval_s=2)

def update(self, race, dt):
    if any(event.kind == "finish" and event.player for event in race.events):
        race.player.add_penalty(10, "late")
"""
    alone, second = (race_with(tmp_path, body, opponents=n) for n in (0, 1))
    assert second.frames[29]["start_in"] == pytest.approx(1) and abs(second.frames[58]["speed"]) < 0.1
    assert second.result["time"] == pytest.approx(alone.result["time"], abs=0.3)
    assert second.result["time"] == pytest.approx(second.result["laps"][0] + 10, abs=1e-3)
    assert (second.result["position"], second.result["penalty_reason"]) == (2, "late")


def test_a_car_that_waits_to_start_is_not_in_the_way(tmp_path):
    body = "def rules(self, race): return ModeRules(laps=1, start_interval_s=60)"
    plugins = [write_race_part(tmp_path, "mode", body)]
    sim = Simulation(level=sprint(tmp_path), mode="my_mode", opponents=1, plugins=plugins)
    events = [event for _ in range(5) if sim.step(ticks=120) for event in sim.events]
    assert [event.kind for event in events if event.car == 0][:2] == ["lap", "finish"]


@pytest.mark.parametrize(
    ("slot", "body", "words"),
    [
        ("driver", "def update(self, frame, road, dt): 1 / 0", "ZeroDivisionError"),
        ("driver", "def update(self, frame, road, dt): pass", "must return a Controls"),
        (
            "driver",
            "def update(self, frame, road, dt): return Controls(steer=float('nan'))",
            "Controls.steer",
        ),
        ("mode", "def rules(self, race): return ModeRules(laps=0)", "ModeRules.laps"),
        ("mode", "def rules(self, race): return ModeRules(laps=1, ranking='best')", "ModeRules.ranking"),
        ("mode", "def update(self, race, dt): race.player.score = float('inf')", "score"),
        ("mode", COUNTING_MODE.replace("self.publish", "assert race.time < 1; self.publish"), "Assertion"),
    ],
)
def test_a_fault_names_the_part_and_the_race_goes_on_to_the_finish(tmp_path, slot, body, words):
    plugin = write_race_part(tmp_path, slot, body)
    sim = Simulation(level=sprint(tmp_path), plugins=[plugin], **{slot: f"my_{slot}"})
    result = finish(sim)
    (fault,) = sim.faults
    assert fault.part == f"my_{slot}" and words in fault.message and fault.file.endswith("law.py")
    assert result["finished"] and len(result["laps"]) == 1 and "score" not in result


def test_drawing_cannot_change_the_race(tmp_path):
    with pytest.raises(AssertionError, match=r"only in update\(\)"):
        race_with(tmp_path, "def draw(self, canvas, race, car): car.score += 1", 0.1)


def test_a_state_holds_both_and_loads_into_another_simulation(tmp_path):
    write_race_part(tmp_path, "driver", COUNTING_DRIVER)
    plugins = [write_race_part(tmp_path, "mode", COUNTING_MODE).parent]
    first, second = (
        Simulation(level=oval(tmp_path), driver="my_driver", mode="my_mode", plugins=plugins) for _ in "12"
    )
    first.step(ticks=50)
    state = first.save_state()
    first.autopilot()
    ahead = first.step(ticks=60)
    for sim in (second, first):
        sim.load_state(pickle.loads(pickle.dumps(state)))
        again = sim.step(ticks=60)
        assert dict(again) == dict(ahead) and sim.faults == []
    assert first.state_hash() == second.state_hash() and ahead["score"] > 0


@pytest.mark.parametrize("car", ["wrc", "hover"])
def test_the_pursuit_driver_laps_at_the_speed_of_its_formula(tmp_path, car):
    run = run_race(driver="pursuit", car=car, level=oval(tmp_path))
    assert run.result["finished"] and run.result["wall_hits"] == run.result["rescues"] == 0
    slower = run_race(0.1, driver="pursuit", car=car, level=oval(tmp_path), set=["driver.cornering=0.35"])
    ratio = slower.frames[0]["driver.target_kmh"] / run.frames[0]["driver.target_kmh"]
    assert ratio == pytest.approx(0.5**0.5, rel=0.03)


def test_elimination_drops_the_last_car_at_each_deadline_and_parking_loses(tmp_path):
    times = ["mode.first_s=5", "mode.interval_s=2"]
    run = run_race(
        script=lambda frame: Controls(brake=1),
        mode="elimination",
        opponents=2,
        level=oval(tmp_path),
        set=times,
    )
    assert [event.time for event in run.events if event.kind == "retire"] == pytest.approx([5, 7], abs=0.04)
    assert [(row["score"], row["finished"]) for row in run.results] == [(2, True), (1, False), (0, False)]
    assert (run.result["position"], run.result["reason"]) == (3, "eliminated")

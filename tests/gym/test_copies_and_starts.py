"""Copying an environment, loading a state into it, and starting away from the grid."""

from copy import deepcopy

import numpy as np
import pytest
from pytest import approx

from racer.sim import InputError, Simulation

from support.builders import ring, write_plugin


def play(env, action, steps):
    """Return all that each step gives, in a form that can be compared."""
    results = [env.step(action) for _ in range(steps)]
    return [(seen.tolist(), *rest) for seen, *rest in results]


@pytest.mark.parametrize(("pedal", "ending"), [(1, "finish"), (-1, "stopped")])
def test_rewards_and_the_ending_repeat_after_loading_a_state(make, pedal, ending):
    env = make(ticks=60)
    env.reset(seed=1)
    play(env, [0, pedal, 0], 2)
    state = env.sim.save_state()
    first = play(env, [0, pedal, 0], 16)
    assert first[0][-1]["ending"] == "" and first[-1][-1]["ending"] == ending
    for _ in range(2):
        env.sim.load_state(state)
        assert play(env, [0, pedal, 0], 16) == first


@pytest.mark.parametrize(("agent", "action"), [("driver", [0.2, 1, 0]), ("center", [0.5, -0.5])])
def test_a_copy_steps_and_resets_as_the_original_does(make, agent, action):
    env = make(ring(40.0), agent=agent, opponents=1, assists="arcade", start="random")
    env.reset(seed=3)
    play(env, action, 10)
    twin = deepcopy(env)
    assert play(twin, action, 10) == play(env, action, 10)
    assert twin.sim.state_hash() == env.sim.state_hash()
    assert twin.reset()[1] == env.reset()[1]


def test_a_copy_of_a_simulation_has_its_own_notes_and_the_same_faults(make, tmp_path):
    sim = make(plugins=[write_plugin(tmp_path, body="1 / 0")], fit=["rear=mine"]).sim
    sim.step(ticks=10)
    sim.notes["seen"] = [1]
    twin = deepcopy(sim)
    twin.notes["seen"].append(2)
    assert sim.notes["seen"] == [1] and twin.faults == sim.faults != []
    assert dict(twin.step(ticks=10)) == dict(sim.step(ticks=10))


def test_a_random_start_is_seeded_and_lasts_one_episode(make):
    env = make(ring(40.0))
    starts = [env.reset(seed=seed, options={"start": "random"})[1]["distance"] for seed in (*range(8), 0)]
    assert starts[0] == starts[-1] and len(set(starts)) == 8 and np.ptp(starts) > 125
    assert env.reset()[1]["distance"] < 0


@pytest.mark.parametrize("route", [None, ring(40.0)])
def test_the_field_drives_on_from_the_last_start_and_is_paid_only_for_driving(make, route):
    env = make(route, length=200, agent="center", opponents=2, speed=10.0)
    last_m = env.sim.last_start_m
    seen, info = env.reset(seed=0, options={"start": np.float64(last_m)})
    assert info["distance"] == approx(last_m) and seen[8:10] == approx([0, 0], abs=0.02)
    assert env.sim.frame["speed"] == approx(10) and env.sim.frame["position"] == 3
    earned = sum(step[1] for step in play(env, [0, 0], 15))
    assert 8 < earned < 16 and env.sim.result["rescues"] == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"strat": "random"}, "did you mean 'start'"),
        ({"start": "anywhere"}, "random"),
        ({"start": True}, "metres from 0 to"),
        ({"start": float("nan")}, "metres from 0 to"),
        ({"start": 5000}, "metres from 0 to"),
        ("random", "expected a dict"),
    ],
)
def test_a_bad_option_is_explained_and_leaves_the_episode_alone(make, options, words):
    env = make()
    env.step([0, 1, 0])
    before = env.sim.state_hash()
    with pytest.raises(InputError, match=words):
        env.reset(options=options)
    assert env.sim.state_hash() == before


def test_a_simulation_refuses_a_start_that_is_off_its_route(make, tmp_path):
    for start_m in (-1, 5000, "far"):
        with pytest.raises(InputError, match="start_m"):
            make().sim.restart(start_m=start_m)
    (tmp_path / "field.toml").write_text("format = 1", encoding="utf-8")
    field = Simulation(level=tmp_path / "field.toml", laps=None)
    with pytest.raises(InputError, match="no route"):
        field.restart(start_m=0)

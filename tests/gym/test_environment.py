"""`Difflock-v0`: Gymnasium's contract, rewards that cheating does not win, and the training example."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pytest import approx

from racer.api import Controls
from racer.gym import DifflockEnv
from racer.sim import InputError, Simulation

from support.builders import cli_json, ring, write_plugin

EXAMPLE = Path(__file__).parents[2] / "examples" / "train_center.py"


def episode(env, policy, seed=0):
    """The return, and what ended it."""
    (seen, _), total, over = env.reset(seed=seed), 0.0, False
    while not over:
        seen, reward, terminated, truncated, info = env.step(policy(seen))
        assert seen in env.observation_space and not (terminated and truncated)
        total, over = total + reward, terminated or truncated
    return total, info["ending"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("agent", ["driver", "center"])
def test_check_env_passes_without_warnings(make, agent):
    check_env(make(agent=agent, start="random", render_mode="rgb_array"))


def test_a_seed_is_the_races_seed_and_decides_the_episodes_after_it(make, tmp_path):
    env = make(agent="center", opponents=1, assists="arcade", seconds=0.5)

    def after(*seeds):
        return [episode(env, lambda seen: [0.2, -0.3], seed) and env.sim.state_hash() for seed in seeds]

    first = after(7, None, None)
    assert after(7, None, None) == first and len({*first, *after(8)}) == 4
    again, fresh = (Simulation(level=tmp_path / "levels/sprint.toml", opponents=1, seed=s) for s in (1, 7))
    again.step(ticks=30), again.restart(np.int64(7))
    assert (
        dict(again.step(ticks=60)) == dict(fresh.step(ticks=60)) and again.state_hash() == fresh.state_hash()
    )


@pytest.mark.slow
def test_a_vector_under_spawn_gives_what_one_environment_does(make):
    env = make(agent="center")
    vector = gymnasium.make_vec(env.spec, 2, vectorization_mode="async", vector_kwargs={"context": "spawn"})
    vector.reset(seed=[3, 4]), env.reset(seed=4)
    for _ in range(5):
        both, one = vector.step(np.array([[1, 1], [0, -0.5]])), env.step([0, -0.5])
    vector.close()
    assert (both[0][1] == one[0]).all() and both[1][1] == one[1] != both[1][0]


def test_it_needs_no_pygame_and_names_its_extra():
    code = """import sys
sys.modules["pygame"] = sys.modules["gymnasium"] = None
try: import racer.gym
except ImportError as error: print(error)
del sys.modules["gymnasium"]
import racer.gym
env = racer.gym.DifflockEnv(render_mode="rgb_array")
env.reset(), env.step([0, 1, 0]), env.close()"""
    assert "`gym` extra" in subprocess.check_output([sys.executable, "-c", code], text=True)


def test_actions_reach_the_car_and_the_road_is_seen_from_it(make):
    env = make(ring(40.0), agent="center")
    seen, _ = env.reset(seed=0)
    # On a circle, the bearing of a point is half the angle of the arc to it.
    assert seen[-2:] == approx([80 / 40 / 2, 20 / 40], abs=0.08) and abs(seen[9]) < 0.01
    env.step([0.0, -9.0])
    assert [env.sim.frame[f"center.{name}"] for name in ("lock", "capacity_nm", "split")] == [0.5, 62.5, 0]
    env = make()
    env.step([0.5, -0.25, 0.75])
    assert [env.sim.frame[name] for name in ("steer", "throttle", "brake", "handbrake")] == [
        0.5,
        0,
        0.25,
        0.5,
    ]


def test_a_quicker_finish_earns_more(make):
    env = make(seconds=20)
    quick, time = episode(env, lambda seen: [0, 1, 0]), env.sim.result["time"]
    slow = episode(env, lambda seen: [0, 0.4, 0])
    assert quick[1] == slow[1] == "finish" and quick[0] > 1.1 * slow[0]
    assert quick[0] / slow[0] == approx(env.sim.result["time"] / time, rel=0.03)


def test_sitting_still_and_going_backwards_earn_nothing(make):
    assert episode(make(), lambda seen: [0, -1, 0]) == (approx(0, abs=0.01), "stopped")
    total, _ = episode(make(ring(40.0), speed=-10.0, seconds=1), lambda seen: [0, 0, 0])
    assert total < -4


def test_leaning_on_a_wall_loses_to_steering(make):
    env = make(ring(40.0), seconds=8, assists="arcade")
    steered, _ = episode(env, lambda seen: [3 * seen[10], 17 - 30 * seen[0], 0])
    assert env.sim.result["wall_hits"] == 0
    rammed, _ = episode(env, lambda seen: [0, 1, 0])
    assert env.sim.result["wall_hits"] > 0 and rammed < min(0.6 * steered, env.sim.frame["distance"])


def test_a_short_cut_ends_the_episode_and_earns_only_the_road_before_it(make):
    points = [[0, 0], [50, 0], [100, 0], [112, 12], [100, 24], [50, 24], [-30, 24]]
    env = make({"closed": False, "width_m": 8, "verge_m": 30, "points": points})
    total, ending = episode(env, lambda seen: [3 * (0.9 - env.sim.frame["heading"]), 0.6, 0])
    assert ending == "short_cut" and total < 30


def test_a_rescue_ends_the_episode_at_a_loss(make, monkeypatch):
    env = make(agent="center", length=200, speed=20.0)
    for _ in range(10):
        env.step([0, 0])
    step = env.sim.step
    monkeypatch.setattr(env.sim, "step", lambda _, ticks: step(Controls(rescue=True), ticks))
    _, reward, terminated, _, info = env.step([0, 0])
    assert reward < 0 and terminated and info["ending"] == "rescue"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"agent": "drivr"}, "did you mean 'driver'"),
        ({"channels": {"sped": 1}}, "did you mean 'speed'"),
        ({"seconds": 0}, "seconds"),
        ({"render_mode": "human"}, "render_mode.*rgb_array"),
        ({"start": "randon"}, "did you mean 'random'"),
        ({"laps": 2}, "takes seconds instead"),
        ({"agent": "center", "fit": ["center=open"]}, "no other can be fitted"),
    ],
)
def test_a_bad_argument_is_explained(arguments, words):
    with pytest.raises(InputError, match=words):
        DifflockEnv(**arguments)


def test_a_bad_action_is_refused_and_a_plugins_fault_is_not_silent(make, tmp_path):
    env = make(plugins=[write_plugin(tmp_path, body="1 / 0")], fit=["rear=mine"])
    for action in ([0, 1], [0, np.nan, 0]):
        with pytest.raises(InputError, match="steer, pedal, handbrake"):
            env.step(action)
    with pytest.warns(UserWarning, match="mine: ZeroDivisionError"):
        env.step([0, 1, 0])


def test_the_example_saves_a_plugin_that_races_as_its_agent_did(make, tmp_path, monkeypatch):
    env, level, folder = make(agent="center"), tmp_path / "levels/sprint.toml", tmp_path / "learned"
    monkeypatch.setattr("sys.argv", ["train", str(folder), f"--level={level}", "--rounds=1", "--seconds=0.5"])
    runpy.run_path(EXAMPLE, run_name="__main__")
    race = cli_json(
        "race", "--headless", "--opponents=0", "--level", level, "--plugins", folder, "--fit=center=learned"
    )
    assert race["results"][0]["finished"] and not race["faults"]

    policy = json.loads((folder / "policy.json").read_text())
    weights = np.array(policy["weights"])
    assert weights.any()
    # With constant terms alone, it makes no difference that the plugin acts in every tick.
    weights[:, 1:] = 0
    (folder / "policy.json").write_text(json.dumps(policy | {"weights": weights.tolist()}))
    episode(env, lambda seen: weights[:, 0])
    sim = Simulation(level=level, plugins=[folder], fit=["center=learned"])
    frame = sim.step(ticks=round(env.sim.frame["time"] * 120))
    assert all(
        frame[name] == approx(env.sim.frame[name]) for name in ("x", "center.capacity_nm", "center.split")
    )

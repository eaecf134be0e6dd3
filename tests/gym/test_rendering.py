"""`render_mode="rgb_array"`: each environment draws its own race, and drawing changes nothing."""

import subprocess
import sys
from copy import deepcopy

import gymnasium
import numpy as np
import pytest

from support.builders import ring

SLIDE = [1, 1, 0]


def film(env, steps=8):
    frames = []
    for _ in range(steps):
        env.step(SLIDE)
        frames.append(env.render())
    return np.array(frames)


def test_pictures_follow_the_race_and_change_no_result(make):
    shown, hidden = (make(ring(40.0), speed=15.0, opponents=1, render_mode="rgb_array") for _ in range(2))
    frames = film(shown)
    for _ in frames:
        hidden.step(SLIDE)
    assert frames.shape == (8, 360, 640, 3) and frames.dtype == np.uint8
    assert (frames[0] != frames[-1]).mean() > 0.3 and (shown.render() == frames[-1]).all()
    assert shown.sim.state_hash() == hidden.sim.state_hash()


@pytest.mark.slow
def test_a_picture_is_of_its_own_race_after_a_reset_a_load_a_copy_or_a_close(make):
    env = make(ring(40.0), speed=15.0, render_mode="rgb_array")
    other = make(render_mode="rgb_array")
    env.reset(seed=0)
    state = env.sim.save_state()
    start = env.render()
    twin = deepcopy(env)
    first = film(env, 5)
    assert (other.render() != start).mean() > 0.3
    other.close()
    assert (twin.render() == start).all()
    for go_back in (lambda: env.sim.load_state(state), lambda: env.reset(seed=0)):
        go_back()
        assert (env.render() == start).all()
        assert np.abs(film(env, 5).astype(int) - first).mean() < 0.1


def test_the_frame_rate_is_one_frame_for_each_step(make):
    assert make(ticks=4).metadata["render_fps"] == 30 and make().metadata["render_fps"] == 15


def test_rendering_with_no_mode_warns(make):
    with pytest.warns(UserWarning, match="rgb_array"):
        assert make().render() is None


@pytest.mark.long
def test_each_process_of_a_vector_renders_its_own_race(make):
    env = make(ring(40.0), start="random", render_mode="rgb_array")
    vector = gymnasium.make_vec(env.spec, 2, vectorization_mode="async", vector_kwargs={"context": "spawn"})
    vector.reset(seed=[3, 4])
    env.reset(seed=4)
    frames = vector.render()
    vector.close()
    assert (frames[1] == env.render()).all() and (frames[0] != frames[1]).mean() > 0.3


@pytest.mark.long
def test_rendering_after_pygame_has_quit_names_the_cause():
    code = """import pygame, racer.sim
sim = racer.sim.Simulation(level="millpond")
sim.render(), pygame.quit(), sim.step()
try: sim.render()
except RuntimeError as error: print(error)"""
    assert "after pygame.quit()" in subprocess.check_output([sys.executable, "-c", code], text=True)

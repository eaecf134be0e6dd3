"""The shipped cars and driver aids when the car goes backwards."""

import pytest

from racer.api import Controls
from racer.sim import Simulation


@pytest.fixture
def wet(tmp_path):
    path = tmp_path / "wet.toml"
    arena = "[[-400, -50], [400, -50], [400, 50], [-400, 50]]"
    path.write_text(f'format = 1\nname = "Wet"\nground = "wet"\nrelief_m = 0\narena = {arena}\n')
    return path


@pytest.mark.parametrize("car", ["electric", "rally1"])
def test_a_car_with_a_motor_reverses_about_as_fast_as_any_other(wet, car):
    frame = Simulation(level=wet, car=car, laps=None).step(Controls(throttle=1, reverse=True), 900)
    assert 50 < -3.6 * frame["speed"] < 75


@pytest.mark.parametrize("car", ["wrc", "classic", "front_drive"])
def test_abs_shortens_a_backwards_stop(wet, car):
    def stop_m(*fit):
        sim = Simulation(level=wet, car=car, laps=None, speed=-15, fit=list(fit))
        start = sim.frame["x"]
        while sim.step(Controls(brake=1, reverse=True), 3)["ground_speed"] > 0.3:
            pass
        return abs(sim.frame["x"] - start)

    assert stop_m("controller=abs") < stop_m()

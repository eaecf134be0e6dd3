from itertools import pairwise

import pytest
from pytest import approx

from racer.testing import drive, fit

from support.builders import VehicleRig, build, plain


@pytest.mark.parametrize("surface", ["tarmac", "gravel", "snow"])
def test_it_goes_up_through_the_gears_without_hunting(surface):
    gears = [frame["gear"] for frame in VehicleRig(build(), plain(surface)).run(16, throttle=1)]
    assert gears == sorted(gears)
    assert gears[0] == 1 and gears[-1] >= 5


def test_it_comes_down_to_first_and_never_stalls():
    rig = VehicleRig(build(), speed=40)
    rig.run(2, throttle=0.3)
    frames = rig.run(8, brake=0.7)
    assert all(after["gear"] <= before["gear"] for before, after in pairwise(frames))
    assert (frames[-1]["gear"], frames[-1]["speed"]) == approx((1, 0), abs=0.01)
    assert min(frame["rpm"] for frame in frames) > 900
    assert frames[-1]["rpm"] == approx(1200, rel=0.02)


def test_it_does_not_creep_at_idle():
    assert abs(VehicleRig(build()).run(3)[-1]["x"]) < 0.001


def test_it_reverses_from_rest_and_while_rolling_back():
    for speed in (0, -3):
        assert VehicleRig(build(), speed=speed).run(2, throttle=0.5, reverse=True)[-1]["speed"] < -6


def test_it_waits_in_neutral_if_asked_for_reverse_at_speed():
    assert fit("sequential").run(reverse=True, speed=20).ratio == 0


def test_manual_holds_its_gear_and_follows_the_lever():
    bench = fit("sequential")
    assert bench.run(manual=True, rpm=8000, speed=30, gear=1).gear == 1
    assert [bench.run(0, manual=True, shift=1).gear for _ in range(7)] == [2, 3, 4, 5, 6, 6, 6]
    assert bench.run(manual=True).ratio == approx(1.08)
    assert [bench.run(0, manual=True, shift=-1).gear for _ in range(8)] == [5, 4, 3, 2, 1, 0, -1, -1]


@pytest.mark.parametrize(
    ("rpm", "pedal", "engagement"), [(1200, 0, 0), (6000, 0, 1), (6000, 1, 0), (1200, 0.25, 0.75)]
)
def test_the_pedal_overrides_the_automatic_clutch(rpm, pedal, engagement):
    assert fit("sequential").run(rpm=rpm, clutch=pedal).engagement == engagement


def test_wheelspin_on_the_handbrake_does_not_change_up():
    frames = drive(1.5, speed=30, surface="gravel", throttle=1, handbrake=1)
    assert max(frame["gear"] for frame in frames) == frames[0]["gear"]

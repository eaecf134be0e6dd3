"""Every shipped car and part, at work."""

import math

import pytest
from pytest import approx

from racer.race.ai.driver import AiDriver
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig

from support.builders import VehicleRig, build, catalog, level, mean, plain, run_out, shipped_level, solo

ROUTES = [name for name in catalog().levels if shipped_level(name).route]
FITTINGS = [
    (spec.id, position)
    for spec in catalog().parts.values()
    if spec.slot not in ("chassis", "driver", "mode")
    for position in spec.fits
]
BENDS = level(
    route={"closed": False, "surface": "gravel", "points": [[0, 0], [50, 0], [75, 25], [100, 50], [130, 50]]}
)


# Each level gets a third of the cars, in rotation. tools/soak.py and tools/fields.py go further.
PAIRS = [
    (car, name) for a, car in enumerate(catalog().cars) for b, name in enumerate(ROUTES) if (a + b) % 3 == 0
]


@pytest.mark.long
@pytest.mark.parametrize(("car", "name"), PAIRS)
def test_every_car_finishes_and_every_level_is_finished(car, name):
    track = shipped_level(name)
    race = run_out(solo(track, AiDriver(), car=build(car=car, surface=track.main_surface)))
    assert race.competitors[0].finish_time and race.competitors[0].rescues == 0 and race.faults == []


@pytest.mark.long
@pytest.mark.parametrize(("part", "position"), FITTINGS)
def test_every_part_works_in_each_position_that_it_allows(part, position):
    race = run_out(solo(BENDS, AiDriver(), car=build(f"{position}={part}", surface="gravel")))
    assert race.competitors[0].finish_time < 13 and race.competitors[0].wall_hits == 0 and race.faults == []


@pytest.mark.long
def test_every_kind_of_car_can_share_a_race():
    cars = list(catalog().cars)
    race = run_out(
        RaceConfig(
            catalog=catalog(),
            level=shipped_level("millpond"),
            car="hover",
            rules=Rules(1),
            opponents=len(cars),
            rivals=cars,
        ).start()
    )
    assert {competitor.entry.spec.id for competitor in race.competitors if competitor.finish_time} == set(
        cars
    )


@pytest.mark.parametrize(("car", "quickest", "slowest"), [("wrc", 3.0, 4.0), ("rx", 1.9, 2.6)])
def test_time_to_100_kmh(car, quickest, slowest):
    frames = VehicleRig(build(car=car)).run(4, throttle=1)
    assert quickest < next(frame["time"] for frame in frames if frame["speed"] > 100 / 3.6) < slowest


def test_the_wrc_car_tops_out_at_its_rev_limit_in_sixth():
    geared = 7500 / 60 * math.tau / (1.2 * 4.1) * 0.32
    assert VehicleRig(build()).run(15, throttle=1)[-1]["speed"] == approx(geared, rel=0.02)


@pytest.mark.parametrize(("car", "kw"), [("wrc", 283), ("rally2", 210), ("rx", 440)])
def test_peak_power(car, kw):
    frame = VehicleRig(build(car=car)).run(0.1)[-1]
    revs = range(0, int(frame["max_rpm"]), 50)
    assert max(frame.spares.torque(rpm).full_torque_nm * rpm * math.tau / 60e3 for rpm in revs) == approx(
        kw, rel=0.03
    )


@pytest.mark.parametrize(
    ("car", "driven", "idle"), [("front_drive", "front", "rear"), ("classic", "rear", "front")]
)
def test_two_wheel_drive_cars_drive_one_axle(car, driven, idle):
    frames = VehicleRig(build(car=car), plain("gravel")).run(2, throttle=1, steer=0.2)
    assert mean(frames, f"{driven}.input_nm") > 800 and mean(frames, f"{idle}.input_nm") == 0

"""A car in the air clears what is on the ground, but no wall."""

import math

import pytest

from racer.api import Controls
from racer.race.physics_world import CLEARING_HEIGHT_M
from racer.race.rules import FREE_DRIVE
from racer.vehicle.constants import DT

from support.builders import build, field, plain

SPEED, GRAVITY = 30.0, 9.81


def fly(height, track, flier=0, car="wrc"):
    """A car crosses x = 0 at the top of an arc. Returns its speed 6 m later, and the parked car's."""
    session = field(
        track, [(build(car=car if slot == flier else "wrc"), None) for slot in range(2)], FREE_DRIVE
    )
    flying, parked = (session.race.competitors[slot].vehicle for slot in (flier, 1 - flier))
    parked.place(0, 0 if not (track.file.props or track.file.barriers) else 30, math.pi / 2)
    rise_s = 6 / SPEED
    flying.place(-6, 0, 0, SPEED)
    flying.z, flying.climb = height - GRAVITY * rise_s**2 / 2, GRAVITY * rise_s
    for _ in range(round(2 * rise_s / DT)):
        session.step({0: Controls(), 1: Controls()})
    return flying.vx, math.hypot(parked.vx, parked.vy)


@pytest.mark.parametrize("flier", [0, 1])
@pytest.mark.parametrize("height", [0.3, 0.8, 1.25, 1.4, 2.0, 5.0])
def test_it_clears_a_car_only_above_its_roof(height, flier):
    # The bodies first touch 3 m before the top of the arc, where it is 5 cm lower.
    speed, knocked = fly(height, plain(), flier)
    if height - GRAVITY * (3 / SPEED) ** 2 / 2 > CLEARING_HEIGHT_M:
        assert speed > 0.98 * SPEED and knocked < 0.01
    else:
        assert speed < 0.6 * SPEED and knocked > 2


def test_it_clears_a_bale_but_not_a_wall_or_a_tree():
    bale, tree = (plain(props=[{"kind": kind, "at": [0, 0]}]) for kind in ("bale", "tree"))
    assert fly(0.5, bale)[0] < fly(3, bale)[0] - 0.5 and fly(3, bale)[0] == fly(3, plain())[0]
    assert fly(5, tree)[0] < 1 and fly(5, plain(barriers=[{"points": [[0, -9], [0, 9]]}]))[0] < 1


def test_a_hovering_craft_does_not_pass_over_a_car():
    session = field(plain(), [(build(car="hover"), None), (build(), None)], FREE_DRIVE)
    craft, car = (each.vehicle for each in session.race.competitors)
    craft.place(-30, 0, 0, SPEED)
    car.place(0, 0, 0)
    for _ in range(round(1.3 / DT)):
        session.step({0: Controls(), 1: Controls()})
    assert car.x > craft.x


def test_a_car_that_lands_on_another_is_pushed_off_it_gently():
    session = field(plain(), [(build(), None)] * 2, FREE_DRIVE)
    upper, lower = (each.vehicle for each in session.race.competitors)
    lower.place(0, 0, 0)
    upper.place(0.3, 0.2, 0)
    upper.z = 3.0
    for _ in range(round(1.2 / DT)):
        session.step({0: Controls(), 1: Controls()})
        assert math.hypot(upper.vx, upper.vy) < 2
    assert math.hypot(upper.x - lower.x, upper.y - lower.y) > 1.7

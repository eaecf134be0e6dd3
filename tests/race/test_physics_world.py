"""The bodies' motion, and the short cut that a lone car takes past the search for contacts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from racer.api import Controls
from racer.vehicle.factory import make_vehicle
from racer.vehicle.rigid_body import RigidBody

from support.builders import VehicleRig, build, level

CONES = [{"kind": "cone", "at": [x, y]} for x in (-12, 0, 12) for y in (-12, -6, 6, 12)]
YARD = level(ground="tarmac", arena=[[-20, -20], [20, -20], [20, 20], [-20, 20]], props=CONES)


def test_a_steady_force_moves_a_body_one_step_late():
    body, steps, dt = RigidBody(2.0, 4.0), 10, 0.1
    for _ in range(steps):
        body.force_x, body.force_y, body.torque = 6.0, -2.0, 8.0
        body.integrate(dt)
    moved = steps * (steps - 1) / 2 * dt * dt
    assert body.motion == approx((3 * moved, -moved, 2 * moved, 3.0, -1.0, 2.0))
    body.integrate(dt)
    assert (body.vx, body.vy, body.spin) == approx((3.0, -1.0, 2.0))


@pytest.mark.long
@settings(max_examples=8)
@given(st.floats(0, 6.3), st.floats(5, 60), st.floats(-1, 1))
def test_a_lone_car_hits_just_what_it_would_with_a_search_in_every_tick(heading, speed, steer):
    lone, searched = rigs = [VehicleRig(build(), YARD, speed, heading=heading) for _ in range(2)]
    searched.world.add(far := make_vehicle(build(), YARD.ground, print))
    far.place(500.0, 500.0, 0.0)
    touched = False
    for tick in range(600):
        for rig in rigs:
            rig.step(Controls(throttle=1.0, steer=steer if tick > 300 else 0.0))
        touched |= bool(lone.world.scrapes)
    assert touched and lone.car.body.motion == approx(searched.car.body.motion, abs=1e-6)
    assert lone.world.loose_motions == [approx(each, abs=1e-6) for each in searched.world.loose_motions]

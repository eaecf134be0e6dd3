import pytest
from pytest import approx

from racer.api import LOCKED_NM
from racer.testing import fit


@pytest.mark.parametrize(("torque", "capacity", "lock"), [(1000, 290, 0.5), (0, 40, 0.5), (-1000, 140, 0.2)])
def test_clutch_lsd_follows_its_ramps(torque, capacity, lock):
    command = fit("clutch_lsd").run(input_torque=torque)
    assert (command.capacity_nm, command.lock) == approx((capacity, lock))


def test_an_axle_is_always_an_even_split_for_the_locking_percentage():
    assert fit("clutch_lsd", {"split": 0.1}, position="rear").run().lock == approx(0.5)


def test_open_has_no_clutch_and_spool_never_lets_go():
    assert fit("open").run(input_torque=900, speed_difference=50).capacity_nm == 0
    spool = fit("spool").run(handbrake=1)
    assert (spool.capacity_nm, spool.disconnect) == (LOCKED_NM, False)


@pytest.mark.parametrize(("handbrake", "released"), [(0, False), (0.5, False), (0.6, True)])
def test_split_shaft_is_locked_until_the_handbrake(handbrake, released):
    command = fit("split_shaft").run(handbrake=handbrake)
    assert (command.disconnect, command.capacity_nm) == (released, 0 if released else LOCKED_NM)


@pytest.mark.parametrize(("torque", "capacity", "lock"), [(1000, 250, 0.5), (0, 0, 0.5), (-1400, 200, 2 / 7)])
def test_torsen_capacity_makes_its_bias_ratio(torque, capacity, lock):
    command = fit("torsen").run(input_torque=torque)
    assert (command.capacity_nm, command.lock) == approx((capacity, lock))


@pytest.mark.parametrize(("slip", "lock"), [(0, 0), (10, 0.25), (-10, 0.25), (90, 1)])
def test_viscous_lock_grows_with_slip(slip, lock):
    command = fit("viscous").run(speed_difference=slip)
    assert (command.lock, command.damping_nm_s, command.capacity_nm) == (lock, 10, 400)

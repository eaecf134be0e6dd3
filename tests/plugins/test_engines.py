import math

import pytest
from pytest import approx

from racer.testing import fit


@pytest.mark.parametrize(
    ("rpm", "full", "closed"),
    [(0, 120, -10), (2000, 284.58, -18.75), (5000, 400, -44.59), (8000, 284.58, -80)],
)
def test_sine_engine_worked_values(rpm, full, closed):
    command = fit("sine_engine").run(rpm=rpm)
    assert (command.full_torque_nm, command.closed_torque_nm) == approx((full, closed), abs=0.01)


@pytest.mark.parametrize(("rpm", "full"), [(0, 100), (1000, 100), (2000, 200), (3000, 300), (9000, 300)])
def test_table_engine_reads_between_its_points(rpm, full):
    bench = fit("table_engine", {"torque_nm": [[1000, 100], [3000, 300]]})
    assert bench.run(rpm=rpm).full_torque_nm == approx(full)


FLAT = {"torque_nm": [[0, 400]], "turbo_lag_s": 1.0, "unboosted_share": 0.5}


def test_with_no_lag_a_flat_table_is_constant_torque_and_has_no_boost_gauge():
    bench = fit("table_engine", {"torque_nm": [[0, 400]]})
    assert {bench.run(0, rpm=rpm, demand=1).full_torque_nm for rpm in (0, 3000, 8000)} == {400}
    assert bench.part.published == {}


@pytest.mark.parametrize(("rpm", "seconds"), [(4000, 1.0), (8000, 0.5)])
def test_boost_builds_with_its_time_constant(rpm, seconds):
    torque = fit("table_engine", FLAT).run(seconds, rpm=rpm, demand=1).full_torque_nm
    assert torque == approx(200 + 200 * (1 - math.exp(-1)))


@pytest.mark.parametrize(("anti_lag", "rpm", "full"), [(0, 5000, 200), (0.8, 5000, 360), (0.8, 1200, 200)])
def test_anti_lag_keeps_boost_off_the_throttle_but_not_at_idle(anti_lag, rpm, full):
    bench = fit("table_engine", FLAT | {"anti_lag": anti_lag})
    bench.run(5, rpm=rpm, demand=1)
    assert bench.run(4, rpm=rpm).full_torque_nm == approx(full, abs=0.1)


def generated(**params):
    part = fit("generated_engine", params).part
    return {rpm: part.curve(rpm, 12000).full_torque_nm for rpm in range(0, 12001, 100)}


@pytest.mark.parametrize("choke", ["intake_choke_rpm", "exhaust_choke_rpm", "restrictor_choke_rpm"])
def test_moving_a_choke_moves_the_peak(choke):
    free, choked = generated(), generated(**{choke: 4000})
    assert max(choked, key=choked.get) < max(free, key=free.get) - 800


def test_generated_torque_scales_with_displacement_and_pressure():
    assert generated()[0] == approx(125 * 2 * 0.45)
    assert generated(displacement_l=4)[5000] == approx(2 * generated()[5000])
    assert generated(boost_bar=2)[3000] == approx(2 * generated()[3000])


def test_past_a_restrictor_power_is_level():
    curve = generated(restrictor_choke_rpm=5000, intake_choke_rpm=20000, exhaust_choke_rpm=20000)
    assert 8000 * curve[8000] == approx(10000 * curve[10000], rel=0.02)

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

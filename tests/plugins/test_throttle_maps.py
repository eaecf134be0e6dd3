import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from racer.testing import fit

from support.builders import VehicleRig, build


@pytest.mark.parametrize(
    ("throttle", "rpm", "params", "demand"),
    [
        (0, 0, {}, 0),
        (0.01, 0, {}, 1),
        (0, 4000, {}, 0),
        (0.5, 2000, {}, 1),
        (0.5, 8000, {}, 0.5),
        (0.5, 9000, {}, 0.5),
        (0.25, 4000, {}, 0.5359),
        (0.25, 4000, {"exponent": 1, "dropoff": 2}, 0.25),
    ],
)
def test_airflow_worked_values(throttle, rpm, params, demand):
    assert fit("airflow", params).run(throttle=throttle, rpm=rpm).demand == approx(demand, abs=1e-4)


@given(st.floats(0, 1), st.floats(0, 9000))
def test_linear_is_the_pedal_and_airflow_is_never_less(throttle, rpm):
    assert fit("linear").run(0, throttle=throttle, rpm=rpm).demand == throttle
    assert throttle <= fit("airflow").run(0, throttle=throttle, rpm=rpm).demand <= 1


def test_the_aggressive_preset_sheds_more_at_high_revs():
    usual, aggressive = (
        fit("airflow", preset=p).run(throttle=0.5, rpm=7500).demand for p in (None, "aggressive")
    )
    assert aggressive < 0.6 * usual


@pytest.mark.parametrize(
    ("throttle", "rpm", "demand"),
    [(0, 0, 0), (1, 0, 1), (0.5, 0, 0.75), (0.5, 4000, 0.585), (0.375, 9000, 0.25)],
)
def test_pedal_table_reads_between_its_cells(throttle, rpm, demand):
    assert fit("pedal_table").run(throttle=throttle, rpm=rpm).demand == approx(demand)


def test_at_half_throttle_in_one_gear_airflow_fades_and_linear_does_not():
    def demands(part):
        frames = VehicleRig(build(f"throttle={part}", "gearbox=sequential"), speed=11).run(
            1.2, throttle=0.5, manual=True
        )[30:]
        assert frames[-1]["rpm"] > frames[0]["rpm"] + 1000
        return [frame["throttle.demand"] for frame in frames]

    assert set(demands("linear")) == {0.5}
    fading = demands("airflow")
    assert fading == sorted(fading, reverse=True) and fading[-1] < fading[0] - 0.2

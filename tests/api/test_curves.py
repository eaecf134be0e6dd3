import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from racer.api import Curve, Frame, Params, Table


def test_a_curve_is_straight_between_points_and_level_beyond():
    curve = Curve([(0, 1), (2, 5), (4, 3)])
    assert [curve(x) for x in (-1, 0, 1, 2, 3, 4, 9)] == [1, 1, 3, 5, 4, 3, 3]
    assert Curve([(3, 7)])(0) == 7


@given(st.floats(0, 3), st.floats(0, 10))
def test_a_table_reproduces_a_product(x, y):
    assert Table([0, 1, 3], [0, 10], [[0, 0, 0], [0, 10, 30]])(x, y) == approx(x * y, abs=1e-9)


def test_bad_shapes_are_refused():
    with pytest.raises(ValueError, match="must rise, but 1 follows 2"):
        Curve([(2, 0), (1, 0)])
    with pytest.raises(ValueError, match="2 rows"):
        Table([0], [0, 1], [[0]])


def test_params_and_frames_are_read_only():
    params = Params({"preload_nm": 5})
    with pytest.raises(AttributeError, match="did you mean 'preload_nm'"):
        _ = params.preload
    with pytest.raises(AttributeError, match="read-only"):
        params.preload_nm = 6
    with pytest.raises(TypeError):
        Frame({"speed": 1})["speed"] = 2

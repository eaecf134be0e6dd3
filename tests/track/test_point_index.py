"""`PointIndex` finds the same points as a search of them all."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from racer.track.point_index import PointIndex

PLACES = st.tuples(st.integers(-9, 9), st.integers(-9, 9))


@given(st.lists(PLACES, max_size=40), PLACES, PLACES)
def test_the_points_in_a_box_include_those_on_its_edge(points, low, high):
    x, y = np.array(points, float).reshape(-1, 2).T
    inside = [i for i, (a, b) in enumerate(points) if low[0] <= a <= high[0] and low[1] <= b <= high[1]]
    assert PointIndex(x, y).within(*low, *high).tolist() == inside

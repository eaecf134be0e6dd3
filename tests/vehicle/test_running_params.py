"""A running part's parameters behave as the public `Params` does."""

import pytest

from racer.api import Params
from racer.vehicle.parts.running_params import RunningParams


def test_they_are_params_and_are_read_only():
    params = RunningParams({"gain": 2.0})
    assert isinstance(params, Params) and vars(params) == {"gain": 2.0}
    assert getattr(params, "other", None) is None
    with pytest.raises(AttributeError, match="read-only"):
        params.gain = 3.0

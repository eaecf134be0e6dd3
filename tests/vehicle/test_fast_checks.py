"""The written-out command checks agree with the ranges that the commands declare."""

from dataclasses import MISSING, fields, replace
from math import inf, nan, nextafter

import numpy as np
import pytest

from racer.api import LOCKED_NM
from racer.api.ranges import SWITCH
from racer.vehicle.parts.command_check import CommandCheck
from racer.vehicle.parts.fast_checks import FAST_CHECKS


def values_around_the_limits(field):
    low, high, _ = field.metadata.get("range", SWITCH["range"])
    yield from (None, True, False, "1", nan, inf, -inf, np.float64(1), np.bool_(True))
    for limit in (low, min(high, LOCKED_NM)):
        yield from (nextafter(limit, -inf), float(limit), nextafter(limit, inf))
        yield from (int(limit) - 1, int(limit), int(limit) + 1)


@pytest.mark.parametrize("cls", FAST_CHECKS, ids=lambda cls: cls.__name__)
def test_a_fast_check_agrees_with_the_declared_ranges(cls):
    fast_check = FAST_CHECKS[cls]
    declared_check = CommandCheck(cls).fits_declared_ranges
    good = cls(**{field.name: field.type(1) for field in fields(cls) if field.default is MISSING})
    assert fast_check(good)
    assert not fast_check(None)
    for field in fields(cls):
        for value in values_around_the_limits(field):
            command = replace(good, **{field.name: value})
            assert fast_check(command) == declared_check(command), command

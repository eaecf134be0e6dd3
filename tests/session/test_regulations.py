"""What each class allows."""

import pytest

from racer.session.regulations import Regulations, class_of

from support.builders import build


@pytest.mark.parametrize(
    ("car", "changes", "expected"),
    [
        ("wrc", [], "stock"),
        ("wrc", ["center=open", "rear.preload_nm=0", "throttle=pedal_table"], "open"),
        ("wrc", ["front=none"], "open"),
        ("wrc", ["car.mass_kg=1199"], ""),
        ("wrc", ["car.tyres=sport"], ""),
        ("wrc", ["gearbox.first_ratio=3"], ""),
        ("wrc", ["controller=traction_control"], ""),
        ("wrc", ["motor=hybrid_boost"], ""),
        ("wrc", ["center=none", "front=none"], ""),
        ("front_drive", ["center=spool"], ""),
        ("electric", ["motor_rl.power_kw=600"], ""),
        ("hover", ["chassis.thrust_n=20000"], ""),
    ],
)
def test_a_setup_belongs_to_the_strictest_class_that_allows_it(car, changes, expected):
    assert class_of(build(car=car), build(*changes, car=car)) == expected


def test_regulations_can_free_a_parts_values_and_not_the_part():
    rules = Regulations("this event", ("center.*", "rear.preload_nm"))
    assert rules.breach(build(), build("center.min_lock=0.9", "rear.preload_nm=1")) == ""
    assert rules.breach(build(), build("center=open")).startswith("this event allows no change to center;")

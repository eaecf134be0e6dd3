"""A column that cannot be read is named, and no other is taken in its place."""

import pytest

from racer.api import ParamSpec
from racer.catalog.curve_file import read_curve
from racer.files.errors import InputError

TORQUE = ParamSpec(kind="curve", default=0.0, min=0, max=900, x_label="rpm", y_label="Nm")
LOCK = ParamSpec(kind="curve", default=0.0, min=0, max=1, x_label="pedal", y_label="lock")


@pytest.mark.parametrize(
    ("spec", "text", "words"),
    [
        (TORQUE, "rpm;Nm;kW\n1 000;150;16\n3 000;400;126", "thousands mark"),
        (TORQUE, "rpm;Nm\n1 000;150\n3 000;400", "thousands mark"),
        (TORQUE, "rpm,torque,boost\n1000,150 Nm,0.2\n3000,400 Nm,1.2", "'torque' holds no plain numbers"),
        (TORQUE, "torque,power\n150,36\n400,126", "'power' is power, and the curve needs rpm"),
        (LOCK, "pedal,lock,time\n0,10%,0.1\n1,90%,0.2", "'lock' holds no plain numbers"),
    ],
)
def test_it_is_refused(tmp_path, spec, text, words):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=words):
        read_curve(spec, tmp_path / "a.csv")


def test_a_column_of_notes_is_left_out_whatever_it_is_called(tmp_path):
    (tmp_path / "a.csv").write_text("rpm,Nm,torque notes\n1000,150,low\n3000,400,peak")
    assert read_curve(TORQUE, tmp_path / "a.csv").points == [(1000, 150), (3000, 400)]

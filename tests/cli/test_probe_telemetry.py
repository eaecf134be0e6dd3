"""`racer probe --inputs` on the game's own telemetry."""

import pytest
from pytest import approx

from support.builders import cli, cli_json, refused, write_plugin

SUM = (
    "s, w = signals, signals.wheels[2]; self.mode = 'on'; "
    "total = s.input_torque / 50 + s.speed_difference + s.throttle + s.steer + s.steer_angle + s.speed"
    " + s.yaw_rate + s.accel_y + s.rpm / 999 + s.gear + s.demand + w.slip + w.speed + w.load / 999"
    " + len(w.surface) + s.channels.get('center.lock', 0) + self.car.mass_kg / 99; "
    "return DiffCommand(lock=0.5 + 0.5 * total / (30 + abs(total)), capacity_nm=10)"
)


def test_each_position_gives_the_lock_that_it_recorded(tmp_path):
    plugin, file = f"--plugins={write_plugin(tmp_path, body=SUM)}", tmp_path / "lap.csv"
    fits = ("--car=wrc", "--fit=front=mine", "--fit=rear=mine", "--fit=center=mapped_active:agile")
    cli_json("race", "--headless", "--opponents=0", "--at=1.5", plugin, *fits, "--telemetry", file)
    for flags in (
        ("mine", "--position=front"),
        ("mine", "--position=rear"),
        ("mapped_active", "--preset=agile"),
    ):
        rows = cli_json("probe", *flags, plugin, "--car=wrc", "--inputs", file)
        recorded = [row["recorded_lock"] for row in rows[2:]]
        assert [row["lock"] for row in rows[2:]] == approx(recorded, abs=1e-4)
        assert max(recorded) - min(recorded) > 0.1 and rows[-1]["time"] == approx(1.5, abs=0.01)


def test_text_and_blank_cells_are_taken_and_the_difference_is_printed(tmp_path):
    (file := tmp_path / "a.csv").write_text(
        "time,x,y,speed,throttle,center.lock,center.heat,center.mode\n"
        "0,0,0,0,1,1,5,on\n0.01,0,0,0,1,0.5,,left foot\n"
    )
    lines = cli("probe", "wrc_active", "--inputs", file).stdout.splitlines()
    assert [line.split() for line in lines[:3]] == [
        ["time", "recorded_lock", "lock"],
        ["0", "1", "1"],
        ["0.01", "0.5", "1"],
    ]
    assert lines[3].endswith("mean 0.2500, maximum 0.5000")


@pytest.mark.parametrize(
    ("row", "words"),
    [("0,0,0,fast", "line 2: speed: expected a number"), ("0,0", "expected 4 values, found 2")],
)
def test_a_damaged_row_is_named(tmp_path, row, words):
    (file := tmp_path / "a.csv").write_text(f"time,x,y,speed\n{row}\n")
    assert words in refused("probe", "open", "--inputs", file)

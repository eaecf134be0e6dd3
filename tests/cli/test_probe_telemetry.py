"""`racer probe --inputs` on the game's own telemetry."""

import pytest
from pytest import approx

from racer.catalog.race_parts import parts_of_slot
from racer.files.telemetry_reader import LABELS, TelemetryFile
from racer.sim import Simulation

from support.builders import catalog, cli, cli_json, refused, write_plugin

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
    [("0,0,0,fast", "line 2: speed: expected a plain number"), ("0,0", "expected 4 values, found 2")],
)
def test_a_damaged_row_is_named(tmp_path, row, words):
    (file := tmp_path / "a.csv").write_text(f"time,x,y,speed\n{row}\n")
    assert words in refused("probe", "open", "--inputs", file)


@pytest.mark.slow
@pytest.mark.parametrize("mode", sorted(parts_of_slot(catalog(), "mode")))
def test_the_telemetry_of_every_mode_is_read(tmp_path, mode):
    path = tmp_path / "t.csv"
    cli_json(
        "race",
        "--headless",
        "--opponents=0",
        "--at=0.5",
        "--mode",
        mode,
        "--driver=pursuit",
        "--telemetry",
        path,
    )
    rows = cli_json("probe", "wrc_active", "--preset", "gravel", "--inputs", path)
    assert len(rows) == 420 and rows[-1]["lock"] == pytest.approx(rows[-1]["recorded_lock"], abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("car", catalog().cars)
def test_the_reader_knows_exactly_which_columns_are_text(car):
    frame = Simulation(level="millpond", car=car, mode="drift").frame
    assert set(frame.labels) <= LABELS and LABELS.isdisjoint(frame)


def test_a_column_that_begins_late_and_a_row_that_a_kill_cut_short_are_read(tmp_path):
    path = tmp_path / "t.csv"
    path.write_bytes(b"time,x,y,speed,center.mode,center.Heat\r\n0,1,2,3,7,\r\n1,1,2,3,hot,5\r\n2,1,")
    rows = list(TelemetryFile(path).rows({"time", "center.mode", "center.Heat"}))
    assert [(row.channels, row.labels["center.mode"]) for row in rows] == [
        ({"time": 0}, "7"),
        ({"time": 1, "center.Heat": 5}, "hot"),
    ]


def test_a_label_is_the_same_with_spaces_round_it_or_a_separate_accent(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("time,x,y,speed,center.mode\n0,0,0,0,serre\u0301 \n", encoding="utf-8")
    assert [row.labels for row in TelemetryFile(path).rows()] == [{"center.mode": "serré"}]

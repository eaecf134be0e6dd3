"""The lab's metrics and plots of a part's own channels, and its tables."""

import csv

import pytest
from pytest import approx

from support.builders import cli, cli_json, refused, write_plugin

STOP = ("braking", "--speed=30")
HEAT = """
[parts.mine.params.rate]
default = 2.0
min = 1.0
max = 5.0
[parts.mine.channels.heat]
unit = "°C"
max = 200.0
[parts.mine.channels.unused]
"""
BODY = "self.publish(heat=20 + self.params.rate * signals.speed); return DiffCommand(lock=0, capacity_nm=0)"

pytestmark = pytest.mark.usefixtures("brief")


@pytest.fixture
def plugin(tmp_path):
    return f"--plugins={write_plugin(tmp_path, body=BODY, more=HEAT)}"


def test_run_summarises_a_channel_and_so_does_a_comparison_of_files(plugin, tmp_path):
    names = ("center.heat", "center.heat:max", "Centre.HEAT:Minimum", "center.heat:last", "center.unused")
    flags, file = [f"--metric={name}" for name in names], tmp_path / "a.csv"
    report = cli_json("lab", "run", *STOP, plugin, "--fit=center=mine", *flags, "--telemetry", file)
    with file.open(newline="") as text:
        heat = [float(row["center.heat"]) for row in csv.DictReader(text)]
    assert list(report["metrics"].values())[-5:] == approx(
        [sum(heat) / len(heat), max(heat), min(heat), heat[-1], None], abs=1e-4
    )
    assert report["units"]["center.heat:min"] == "°C" and max(heat) == approx(20 + 2 * 30 / 3.6, abs=1)
    runs = cli_json("lab", "compare", file, file, "--metric=center.heat:max")["runs"]
    assert runs[1]["metrics"]["center.heat:max"] == max(heat)


def test_a_channel_that_one_variant_has_is_null_for_the_rest_and_is_plotted(plugin, tmp_path):
    flags = ("--metric=center.heat:last", "--channel=center.heat", "--plot", plot := tmp_path / "a.svg")
    runs = cli_json("lab", "compare", *STOP, "open", "mine", plugin, *flags)["runs"]
    assert [run["metrics"]["center.heat:last"] for run in runs] == [None, approx(20, abs=2)]
    drawn = plot.read_text(encoding="utf-8")
    assert "center.heat, °C" in drawn and "Yaw rate" not in drawn


def test_sweep_and_tune_go_by_a_channel_in_the_direction_of_the_goal(plugin):
    flags = (plugin, "--fit=center=mine", "--metric=center.heat:max", "--jobs=1")
    assert cli_json("lab", "sweep", *STOP, "center.rate=1,3", *flags)["best"] is None
    best = cli_json("lab", "sweep", *STOP, "center.rate=1,3", *flags, "--goal=more")["best"]
    assert best["values"] == {"center.rate": 3} and best["metrics"]["center.heat:max"] == approx(45, abs=1.5)
    tune = ("lab", "tune", "braking", "--speed=10", "--vary=center.rate=1,2", "--trials=4", *flags)
    assert "give --goal less or --goal more" in refused(*tune)
    assert cli_json(*tune, "--goal=less")["values"] == {"center.rate": 1}


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("--metric=center.haet", "unknown channel 'center.haet'; did you mean 'center.heat'?"),
        ("--metric=center.heat:top", "unknown statistic 'top'; choose from last, max, mean, min"),
        ("--metric=distance_mm", "did you mean 'distance_m'?"),
        ("--channel=center.heat", "it needs --plot"),
    ],
)
def test_a_mistake_is_explained(plugin, flag, words):
    assert words in refused("lab", "compare", *STOP, "open", "mine", plugin, flag)


def test_long_names_are_lettered_and_a_wide_table_is_split(monkeypatch):
    monkeypatch.setattr("racer.cli.tables.PIPED_WIDTH", 55)
    names = [f"center=clutch_lsd + center.preload_nm={nm}" for nm in (0, 100, 200)]
    lines = cli("lab", "compare", *STOP, *names).stdout.splitlines()
    assert lines[-3:] == [f"{letter}: {name}" for letter, name in zip("ABC", names, strict=True)]
    assert [line.split() for line in lines if "change" in line] == [["A", "B", "change"], ["C", "change"]]

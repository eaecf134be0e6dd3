"""`racer lab compare` on telemetry files and replays."""

from unittest.mock import Mock

import pygame
import pytest
from pytest import approx

from racer.lab import log_file
from racer.lab.log_file import log_files
from racer.lab.logged_laps import compare_logs

from support.builders import catalog, cli, cli_json, refused, ring, write_level


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    """Three laps by the stock car and three on worse tyres: their two files, and their times."""
    folder = tmp_path_factory.mktemp("logs")
    write_level(folder, "oval", route=ring(15, width_m=10))
    race = ("race", "--headless", "--level", folder / "levels" / "oval.toml", "--opponents=0")
    a, b = folder / "a.csv", folder / "b.csv"
    worse = ("--set=car.tyres=road", "--record", b.with_suffix(".replay"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RACER_HOME", str(folder / "home"))
        reports = [cli_json(*race, "--telemetry", a), cli_json(*race, "--telemetry", b, *worse)]
    return a, b, [report["results"][0]["laps"] for report in reports]


def lap_times(*arguments):
    return [run["metrics"]["lap_time_s"] for run in cli_json("lab", "compare", *arguments)["runs"]]


@pytest.mark.slow
def test_compare_finds_the_laps_of_telemetry_files_and_replays(tmp_path, logs):
    a, b, laps = logs
    best = approx(list(map(min, laps)), abs=1e-3)
    assert lap_times(a, b.with_suffix(".replay"), "--plot", tmp_path / "a.png") == best
    assert pygame.image.load(tmp_path / "a.png").width >= 600
    assert lap_times(a, "--lap=1", "--lap=3") == approx(laps[0][::2], abs=1e-3)
    assert "there is no lap 4" in refused("lab", "compare", a, b, "--lap=1", "--lap=4")

    # As a spreadsheet in Germany saves it again.
    text = a.read_text().replace(",", ";").replace(".", ",").replace("center,lock", "center.lock")
    (tmp_path / "a.csv").write_bytes(("\ufeffMy laps\n\n" + text).replace("\n", "\r\n").encode())
    assert lap_times(tmp_path / "a.csv", b) == best


def test_time_lost_ends_at_the_difference_in_lap_time(logs):
    a, b, laps = logs
    quick, slow = compare_logs(catalog(), log_files([a, b]), [2, 2]).columns
    _, lost = slow.trace.loss_to(quick.trace)
    assert (lost[0], lost[-1]) == approx((0, laps[1][1] - laps[0][1]), abs=0.015)


def test_laps_of_different_levels_are_refused(tmp_path, logs):
    write_level(tmp_path, length=40)
    sprint = ("--level", tmp_path / "levels" / "sprint.toml", "--opponents=0")
    cli("race", "--headless", *sprint, "--telemetry", tmp_path / "c.csv")
    assert "are they of one level?" in refused("lab", "compare", logs[0], tmp_path / "c.csv")


def test_long_telemetry_is_read_a_row_at_a_time_with_the_same_result(tmp_path, monkeypatch):
    log = tmp_path / "long.csv"
    cli("lab", "run", "launch", "--telemetry", log)
    whole = cli_json("lab", "compare", log, log, "--metric=center.lock:max")
    monkeypatch.setattr("racer.files.telemetry_reader.HEAD_BYTES", 5000)
    assert cli_json("lab", "compare", log, log, "--metric=center.lock:max") == whole
    log.write_text(log.read_text() + "1,oops\n")
    assert "values, found 2" in refused("lab", "compare", log, log)


def test_a_replay_is_read_once_however_many_of_its_laps_are_compared(logs, monkeypatch):
    replay = logs[1].with_suffix(".replay")
    read = Mock(wraps=log_file.read_replay)
    monkeypatch.setattr(log_file, "read_replay", read)
    times = lap_times(replay, replay, "--lap=1", "--lap=3", "--metric=speed:max")
    assert times == approx(logs[2][1][::2], abs=1e-3)
    read.assert_called_once()

"""Telemetry, replays and sound survive a full disk, a kill and a long race."""

import csv
import os
import subprocess
import sys
import time
import tracemalloc
import wave
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from racer.api import Frame
from racer.files import output_failures
from racer.files.errors import InputError, WriteError
from racer.files.live_file import LiveFile
from racer.race.ai.driver import AiDriver
from racer.race.rules import FREE_DRIVE, Rules
from racer.replay import journal, recorder, recording
from racer.replay.replay_file import read_replay
from racer.session.outputs import RaceOutputs
from racer.session.race_session import RaceSession
from racer.session.replay_output import recording_to
from racer.session.rerun import RerunRequest, rerun_replay
from racer.session.telemetry_csv import csv_telemetry

from support.builders import build, catalog, cli, cli_json, level, ring

RACE = [sys.executable, "-m", "racer", "race", "--headless", "--opponents=0", "--level=millpond"]
CONES = [{"kind": "cone", "at_m": 40, "offset_m": -6, "to_m": 40, "to_offset_m": 6, "count": 13}]


def rows_of(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def run_with_file_limit(limit, flags, cwd):
    resource = pytest.importorskip("resource")
    return subprocess.run(
        [*RACE, *flags],
        cwd=cwd,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )


@pytest.mark.slow
def test_full_telemetry_and_sound_keep_what_fits_and_the_race_and_the_replay_go_on(tmp_path):
    (tmp_path / "t.csv").write_text("an earlier run")
    flags = ["--at=8", "--telemetry=t.csv", "--record=a.replay", "--sound=s.wav"]
    done = run_with_file_limit(600_000, flags, tmp_path)
    header, *rows = rows_of(tmp_path / "t.csv")
    assert done.returncode == 1 and "Best lap" in done.stdout
    assert [line for line in done.stdout.splitlines() if "Wrote" in line] == ["Wrote a.replay"]
    assert f"t.csv: cannot write it: File too large. It keeps the {len(rows):,} rows so far" in done.stderr
    assert len(rows) > 500 and {len(row) for row in rows} == {len(header)}
    assert (tmp_path / "t.previous.csv").read_text() == "an earlier run" and "t.previous.csv" in done.stderr
    assert read_replay(tmp_path / "a.replay").ends == pytest.approx(8)
    with wave.open(str(tmp_path / "s.wav")) as sound:
        assert 4 * sound.getnframes() == (tmp_path / "s.wav").stat().st_size - 44 > 550_000


@pytest.mark.slow
def test_a_replay_that_does_not_fit_keeps_its_start(tmp_path):
    done = run_with_file_limit(400_000, ["--at=40", "--record=a.replay", "--json"], tmp_path)
    assert done.returncode == 1 and '"sim_seconds": 43.0' in done.stdout
    assert "a.replay: cannot write it: File too large. It holds the race up to then" in done.stderr
    assert 0 < read_replay(tmp_path / "a.replay").ends < 40


@pytest.mark.slow
def test_a_screenshot_that_does_not_fit_gives_one_warning(tmp_path):
    done = run_with_file_limit(100_000, ["--at=0", "--screenshot=s.png"], tmp_path)
    assert done.returncode == 1
    assert done.stderr.splitlines() == ["racer: warning: s.png: cannot write it: File too large."]
    assert not list(tmp_path.glob("*.png"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "race --headless --opponents=0 --at=0 --screenshot=bad.png --telemetry=good.csv",
        "lab run braking --speed=10 --plot=bad.png --telemetry=good.csv",
        "lab sweep braking car.brake_bias=0.6,0.7 --speed=10 --jobs=1 --plot=bad.png --csv=good.csv",
    ],
)
def test_a_picture_that_cannot_be_saved_costs_nothing_else(line, tmp_path, monkeypatch):
    def replace(draft, target):
        if target.suffix == ".png":
            raise OSError(28, "No space left on device")
        draft.replace(target)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("racer.files.text._replace", replace)
    result = cli(*line.split())
    assert result.exit_code == 1 and "bad.png: cannot write it: No space left" in result.stderr
    assert "Wrote good.csv" in result.stdout and "bad.png" not in result.stdout
    assert len(rows_of("good.csv")) > 2


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_killed_game_leaves_its_files_under_their_own_names(tmp_path):
    (tmp_path / "a.replay").write_text("an earlier run")
    flags = ["--laps=99", "--record=a.replay", "--telemetry=t.csv", "--sound=s.wav"]
    with subprocess.Popen([*RACE, *flags], cwd=tmp_path) as game:
        while game.poll() is None and sum(path.stat().st_size for path in tmp_path.glob("t.csv")) < 1e6:
            time.sleep(0.02)
        game.kill()
    assert {path.name for path in tmp_path.iterdir()} == {"a.replay", "a.previous.replay", "t.csv", "s.wav"}
    last_time = float(rows_of(tmp_path / "t.csv")[-2][0])
    played = cli_json("replay", tmp_path / "a.replay", "--headless")
    assert last_time > 5 and played["ends"] == pytest.approx(last_time, abs=1.3)
    assert played["results"][0]["name"] == "You"
    assert cli_json("rerun", tmp_path / "a.replay", "--headless")["diverges"] is None
    with wave.open(str(tmp_path / "s.wav")) as sound:
        assert sound.getnframes() / sound.getframerate() == pytest.approx(last_time + 3, abs=0.5)


@pytest.mark.slow
def test_an_output_that_is_replaced_whole_leaves_no_other_file(tmp_path):
    flags = ["--record", tmp_path / "a.replay", "--telemetry", tmp_path / "t.csv"]
    for seconds in (-2, -1):
        cli_json("race", "--headless", "--opponents=0", "--at", seconds, *flags)
    assert {path.name for path in tmp_path.iterdir()} == {"a.replay", "t.csv"}
    assert (tmp_path / "a.replay").read_bytes().startswith(b"PK") and len(rows_of(tmp_path / "t.csv")) == 241


STEPS = st.lists(
    st.one_of(st.sets(st.sampled_from("abcd")), st.sampled_from(["mark", "rewind"])), max_size=40
)


@pytest.mark.slow
@given(STEPS)
def test_telemetry_keeps_every_channel_through_reloads_and_rewinds(tmp_path, steps):
    path = tmp_path / "t.csv"
    expected, marks = [{"time": "0.0"}], []
    with csv_telemetry(path) as table:
        table.write(Frame({"time": 0.0}))
        for number, step in enumerate(steps):
            if step == "mark":
                marks.append((table.mark(), len(expected)))
            elif step == "rewind":
                if marks:
                    table.truncate(marks[-1][0])
                    del expected[marks[-1][1] :]
            else:
                numbers = dict.fromkeys(["time", *sorted(step - {"d"})], float(number))
                labels = {"d": 'two, "words"'} if "d" in step else {}
                table.write(Frame(numbers, labels=labels))
                expected.append({name: str(value) for name, value in (numbers | labels).items()})
    header, *rows = rows_of(path)
    assert [{k: v for k, v in zip(header, row, strict=True) if v} for row in rows] == expected


def racing(rules):
    return RaceSession.solo(level(route=ring(), props=CONES), build(), AiDriver(), rules)


def run(session, seconds):
    for _ in range(round(seconds * 120)):
        session.step()


@pytest.fixture
def small_limits(monkeypatch):
    """Limits that a race of a few seconds meets."""
    monkeypatch.setattr(journal, "IN_MEMORY_BYTES", 100_000)
    monkeypatch.setattr(recording, "IN_MEMORY_BYTES", 10_000)
    monkeypatch.setattr(recorder, "START_POINT_TICKS", 240)
    monkeypatch.setattr(recorder, "ENDLESS_BYTES", 400_000)


@pytest.mark.slow
def test_a_race_past_the_limits_is_recorded_whole_in_bounded_memory(tmp_path, small_limits, capsys):
    session = racing(Rules(99, countdown_s=0.0))
    with recording_to(tmp_path / "a.replay") as output:
        session.send_to(RaceOutputs(replay=output))
        run(session, 16)
        tracemalloc.start()
        run(session, 8)
        kept = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, "*replay*")])
        tracemalloc.stop()
    # Eight seconds of recording are about 400 kB. Only the tables and the start points stay in memory.
    assert sum(trace.size for trace in kept.traces) < 150_000
    replay = read_replay(tmp_path / "a.replay")
    assert (replay.begins, replay.ends, capsys.readouterr().err) == (0, pytest.approx(24), "")
    assert rerun_replay(catalog(), replay, RerunRequest(start=20))[0].diverges is None


def test_an_endless_drive_keeps_its_latest_part_and_says_so(tmp_path, small_limits, capsys):
    whole, endless = racing(Rules(99, countdown_s=0.0, jokers=False)), racing(FREE_DRIVE)
    whole.record()
    with recording_to(tmp_path / "a.replay") as output:
        endless.send_to(RaceOutputs(replay=output))
        for session in (whole, endless):
            run(session, 21)
        unfinished = read_replay(tmp_path / "a.replay")
    replay, reference = read_replay(tmp_path / "a.replay"), whole.recorder.replay()
    assert replay.begins > 8 and replay.ends == unfinished.ends == pytest.approx(21)
    assert f"keeps only its latest hours, so it begins at 0:{replay.begins:05.2f}" in capsys.readouterr().err
    assert not output_failures.failed
    assert np.array_equal(replay.poses, reference.poses[-len(replay.poses) :])
    first, same = replay.channel_logs[0].frame(0), reference.channel_logs[0].frame(-len(replay.poses))
    assert [first[name] for name in ("time", "rpm")] == [same[name] for name in ("time", "rpm")]
    assert first.labels == same.labels
    assert sorted(replay.loose_moves[replay.loose_moves[:, 0] == 0][:, 1]) == list(range(13))
    assert rerun_replay(catalog(), replay, RerunRequest())[0].diverges is None


def test_a_ghost_from_a_start_point_is_the_same_as_from_the_whole_race(small_limits):
    session = racing(Rules(99, countdown_s=0.0))
    session.record()
    run(session, 9)
    recent = session.recorder.replay(since=5.5)
    ghosts = [replay.lap(0, 5.5, 8.5) for replay in (recent, session.recorder.replay())]
    assert recent.begins == 4 and np.array_equal(ghosts[0].poses, ghosts[1].poses)
    assert ghosts[0].rerun_logs[0].keyframes == ghosts[1].rerun_logs[0].keyframes
    assert rerun_replay(catalog(), ghosts[0], RerunRequest())[0].diverges is None


def test_the_journal_follows_a_rewind_and_opens_wherever_it_is_cut(tmp_path, small_limits):
    session = racing(Rules(1, countdown_s=0.0))
    with recording_to(tmp_path / "a.replay") as output:
        session.send_to(RaceOutputs(replay=output))
        history = session.keep_history()
        run(session, 5)
        session.rewind_to(history.snapshot_before(130))
        run(session, 2)
        session.recorder.flush()
        data = (tmp_path / "a.replay").read_bytes()
    whole = read_replay(tmp_path / "a.replay")
    assert whole.ends == pytest.approx(128 / 120 + 2)
    for size in (*range(30_000, len(data), 7919), len(data)):
        (tmp_path / "cut.replay").write_bytes(data[:size])
        cut = read_replay(tmp_path / "cut.replay")
        assert np.array_equal(cut.poses, whole.poses[: len(cut.poses)])
    assert cut.ends == whole.ends
    (tmp_path / "cut.replay").write_bytes(data[:500])
    with pytest.raises(InputError, match="damaged"):
        read_replay(tmp_path / "cut.replay")


def test_each_start_that_got_under_way_is_kept(tmp_path):
    with recording_to(tmp_path / "a.replay") as output:
        for seconds in (2, 0.5, 3, 1.5):
            session = racing(Rules(1, countdown_s=1.0))
            session.send_to(RaceOutputs(replay=output))
            run(session, seconds)
    ends = {path.name: round(read_replay(path).ends, 2) for path in tmp_path.iterdir()}
    assert ends == {"a-start-1.replay": 1, "a-start-2.replay": 2, "a.replay": 0.5}


def test_an_output_that_cannot_be_written_is_refused_before_the_race(tmp_path):
    with pytest.raises(WriteError, match="folder or a device"):
        LiveFile(tmp_path)

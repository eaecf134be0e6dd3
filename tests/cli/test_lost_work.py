"""No mistake on the command line, signal or second game loses a user's work."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import pytest

from racer.career.records import Record, Records
from racer.cli import racer
from racer.cli.command_list import COMMANDS
from racer.cli.output_paths import OUTPUT, GuardedCommand
from racer.files.errors import printable, quote
from racer.replay.replay_file import read_replay

from support.builders import cli, cli_json, refused, write_car, write_level, write_plugin
from support.signals import default_action
from support.waiting import PATIENCE_S

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and permissions")
RACER = [sys.executable, "-m", "racer"]
RACE = ["race", "--headless", "--opponents=0"]


@pytest.fixture
def files(tmp_path, home, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_level(home)
    write_plugin(tmp_path)
    shutil.copy(home / "levels" / "sprint.toml", "my.toml")
    Path("s.toml").write_text("format = 1\n[body]\nmass_kg = 1000\n")
    Path("dyno.csv").write_text("rpm,torque_nm\n1000,200\n7000,300\n")
    Path("uses.toml").write_text('format = 1\n[parts.engine.params]\ntorque_nm = "dyno.csv"\n')
    Path("a.replay").write_bytes(b"a recording")
    os.link("s.toml", "linked.toml")
    return lambda: {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "replay a.replay --headless --telemetry a.replay",
        "replay a.replay --headless --screenshot ./a.replay",
        "race --headless --level my.toml --record my.toml",
        "race --headless --level sprint --record home/levels/sprint.toml",
        "race --headless --setup s.toml --record linked.toml",
        "race --headless --set engine.torque_nm=dyno.csv --telemetry dyno.csv",
        "race --headless --setup uses.toml --telemetry dyno.csv",
        "race --headless --plugins mine --telemetry mine/diff.py",
        "lab run launch --setup s.toml --telemetry s.toml",
        "lab sweep launch car.mass_kg --setup s.toml --csv s.toml",
        "lab tune --setup s.toml -o s.toml",
        "import-track dyno.csv -o dyno.csv",
    ],
)
def test_an_output_may_not_destroy_an_input(files, line):
    before = files()
    assert "would overwrite an input" in refused(*line.split())
    assert files() == before


@pytest.mark.parametrize(
    "line",
    [
        "race --headless --record out --telemetry ./out",
        "race --headless --screenshot out.png --telemetry OUT.png",
        "lab run launch --plot out.png --telemetry out.png",
    ],
)
def test_two_outputs_may_not_share_a_file(files, line):
    before = files()
    assert "name the same file" in refused(*line.split())
    assert files() == before


def test_an_earlier_output_may_be_replaced(files):
    assert cli(*RACE, "--at=0.1", "--telemetry=dyno.csv").exit_code == 0
    assert Path("dyno.csv").read_text().startswith("time")


def test_every_flag_that_writes_a_file_is_guarded():
    commands = [racer.get_command(click.Context(racer), name) for name in COMMANDS]
    commands += [each for group in commands for each in getattr(group, "commands", {}).values()]
    assert all(isinstance(command, GuardedCommand | click.Group) for command in commands)
    paths = [param for command in commands for param in command.params if isinstance(param.type, click.Path)]
    unguarded = {
        param.name for param in paths if isinstance(param, click.Option) and param.type is not OUTPUT
    }
    assert unguarded == {"plugins", "inputs", "parent", "against", "ghost"}


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_keeps_the_recording_and_the_telemetry(tmp_path, name):
    flags = ["--laps=99", "--record=a.replay", "--telemetry=a.csv"]
    number = signal.Signals[name]
    with subprocess.Popen(
        [*RACER, *RACE, *flags], cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=default_action(number)
    ) as game:
        while game.poll() is None and not any(path.stat().st_size > 1e5 for path in tmp_path.glob("a.csv")):
            time.sleep(0.02)
        game.send_signal(number)
        # The signal may arrive while a part is running, and then the message names its line.
        assert re.fullmatch(rb"racer: interrupted( in .+\.py, line \d+)?\n", game.stderr.read())
        assert game.wait() == 128 + number
    assert len(read_replay(tmp_path / "a.replay").poses) > 10 and (tmp_path / "a.csv").stat().st_size > 1e5


SIGNAL_IN_A_CONTACT = """
import signal, sys
from racer.__main__ import main
from racer.race.collision_space import CollisionSpace

collect, pending = CollisionSpace._collect, [signal.Signals[sys.argv.pop(1)]]

def signal_and_collect(*arguments):
    if pending:
        signal.raise_signal(pending.pop())
    collect(*arguments)

CollisionSpace._collect = signal_and_collect
main()
"""


@posix
@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_that_comes_during_a_collision_is_not_lost(tmp_path, home, number):
    write_level(home, props=[{"kind": "cone", "at": [25, across]} for across in range(-6, 7)])
    flags = ["--level=sprint", "--record=a.replay"]
    command = [sys.executable, "-c", SIGNAL_IN_A_CONTACT, number.name, *RACE, *flags]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, preexec_fn=default_action(number))
    assert (done.returncode, done.stderr) == (128 + number, b"racer: interrupted\n")
    assert cli_json("rerun", tmp_path / "a.replay", "--headless")["diverges"] is None


def test_a_closed_pipe_keeps_the_files(tmp_path):
    plugin = write_plugin(tmp_path, body="print('x' * 999); return DiffCommand(lock=0, capacity_nm=0)")
    flags = ["--plugins", plugin, "--fit=center=mine", "--at=1", "--record=a.replay", "--telemetry=a.csv"]
    with subprocess.Popen(
        [*RACER, *RACE, *flags], cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as game:
        game.stdout.close()
    assert game.returncode == 0 and read_replay(tmp_path / "a.replay").ends > 0.9
    assert (tmp_path / "a.csv").read_text().count("\n") > 400


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("redirect", "reason"), [(">/dev/full", "No space left on device"), (">&-", "it is closed")]
)
def test_a_full_or_closed_output_is_one_message(redirect, reason):
    done = subprocess.run(
        ["sh", "-c", f'"$@" {redirect}', "sh", *RACER, "list", "tyres"], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (1, f"racer: cannot write to standard output: {reason}\n")


def test_ctrl_c_during_the_imports_is_one_line(tmp_path):
    (tmp_path / "click.py").write_text("raise KeyboardInterrupt")
    done = subprocess.run([*RACER, "list"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "racer: interrupted\n")


def test_games_that_save_at_once_lose_no_record(monkeypatch):
    # The lock is not fair, so on a busy disk one game may wait for all of the others' saves.
    monkeypatch.setattr("racer.files.locks.LOCK_WAIT_S", PATIENCE_S)

    def play(game):
        records = Records(pytest.fail)
        for lap in range(20):
            records.keep(
                Record(level=f"{game}-{lap:02}", layout="", car="wrc", spec="", handling=2, time=1.0)
            )

    with ThreadPoolExecutor(4) as games:
        list(games.map(play, range(4)))
    assert len(Records(pytest.fail).stored) == 80


UNPRIVILEGED = """
import os, sys
from support.game_harness import GameHarness
from racer.catalog.catalog import Catalog
from racer.catalog.saved_setups import saved_setups
from racer.game.screens.wins.replay_list import ReplayList
import filelock, multiprocessing
game = GameHarness()
if os.getuid() == 0:
    os.seteuid(65534)
catalog = Catalog()
saved_setups(), ReplayList(game.app), game.app.career.records.stored
print("mine" in catalog.cars, "sprint" in catalog.levels)
"""


@pytest.mark.slow
@posix
@pytest.mark.parametrize("mode", [0o000, 0o444])
def test_an_unreadable_folder_is_warned_of_and_skipped(mode):
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        home.chmod(0o755)
        write_car(home), write_level(home), write_plugin(home / "plugins")
        shut = [home / folder for folder in ("levels", "plugins/mine", "setups", "replays")]
        for folder in shut:
            folder.mkdir(exist_ok=True)
            folder.chmod(mode)
        environment = os.environ | {"RACER_HOME": name, "PYTHONPATH": str(Path(__file__).parents[1])}
        done = subprocess.run(
            [sys.executable, "-c", UNPRIVILEGED], env=environment, capture_output=True, text=True
        )
    assert done.stdout == "True False\n", done.stderr
    assert all(done.stderr.count(f"{folder}: cannot read this folder") == 1 for folder in shut)


@pytest.mark.parametrize("name", ["می\u200cخواهم", "👩\u200d🔧", "12\u00a0km"])
def test_joiners_stay_and_controls_do_not(name):
    assert printable(name) == name and quote(name) == f"'{name}'"
    assert printable(name + "\x1b\u202e") == name + r"\x1b\u202e"

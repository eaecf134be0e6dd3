import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import optuna
import pytest
from optuna.storages.journal import JournalFileBackend, JournalFileOpenLock

from racer.cli.lab.storage_flag import study_name
from racer.lab.car_under_test import CarUnderTest
from racer.lab.experiment import Experiment, Outcome
from racer.lab.tunables import tunables_named

from support.builders import cli, cli_json, refused, write_level, write_plugin

TUNE = ("lab", "tune", "braking", "--speed=20", "--vary=brakes", "--set=car.brake_bias=0.3", "--jobs=1")
each_storage = pytest.mark.parametrize("storage", ["sqlite:///new/search.db", "new/search.log"])


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def instant(monkeypatch):
    """Replaces driving with a formula, which is least at a brake bias of 0.7 and fails above 0.9."""

    def outcome(experiment):
        bias = experiment.resolve_spec().body.brake_bias
        value = None if bias > 0.9 else 10 + abs(bias - 0.7)
        return Outcome({metric.name: value for metric in experiment.metrics}, (), None)

    monkeypatch.setattr(Experiment, "outcome", outcome)


def studies(storage):
    if "://" not in storage:
        name = str(Path(storage).resolve())
        storage = optuna.storages.JournalStorage(JournalFileBackend(name, JournalFileOpenLock(name)))
    return [optuna.load_study(study_name=n, storage=storage) for n in optuna.get_all_study_names(storage)]


def biases(study):
    return [trial.params["car.brake_bias"] for trial in study.trials]


def start_tuning(*flags):
    words = [sys.executable, "-m", "racer", *TUNE, *flags, "--json"]
    root = {"PYTHONPATH": str(Path(__file__).parents[2])}
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=os.environ | root)


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.slow
@each_storage
def test_a_resumed_search_counts_every_trial_and_reports_the_best_of_all(storage, instant):
    plain = cli_json(*TUNE, "--trials=8")
    assert cli_json(*TUNE, "--trials=8", "--storage", storage) == plain
    result = cli(*TUNE, "--trials=2", "--storage", storage, "--json")
    report, (study,) = json.loads(result.stdout), studies(storage)
    assert f"continuing the search {study.study_name}" in result.stderr
    assert report.keys() == plain.keys() and report["tried"] == len(study.trials) == 10
    assert report["values"] == study.best_params
    assert biases(study)[0] == 0.3 and biases(study)[8:] != biases(study)[:2]


@pytest.mark.long
@each_storage
def test_a_search_for_more_is_stored_as_such_with_its_failures(storage, instant):
    flags = (*TUNE, "--goal=more", "--vary=car.brake_bias=0.3,0.6,0.95", "--storage", storage)
    cli_json(*flags, "--trials=8")
    report, (study,) = cli_json(*flags, "--trials=1"), studies(storage)
    assert report["values"] == study.best_params == {"car.brake_bias": 0.3} and report["tried"] == 9
    assert study.best_value == pytest.approx(10.4) and 0.95 in biases(study)


def test_another_search_in_the_same_storage_is_kept_apart(instant):
    cli_json(*TUNE, "--trials=3", "--storage=s.log")
    result = cli(*TUNE, "--trials=2", "--storage=s.log", "--goal=more", "--json")
    assert json.loads(result.stdout)["tried"] == 2 and "has 1 with other settings" in result.stderr
    assert cli_json(*TUNE, "--trials=1", "--storage=s.log")["tried"] == 4


def name_of(
    manoeuvre="braking", variant="stock", vary=("brakes",), metric=0, goal="less", plugins=(), **given
):
    experiment = Experiment.of(manoeuvre, CarUnderTest("wrc", plugins=plugins).variant(variant), given)
    catalog, spec = experiment.test_car.catalog, experiment.resolve_spec()
    tunables = [tunable for text in vary for tunable in tunables_named(catalog, spec, text)]
    return study_name(experiment, tunables, experiment.metrics[metric]._replace(better=goal))


def test_whatever_changes_a_score_changes_the_name_of_the_search(tmp_path):
    for folder, length, lock in (("a", 40, 0), ("copy", 40, 0), ("b", 50, 1)):
        write_level(tmp_path / folder, length=length)
        write_plugin(tmp_path / folder, body=f"return DiffCommand(lock={lock}, capacity_nm=9)")

    def from_files(folder):
        return [
            name_of("lap", level=f"{folder}/levels/sprint.toml"),
            name_of(variant="center=mine", plugins=(tmp_path / folder,)),
        ]

    names = [
        name_of(),
        name_of("launch"),
        *(name_of(variant=variant) for variant in ("classic", "center=open", "car.mass_kg=1500")),
        *(name_of(vary=vary) for vary in (["front"], ["car.brake_bias=0.2:0.8"], ["car.brake_bias=0.2,0.8"])),
        *(name_of(metric=1), name_of(goal="more"), name_of(seed=1), name_of(surface="gravel")),
        *(name_of("lap"), name_of("lap", reverse=True), *from_files("a"), *from_files("b")),
    ]
    assert len(set(names)) == len(names)
    assert from_files("a") == from_files("copy")
    assert name_of(vary=["brakes", "front"]) == name_of(vary=["front", "car.brake_bias"])


def test_running_trials_are_ignored_and_a_start_that_was_never_tried_still_competes(instant, monkeypatch):
    flags = (*TUNE, "--set=car.brake_bias=0.7", "--trials=2", "--storage=s.log")

    def interrupt(experiment):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Experiment, "outcome", interrupt)
        assert cli(*flags).exit_code == 130
    (study,) = studies("s.log")
    assert study.trials == []
    study.ask()
    report = cli_json(*flags)
    assert report["tried"] == 2 and report["values"] == {"car.brake_bias": 0.7}


@pytest.mark.long
@each_storage
def test_two_processes_start_together_and_share_one_search(storage):
    flags = ("--vary=car.handbrake_nm", "--trials=3", "--storage", storage)
    with start_tuning(*flags) as one, start_tuning(*flags) as other:
        outputs = [process.communicate(timeout=120) for process in (one, other)]
    assert (one.returncode, other.returncode) == (0, 0), outputs
    (study,) = studies(storage)
    assert len({tuple(sorted(trial.params.items())) for trial in study.trials}) == 6
    assert len({trial.user_attrs["process"] for trial in study.trials}) == 2
    assert max(json.loads(out)["tried"] for out, _ in outputs) == 6


@pytest.mark.long
@each_storage
def test_a_killed_search_resumes_with_what_it_had_finished(storage):
    cli_json(*TUNE, "--trials=1", "--storage", storage)
    (study,) = studies(storage)
    with start_tuning("--trials=1000", "--storage", storage) as process:
        while process.poll() is None and len(study.trials) < 9:
            time.sleep(0.05)
        process.kill()
    kept = len(study.trials)
    assert kept >= 9 and cli_json(*TUNE, "--trials=1", "--storage", storage)["tried"] == kept + 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--storage=", "expected a file"),
        ("--storage=sqlite://s.db", "three slashes"),
        ("--storage=sqlite:///:memory:", "three slashes"),
        ("--storage=sqlite:s.db", "not a valid URL"),
        ("--storage=postgresql:/me:hunter2@host/db", "not a valid URL"),
        ("--storage=postgresql://me:hunter2/db", "not a valid URL"),
        ("--storage=postgers://me:hunter2@host/db", "unknown kind of database 'postgers'"),
        ("--storage=mysql+pymysql://me:hunter2@host/db", "needs the Python module pymysql"),
        ("--storage=.", "a folder"),
        ("--storage=sqlite:///notes/s.db", "is not a folder"),
        ("--storage=notes", "not an Optuna storage"),
        ("--storage=sqlite:///notes", "not an Optuna storage"),
        ("--storage=sqlite:///other.db", "not an Optuna storage"),
        ("--storage=other.db", "give it as sqlite:///other.db"),
        ("--storage=sqlite:///cut.log", "without sqlite:///"),
        ("--storage=cut.log", "cut short"),
        ("--storage=damaged.log", "cannot use it"),
        ("--storage=sqlite:///damaged.db", "cannot use it"),
        ("--storage=sqlite:///s.db -o s.db", "name the same file"),
        ("--storage=s.png --plot=s.png", "name the same file"),
    ],
)
def test_a_bad_storage_is_refused_and_nothing_changes(monkeypatch, flags, cause):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    Path("notes").write_text("x")
    Path("cut.log").write_text('{"op_code":0,"wor')
    Path("damaged.log").write_text('{"op_code":0,"wor\n{}\n')
    with closing(sqlite3.connect("other.db")) as database:
        database.execute("create table laps (time)")
    Path("damaged.db").write_bytes(Path("other.db").read_bytes()[:50])
    before = files()
    message = refused(*TUNE, *flags.split())
    assert cause in message and "--storage" in message and "hunter2" not in message
    assert files() == before


@pytest.mark.parametrize(
    "rest",
    ["me:hunter2@host/db", "me:a@hunter2@host/db", "me:hunter%32@host/db", "me@host/db?password=hunter2"],
)
def test_a_drivers_error_is_shown_without_the_password(monkeypatch, rest):
    def create_engine(url, **options):
        raise RuntimeError(f"access denied to {url.host} with {url.password} and {url.query}\nSee the manual")

    monkeypatch.setattr("sqlalchemy.create_engine", create_engine)
    message = refused(*TUNE, f"--storage=postgresql://{rest}")
    assert "access denied to" in message and "hunter" not in message


def test_a_second_search_replaces_neither_the_first_ones_setup_nor_a_hand_written_file(instant):
    first = Path(cli_json(*TUNE, "--trials=8")["setup"])
    text = first.read_text()
    second = Path(cli_json(*TUNE, "--trials=8", "--seed=5")["setup"])
    assert first.read_text() == text != second.read_text()
    assert {row["name"] for row in cli_json("list", "setups")} == {"Tuned for braking", "Tuned for braking 2"}
    Path("mine.toml").write_text("# By hand.\nformat = 1\n")
    report = cli_json(*TUNE, "--trials=8", "-o", "mine.toml")
    assert Path(report["backup"]).read_text() == "# By hand.\nformat = 1\n"
    assert Path("mine.toml").read_text() == text


def test_a_gain_too_small_to_print_is_not_saved(monkeypatch, home):
    def outcome(experiment):
        value = 10 - 1e-4 * experiment.resolve_spec().body.brake_bias
        return Outcome({metric.name: value for metric in experiment.metrics}, (), None)

    monkeypatch.setattr(Experiment, "outcome", outcome)
    result = cli(*TUNE, "--trials=8")
    assert "Gain: +0.000" in result.stdout and "nothing was saved" in result.stdout
    assert not (home / "setups").exists()

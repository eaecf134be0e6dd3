import math
from itertools import pairwise

import pytest
from pytest import approx

from racer.career.medals import medal_for
from racer.career.records import Records
from racer.catalog.catalog import Catalog
from racer.game.activities.trial_panels import target_text
from racer.game.screens.wins.record_list import record_rows
from racer.race.ai.driver import AiDriver

from support.builders import cli, ring, run_out, solo, write_car, write_level, write_plugin
from support.game_harness import GameHarness


@pytest.fixture
def game(home):
    write_level(home, length=60)
    return GameHarness(Catalog())


def run(game, late=0.0, car="wrc", meanwhile=lambda: None):
    """A flat-out run that sets off `late`."""
    screen = game.start("Time trial", car=car)
    game.wait(3 + late)
    meanwhile()
    game.race_to_results()
    game.app.draw()
    return screen.activity.trial


def on_disk(game):
    return Records(pytest.fail).on(game.app.catalog_cache.level("sprint"))


@pytest.mark.slow
def test_only_a_quicker_run_replaces_the_record_and_its_ghost(game, home):
    first, slower, quicker = (run(game, late).laps[0][-1] for late in (0.5, 1.5, 0))
    (record,) = on_disk(game)
    assert slower > first > quicker == record.time == record.splits[-1]
    (ghost,) = (home / "ghosts").iterdir()
    assert Records(pytest.fail).ghost(record).ends == approx(quicker, abs=0.04)
    assert cli("replay", ghost, "--headless", "--screenshot", home / "ghost.png").exit_code == 0


@pytest.mark.slow
def test_sectors_are_thirds_and_the_gap_is_to_the_ghost(game):
    trial = run(game)
    assert [trial.ghost.poses_at(split)[0].x for split in trial.laps[0]] == approx([20, 40, 60], abs=0.05)
    trial = game.start("Time trial").activity.trial
    game.wait(4)
    game.hold(2.5, "UP")
    assert trial.gap == approx(1.0, abs=0.04) and trial.ghost_pose(3.5).x > game.screen.player.vehicle.x + 10


def test_par_is_what_the_ai_really_drives_and_medals_go_by_it(game):
    trial = run(game, late=0.6)
    race = game.screen.race
    assert (
        trial.par
        == run_out(solo(race.level, AiDriver(), car=race.competitors[0].vehicle.spec))
        .competitors[0]
        .finish_time
    )
    assert [medal_for(time, 100) for time in (90, 103, 104, 112, 125, 126)] == [
        "gold",
        "gold",
        "silver",
        "silver",
        "bronze",
        "",
    ]


@pytest.mark.slow
def test_on_a_circuit_the_best_lap_so_far_becomes_the_ghost(home):
    write_level(home, "ring", route=ring(30), laps=3)
    game = GameHarness(Catalog())
    screen = game.start("Time trial", "ring")
    screen.run.session.drivers[0], trial, apart = AiDriver(), screen.activity.trial, []
    while screen.menu is None:
        game.wait(0.1)
        if len(trial.laps) == 2 and (ghost := screen.run.split_screen.renderer.ghost):
            apart.append(math.dist(ghost[1][:2], screen.run.live.poses[0][:2]))
    assert trial.record.time == min(screen.player.laps) and len(apart) > 50 and max(apart) < 3
    assert (
        all(a < b for lap in trial.laps for a, b in pairwise(lap))
        and [len(lap) for lap in trial.laps] == [3] * 3
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("meddle", "why"),
    [
        (lambda game: game.screen.running.tuning.set("car", "mass_kg", 900), "changed car"),
        (lambda game: game.screen.running.tuning.fit("center", "spool"), "changed parts"),
        (
            lambda game: (
                game.screen.running.tuning.set("car", "mass_kg", 900),
                game.wait(0.1),
                game.screen.running.tuning.load(None),
            ),
            "changed car",
        ),
        (
            lambda game: (game.hold_to_confirm("COMMA"), game.wait(0.2), game.tap("COMMA", "COMMA")),
            "slow motion",
        ),
    ],
)
def test_a_run_that_is_not_stock_leaves_the_record_alone(game, home, meddle, why):
    run(game, late=1.5)
    before = on_disk(game), next((home / "ghosts").iterdir()).read_bytes()
    trial = run(game, meanwhile=lambda: meddle(game))
    assert trial.no_record_reason == why and trial.laps[0][-1] < before[0][0].time
    assert (on_disk(game), next((home / "ghosts").iterdir()).read_bytes()) == before


@pytest.mark.slow
def test_other_differentials_keep_their_own_record_against_the_stock_cars_medal_times(game):
    run(game)
    (stock,) = on_disk(game)
    game.start("Time trial").running.tuning.fit("center", "spool")
    game.tap("BACKSPACE")
    game.wait(4)
    game.screen.running.tuning.fit("rear", "torsen")
    game.race_to_results()
    game.app.draw()
    kept, opened = on_disk(game)
    assert kept == stock and (opened.car_class, opened.par) == ("open", stock.par)
    assert opened.parts == "spool, clutch_lsd, torsen, airflow"
    assert [row.status.label for row in record_rows(game.app)] == ["", ""]


def test_an_open_run_that_changes_anything_else_sets_no_record(game):
    game.start("Time trial").running.tuning.fit("center", "spool")
    game.tap("BACKSPACE")
    game.screen.running.tuning.set("car", "mass_kg", 900)
    game.race_to_results()
    assert game.screen.activity.trial.no_record_reason == "changed car" and on_disk(game) == []


def own_car(home, body):
    write_plugin(home / "plugins", body=body)
    car = write_car(home)
    car.write_text(car.read_text().replace('part = "clutch_lsd"\npreset = "mild"', 'part = "mine"'))
    return GameHarness(Catalog())


def test_a_run_with_a_fault_sets_no_record(game, home):
    game = own_car(home, "return DiffCommand(lock=0, capacity_nm=1 / (signals.speed < 10))")
    assert run(game, car="mine").no_record_reason == "a part failed" and on_disk(game) == []


@pytest.mark.slow
def test_editing_a_part_or_the_level_starts_a_new_record_and_keeps_the_old(game, home):
    slow = run(own_car(home, "return DiffCommand(lock=0, capacity_nm=0)"), 1, "mine").record
    game = own_car(home, "return DiffCommand(lock=1, capacity_nm=500)")
    quick = run(game, car="mine").record
    assert on_disk(game) == [quick, slow]
    write_level(home, length=50)
    level, spec = game.app.catalog_cache.level("sprint"), game.app.catalog_cache.car("mine", "tarmac")
    assert on_disk(game) == [] and game.app.career.records.outdated(level, spec) == quick


@pytest.mark.slow
def test_a_ghost_that_cannot_be_read_is_set_aside(game, home):
    run(game, late=1)
    (ghost,) = (home / "ghosts").iterdir()
    ghost.write_bytes(b"not a zip")
    assert run(game).ghost and ghost.with_name(ghost.name + ".unreadable").read_bytes() == b"not a zip"


@pytest.mark.slow
def test_each_direction_has_its_own_record_and_ghost(game):
    forward = run(game).record
    game.app.close(keep=2)
    game.choose("Direction", "Start")
    trial = game.screen.activity.trial
    assert (trial.record, trial.ghost) == (None, None)
    game.wait(4)
    game.race_to_results()
    assert on_disk(game) == [forward] and trial.record.time > forward.time
    assert Records(pytest.fail).ghost(trial.record).level.is_reversed
    game.app.close(keep=1)
    game.choose("Wins", "Records")
    assert [(row.level.is_reversed, row.status.label) for row in game.screen.rows] == [
        (False, ""),
        (True, ""),
    ]


def test_medal_times_are_estimated_at_once_exact_by_the_start_and_kept_for_a_restart(game):
    screen = game.start("Time trial")
    assert target_text(screen.activity.trial, 1.0).startswith("~ 0:0")
    while screen.race.time < 0:
        game.wait(0.1)
    par = screen.activity.trial.par
    game.tap("BACKSPACE")
    assert screen.race.ticks == 0 and target_text(screen.activity.trial, 1.0) == f"0:{par:05.2f}"

"""A rally from its first service to its trophy, and what restarts, rewinds and retirements cost."""

import pygame
import pytest

from racer.career.championship import Championships, cups
from racer.career.rally import Rallies, Rally
from racer.career.service import TYRES, Service, sensible_services
from racer.catalog.catalog import Catalog
from racer.files.errors import InputError
from racer.game.race.hold_guard import HOLD_S
from racer.game.screens.cups.rally_page import RallyPage
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
from racer.session.regulations import changes

from support.builders import catalog, cli_json, level, shipped_level, write_level
from support.game_harness import GameHarness
from support.keyboard_driver import KeyboardDriver, follow_the_road

BEND = [[0, 0], [25, 0], [45, 6], [60, 18]]


def saved():
    return Rallies(pytest.fail).rally("world")


def open_game():
    game = GameHarness(Catalog())
    game.choose("Championship", "World")
    return game


@pytest.fixture
def game(home):
    for surface in ("gravel", "tarmac"):
        write_level(home, surface, route={"closed": False, "width_m": 12, "points": BEND, "surface": surface})
    legs = [["gravel", "tarmac"], ["tarmac"]]
    Rallies(pytest.fail).keep("world", Rally(car="wrc", skill="easy", seed=3, opponents=1, legs=legs))
    return open_game()


@pytest.fixture
def stage(game):
    """The game a moment after the player's start on the first stage."""
    game.choose("Service", "Leave", "Start stage 1")
    to_start(game)
    return game


def to_start(game):
    while game.screen.race.time < game.screen.player.start_time + 0.5:
        game.app.update(0.1)


def leave_results(game):
    screen = game.screen
    while not (screen.menu and screen.menus.takes_input):
        game.app.update(0.1)
    game.app.draw()
    game.choose("Standings")
    while game.screen is screen:
        game.app.update(0.1)
    game.app.draw()
    assert screen.race.faults == []


def drive_stage(game):
    """Let the key driver take the stage that is due. Returns the player's car and time."""
    game.choose("Start stage")
    driver = KeyboardDriver.taking_over(game)
    driver.play(follow_the_road(driver), lambda: driver.player.finish_time is not None)
    driver.send(pygame.KEYUP, *driver.down)
    game.app.draw()
    leave_results(game)
    return driver.player.vehicle.spec, driver.player.race_time


@pytest.mark.long
def test_the_key_driver_completes_a_rally_with_a_service_and_a_quit_in_the_middle(game):
    game.choose("Service", "Tyres", "Tyres", "Tune diffs")
    game.tap("DOWN", "RIGHT", "ESCAPE", "ESCAPE")
    game.choose("Back to the service")
    game.app.draw()
    game.choose("Leave the service")
    first, time = drive_stage(game)
    assert "Service" not in [item.label for item in game.screen.menu.items]
    game.post(pygame.QUIT)

    game = open_game()
    second, later = drive_stage(game)
    # On tarmac the car would choose other tyres and another split, but the leg's choices hold.
    assert changes(first, second) == []
    centre = second.parts["center"].values
    assert (second.tyres.kind, centre["split"], centre["preload_nm"], centre["min_lock"]) == (
        "snow",
        0.48,
        500,
        0.31,
    )
    game.choose("Service", "Tyres", "Tyres", "Torque split", "Leave")
    third, last = drive_stage(game)
    centre = third.parts["center"].values
    assert (third.tyres.kind, centre["split"], centre["min_lock"]) == ("tarmac", 0.37, 0.31)
    own = next(row for row in saved().standings() if row.name == "You")
    assert saved().over and own.total == pytest.approx(time + later + last, abs=0.02)
    place = saved().place
    game.choose("Start again")
    assert saved().stages == [] and Rallies(pytest.fail).best("world") == {"easy": place}


@pytest.mark.slow
def test_a_restart_and_a_killed_game_each_cost_ten_seconds_and_close_the_service(stage):
    stage.hold_to_confirm("BACKSPACE")
    stage.tap("BACKSPACE")
    to_start(stage)
    assert stage.screen.player.penalty_s == 10
    game = open_game()
    assert [item.label for item in game.screen.menu.items][:2] == ["Start stage 1", "Start again"]
    game.choose("Start stage 1")
    to_start(game)
    assert game.screen.player.penalty_s == 20


@pytest.mark.slow
def test_a_rewind_cannot_undo_the_penalty_for_another(stage):
    for penalty in (10, 20):
        stage.hold(HOLD_S + 0.5, "F")
        stage.wait(0.3)
        to_start(stage)
        assert stage.screen.player.penalty_s == penalty


def test_nothing_can_be_changed_or_slowed_on_a_stage(stage):
    screen, spec = stage.screen, stage.screen.player.vehicle.spec
    for change in (("car", "tyres", "tarmac"), ("center", "min_lock", 1.0), ("mode", "rescue_s", 0.0)):
        with pytest.raises(InputError, match="a rally stage allows no change"):
            screen.running.tuning.set(*change)
    stage.tap("B", "COMMA", "PERIOD", "TAB")
    assert screen.garage.tabs == ["overlays"] and screen.player.vehicle.spec == spec
    assert (screen.running.clock.speed, screen.running.clock.frozen) == (1, False)


@pytest.mark.slow
def test_a_retirement_costs_a_minute_more_than_the_slowest_and_keeps_its_penalties(stage):
    stage.hold(HOLD_S + 0.1, "R")
    stage.tap("ESCAPE")
    stage.confirm("Retire")
    leave_results(stage)
    rival, own = saved().stages[0]
    assert own.retired and own.time == pytest.approx(rival.time + 60 + 5, abs=0.011)


@pytest.mark.slow
@pytest.mark.parametrize(
    "values", [{"center": {"split": 0.1}}, {"engine": {"torque_nm": [[0, 900], [9000, 900]]}}]
)
def test_a_saved_service_cannot_change_anything_else(game, values):
    Rallies(pytest.fail).keep("world", saved().changed(service=Service(differentials=values), serviced=1))
    game = open_game()
    game.choose("Start stage 1")
    assert saved().service.differentials == {}
    assert game.screen.player.vehicle.spec.parts["center"].values["split"] == 0.48


def test_rivals_choose_for_the_leg_and_disagree_on_a_mixed_one():
    def choices(*names):
        services = sensible_services(catalog(), "wrc", [shipped_level(name) for name in names], 11, "1")
        return {(service.tyres, service.split) for service in services}

    assert choices("loggers_run", "dry_wash") == {("gravel", "gravel")}
    assert choices("monastery_climb") == {("tarmac", "tarmac")}
    assert choices("frost_line") == {("snow", "gravel")}
    assert {tyres for tyres, _ in choices("monastery_climb", "pine_hollow")} == {"gravel", "tarmac"}


def test_every_car_can_be_serviced_and_every_leg_has_its_levels():
    for car in catalog().cars:
        assert [Service(tyres=tyres).spec(catalog(), car).tyres.kind for tyres in TYRES] == list(TYRES)
    assert all(sum(cup.legs) == len(cup.levels) for cup in cups().values() if cup.legs)


@pytest.mark.slow
def test_a_season_for_points_is_finished_as_one_and_its_trophy_stays(home):
    write_level(home)
    (home / "championships.toml").write_text(
        'format = 1\n[seasons.world]\ncar = "wrc"\nskill = "easy"\nseed = 11\nopponents = 1\n'
        'levels = ["sprint", "sprint"]\nrounds = [["You", "Comet"]]\n[best.world]\nhard = 2\n'
    )
    game = open_game()
    game.choose("Race round 2")
    assert game.screen.race.start_interval_s == 0
    game.race_to_results()
    leave_results(game)
    season = Championships(pytest.fail).season("world")
    game.choose("Start again", "World")
    assert season.over and isinstance(game.screen, RallyPage)
    assert game.app.career.rallies.best("world", game.app.career.championships.best("world")) == {
        "easy": season.place,
        "hard": 2,
    }


def test_a_split_is_the_time_from_a_cars_own_start_to_its_mark():
    track = level(route={"closed": False, "width_m": 12, "points": [[0, 0], [60, 0]]})
    session = RaceConfig(
        catalog=catalog(), level=track, car="wrc", rules=Rules(1, 0), opponents=2, mode="rally"
    ).start()
    race, passed = session.race, {}
    while not race.over:
        session.step()
        for car in race.competitors:
            if car.vehicle.x >= 30:
                passed.setdefault(car.index, race.time - 2 * car.index)
    assert {car: times[1] for car, times in race.hosts["mode"].part.times.items()} == pytest.approx(
        passed, abs=0.01
    )


def test_a_stage_runs_headless(home):
    write_level(home)
    rows = cli_json("race", "--headless", "--mode", "rally", "--level", "sprint", "--opponents", 1)["results"]
    assert [row["time"] < 5 and "score" not in row for row in rows] == [True, True]

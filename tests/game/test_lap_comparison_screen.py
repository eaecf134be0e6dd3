from math import dist

import pygame
import pytest
from pytest import approx

from racer.files.folders import home_folder
from racer.game.activities.single_race import QuickRace
from racer.game.activities.time_trial import TimeTrial
from racer.game.gfx.panel import Panel
from racer.game.input.presses import Press
from racer.game.playback import lap_tags
from racer.game.playback.comparison_screen import ComparisonScreen
from racer.game.playback.lap_chooser import LapChooser
from racer.game.playback.lap_pair import NamedLap
from racer.game.playback.replay_screen import ReplayScreen
from racer.game.race.activity import Activity
from racer.race.rules import Rules
from racer.race.time_format import format_time
from racer.replay.lap_file import choose_lap, complete_laps
from racer.replay.replay_file import save_replay

from support.game_harness import GameHarness, RaceHarness
from support.laps import driven, track


@pytest.fixture
def game():
    game = GameHarness()
    a = NamedLap("Stock", choose_lap(driven(laps=2)))
    b = NamedLap("Open", choose_lap(driven(center="open")))
    game.app.open(ComparisonScreen(game.app, a, b))
    game.screen.go_to_corner(1)
    game.wait(0.3)
    game.app.draw()
    yield game
    assert not [state.title for state in game.screen.overlays.slots if state.failed]


def state_of(game, title):
    return next(state for state in game.screen.overlays.slots if state.title == title)


def click(game, title, x, y):
    state = state_of(game, title)
    at = (state.box.left + x * state.panel.scale, state.box.top + y * state.panel.scale)
    game.post(pygame.MOUSEBUTTONDOWN, pos=at, button=pygame.BUTTON_LEFT)
    game.post(pygame.MOUSEBUTTONUP, pos=at, button=pygame.BUTTON_LEFT)
    game.wait(0.3)
    game.app.draw()


def shown(game):
    screen = game.screen
    return screen.overlays.cursor.frame or screen.view.hud.readings.frame


def test_the_graphs_cursor_moves_the_car_and_the_table_anywhere_in_the_lap(game):
    screen = game.screen
    assert (screen.corner, screen.playing) == (1, False)
    left, right, _, length = state_of(game, "Graphs").overlay.distance_axis
    click(game, "Graphs", left + 0.9 * (right - left), 60)
    frame = shown(game)
    assert frame["lap_distance"] == approx(0.9 * length, abs=2)
    assert screen.playback.poses[0][:2] == approx((frame["x"], frame["y"]), abs=0.01)
    assert screen.corner == len(screen.pair.corners) - 1
    comparison = screen.pair.comparison
    assert frame["time_lost"] == approx(frame["time"] - comparison.b.time_at(frame["lap_distance"]), abs=0.01)


def test_a_second_click_on_a_corner_loops_it_with_both_cars_together(game):
    screen = game.screen
    _, from_m, to_m = screen.pair.corners[0]
    click(game, "Corners", 50, 30)
    assert (screen.corner, screen.pair.looped) == (0, None)
    click(game, "Corners", 50, 30)
    assert screen.pair.looped == (from_m, to_m)
    game.tap("PAGEDOWN")
    game.app.draw()
    _, from_m, to_m = screen.pair.corners[1]
    assert dist(screen.split_screen.renderer.ghost[1][:2], screen.playback.poses[0][:2]) < 5
    game.tap("DELETE")
    distances = []
    for _ in range(150):
        game.app.update(0.1)
        distances.append(shown(game)["lap_distance"])
    assert from_m <= min(distances) < max(distances) < to_m
    assert distances != sorted(distances)
    game.app.draw()
    assert screen.takes_every_key


def test_a_pad_chooses_channels_and_swaps_the_laps(game):
    def press(*controls):
        for control in controls:
            game.screen.handle_press(Press(control, pad=0))
            game.app.draw()

    delta_s = game.screen.pair.comparison.delta_s
    press("x", "dpad_down", "a", "x", "x", "dpad_down", "dpad_down", "a", "back")
    assert state_of(game, "Lap map").overlay.chosen["channel"] == "ground_speed"
    assert state_of(game, "Graphs").overlay.chosen["6"] == "throttle"
    assert game.screen.pair.comparison.delta_s == -delta_s
    assert (game.screen.corner, len(game.app.screens)) == (1, 2)
    assert game.app.settings.overlays == {}


def test_a_channel_that_one_lap_lacks_has_no_line(game):
    pair = game.screen.pair
    assert pair.line("a", "center.fade")
    assert not pair.line("b", "center.fade")


@pytest.fixture
def words_of(monkeypatch):
    """Return a function that opens a screen at a time, paused, and gives all the text that it draws."""
    words = []
    draw_text = Panel.text

    def note(panel, at, text, *style, **named):
        words.append(text)
        draw_text(panel, at, text, *style, **named)

    def words_of(screen, time):
        lap_tags._tag.cache_clear()
        screen.app.open(screen)
        screen.playing = False
        screen.seek(time)
        screen.settle()
        screen.update(0.1)
        screen.app.draw()
        return words

    monkeypatch.setattr(Panel, "text", note)
    return words_of


def crashed_and_clean(app):
    a = NamedLap("Crashed", choose_lap(driven(crash_at=30)))
    return ComparisonScreen(app, a, NamedLap("Clean", choose_lap(driven())))


@pytest.mark.parametrize(("symbol", "factor"), [("km/h", 3.6), ("mph", 2.23694)])
def test_the_graphs_show_speed_in_the_tables_unit(words_of, symbol, factor):
    game = GameHarness()
    game.app.change_settings(units=symbol)
    words = words_of(crashed_and_clean(game.app), 2.0)
    assert f"CORNER, {symbol}" in words
    assert f"{factor * shown(game)['ground_speed']:.1f} {symbol}" in words
    assert not [word for word in words if "m/s" in word]


def test_a_loss_is_positive_and_a_ghost_out_of_view_is_pointed_to(words_of):
    screen = crashed_and_clean(GameHarness().app)
    words = words_of(screen, screen.pair.b.lap.time)
    worst_s = max(corner.delta_s for corner in screen.pair.comparison.corners)
    assert worst_s > 1 and f"+{worst_s:.2f}" in words
    assert "Crashed" in words and "Play" in words
    assert [word for word in words if word.startswith("Clean, ") and word.endswith(" m ahead")]


def test_a_ghosts_timeline_ends_at_its_lap_time(words_of):
    lap = choose_lap(driven(closed=False))
    ghost = lap.ghost()
    time = format_time(lap.time)
    assert format_time(ghost.ends) != time
    assert f"{time} / {time}" in words_of(ReplayScreen(GameHarness().app, ghost), ghost.ends)


def test_the_search_finds_center_by_either_spelling(game):
    game.tap("DELETE")
    game.post(pygame.TEXTINPUT, text="centre.lock")
    game.tap("RETURN")
    game.app.draw()
    assert state_of(game, "Lap map").overlay.chosen["channel"] == "center.lock"


def test_the_chooser_leaves_out_copies_of_a_lap_but_not_laps_of_the_same_time():
    replay = driven(laps=3)
    _, second, third = complete_laps(replay)
    assert second.time == approx(third.time, abs=4e-4)
    save_replay(replay, home_folder() / "replays" / "copy.replay")
    app = GameHarness().app
    assert len(LapChooser(app, replay).menu.items) == 3
    best, other = sorted((second, third), key=lambda lap: lap.time)
    assert [item.label for item in LapChooser(app, best.ghost()).menu.items] == ["Back"]
    assert [item.label for item in LapChooser(app, other.ghost()).menu.items] == ["Against copy"]


@pytest.mark.slow
@pytest.mark.parametrize("activity", [QuickRace, Activity])
def test_the_results_of_one_lap_on_autopilot_offer_a_lap_to_compare(activity):
    game = RaceHarness(track(), Rules(1, 0.0), activity=activity(), autopilot=True)
    game.race_to_results()
    game.choose("Compare laps", "Against the autopilot")
    assert isinstance(game.screen, ComparisonScreen) and game.screen.playing
    assert game.screen.pair.b.lap.entrant.name == "Autopilot"


@pytest.mark.slow
def test_it_opens_from_the_results_the_records_and_the_replays():
    save_replay(driven(center="open"), home_folder() / "replays" / "friend.replay")
    game = RaceHarness(track(), Rules(1, 0.0), activity=TimeTrial(), autopilot=True)
    race = game.screen
    race.activity.trial.no_record_reason = ""
    game.race_to_results()
    game.choose("Compare laps", "Against friend")
    assert game.screen.pair.a.lap.time == approx(race.player.laps[0])
    for page, other in (("Records", "Against friend"), ("Replays", "Against Record: wrc, stock")):
        game.app.close(keep=1)
        game.choose("Wins", page)
        game.tap("INSERT")
        game.choose(other)
        assert isinstance(game.screen, ComparisonScreen)


@pytest.mark.slow
def test_it_opens_from_the_a_b_panel_in_free_driving():
    game = RaceHarness(track(), autopilot=True)
    race = game.screen
    race.view.hud_style = "engineer"
    for laps in (1, 2):
        while len(race.player.laps) < laps:
            race.run.session.step()
        race.running.tuning.flip()
    game.wait(0.1)
    game.app.draw()
    panel = next(state.box for state in race.running.overlays.slots if state.title == "A/B laps")
    game.post(pygame.MOUSEBUTTONDOWN, pos=(panel.centerx, panel.bottom - 15), button=pygame.BUTTON_LEFT)
    pair = game.screen.pair
    assert [pair.a.lap.time, pair.b.lap.time] == approx(race.player.laps)
    game.tap("ESCAPE")
    race.menus.pause()
    game.choose("Compare A and B")
    assert isinstance(game.screen, ComparisonScreen)


@pytest.mark.slow
def test_a_first_lap_is_set_against_the_autopilots_standing_start_and_others_against_its_flying_lap():
    game = RaceHarness(track(), Rules(2, 0.0), activity=QuickRace(), autopilot=True)
    game.race_to_results()
    game.choose("Compare laps")
    pairs = set()
    for _ in range(2):
        game.choose("Against the autopilot")
        pairs.add((game.screen.pair.a.lap.number, game.screen.pair.b.lap.number))
        game.app.close()
        game.go_to("Lap A")
        game.tap("RIGHT")
    assert pairs == {(1, 1), (2, 2)}

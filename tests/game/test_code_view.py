"""The code view in a running race, worked with the mouse and keys."""

import pygame
import pytest
from pytest import approx

from racer.api import Palette
from racer.catalog.catalog import Catalog
from racer.game.activities.single_race import FreeDrive
from racer.game.gfx.panel import Panel
from racer.game.hud.code import code_view, condition_field, listing_painter
from racer.game.playback.rerun_screen import RerunScreen
from racer.session.debugger import Debugger
from racer.session.rerun import RerunRequest, rerun_replay

from support.builders import catalog, write_plugin
from support.game_harness import RaceHarness

BODY = """pedal = signals.throttle
        lock = 0.5 * pedal
        if signals.speed > 2:
            lock = 0.75
        return DiffCommand(lock=lock, capacity_nm=100 * lock)"""


@pytest.fixture
def screen_text(monkeypatch):
    """Return a function that draws the game, and gives the code view's rows as (y, [(x, text)])."""
    drawn = []
    draw_code = listing_painter.draw_code

    def note(panel, at, spans, alpha=255):
        drawn.append((at, "".join(text for text, _ in spans)))
        draw_code(panel, at, spans, alpha)

    for module in (listing_painter, condition_field):
        monkeypatch.setattr(module, "draw_code", note)
    monkeypatch.setattr(
        code_view, "draw_changing_line", lambda panel, at, text, color: note(panel, at, [(text, color)])
    )

    def read(game):
        drawn.clear()
        hud_of(game).panels.needs_text = True
        game.app.draw()
        rows = {}
        for (x, y), text in drawn:
            rows.setdefault(y, []).append((x, text))
        return rows

    return read


def hud_of(game):
    return game.screen.view.hud if isinstance(game.screen, RerunScreen) else game.screen.run.hud


def row_with(rows, words):
    return next((y, pieces) for y, pieces in rows.items() if any(words in text for _, text in pieces))


def result_of(rows, words):
    return row_with(rows, words)[1][-1][1]


def click(game, rows, line, word=None):
    """Click a word of the row that has `line`, or the row's number."""
    y, pieces = row_with(rows, line)
    x = next(x + 6.5 * text.index(word) + 3 for x, text in pieces if word in text) if word else 20
    box = hud_of(game).workbench.boxes["code"]
    game.post(pygame.MOUSEBUTTONDOWN, pos=(box.x + x, box.y + y), button=pygame.BUTTON_LEFT)


def race(home, body=BODY, activity=None):
    write_plugin(home / "plugins", body=body)
    return RaceHarness(fits=["center=mine"], catalog=Catalog(), activity=activity)


def save(game, home, body):
    write_plugin(home / "plugins", body=body)
    assert game.screen.running.reload()


def test_it_traces_only_while_it_is_shown_and_brings_the_workbench_with_it(home):
    game = race(home)
    hud = hud_of(game)
    for key, is_docked, traced in (
        ("I", True, ["center"]),
        ("U", False, []),
        ("U", True, ["center"]),
        ("I", True, []),
    ):
        game.tap(key)
        game.app.draw()
        game.wait(0.1)
        assert hud.is_docked == is_docked
        assert [name for name, host in game.screen.player.vehicle.hosts.items() if host.is_traced] == traced


def test_its_values_are_those_of_the_tick_on_screen_now_and_before_a_reload(home, screen_text):
    game = race(home)
    game.tap("I")
    frames = game.hold(1.5, "UP")
    save(game, home, BODY.replace("0.75", "0.25"))
    game.wait(0.1)
    rows = screen_text(game)
    assert (result_of(rows, "if signals"), result_of(rows, "lock = 0.25")) == ("True", "0.250")
    assert result_of(rows, "capacity_nm = ") == "lock = 0.250, capacity_nm = 25.0"
    game.tap("P", *["LEFT"] * 22)
    game.wait(0.1)
    past = hud_of(game).overlays.cursor.frame
    rows = screen_text(game)
    assert past["speed"] < 2 < frames[-1]["speed"] and result_of(rows, "if signals") == "False"
    assert float(result_of(rows, "0.5 * pedal")) == approx(past["center.lock"], abs=5e-4)
    assert result_of(rows, "lock = 0.75") == ""


def test_a_clicked_variable_is_graphed_with_its_past_even_once_the_view_is_closed(home, screen_text):
    game = race(home, activity=FreeDrive())
    game.tap("I")
    game.hold(0.5, "UP")
    click(game, screen_text(game), "0.5 * pedal", "pedal")
    game.tap("I")
    game.wait(0.3)
    game.app.draw()
    graphs = next(each.overlay for each in hud_of(game).overlays.slots if each.title == "Graphs")
    assert "center:pedal" in [graphs.chosen[option] for lane in graphs._lanes() for option in lane.rows]
    assert [frame["center:pedal"] for frame in graphs.history] == [
        frame["throttle"] for frame in graphs.history
    ]


def test_a_variable_that_an_edit_removes_is_no_longer_graphed(home):
    game = race(home)
    game.tap("I")
    game.wait(0.1)
    assert "center:pedal" in hud_of(game).readings.frame
    save(game, home, BODY.replace("pedal", "foot"))
    game.wait(0.1)
    assert "center:pedal" not in hud_of(game).readings.frame


def test_a_breakpoint_follows_its_line_freezes_in_the_very_tick_and_lets_the_race_go_on(home, screen_text):
    game = race(home)
    screen = game.screen
    game.tap("I")
    game.wait(0.1)
    click(game, screen_text(game), "lock = 0.75")
    save(game, home, "extra = 1\n        " + BODY)
    game.send(pygame.KEYDOWN, "UP")
    game.wait(2)
    assert screen.running.stop_note == "Stopped: line 10 of mine"
    assert (
        2 < screen.player.vehicle.signals.speed < 2.1
        and result_of(screen_text(game), "lock = 0.75") == "0.750"
    )
    stopped_at = screen.race.time
    game.tap("P")
    game.wait(0.5)
    assert screen.race.time == approx(stopped_at + 0.5, abs=0.02)


def test_a_condition_is_typed_corrected_and_stops_the_race(home, screen_text):
    game = race(home)
    game.tap("I")
    click(game, screen_text(game), "click and type", "type")
    game.post(pygame.TEXTINPUT, text="3 < sped")
    game.wait(0.2)
    assert game.screen.race.time <= 0
    game.tap("RETURN")
    assert "did you mean 'speed'" in str(screen_text(game))
    game.tap("BACKSPACE")
    game.post(pygame.TEXTINPUT, text="ed")
    game.tap("RETURN")
    game.hold(2, "UP")
    assert game.screen.running.stop_note == "Stopped: 3 < speed"
    assert game.screen.player.vehicle.speed == approx(3.04, abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize(
    ("mistake", "line", "shown"),
    [
        ("lock = 1 / (pedal - pedal)", 9, "pedal = 1.000"),
        ("lock = (-pedal) ** 0.5", 10, "lock = 6.12e-17+1j"),
    ],
)
def test_a_fault_opens_it_at_the_line_with_the_values_that_caused_it(
    home, screen_text, mistake, line, shown, is_open
):
    game = race(home, BODY.replace("lock = 0.75", mistake))
    if is_open:
        game.tap("I")
    game.hold(1.5, "UP")
    assert shown in str(screen_text(game)) and hud_of(game).code.view._scene.failing[1] == line
    save(game, home, BODY)
    game.wait(0.1)
    assert result_of(screen_text(game), "lock = 0.75") == "0.750"


def test_a_broken_save_shows_its_line_and_then_the_code_that_is_really_running(home, screen_text):
    game = race(home)
    save(game, home, BODY.replace("0.5 * pedal", "0.5 * * pedal"))
    game.wait(0.2)
    assert "0.5 * * pedal" in str(screen_text(game)) and hud_of(game).code.view._scene.failing[1] == 7
    box = hud_of(game).workbench.boxes["code"]
    game.post(pygame.MOUSEBUTTONDOWN, pos=(box.x + 20, box.y + 14), button=pygame.BUTTON_LEFT)
    assert result_of(screen_text(game), "lock = 0.5 * pedal") == "0.000"


@pytest.mark.parametrize("car", ["wrc", "hover", "electric"])
def test_every_part_of_a_car_is_shown_inside_the_dock(car, screen_text):
    game = RaceHarness(car=car)
    hud = hud_of(game)
    game.tap("I", "3", "4")
    for position in hud.readings.frame.parts:
        hud.code.state.picks = {"part": position, "inputs": "shown"}
        game.wait(0.05, 0.05)
        rows = screen_text(game)
        box = hud.workbench.boxes["code"]
        assert hud.code.view._scene.trace.entry and not box.colliderect(hud.workbench.race_box)
        for pieces in rows.values():
            ends = [0, *(edge for x, text in pieces if text for edge in (x, x + 6.5 * len(text))), box.width]
            assert ends == sorted(ends)


def test_a_rerun_shows_its_code_and_pauses_at_a_breakpoint(screen_text):
    game = RaceHarness()
    recorder = game.screen.run.session.record()
    game.hold(0.5, "UP")
    game.hold(0.5, "SPACE")
    debugger = Debugger("center")
    _, new = rerun_replay(catalog(), recorder.replay(), RerunRequest(debugger=debugger))
    game.app.open(screen := RerunScreen(game.app, new, recorder.replay(), 0, "", debugger))
    game.tap("I", "END", "END")
    game.wait(0.1)
    game.app.draw()
    game.tap("END")
    click(game, screen_text(game), '"released"')
    game.wait(1)
    assert not screen.playing and 0.5 < screen.playback.time < 0.7
    assert result_of(screen_text(game), '"released"') == "'released'"


def test_a_tick_that_ran_older_code_says_so(home, texts):
    game = race(home)

    def says_so():
        game.wait(0.3)
        game.app.draw()
        return any("before your save" in text for text in texts(hud_of(game), "Code"))

    game.tap("I")
    game.hold(0.5, "UP")
    game.tap("P")
    assert not says_so()
    save(game, home, BODY.replace("0.75", "0.25"))
    assert says_so()
    game.tap("P")
    assert not says_so()


@pytest.mark.parametrize("scale", [1.0, 1.15, 2.0])
def test_a_line_of_values_in_pieces_looks_like_the_whole_line(scale):
    text = "lock = 0.607, capacity_nm = 71.1, split = 0.480"
    whole = Panel(400, 20, scale)
    pieces = Panel(400, 20, scale)
    listing_painter.draw_code(whole, (7.3, 10), [(text, Palette.TEXT)])
    listing_painter.draw_changing_line(pieces, (7.3, 10), text, Palette.TEXT)
    difference = pygame.surfarray.array3d(whole.image).astype(int) - pygame.surfarray.array3d(pieces.image)
    assert pygame.surfarray.array3d(whole.image).max() > 200
    assert abs(difference).max() < 16

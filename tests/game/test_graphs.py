"""Arranging the graphs with the mouse, by typing and through their options."""

import pygame
import pytest
from pytest import approx

from racer.api import Frame
from racer.catalog.catalog import Catalog
from racer.game.gfx.panel import Panel
from racer.game.playback.replay_screen import ReplayScreen
from racer.testing import draw_overlay, drive

from support.game_harness import GameHarness, RaceHarness


class GraphUser(RaceHarness):
    """A race in the workbench, with the graphs on."""

    def __init__(self, seconds=0.5, **more):
        super().__init__(**more)
        self.screen.run.session.record()
        self.screen.view.hud_style = "engineer"
        self.tap("3")
        self.hold(seconds, "UP")
        self.app.draw()

    @property
    def hud(self):
        return self.screen.view.hud if isinstance(self.screen, ReplayScreen) else self.screen.run.hud

    @property
    def graphs(self):
        return next(state for state in self.hud.overlays.slots if state.title == "Graphs")

    def click_at(self, box, x, y, button=pygame.BUTTON_LEFT):
        at = (box.left + x, box.top + y)
        self.post(pygame.MOUSEBUTTONDOWN, pos=at, button=button)
        self.post(pygame.MOUSEBUTTONUP, pos=at, button=button)
        self.app.draw()

    def wheel_at(self, x, notches):
        self.post(pygame.MOUSEMOTION, pos=(self.graphs.box.left + x, self.graphs.box.top + 20))
        self.post(pygame.MOUSEWHEEL, y=notches)
        self.app.draw()

    def add_graph(self):
        self.click_at(self.graphs.box, 30, self.graphs.box.height - 10)

    def enter(self, text):
        self.post(pygame.TEXTINPUT, text=text)
        self.app.draw()
        self.tap("RETURN")
        self.app.draw()

    def texts(self, size=None):
        """The graphs' texts, each with its rectangle."""
        overlay = self.graphs.overlay
        overlay.size = size or overlay.size
        panel = Panel(*overlay.size, 1.0)
        found = []

        def note(at, text, color=None, size=13, align="left"):
            width = panel.measure(text, size)
            left = at[0] - width * {"left": 0, "center": 0.5, "right": 1}[align]
            found.append((text, pygame.FRect(left, at[1] - size / 2, width, size)))

        panel.text = note
        overlay.draw(panel, self.hud.overlays.cursor.frame or self.hud.readings.frame)
        return found

    def words(self):
        return [text for text, _ in self.texts()]


def test_text_fits_at_every_size_and_a_bigger_panel_shows_more_lanes():
    game = GraphUser()
    wheels = {
        f"2{letter}": f"{wheel}.torque_nm" for letter, wheel in zip("bcd", ("fr", "rl", "rr"), strict=True)
    }
    game.graphs.picks |= {"5": "rpm", "6": "accel_y", "7": "gear", "8": "engine.closed_torque_nm", **wheels}
    game.app.draw()
    counts = []
    for size in ((290, 250), (592, 194), (880, 238), (1528, 336)):
        boxes = [box for _, box in game.texts(size)]
        assert all(pygame.FRect((0, 0), size).contains(box) for box in boxes)
        assert all(box.collidelistall(boxes) == [index] for index, box in enumerate(boxes))
        counts.append(game.words().count("\N{MULTIPLICATION SIGN}"))
    assert counts[1] < counts[2] < counts[3]


@pytest.mark.parametrize("width", [197, 260, 296, 469, 559, 560])
def test_text_keeps_apart_when_other_overlays_share_the_strip(width):
    game = GraphUser()
    game.hud.overlays.cursor.step(-1)
    pages = [game.texts((width, 194))]
    overlay = game.graphs.overlay
    overlay.on_click((30, 184))
    pages.append(game.texts())
    for letter in "yaw_moment.total_nm and more":
        overlay.on_key(letter)
    pages.append(game.texts())
    assert not any("…" in text for text, _ in pages[0])
    for page in pages:
        boxes = [box.inflate(2, 1) for text, box in page if text]
        assert all(pygame.FRect(0, 0, width, 194).contains(box) for box in boxes)
        assert all(box.collidelistall(boxes) == [index] for index, box in enumerate(boxes))


def test_typing_chooses_a_channel_and_no_key_acts_meanwhile():
    game = GraphUser()
    game.add_graph()
    assert game.screen.takes_every_key
    began = game.screen.race.time
    assert game.hold(0.5, "W")[-1]["time"] == began
    game.tap("P", "3", "M", "TAB")
    assert not game.screen.running.clock.frozen and not game.screen.garage and not game.app.audio.muted
    game.post(pygame.TEXTINPUT, text="rear slipx")
    game.tap("RETURN", "BACKSPACE")
    assert {"rear.slip", "rad/s", "1 found"} <= set(game.words())
    game.enter("")
    assert game.graphs.picks == {"5": "rear.slip", "top": "2"} and not game.screen.takes_every_key
    assert game.hold(0.3, "W")[-1]["throttle"] > 0


def test_channels_are_added_to_an_axis_replaced_and_removed():
    game = GraphUser()
    game.click_at(game.graphs.box, *next(box for text, box in game.texts() if text == "+").center)
    game.enter("fl.speed")
    game.click_at(game.graphs.box, 60, 12)
    game.enter("SPEED")
    assert game.graphs.picks == {"1b": "fl.speed", "1": "speed"}
    assert f"{game.hud.readings.frame['speed']:.2f} m/s" in game.words()
    game.click_at(game.graphs.box, 13, 12)
    assert "speed" not in game.words() and "fl.speed" in game.words()
    assert not game.screen.running.clock.frozen


@pytest.mark.slow
@pytest.mark.parametrize("in_replay", [False, True])
def test_escape_and_a_right_click_only_end_typing(in_replay):
    game = GraphUser()
    if in_replay:
        game.app.open(ReplayScreen(game.app, game.screen.run.session.recorder.replay()))
        game.tap("3")
        game.app.draw()
    screen = game.screen
    for cancel in (lambda: game.tap("ESCAPE"), lambda: game.click_at(game.graphs.box, 9, 9, 3)):
        game.add_graph()
        assert screen.takes_every_key
        cancel()
        assert game.screen is screen and not screen.takes_every_key and not getattr(screen, "menu", None)


@pytest.mark.slow
@pytest.mark.parametrize("watching", [False, True])
def test_typing_works_in_a_challenge_s_screens(watching):
    game = GameHarness(Catalog())
    game.choose("Challenges", "Thin Ice", "Change the car")
    if watching:
        game.tap("TAB")
    screen = game.screen
    game.tap("U")
    game.wait(0.2)
    game.app.draw()
    graphs = next(state for state in screen.running.overlays.slots if state.title == "Graphs")
    game.post(pygame.MOUSEBUTTONDOWN, pos=(graphs.box.left + 30, graphs.box.bottom - 10), button=1)
    assert screen.takes_every_key
    game.post(pygame.TEXTINPUT, text="rpm")
    game.tap("TAB", "RETURN")
    assert game.screen is screen and graphs.picks["5"] == "rpm"


def test_a_click_on_a_gauge_graphs_its_channel_once():
    game = GraphUser()
    game.tap("3")
    game.app.draw()
    boxes = game.hud.workbench.boxes
    for y in (134, 148, 148, 230):
        game.click_at(boxes["diagram"], 200, y)
    game.click_at(boxes["gauges"], 270, 36)
    chosen = game.graphs.overlay.chosen
    assert game.graphs.box and (chosen["5"], chosen["6"]) == ("center.capacity_nm", "rear.clutch_nm")
    assert chosen["7"] in game.hud.readings.frame.published and chosen["8"] == "none"
    game.wheel_at(60, 9)
    assert {"center.lock", "3 more"} <= set(game.words())


@pytest.mark.slow
def test_the_cursor_reaches_the_whole_zoom_range_and_stays_in_view():
    game = GraphUser(seconds=14)
    cursor = game.hud.overlays.cursor
    game.wheel_at(400, -1)
    assert "last 15 s" in game.words()
    [axis] = cursor.axes
    x = axis.present_x - 13 / axis.seconds_per_pixel - axis.box.left
    game.click_at(axis.box, x, 20)
    assert cursor.frame["time"] == approx(1, abs=0.1)
    game.wheel_at(400, 9)
    game.click_at(axis.box, x + 33, 20)
    assert game.graphs.picks["seconds"] == "1" and cursor.frame["time"] == approx(1.1, abs=0.1)


def test_the_game_s_own_channels_have_units():
    [*_, frame] = drive(0.1)
    units = {"yaw_rate": "rad/s", "fl.load_n": "N", "fl.slip_angle": "rad", "accel_x": "m/s²", "rpm": "rpm"}
    for name, unit in units.items():
        texts = draw_overlay("Graphs", [Frame({"time": 0.0, name: frame[name]})]).texts
        assert any(text.endswith(f" {unit}") for text in texts)


@pytest.mark.parametrize("seconds", ["2", "30"])
def test_lines_that_grew_frame_by_frame_match_ones_drawn_at_once_even_after_a_rewind(seconds):
    user = GraphUser()
    user.graphs.picks["seconds"] = seconds
    user.app.draw()
    overlay = user.graphs.overlay
    first = user.hud.readings.frame

    def picture(graphs, frame):
        panel = Panel(*overlay.size, 1.0)
        graphs.draw(panel, frame)
        return pygame.image.tobytes(panel.image, "RGBA")

    for turn, step in enumerate((*range(30, 90), *range(60, 75))):
        frame = Frame(dict.fromkeys(first, turn % 7 / 7) | {"time": step / 30}, parts=first.parts)
        overlay.observe(frame)
        grown = picture(overlay, frame)
    fresh = type(overlay)()
    fresh.size = overlay.size
    fresh.chosen = overlay.chosen
    for frame in overlay.history:
        fresh.observe(frame)
    assert picture(fresh, frame) == grown

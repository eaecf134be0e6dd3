"""The workbench never covers the race, and no text in it is clipped."""

from itertools import combinations

import pygame
import pytest

from racer.api import Overlay
from racer.game.activities.single_race import FreeDrive
from racer.game.app import App
from racer.game.garage.rows import Label
from racer.game.gfx.display import Display
from racer.game.gfx.panel import Panel
from racer.game.race.race_screen import RaceScreen
from racer.race.rules import FREE_DRIVE
from racer.session.race_config import RaceConfig
from tools.scripted_user import ScriptedUser

from support.builders import catalog
from support.game_harness import RaceHarness


def full_workbench(size, car, overlays, seconds=1.5):
    app = App(Display(size, visible=False), catalog())
    config = RaceConfig(catalog=catalog(), level=catalog().level("millpond"), car=car, rules=FREE_DRIVE)
    app.open(screen := RaceScreen(app, config, FreeDrive(), autopilot=True))
    screen.running.overlays.request(overlays, [], screen.run.hud.readings.frame)
    screen.running.tuning.comparing = True
    screen.toggle_garage()
    for _ in range(round(seconds / 0.1)):
        app.update(0.1)
    app.draw()
    return screen


@pytest.mark.parametrize(
    ("size", "car"),
    [
        ((1280, 720), "wrc"),
        ((1280, 720), "hover"),
        pytest.param((1280, 1024), "rally1", marks=pytest.mark.long),
        pytest.param((1920, 1080), "electric", marks=pytest.mark.long),
        pytest.param((2560, 1440), "wrc", marks=pytest.mark.long),
        pytest.param((3840, 2160), "wrc", marks=pytest.mark.long),
    ],
)
def test_no_panel_overlaps_the_race_or_another_and_each_can_be_scrolled_into_view(texts, size, car):
    screen = full_workbench(size, car, ["all"])
    hud = screen.run.hud
    window = pygame.Rect((0, 0), size)
    seen = set()
    for _ in range(12):
        screen.app.draw()
        boxes = {"race": hud.workbench.race_box, **hud.workbench.boxes}
        assert [(a, b) for a, b in combinations(boxes, 2) if boxes[a].colliderect(boxes[b])] == []
        seen |= {name for name, box in boxes.items() if window.contains(box)}
        if seen == set(boxes):
            break
        hud.workbench.scroll_by_key(1)
    assert seen == set(boxes) and {"garage", "diagram", "dash"} < seen and len(seen) > 7
    for panel in [*hud.panels._panels.values(), *(each.panel for each in hud.overlays.slots if each.panel)]:
        inside = pygame.FRect(0, 0, panel.width, panel.height)
        assert [text for text, box in panel.texts if text and ("…" in text or not inside.contains(box))] == []


def test_with_the_garage_and_graphs_the_race_keeps_a_third_of_a_small_window_and_shows_the_road_ahead():
    screen = full_workbench((1280, 720), "wrc", ["graphs"])
    view = screen.split_screen.views[0]
    assert view.race_box.width * view.race_box.height >= 1280 * 720 / 3
    for _ in range(20):
        for _ in range(10):
            screen.app.update(0.05)
        pose = screen.run.live.poses[0]
        ahead = screen.race.level.route.road.pose(pose.distance + pygame.Vector2(pose.vx, pose.vy).length())
        assert pygame.Rect((0, 0), view.race_box.size).collidepoint(view.camera.project(*ahead[:2]))


def test_the_docks_scroll_with_the_wheel_and_the_keys():
    game = RaceHarness(activity=FreeDrive())
    game.tap("4", "7", "TAB")
    game.app.draw()
    dock = game.screen.run.hud.workbench.right
    game.post(pygame.MOUSEMOTION, pos=(dock.box.centerx, dock.box.bottom - 30), buttons=(0, 0, 0))
    game.post(pygame.MOUSEWHEEL, x=0, y=-1)
    assert dock.scroll == 48
    game.tap("HOME")
    assert dock.scroll == 0
    game.tap("END")
    assert dock.scroll == 200


@pytest.mark.slow
def test_the_workbench_remembers_its_overlays_but_the_racing_hud_does_not_show_them(home):
    def lock_map_is_on(game):
        game.app.draw()
        overlays = game.screen.running.overlays
        return any(each.title == "Lock map" and overlays.is_on(each) for each in overlays.slots)

    game = RaceHarness(activity=FreeDrive())
    config = game.screen.running.tuning.config
    game.app.load_settings()
    game.tap("4")
    game.app.close()
    for activity, shown in ((FreeDrive(), True), (None, False)):
        game.app.load_settings()
        game.app.open(RaceScreen(game.app, config, activity))
        assert lock_map_is_on(game) == shown
    assert "Lock map" in (home / "settings.toml").read_text()


def test_a_loops_results_stay_in_view_with_the_garage_open():
    game = RaceHarness(activity=FreeDrive())
    game.hold(1, "UP")
    game.tap("4", "TAB", "K")
    game.app.draw()
    boxes = game.screen.run.hud.workbench.boxes
    [loop] = [box for name, box in boxes.items() if name.endswith("Loop")]
    assert game.app.display.begin().contains(loop.union(boxes["garage"]))


@pytest.mark.parametrize("mistake", [{"size": 140}, {"time_axis": (0, 100)}, {"time_axis": (50, 50, 0)}])
def test_an_overlays_bad_size_or_axis_is_named(mistake):
    game = RaceHarness(activity=FreeDrive())
    game.screen.running.overlays.load(
        [type("Mine", (Overlay,), {"shown": True, **mistake})()], restarted=True
    )
    game.app.draw()
    assert f"{next(iter(mistake))} must be" in game.screen.race.faults[0].message


def garage_faults(panel):
    """Return the garage's texts that are cut short, leave the panel or run into another."""
    inside = pygame.FRect(0, 0, panel.width, panel.height)
    # An ellipsis also stands for a value that is too long for a flag, and for a name yet to be typed.
    faults = [text for text, _ in panel.texts if "…" in text.removesuffix("=…") and text != "a name…"]
    letters = [(text, box.scale_by(1, 0.7)) for text, box in panel.texts if text]
    faults += [text for text, box in letters if not inside.contains(box)]
    return faults + [(a, b) for (a, one), (b, other) in combinations(letters, 2) if one.colliderect(other)]


@pytest.mark.slow
@pytest.mark.parametrize("car", ["wrc", "electric", "hover"])
@pytest.mark.parametrize(
    "size",
    [
        (1280, 720),
        *(pytest.param(size, marks=pytest.mark.long) for size in ((1920, 1080), (2560, 1440), (3840, 2160))),
    ],
)
def test_no_text_is_clipped_on_any_row_of_any_tab_of_the_garage(texts, size, car):
    screen = full_workbench(size, car, ["all"], seconds=0.1)
    garage = screen.garage
    user = ScriptedUser(screen.app)
    faults = set()
    for tab in garage.tabs:
        assert garage.tab == tab
        rows = set()
        for _ in range(len(garage.rows) + 1):
            garage.draw(screen.run.hud.workbench)
            faults.update(garage_faults(garage._panel))
            user.tap("DOWN")
            if garage.focus < 0:
                break
            rows.add(garage.focus)
        assert len(rows) == sum(not isinstance(row, Label) for row in garage.rows)
        user.tap("PAGEDOWN")
    assert faults == set()


def test_the_pause_menu_and_a_long_toast_stay_inside_the_race(monkeypatch):
    game = RaceHarness(activity=FreeDrive())
    game.tap("3", "4")
    game.screen.menus.pause()
    game.app.toasts.say("A plugin could not be loaded. " * 10, warning=True)
    boxes = {}
    monkeypatch.setattr(Panel, "show_over", lambda panel, display, box, *rest: boxes.update({panel: box}))
    game.app.draw()
    race = game.screen.run.hud.workbench.race_box
    assert race.contains(boxes[game.screen.modal._panel])
    assert race.contains(boxes[game.app.toasts._shown[0].panel])


def test_the_pause_menu_stays_under_the_mouse_that_changes_the_hud():
    game = RaceHarness(activity=FreeDrive())
    game.tap("3")
    game.screen.menus.pause()
    game.app.draw()
    left, top = game.screen.modal.origin
    row = [item.label for item in game.screen.menu.items].index("HUD")
    game.post(
        pygame.MOUSEBUTTONDOWN, pos=(left + 350, top + 62 + 38 * (row + 0.5)), button=pygame.BUTTON_LEFT
    )
    game.app.draw()
    assert not game.screen.run.hud.is_docked and game.screen.modal.origin == (left, top)
    assert "Panels" not in [item.label for item in game.screen.menu.items]


@pytest.mark.parametrize("car", ["wrc", "rally1", "electric", "hover"])
def test_a_crowded_workbench_drops_no_gauge_and_keeps_no_empty_heading(texts, car):
    hud = full_workbench((1280, 720), car, ["all"], seconds=0.3).run.hud
    frame = hud.readings.frame
    shown = texts(hud, "gauges")
    labels = [
        spec.label
        for position, part in frame.parts.items()
        for name, spec in part.channels.items()
        if f"{position}.{name}" in frame.published and spec.label
    ]
    assert labels and set(labels) <= set(shown)
    has_engine_gauges = any(name.startswith("engine.") for name in frame.published)
    assert ("ENGINE" in shown) == bool(has_engine_gauges or frame.labels.get("engine.mode"))


def test_the_garage_and_the_code_view_both_fit_in_a_small_window():
    game = RaceHarness(activity=FreeDrive())
    game.tap("I", "TAB")
    game.app.draw()
    boxes = game.screen.run.hud.workbench.boxes
    assert game.app.display.begin().contains(boxes["code"].union(boxes["garage"]))
    assert not boxes["code"].colliderect(boxes["garage"])
    garage = game.screen.garage
    at = garage.tab_box("rear").move(boxes["garage"].topleft).center
    game.post(pygame.MOUSEBUTTONDOWN, pos=at, button=pygame.BUTTON_LEFT)
    assert garage.tab == "rear"

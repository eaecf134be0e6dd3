"""The HUD shows the telemetry of one tick, and the workbench never covers the race."""

import re
from itertools import combinations, pairwise
from math import degrees

import pygame
import pytest
from pytest import approx

from racer.api import WHEELS, Overlay
from racer.game.activities.single_race import FreeDrive
from racer.game.app import App
from racer.game.gfx.display import Display
from racer.game.gfx.font import ALIGNED
from racer.game.gfx.panel import Panel
from racer.game.playback.replay_screen import ReplayScreen
from racer.game.race.race_screen import RaceScreen
from racer.race.rules import FREE_DRIVE
from racer.race.time_format import format_time
from racer.session.observer import Observer
from racer.session.race_config import RaceConfig

from support.builders import catalog, cli_json
from support.game_harness import RaceHarness

DIFFERENTIALS = [part for part in catalog().parts.values() if part.slot == "differential"]
SETUPS = [
    *(pytest.param(car, [], id=car) for car in catalog().cars),
    *(
        pytest.param("wrc", [f"{(*part.positions, 'center')[0]}={part.id}"], id=part.id)
        for part in DIFFERENTIALS
    ),
]


@pytest.fixture
def texts(monkeypatch):
    """Return a function that gives the (text, box) pairs that are on a panel's image now."""
    prepare, clear = Panel.prepare_text, Panel.clear

    def prepare_text(panel, at, text, color, size, align):
        draw = prepare(panel, at, text, color, size, align)
        width = panel.measure(str(text), size)
        box = pygame.FRect(at[0] - width * ALIGNED[align], at[1] - size / 2, width, size)
        return lambda: (draw(), panel.texts.append((str(text), box)))

    def clear_panel(panel):
        clear(panel)
        panel.texts = []

    monkeypatch.setattr(Panel, "prepare_text", prepare_text)
    monkeypatch.setattr(Panel, "clear", clear_panel)
    return lambda hud, *names: [text for name in names for text, _ in panel_of(hud, name).texts]


def panel_of(hud, name):
    overlay = next((each for each in hud.overlays.slots if each.title == name), None)
    return overlay.panel if overlay else hud.panels._panels[name]


class Telemetry(Observer):
    def __init__(self, session):
        self.frames = []
        session.observers.append(self)

    def after_step(self, race, events):
        self.frames.append(race.frame(race.player))


def wanted_texts(frame, docked):
    wanted = [f"{frame['ground_speed'] * 3.6:.0f}"]
    if "chassis" in frame.parts:
        return [*wanted, f"{100 * frame['chassis.lock']:.0f}%", f"{round(frame['chassis.stabilizer_nm'])} Nm"]
    for position in {"front", "center", "rear"} & set(frame.parts):
        lock = f"{100 * frame[f'{position}.lock']:.0f}%"
        wanted.append(f"lock {lock}" if docked else lock)
        if frame[f"{position}.capacity_nm"] < 1e5:
            wanted.append(f"{'' if docked else 'of '}{round(frame[f'{position}.capacity_nm'])} Nm")
    if docked:
        wanted += [str(round(frame[f"{wheel}.torque_nm"])) for wheel in WHEELS]
        wanted.append(f"{round(abs(frame['yaw_moment.total_nm']))} Nm")
    return wanted


def unexplained(shown, frame):
    """Return the figures in `shown` that no channel of `frame` gives, in any unit that the HUD uses."""
    values = [abs(value) for value in frame.values()]
    if "chassis" in frame.parts:
        values += [frame["chassis.lift_n"] / frame.car.mass_kg / 9.81, len(frame.rays)]
        values += [min(0.99, ray.compression) for ray in frame.rays]
    else:
        front, rear = (sum(frame[f"{axle}{side}.torque_nm"] for side in "lr") for axle in "fr")
        share = abs(front) / (abs(front) + abs(rear) or 1)
        values += [abs(front), abs(rear), share, 1 - share, 1 - frame["center.split"]]
        lever = frame.car.track_m / 2 / frame.car.wheel_radius_m
        for axle, steered in (("f", pygame.Vector2(1, 0).rotate_rad(frame["steer_angle"]).x), ("r", 1)):
            motors = (frame.get(f"motor_{axle}{side}.torque_nm", 0) for side in "lr")
            values.append(abs(next(motors) - next(motors)) * lever * steered)
    values = [value * unit for value in values for unit in (1, 100, 3.6, 1e-3, 1 / 3600, degrees(1))]
    shown = [text for text in shown if text not in frame.labels.values()]
    figures = re.findall(r"(?<![\w.])(\d+(?:\.(\d+))?)(?!\w)", " ".join(shown))
    return [
        figure
        for figure, decimals in figures
        if not any(abs(value - float(figure)) <= 0.501 / 10 ** len(decimals) for value in values)
    ]


def tick_on_screen(texts, hud, frames):
    """Return the latest of `frames` whose telemetry gives every figure on the HUD, and fail if none does."""
    names = ["dash", "diagram", *({"gauges"} & set(hud.workbench.boxes) if hud.is_docked else ())]
    shown = texts(hud, *names)
    for frame in reversed(frames):
        if set(wanted_texts(frame, hud.is_docked)) <= set(shown) and not unexplained(shown, frame):
            if hud.is_docked and "center" in frame.parts and frame.spares:
                assert f"{100 * frame['center.lock']:.0f}%" in texts(hud, "Lock map")
                assert frame.labels["center.mode"] in shown
                assert unexplained(texts(hud, "Lock map")[-1:], frame) == []
            if hud.is_docked:
                assert format_time(frame["lap_time"]) in texts(hud, "timing")
            if any("Torque curves" in name for name in hud.workbench.boxes) and hud.is_docked:
                assert (
                    unexplained([text for text in texts(hud, "Torque curves") if " Nm" in text], frame) == []
                )
            return frame
    pytest.fail(f"no tick gives {min((unexplained(shown, each) for each in frames), key=len)} of {shown}")


def drag_cursor(game, overlays, seconds_ago):
    axis = overlays.cursor.axes[0]
    at = (axis.present_x - seconds_ago / axis.seconds_per_pixel, axis.box.centery)
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        game.post(kind, pos=at, button=pygame.BUTTON_LEFT)
    game.wait(0.02, 0.02)
    game.app.draw()


@pytest.mark.parametrize(("car", "fits"), SETUPS)
def test_every_figure_is_the_telemetry_of_one_tick(texts, car, fits):
    game = RaceHarness(car=car, fits=fits, activity=FreeDrive())
    screen = game.screen
    hud = screen.run.hud
    recorder = screen.run.session.record()
    frames = Telemetry(screen.run.session).frames
    game.tap("3", "4")
    game.hold(0.4, "UP")
    game.send(pygame.KEYDOWN, "UP", "LEFT")
    for style in ("race", "engineer"):
        screen.view.hud_style = style
        for _ in range(2):
            game.app.update(1 / 15)
            game.app.draw()
            assert frames[-1]["time"] - tick_on_screen(texts, hud, frames)["time"] < 0.21
    game.tap("P")
    game.app.update(1 / 60)
    game.app.draw()
    assert tick_on_screen(texts, hud, frames) is frames[-1]

    drag_cursor(game, hud.overlays, 0.3)
    past = tick_on_screen(
        texts, hud, [each for each in frames if each["time"] == hud.overlays.cursor.frame["time"]]
    )
    assert past["time"] == approx(frames[-1]["time"] - 0.3, abs=0.08)
    assert screen.run.live.poses[0][:2] == approx((past["x"], past["y"]), abs=0.01)

    game.app.open(replay := ReplayScreen(game.app, recorder.replay()))
    replay.seek(0.52)
    replay.settle()
    replay.playing = False
    game.app.update(1 / 60)
    game.app.draw()
    recorded = [replay.playback.frame(0)]
    assert tick_on_screen(texts, replay.view.hud, recorded)["time"] == approx(0.52)
    clock = format_time(recorded[0]["lap_time"])
    assert any(text.startswith(f"{clock} / ") for text, _ in replay.timeline._panel.texts)


@pytest.mark.long
@pytest.mark.parametrize(("car", "fits"), SETUPS)
@pytest.mark.parametrize("at", [0.05, 1])
def test_a_headless_picture_shows_its_own_moment(texts, tmp_path, monkeypatch, at, car, fits):
    screens = []
    monkeypatch.setattr(RaceScreen, "enter", lambda screen: screens.append(screen))
    flags = ["--free", "--level=proving_ground", "--overlays=graphs,lock-map", f"--at={at}"]
    flags += [f"--car={car}", *(f"--fit={fit}" for fit in fits)]
    cli_json("race", "--headless", *flags, "--screenshot", tmp_path / "x.png")
    race = screens[0].race
    assert tick_on_screen(texts, screens[0].run.hud, [race.frame(race.player)])["time"] == approx(at)


def test_figures_change_a_few_times_a_second_while_bars_move_in_every_frame(texts):
    game = RaceHarness(activity=FreeDrive())
    hud = game.screen.run.hud
    game.hold(0.3, "UP")
    game.send(pygame.KEYDOWN, "UP")
    figures, pictures = [], []
    for _ in range(30):
        game.app.update(1 / 60)
        game.app.draw()
        figures.append(texts(hud, "dash", "diagram", "gauges"))
        pictures.append(pygame.image.tobytes(panel_of(hud, "diagram").image, "RGBA"))
    assert 2 <= sum(one != other for one, other in pairwise(figures)) <= 3
    assert all(one != other for one, other in pairwise(pictures))


@pytest.mark.parametrize("wait", [0.02, 0.1, 0.16])
def test_a_flick_of_the_handbrake_stays_on_screen_long_enough_to_read(texts, wait):
    game = RaceHarness(car="rx")
    game.hold(0.3, "UP")
    seen = []
    for step in range(round(wait * 60) + 24):
        if step in (round(wait * 60), round(wait * 60) + 4):
            game.send(pygame.KEYDOWN if step == round(wait * 60) else pygame.KEYUP, "SPACE")
        game.app.update(1 / 60)
        game.app.draw()
        seen.append("REAR FREE, CLUTCH OUT" in texts(game.screen.run.hud, "diagram"))
    assert seen.count(True) >= 18


@pytest.mark.parametrize("key", ["F", "K"])
def test_the_race_is_driven_or_looped_from_the_cursor(key):
    game = RaceHarness(activity=FreeDrive())
    screen = game.screen
    game.tap("3")
    game.hold(2, "UP", "LEFT")
    game.app.draw()
    drag_cursor(game, screen.running.overlays, 1.0)
    past = screen.running.overlays.cursor.frame
    game.tap(key)
    assert not screen.running.clock.frozen and screen.running.overlays.cursor.frame is None
    graphs = next(each.overlay for each in screen.running.overlays.slots if each.title == "Graphs")
    assert (
        graphs.history[0]["time"] < 0.1 and past["time"] - 0.35 < graphs.history[-1]["time"] <= past["time"]
    )
    if key == "F":
        assert dict(screen.race.frame(screen.player)) == dict(past)
    else:
        assert screen.run.rewind.loop and past["time"] - 0.27 < screen.race.time <= past["time"]


def full_workbench(size, car, overlays):
    app = App(Display(size, visible=False), catalog())
    config = RaceConfig(catalog=catalog(), level=catalog().level("millpond"), car=car, rules=FREE_DRIVE)
    app.open(screen := RaceScreen(app, config, FreeDrive(), autopilot=True))
    screen.running.overlays.request(overlays, [], screen.run.hud.readings.frame)
    screen.running.tuning.comparing = True
    screen.toggle_garage()
    for _ in range(15):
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


def test_a_replay_plays_on_from_the_cursor_and_always_shows_its_drivetrain():
    game = RaceHarness(activity=FreeDrive())
    recorder = game.screen.run.session.record()
    game.hold(3, "UP", "LEFT")
    game.app.open(screen := ReplayScreen(game.app, recorder.replay()))
    game.tap("3")
    for _ in range(5):
        game.wait(0.5)
        game.app.draw()
        assert not screen.view.hud.workbench.boxes["diagram"].colliderect(screen.view.race_box)
    drag_cursor(game, screen.overlays, 1.5)
    game.tap("SPACE")
    assert screen.playing and screen.playback.time == approx(1.0, abs=0.1)


def test_what_knows_only_the_present_is_not_shown_beside_the_past(texts):
    game = RaceHarness(catalog().level("millpond"), activity=FreeDrive(), mode="drift")
    hud = game.screen.run.hud
    game.tap("3", "B")
    game.hold(1, "UP")
    game.app.draw()
    assert any("A/B" in name for name in hud.workbench.boxes)
    drag_cursor(game, hud.overlays, 0.5)
    assert texts(hud, "mode") == ["Shown at the present only"]
    assert not any("A/B" in name for name in hud.workbench.boxes)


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

"""Every figure on the HUD is the telemetry of one tick."""

import re
from itertools import pairwise
from math import degrees

import pygame
import pytest
from pytest import approx

from racer.api import WHEELS
from racer.game.activities.single_race import FreeDrive
from racer.game.hud.drivetrain.readings import HudReadings
from racer.game.hud.held_text import HeldTextPanel
from racer.game.playback.replay_screen import ReplayScreen
from racer.game.race.race_screen import RaceScreen
from racer.race.time_format import format_time
from racer.session.observer import Observer

from support.builders import catalog, cli_json
from support.game_harness import RaceHarness
from support.workbench import drag_cursor, panel_of

DIFFERENTIALS = [part for part in catalog().parts.values() if part.slot == "differential"]
SETUPS = [
    *(pytest.param(car, [], id=car) for car in catalog().cars),
    *(
        pytest.param("wrc", [f"{(*part.positions, 'center')[0]}={part.id}"], id=part.id)
        for part in DIFFERENTIALS
    ),
]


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
        diff = HudReadings(frame).drivetrain.diffs[position]
        clamp = abs(frame[f"{position}.{'clutch_nm' if diff.is_viscous else 'capacity_nm'}"])
        if clamp < 1e5:
            wanted.append(f"{'' if docked else 'of '}{round(clamp)} Nm")
    if docked:
        wanted += [str(round(frame[f"{wheel}.torque_nm"])) for wheel in WHEELS]
        wanted.append(f"{round(abs(frame['yaw_moment.total_nm']))} Nm")
    return wanted


def wanted_labels(frame):
    """Return the labels that the tyres' or the hover rays' overlay must draw on the ground."""
    if "chassis" in frame.parts:
        lift = frame["chassis.lift_n"] / 1000
        return [f"lift {lift:.1f} kN   stabilizer {frame['chassis.stabilizer_nm']:.0f} Nm"]
    labels = []
    for wheel in WHEELS:
        angle = abs(degrees(frame[f"{wheel}.slip_angle"])) if frame["ground_speed"] > 1 else 0
        labels.append(f"{frame[f'{wheel}.load_n'] / 1000:.1f} kN  {angle:.0f}°")
    return labels


def check_graphs(texts, hud, frame):
    """Check that each row of the graphs' legend, a cross, a name and a value, gives `frame`'s value."""
    shown = texts(hud, "Graphs")
    rows = [
        shown[index + 1 : index + 3] for index, text in enumerate(shown) if text == "\N{MULTIPLICATION SIGN}"
    ]
    assert len(rows) >= 3
    for label, value in rows:
        figure = value.split()[0]
        decimals = len(figure.partition(".")[2])
        assert float(figure) == approx(frame[label.split()[0]], abs=0.501 / 10**decimals)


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
            check_graphs(texts, hud, frame)
            return frame
    pytest.fail(f"no tick gives {min((unexplained(shown, each) for each in frames), key=len)} of {shown}")


@pytest.mark.slow
@pytest.mark.parametrize(("car", "fits"), SETUPS)
def test_every_figure_is_the_telemetry_of_one_tick(texts, world_labels, car, fits):
    game = RaceHarness(car=car, fits=fits, activity=FreeDrive())
    screen = game.screen
    hud = screen.run.hud
    recorder = screen.run.session.record()
    frames = Telemetry(screen.run.session).frames
    game.tap("2", "3", "4", "5")
    game.hold(0.4, "UP")
    game.send(pygame.KEYDOWN, "UP", "LEFT")
    for style in ("race", "engineer"):
        screen.view.hud_style = style
        for _ in range(2):
            game.app.update(1 / 15)
            game.app.draw()
            shown = tick_on_screen(texts, hud, frames)
            assert frames[-1]["time"] - shown["time"] < 0.21
            assert world_labels == wanted_labels(shown)
    game.tap("P")
    game.app.update(1 / 60)
    game.app.draw()
    assert tick_on_screen(texts, hud, frames) is frames[-1]
    assert world_labels == wanted_labels(frames[-1])

    drag_cursor(game, hud.overlays, 0.3)
    past = tick_on_screen(
        texts, hud, [each for each in frames if each["time"] == hud.overlays.cursor.frame["time"]]
    )
    assert past["time"] == approx(frames[-1]["time"] - 0.3, abs=0.08)
    assert screen.run.live.poses[0][:2] == approx((past["x"], past["y"]), abs=0.01)
    assert world_labels == wanted_labels(past)
    assert f"{frames[-1]['time'] - past['time']:.2f} s earlier, 8 s wide" in texts(hud, "Graphs")

    game.app.open(replay := ReplayScreen(game.app, recorder.replay()))
    game.tap("2", "3", "5")
    replay.seek(0.52)
    replay.settle()
    replay.playing = False
    game.app.update(1 / 60)
    game.app.draw()
    recorded = [replay.playback.frame(0)]
    assert tick_on_screen(texts, replay.view.hud, recorded)["time"] == approx(0.52)
    assert world_labels == wanted_labels(recorded[0])
    clock = format_time(recorded[0]["lap_time"])
    assert any(text.startswith(f"{clock} / ") for text, _ in replay.timeline._panel.texts)

    drag_cursor(game, replay.overlays, 0.3)
    past = tick_on_screen(texts, replay.view.hud, [replay.overlays.cursor.frame])
    assert past["time"] == approx(0.22, abs=0.08)
    assert world_labels == wanted_labels(past)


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


@pytest.mark.parametrize("style", ["race", "engineer"])
def test_each_clutchs_torque_names_its_shaft(texts, style):
    game = RaceHarness(activity=FreeDrive())
    game.screen.view.hud_style = style
    game.hold(0.3, "UP")
    game.app.draw()
    shown = " ".join(texts(game.screen.run.hud, "diagram"))
    assert "at propshaft" in shown and "at wheels" in shown


def test_a_part_swapped_in_a_frozen_race_is_not_named_until_it_has_figures(texts):
    game = RaceHarness(activity=FreeDrive())
    game.hold(0.3, "UP")
    game.screen.view.hud_style = "engineer"
    game.tap("P")
    hud = game.screen.run.hud

    def diagram():
        game.wait(0.2)
        game.app.draw()
        return texts(hud, "diagram")

    before = diagram()
    game.screen.running.tuning.fit("center", "open")
    assert diagram() == before and "wrc_active" in before
    assert hud.readings.frame.parts["center"].id == "open"
    game.tap("PERIOD")
    assert {"open", "wrc_active"} & set(diagram()) == {"open"}


def test_the_rear_free_chip_is_clear_of_the_figures_round_it(texts, monkeypatch):
    chips = []
    monkeypatch.setattr(HeldTextPanel, "chip", lambda panel, box, *words: chips.append(pygame.FRect(box)))
    game = RaceHarness(car="rx")
    game.send(pygame.KEYDOWN, "SPACE")
    game.wait(0.3)
    game.app.draw()
    boxes = [box for _, box in panel_of(game.screen.run.hud, "diagram").texts]
    assert chips[-1].inflate(2, 2).collidelist(boxes) == -1


@pytest.mark.parametrize(("style", "delay"), [("race", 2), ("engineer", 3)])
def test_a_renewal_that_is_spread_over_frames_shows_one_tick_in_each(
    texts, world_labels, monkeypatch, style, delay
):
    game = RaceHarness(activity=FreeDrive())
    hud = game.screen.run.hud
    frames = Telemetry(game.screen.run.session).frames
    game.tap("2", "3", "4")
    game.screen.view.hud_style = style
    if style == "engineer":
        hud.code.open()
    game.hold(0.4, "UP")
    game.send(pygame.KEYDOWN, "UP", "LEFT")
    game.app.draw()
    chores = game.app.display.chores
    monkeypatch.setattr(chores, "deferred", True)
    monkeypatch.setattr(chores, "_waiting", {})
    monkeypatch.setattr(chores, "claim_frame", lambda: True)
    ages = []
    for _ in range(40):
        game.app.update(1 / 60)
        game.app.draw()
        shown = tick_on_screen(texts, hud, frames)
        assert world_labels == wanted_labels(shown)
        if hud.is_docked:
            assert f"tick at {shown['time']:.3f} s" in " ".join(
                text for text, _ in hud.code.state.panel.texts
            )
        assert hud.figures_time == shown["time"]
        ages.append(frames[-1]["time"] - shown["time"])
    assert min(ages[20:]) == approx(delay / 60, abs=0.005) and max(ages) < 0.28

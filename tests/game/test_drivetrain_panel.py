"""The drivetrain panel, over a lap with each differential."""

from functools import cache
from itertools import combinations, groupby, pairwise

import pygame
import pytest
from pytest import approx

from racer.api import WHEELS, Frame
from racer.game.gfx.font import ALIGNED
from racer.game.gfx.panel import Panel
from racer.game.hud.drivetrain import full_panel
from racer.game.hud.drivetrain.clutch_sample import ClutchState
from racer.game.hud.drivetrain.readings import HudReadings, YawEffect
from racer.game.hud.drivetrain.wording import asks_text, does_text, yaw_text
from racer.game.hud.engineer_layout import DIAGRAM_WIDTH
from racer.race.ai.driver import AiDriver

from support.builders import VehicleRig, build, catalog, level, solo
from support.game_harness import display

CARS = [
    ("wrc_active", "clutch_lsd", "vectoring"),
    ("rx_lsd", "torsen", "clutch_lsd"),
    ("mapped_active", "vectoring", "viscous"),
    ("on_demand", "open", "spool"),
    ("split_shaft", "viscous", "torsen"),
    ("viscous", "spool", "open"),
]
"""The centre, front and rear of each car."""
POINTS = [[0, 0], [35, 0], [62, 4], [66, 20], [48, 26], [30, 24], [14, 38], [-6, 36], [-16, 16]]


@cache
def lap(fits):
    """Frames at 60 Hz."""
    car = build(*map("=".join, zip(("center", "front", "rear"), fits, strict=True)), surface="gravel")
    session = solo(level(route={"points": POINTS, "surface": "gravel"}), AiDriver(), car=car)
    live, frames = session.watch(), []
    while session.race.player.finish_time is None:
        session.step()
        session.step()
        frames.append(live.frame(0))
        assert len(frames) < 1800
    return frames


@cache
def shown(fits):
    readings, result = HudReadings(lap(fits)[0]), []
    for frame in lap(fits)[1:]:
        readings.update(frame)
        result.append(readings.drivetrain)
    return result


def check_agreement(reading):
    fl, fr, rl, rr = reading.wheels_nm
    front, rear = reading.shafts_nm
    gains = {"front": fr - fl, "rear": rr - rl, "center": rear - (1 - reading.split) * (front + rear)}
    for position, diff in reading.diffs.items():
        (status, values), asks, does = diff, asks_text(diff), does_text(diff, position)
        moved = abs(values.moved_nm)
        assert moved <= values.capacity_nm + 1e-6 and asks != "up to 0 Nm" and not does.startswith("0")
        assert gains[position] * status.direction > 2 if status.direction else abs(gains[position]) < 7
        assert (asks == "no clamp") == (status.state is ClutchState.OPEN)
        if status.state is ClutchState.SLIPPING:
            assert moved == approx(values.capacity_nm, rel=0.05, abs=3)
        if status.state is ClutchState.OPEN:
            assert does == "moves none"
        if status.state is ClutchState.REAR_FREE:
            assert (rear, does) == (approx(0, abs=1e-6), "moves none")
        if position != "center" and status.direction and status.state is not ClutchState.VECTORING:
            assert values.yaw_nm * status.direction > 0
        assert (status.mode in ("released", "declutched")) == (status.state is ClutchState.REAR_FREE)
        assert status.state is not ClutchState.VISCOUS or status.part == "viscous"
        assert status.state is not ClutchState.VECTORING or status.part == "vectoring"
    assert reading.yaw_nm == approx(sum(diff.values.yaw_nm for diff in reading.diffs.values()))
    assert {
        YawEffect.HELPS: reading.yaw_nm * reading.turn > 30,
        YawEffect.RESISTS: reading.yaw_nm * reading.turn < -30,
        YawEffect.LEFT: reading.yaw_nm > 30 and not reading.turn,
        YawEffect.RIGHT: reading.yaw_nm < -30 and not reading.turn,
        YawEffect.NONE: abs(reading.yaw_nm) <= 70,
    }[reading.effect]


@pytest.mark.long
def test_the_laps_cover_every_differential_and_every_state():
    parts = {name for name, part in catalog().parts.items() if part.slot == "differential"}
    assert {part for fits in CARS for part in fits} == parts
    states = {d.status.state for fits in CARS for reading in shown(fits) for d in reading.diffs.values()}
    assert states == set(ClutchState)


@pytest.mark.parametrize("fits", CARS, ids="-".join)
def test_no_readings_contradict_each_other(fits):
    for reading in shown(fits):
        check_agreement(reading)


@pytest.mark.parametrize("fits", CARS, ids="-".join)
def test_no_word_flickers(fits):
    readings = shown(fits)
    free = [reading.diffs["center"].status.state is ClutchState.REAR_FREE for reading in readings]
    for name in readings[0].words:
        words = [reading.words[name] for reading in readings]
        runs = [list(run) for _, run in groupby(range(len(words)), words.__getitem__)]
        for run in runs[1:-1]:
            assert len(run) >= 18 or (free[run[-1] + 1] and not free[run[-1]]), name


@pytest.mark.parametrize("fits", CARS, ids="-".join)
def test_the_heading_follows_the_channel_and_a_frozen_reading_is_exact(fits):
    moments = [frame["yaw_moment.total_nm"] for frame in lap(fits)[1:]]
    steady = [i for i in range(30, len(moments)) if min(moments[i - 30 : i]) > 200]
    assert steady and all(shown(fits)[i].yaw_nm > 0 for i in steady)
    readings = HudReadings(lap(fits)[0])
    for frame in lap(fits)[::40]:
        readings.update(frame)
        readings.update(frame)
        assert readings.drivetrain.wheels_nm == approx([frame[f"{w}.torque_nm"] for w in WHEELS], abs=1e-6)
        assert readings.drivetrain.yaw_nm == approx(frame["yaw_moment.total_nm"])


def test_a_ramps_lock_does_not_follow_torque_that_chatters_about_zero():
    frames = VehicleRig(build(car="rx"), speed=15.0).run(2, throttle=0.5)[120:]
    readings, locks = HudReadings(frames[0]), []
    for index, frame in enumerate(frames[1:]):
        mode, lock = ("coast", 0.1) if index % 8 < 4 else ("power", 0.8)
        labels = {**frame.labels, "center.mode": mode}
        readings.update(
            Frame({**frame, "center.lock": lock}, labels=labels, parts=frame.parts, car=frame.car)
        )
        locks.append(readings.drivetrain.diffs["center"].values.lock)
    assert sum(abs(a - b) > 0.3 for a, b in pairwise(locks)) <= 1


@pytest.mark.parametrize(
    ("rear", "state", "side", "verb"),
    [("spool", "HOLDING", "left", "resists"), ("vectoring", "VECTORING", "right", "helps")],
)
def test_it_tells_which_differential_turns_in_better_and_why(rear, state, side, verb):
    frames = VehicleRig(build("center=open", "front=open", f"rear={rear}"), speed=12.0).run(0.5, steer=0.5)
    reading = HudReadings(frames[-1]).drivetrain
    diff = reading.diffs["rear"]
    assert (diff.status.state.value, does_text(diff, "rear").split()[-1]) == (state, side)
    assert yaw_text(diff.values.yaw_nm, reading)[0].startswith(verb)
    assert reading.effect.value == f"{verb.upper()} THE TURN"


class TextBoxes(Panel):
    def text(self, at, text, color=None, size=13.0, align="left"):
        width = self.measure(text, size)
        self.boxes.append((text, pygame.FRect(at[0] - width * ALIGNED[align], at[1] - size / 2, width, size)))


def drawn_texts(frame, width=full_panel.SIZE[0], scale=1.0):
    display()
    panel = TextBoxes(width, full_panel.SIZE[1], scale)
    panel.boxes = []
    full_panel.draw_drivetrain(panel, HudReadings(frame))
    return panel.boxes


@pytest.mark.parametrize(("width", "scale"), [(336, 1.0), (336, 1.5), (DIAGRAM_WIDTH, 0.8)])
def test_no_text_overlaps_or_is_cut(width, scale):
    for frame in (frame for fits in CARS for frame in lap(fits)[::90]):
        boxes = drawn_texts(frame, width, scale)
        assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.colliderect(other)] == []
        assert [text for text, box in boxes if "…" in text or box.left < 2 or box.right > width - 2] == []


def test_a_frame_with_no_yaw_moment_shows_none():
    frame = lap(CARS[0])[200]
    channels = {name: value for name, value in frame.items() if not name.startswith("yaw_moment")}
    texts = {text for text, _ in drawn_texts(Frame(channels, labels=frame.labels, parts=frame.parts))}
    assert "does" in texts and "NEUTRAL" not in texts
    assert not {"yaw", "Yaw moment, compared"} & texts

"""The drivetrain panel, over a lap with each differential."""

from functools import cache
from itertools import combinations

import pygame
import pytest
from pytest import approx

from racer.api import Frame
from racer.game.gfx.font import ALIGNED
from racer.game.gfx.panel import Panel
from racer.game.hud.drivetrain import full_panel
from racer.game.hud.drivetrain.clutch_bars import bar_share
from racer.game.hud.drivetrain.clutch_sample import ClutchState
from racer.game.hud.drivetrain.readings import HudReadings, YawEffect
from racer.game.hud.drivetrain.wording import clamp_text, transfer_text, yaw_text
from racer.game.hud.split_layout import DIAGRAM_WIDTH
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
    return [HudReadings(frame).drivetrain for frame in lap(fits)[1:]]


def check_agreement(reading):
    fl, fr, rl, rr = reading.wheels_nm
    front, rear = reading.shafts_nm
    gains = {"front": fr - fl, "rear": rr - rl, "center": rear - (1 - reading.split) * (front + rear)}
    for position, diff in reading.diffs.items():
        status, values, _ = diff
        moved = abs(values.moved_nm)
        assert moved <= values.capacity_nm + 1e-6
        assert transfer_text(diff, position).startswith(f"{round(moved)} Nm")
        assert gains[position] * status.direction > 2 if status.direction else abs(gains[position]) < 7
        if status.state is ClutchState.SLIPPING:
            assert moved == approx(values.capacity_nm, rel=0.05, abs=3)
        if status.state is ClutchState.OPEN:
            assert clamp_text(diff) in ("0 Nm", "1 Nm") and not status.direction
        if status.state is ClutchState.REAR_FREE:
            assert (rear, moved) == approx((0, 0), abs=1e-6)
        if position != "center" and status.direction and status.state is not ClutchState.VECTORING:
            assert values.yaw_nm * status.direction > 0
        assert (status.mode in ("released", "declutched")) == (status.state is ClutchState.REAR_FREE)
        assert status.state is not ClutchState.VISCOUS or status.part == "viscous"
        assert status.state is not ClutchState.VECTORING or status.part == "vectoring"
    assert reading.yaw_nm == approx(sum(diff.values.yaw_nm for diff in reading.diffs.values()))
    assert {
        YawEffect.HELPS: reading.yaw_nm * reading.turn > 50,
        YawEffect.RESISTS: reading.yaw_nm * reading.turn < -50,
        YawEffect.LEFT: reading.yaw_nm > 50 and not reading.turn,
        YawEffect.RIGHT: reading.yaw_nm < -50 and not reading.turn,
        YawEffect.NONE: abs(reading.yaw_nm) <= 50,
    }[reading.effect]


@pytest.mark.long
def test_the_laps_cover_every_differential_and_every_state():
    parts = {name for name, part in catalog().parts.items() if part.slot == "differential"}
    assert {part for fits in CARS for part in fits} == parts
    states = {d.status.state for fits in CARS for reading in shown(fits) for d in reading.diffs.values()}
    assert states == set(ClutchState)


@pytest.mark.slow
@pytest.mark.parametrize("fits", CARS, ids="-".join)
def test_no_readings_contradict_each_other(fits):
    for reading in shown(fits):
        check_agreement(reading)


def test_bars_compare_a_centre_and_an_axle_by_their_torque_at_the_wheels():
    frame = lap(CARS[0])[200]
    diffs = HudReadings(frame).drivetrain.diffs
    assert bar_share(1000, diffs["rear"]) == approx(0.5)
    assert bar_share(1000 / frame.car.final_drive, diffs["center"]) == approx(0.5)


@pytest.mark.parametrize(
    ("rear", "state", "side", "verb"),
    [("spool", "HOLDING", "left", "resists"), ("vectoring", "VECTORING", "right", "helps")],
)
def test_it_tells_which_differential_turns_in_better_and_why(rear, state, side, verb):
    frames = VehicleRig(build("center=open", "front=open", f"rear={rear}"), speed=12.0).run(0.5, steer=0.5)
    reading = HudReadings(frames[-1]).drivetrain
    diff = reading.diffs["rear"]
    assert (diff.status.state.value, transfer_text(diff, "rear").split()[-1]) == (state, side)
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
    assert "transfer" in texts and "NEUTRAL" not in texts
    assert not {"yaw", "Yaw moment, compared"} & texts

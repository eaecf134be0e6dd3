"""The racing HUD: what it shows, what it keeps clear, and how it is chosen."""

from math import tau

import pygame
import pytest

from racer.api import Palette
from racer.catalog.catalog import Catalog
from racer.game.activities.single_race import FreeDrive
from racer.game.gfx.font import render_text, text_width
from racer.game.gfx.panel import Panel
from racer.game.hud.drivetrain import small_panel
from racer.game.hud.drivetrain.readings import HudReadings
from racer.game.hud.hud_panel import HudPanel
from racer.game.hud.messages import banners
from racer.game.hud.number_text import torque
from racer.game.hud.panels import running_order
from racer.game.view.player_view import SETTLED_S
from racer.race.rules import Rules
from racer.replay.race_source import Pose
from tools.shots.hud_measure import MAX_ROAD_SHARE, MAX_SCREEN_SHARE, measure_lap

from support.builders import catalog, cli_json, write_plugin
from support.game_harness import RaceHarness


@pytest.mark.slow
def test_over_a_lap_it_leaves_the_screen_the_road_and_the_car_clear():
    game = RaceHarness(catalog().level("thunder_bowl"), Rules(1), 1, car="rx", autopilot=True)
    cover = measure_lap(game.screen)
    assert 0.05 < cover.mean_screen < cover.max_screen <= MAX_SCREEN_SHARE
    assert cover.road < MAX_ROAD_SHARE and cover.car == 0


@pytest.mark.parametrize("others", [0, 1, 3])
def test_every_notice_is_shown_clear_of_the_car_whichever_way_it_heads(others):
    game = RaceHarness(catalog().level("thunder_bowl"), Rules(1), others=["wrc"] * others)
    run, app = game.screen.run, game.app
    hud, view, start = run.hud, run.split_screen.views[0], run.live.poses[run.player.index]
    prompts = [] if others else [HudPanel("test", "prompt", (640, 96), lambda panel: None)]
    hud.arrange(view.race_box, 0.8 if others else 1.0)
    for camera, turn in [("heading", 0), *(("north", turn) for turn in range(8))]:
        speed = pygame.Vector2(30, 0).rotate(45 * turn)
        run.live.poses[view.car] = start._replace(heading=turn * tau / 8, vx=speed.x, vy=speed.y)
        run.split_screen.advance(SETTLED_S, app.settings.changed(camera=camera))
        hud.state = hud.state._replace(status="Reloaded", panels=prompts)
        hud.draw(view.camera, 0.8 if others else 1.0)
        # The corners, then the countdown, the keys and the status.
        assert len(hud.panels.taken) >= len(hud.corners) + 3
        assert len(hud.panels.shown) >= len(hud.panels.taken)
        assert view.car_box.collidelist(hud.panels.taken + hud.panels.shown) < 0


@pytest.mark.slow
@pytest.mark.parametrize("prompt", [False, True])
def test_pace_notes_and_prompts_keep_one_place_over_a_lap(prompt):
    game = RaceHarness(catalog().level("thunder_bowl"), Rules(1, 0), car="rx", autopilot=True)
    hud, view = game.screen.run.hud, game.screen.run.split_screen.views[0]
    prompts = [HudPanel("test", "prompt", (640, 96), lambda panel: None)] if prompt else []
    height = 96 if prompt else 50
    places = set()
    while not game.screen.player.laps:
        game.app.update(0.2)
        hud.state = hud.state._replace(panels=prompts)
        hud.draw(view.camera, 1.0)
        places |= {box.topleft for box in hud.panels.taken if box.height == height and 200 < box.x < 600}
    assert len(places) == 1


def test_a_toast_keeps_off_the_car():
    toasts, boxes = RaceHarness().app.toasts, []
    window = pygame.Rect(0, 0, 1280, 720)
    toasts.say("Sound off")
    toasts.draw(window, [])
    panel, car = toasts._shown[0].panel, pygame.Rect(600, 0, 80, 80)
    panel.show_over = lambda display, box: boxes.append(box)
    toasts.draw(window, [])
    toasts.draw(window, [car])
    assert [bool(box.colliderect(car)) for box in boxes] == [True, False]


def texts_of(frame):
    readings, texts = HudReadings(frame), []
    lines = small_panel.lines(readings, "Z/X")
    panel = Panel(*small_panel.size(lines), 1.0)
    panel.text = lambda at, text, *rest, **more: texts.append(text)
    small_panel.draw_drivetrain(panel, readings, lines)
    return texts


@pytest.mark.slow
@pytest.mark.parametrize("car", ["wrc", "classic", "front_drive", "electric", "rally1", "hover"])
def test_each_layout_shows_its_lock_and_torque(car):
    frame = RaceHarness(car=car).hold(0.5, "UP", "LEFT")[-1]
    texts = texts_of(frame)
    for position in {"front", "center", "rear", "chassis"} & set(frame.parts):
        assert f"{100 * frame[f'{position}.lock']:.0f}%" in texts
    if car == "hover":
        assert f"{torque(frame['chassis.stabilizer_nm'])} Nm" in texts
    for axle, wheels in (("front", ("fl", "fr")), ("rear", ("rl", "rr"))) if car != "hover" else ():
        if axle in frame.parts:
            assert f"of {torque(frame[f'{axle}.capacity_nm'])} Nm" in texts
            assert torque(abs(frame[f"{axle}.clutch_nm"])) in texts
        else:
            assert f"{torque(sum(frame[f'{wheel}.torque_nm'] for wheel in wheels))} Nm" in texts


def test_a_plugins_dial_and_warning_are_shown(tmp_path):
    more = """
[parts.mine.params.bite]
default = 0.5
min = 0.0
max = 1.0
dial = true
[parts.mine.channels.heat]
max = 200.0
warn_above = 130.0
"""
    body = "self.publish(heat=150); return DiffCommand(lock=0.4, capacity_nm=100)"
    game = RaceHarness(catalog=Catalog([write_plugin(tmp_path, body=body, more=more)]), fits=["center=mine"])
    assert {"40%", "Z/X bite", "0.50", "heat", "150"} <= set(texts_of(game.hold(0.3, "UP")[-1]))


def test_a_gap_is_the_time_since_the_car_ahead_was_there_even_after_a_rewind():
    def poses(time):
        return [Pose(distance=2 * (time + 1.5) ** 2), Pose(distance=2 * time**2)]

    gaps = running_order.Gaps()
    for step in range(300):
        gaps.add(poses(step / 30), step / 30)
    assert gaps.between(0, 1, poses(10), 10) == pytest.approx(1.5, abs=0.01)
    assert gaps.between(1, 0, poses(10), 10) is None
    assert gaps.between(0, 1, [Pose(distance=100.1), Pose(distance=100)], 5.4) == 0
    gaps.add(poses(5), 5)
    stopped = [Pose(distance=poses(5)[0].distance + 1), poses(5)[0]]
    for step in range(151, 240):
        gaps.add(stopped, step / 30)
    assert gaps.between(0, 1, stopped, 8) == pytest.approx(3, abs=0.25)


def test_the_order_lists_the_leader_and_the_cars_round_the_player():
    poses = [Pose(position=12 - car) for car in range(12)]
    assert running_order.listed(poses, 5, 5) == [11, 6, 5, 4, 3]
    assert running_order.listed(poses, 0, 3) == [2, 1, 0]


def test_the_key_the_pause_menu_and_the_garage_choose_the_hud():
    def style(game):
        game.app.draw()
        return game.screen.run.hud.style

    assert style(RaceHarness(activity=FreeDrive())) == "engineer"
    game = RaceHarness()
    assert style(game) == "race" and len(game.screen.run.hud.panels.taken) == 5
    for key, wanted in (("U", "engineer"), ("BACKSPACE", "engineer"), ("U", "race"), ("TAB", "engineer")):
        game.tap(key)
        assert style(game) == wanted
    game.tap("TAB")
    game.app.change_settings(drivetrain_panel=False)
    game.wait(0.1)
    assert style(game) == "race" and len(game.screen.run.hud.corners) == 3
    game.tap("ESCAPE")
    game.choose("HUD")
    assert style(game) == "engineer" and game.screen.menu.item.value == "Engineer"


def test_the_flag_chooses_the_hud_of_a_screenshot(tmp_path):
    def dark_share(*words):
        cli_json(*words, "--headless", "--size=640x360", "--screenshot", tmp_path / "s.png")
        pixels = pygame.surfarray.array3d(pygame.image.load(tmp_path / "s.png")).astype(int)
        return (abs(pixels - Palette.PANEL).max(axis=2) < 25).mean()

    replay = tmp_path / "a.replay"
    off = dark_share(
        "race", "--level=thunder_bowl", "--opponents=0", "--at=0.1", "--record", replay, "--hud=off"
    )
    assert off + 0.02 < dark_share("replay", replay) < dark_share("replay", replay, "--hud=Engineer") - 0.05


def test_the_countdown_springs_in_and_the_podium_has_the_first_three():
    game = RaceHarness(catalog().level("thunder_bowl"), Rules(1), 3)
    run = game.screen.run
    early, late = (banners.banner(game.hold(seconds)[-1], run.live, 0, 1.0) for seconds in (0.05, 0.4))
    assert early.panel is late.panel and early.zoom < late.zoom == late.opacity == 1
    names = [placed.entrant.name for placed in game.screen.activity.podium(run)]
    assert names == [competitor.entry.name for competitor in run.race.standings[:3]]


@pytest.mark.parametrize(("pixels", "heading"), [(12, False), (15, False), (18, True), (42, True)])
def test_figures_keep_their_width_and_other_alphabets_have_letters(pixels, heading):
    assert len({text_width(f"{n:02}:{n:02}.{n:02}", pixels, heading) for n in range(100)}) == 1
    drawn = {pygame.image.tobytes(render_text(c, Palette.TEXT, pixels, heading), "RGBA") for c in "ΩλЖяőŞ中"}
    assert len(drawn) == 7


def test_a_gap_that_rounds_to_zero_has_no_sign():
    shown = [running_order.gap_text(gap, leads) for gap in (0.04, 0.06) for leads in (True, False)]
    assert shown == ["0.0", "0.0", "−0.1", "+0.1"]

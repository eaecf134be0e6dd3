"""Dust, wear, shake, tall scenery, hills, darkness and snow."""

import tomllib

import numpy as np
import pygame
import pytest
from pytest import approx

from racer.api import Controls
from racer.catalog.fingerprint import level_fingerprint
from racer.files.errors import InputError
from racer.game.art.car_damage import Bodywork, dented
from racer.game.art.props.tall import TREES
from racer.game.art.terrain.ground import GroundPainter
from racer.game.art.terrain.relief import CONTOUR_M
from racer.game.render.camera import Camera
from racer.game.render.effects_quality import FRAMES_JUDGED, AutoQuality, Effects
from racer.game.render.lighting import Lighting
from racer.game.render.sprite import SpriteBatch
from racer.game.render.tile_baker import TileBaker
from racer.game.render.weather import SNOW_SQUARE_M, Weather
from racer.game.scenery import Scenery, SceneryItem
from racer.race.rules import FREE_DRIVE, Rules
from racer.session.race_session import RaceSession
from racer.track.level_writer import level_text
from racer.vehicle.constants import DT

from support.builders import build, level, plain, ring
from support.game_harness import RaceHarness, display

WALL = [{"points": [[12, -20], [12, 20]]}]
ROAD = {"closed": False, "points": [[0, 0], [200, 0]], "surface": "gravel"}


def picture(game):
    game.screen.run.split_screen.draw(with_hud=False)
    return pygame.surfarray.array3d(display().snapshot()).astype(int)


def around(game, image, x, y, pixels=4):
    left, top = (round(part) - pixels for part in game.screen.run.split_screen.views[0].camera.project(x, y))
    return image[left : left + 2 * pixels, top : top + 2 * pixels].mean(axis=(0, 1))


def drive(session, seconds):
    """The samples of a coasting car."""
    samples = []
    for _ in range(round(seconds / DT)):
        session.step({0: Controls()})
        samples += session.sample or []
    return samples


def test_dust_is_the_same_at_any_frame_rate_and_hangs_far_behind():
    clouds = []
    for frame_s in (1 / 24, 1 / 144):
        game = RaceHarness(level(route=ROAD, relief_m=0), Rules(1, 0), autopilot=True)
        while game.screen.race.time < 4.1:
            game.app.update(frame_s)
        clouds.append(game.screen.run.split_screen.renderer.particles.puffs.live(4.0))
    assert np.array_equal(*clouds) and np.ptp(clouds[0].x) > 25 and clouds[0].seconds.max() > 2.5
    low = game.screen.run.split_screen.renderer.particles.puffs.live(4.0, 0.3)
    assert len(low.x) == approx(0.3 * len(clouds[0].x), abs=3)


@pytest.mark.parametrize(
    ("turn", "side"), [(0, "front"), (np.pi, "rear"), (-np.pi / 2, "left"), (np.pi / 2, "right")]
)
def test_a_hit_dents_its_own_side_and_a_rewind_mends_it(turn, side):
    session = RaceSession.solo(plain("ice", barriers=WALL), build(surface="ice"))
    car, live = session.race.player.vehicle, session.watch()
    car.place(6, 0, turn)
    car.body.vx, car.body.vy = 12.0, 0.0
    car.sync()
    history = session.keep_history()
    samples = drive(session, 1.5)
    dents = {name: getattr(samples[-1], f"dent_{name}") for name in ("front", "rear", "left", "right")}
    assert dents.pop(side) > 0.5 and not any(dents.values())
    assert max(pose.jolt for pose in samples) > 0.6 and samples[-1].jolt == 0
    session.rewind_to(history.snapshot_before(1))
    assert getattr(live.poses[0], f"dent_{side}") == 0 and drive(session, 1.5) == samples


def test_dirt_follows_the_surface_and_a_landing_jolts():
    def last(surface, height=0.0):
        session = RaceSession.solo(plain(surface), build(surface=surface), rules=FREE_DRIVE)
        session.watch()
        session.race.player.vehicle.place(0, 0, 0, 20)
        session.race.player.vehicle.z += height
        samples = drive(session, 1)
        return samples[-1].dirt, max(pose.jolt for pose in samples)

    assert last("mud")[0] > 3 * last("gravel")[0] > 30 * last("tarmac")[0]
    assert last("tarmac")[1] == 0 and last("tarmac", 1.5)[1] > 0.3


def test_a_dent_shortens_the_outline_and_dirt_gathers_at_the_tail():
    image = pygame.Surface((120, 60), pygame.SRCALPHA)
    image.fill((255, 255, 255), (10, 10, 100, 40))
    crushed = pygame.surfarray.array_alpha(dented(image, 24, (1, 0, 0, 0))) > 0
    assert crushed[60:].sum() < crushed[:60].sum() - 100 and crushed[:60].sum() == 2000
    light, heavy = (pygame.surfarray.array_red(Bodywork(image).dirtied(dirt, (0, 0, 0))) for dirt in (0.4, 1))
    assert 70 < heavy[10:40, 10:50].mean() < light[10:40, 10:50].mean() < light[80:110, 10:50].mean()


def test_shake_and_flashes_can_be_turned_off():
    game = RaceHarness(plain(barriers=WALL))
    game.screen.player.vehicle.place(8, 0, 0.6, 22)
    while not game.screen.run.live.poses[0].jolt:
        game.app.update(DT)
    game.app.update(2 * DT)
    split_screen = game.screen.run.split_screen

    def look(**settings):
        split_screen.advance(0, game.app.settings.changed(**settings))
        return (split_screen.views[0].camera.x, split_screen.views[0].camera.y), picture(game)

    (shaken, _), (still, sparks), (_, none) = look(), look(shake=False), look(shake=False, flashes=False)
    assert 0.02 < np.hypot(*np.subtract(shaken, still)) < 0.7
    assert (sparks - none).max() > 60


def test_automatic_effects_follow_the_usual_frame_and_not_one_pause():
    auto = AutoQuality()

    def after(work_s):
        for frame in range(FRAMES_JUDGED):
            auto.report(work_s if frame else 2.0)
        return auto.quality

    found = [after(ms / 1000) for ms in (12, 25, 14, 25, 25, 5, 5, 5)]
    assert found == ["high", "medium", "medium", "low", "low", "medium", "high", "high"]


def test_a_tall_thing_leans_away_from_the_eye_in_proportion_to_its_height():
    camera = Camera()
    foot, (eye_x, eye_y) = camera.project(20, 5), camera.eye
    leans = [np.subtract(camera.project_above(20, 5, height), foot) for height in (4, 8)]
    assert leans[1] == approx(2 * leans[0]) and leans[0][0] > 30
    assert leans[0][1] / leans[0][0] == approx((foot[1] - eye_y) / (foot[0] - eye_x))


@pytest.mark.parametrize("kind", ["barn", "balloon"])
def test_scenery_passes_over_a_rival_but_the_player_shows_through(kind):
    game = RaceHarness(plain(props=[{"kind": kind, "at": [0, 0], "color": "#00ff00"}]), opponents=1)
    run, seen = game.screen.run, []
    camera = run.split_screen.views[0].camera
    camera.x, camera.y = 0, (camera.eye[1] - camera.height / 2) / camera.scale
    for own_x, rival_x in ((15, 22), (0, 22), (15, 0)):
        for competitor in run.race.competitors:
            competitor.vehicle.place(own_x if competitor is run.player else rival_x, 0, 0)
        run.live.resync()
        seen.append(picture(game))
    alone, own, rival = (around(game, image, 0, 0, 10) for image in seen)
    assert rival == approx(alone, abs=3) and np.abs(own - alone).max() > 30


@pytest.mark.parametrize("kind", TREES)
def test_only_a_trees_first_slice_is_on_the_ground(kind):
    first, *others = (each.height for each in TREES[kind])
    assert first == 0 and min(others) > 0


@pytest.mark.parametrize("kind", ["conifer", "laden"])
def test_a_tile_holds_the_lowest_boughs_of_a_tree_on_its_neighbour(kind, monkeypatch):
    baker = TileBaker(plain(), 8, flat=False)
    tree = SceneryItem(-0.5, 8, kind, 3.2, (255, 0, 255))
    images = []
    for items in ([], [tree]):
        monkeypatch.setattr(baker.scenery, "on", lambda *key, items=items: items * (key == (-1, 0)))
        images.append(pygame.surfarray.array_blue(baker.bake((0, 0))).astype(int))
    # A shadow alone would only darken the ground.
    brighter = np.argwhere(images[1] - images[0] > 40) / 8
    assert len(brighter) > 300 and np.hypot(*(brighter - (-0.5, 8)).T).max() < 3.4


@pytest.mark.parametrize("heading_up", [False, True])
def test_every_way_to_project_a_point_agrees(heading_up):
    camera = Camera()
    camera.heading_up = heading_up
    camera.follow((900, -400), (10, 20), 60, heading=0.7)
    x, y = np.array([890.0, 925.0]), np.array([-380.0, -411.0])
    assert np.transpose(camera.project_all(x, y)) == approx(np.array([*map(camera.project, x, y)]))
    above = complex(*camera.eye) + camera.from_eye(890, -380) * camera.growth(6.0)
    assert above == approx(complex(*camera.project_above(890, -380, 6.0)))


def test_tail_lamps_glow_wider_as_the_brake_is_pressed():
    live, camera = RaceHarness(plain()).screen.run.live, Camera()
    lighting, pose = Lighting(display(), (0, 0, 0)), live.poses[0]._replace(x=0, y=0, heading=0)

    def glow(brake):
        display().fill(display().begin(), (0, 0, 0))
        lighting.draw_car_lamps(camera, [(live.entrants[0], pose._replace(brake=brake))])
        return pygame.surfarray.array_red(display().snapshot())[: camera.width // 2].sum()

    assert 0 < 2 * glow(0) < 1.5 * glow(0.25) < 1.5 * glow(0.5) == 1.5 * glow(1)


def test_gantries_stand_outside_the_barriers():
    track = level(route=ring(90))
    gantries = [each for tile in Scenery(track).gantries.values() for each in tile]
    legs = np.hypot(*np.array([(each.left, each.right) for each in gantries]).T)
    assert len(gantries) == 5 and (np.abs(legs - 90) > 5.5 + 6 + 1).all()


def test_a_slope_has_a_terrace_for_each_step_of_its_height_but_none_on_the_road():
    def edges(rise, rows):
        points = [{"x": x, "y": 0, "height_m": rise * x / 400} for x in range(0, 401, 50)]
        track = level(route={**ROAD, "points": points}, relief_m=0)
        painter = GroundPainter(track, 8)
        verge = np.concatenate(
            [pygame.surfarray.array_green(painter.paint(c, 0))[:, rows] for c in range(10, 14)]
        )
        bright = verge.mean(axis=1)
        rising = bright[3:] - bright[:-3] > 8
        return int((rising[1:] & ~rising[:-1]).sum())

    field, road = np.s_[24:32], np.s_[112:128]
    assert edges(0, field) == 0 and edges(48, field) == approx(64 * 0.12 / CONTOUR_M, abs=1)
    assert edges(48, road) == 0


@pytest.mark.slow
@pytest.mark.parametrize("camera", ["north", "heading"])
def test_at_night_the_headlights_light_the_way_and_the_road_still_shows(camera):
    seen = {}
    for time_of_day in ("day", "night"):
        game = RaceHarness(level(route=ROAD, look={"time_of_day": time_of_day, "woods": 0}, relief_m=0))
        game.screen.player.vehicle.place(60, 0, 0)
        game.screen.run.live.resync()
        game.screen.run.split_screen.advance(60, game.app.settings.changed(camera=camera))
        image = picture(game)
        seen[time_of_day] = [around(game, image, *at).mean() for at in ((69, 0), (50, 0), (50, 9))]
    (ahead, behind, verge), day = seen["night"], seen["day"]
    assert ahead > 0.9 * day[0] and behind < 0.55 * day[1] and behind > verge + 15


def test_snow_falls_by_its_key_and_thins_with_the_setting():
    def flakes(snowfall, effects):
        game = RaceHarness(plain(look={"snowfall": snowfall}))
        game.screen.run.split_screen.advance(0, game.app.settings.changed(effects=effects))
        return (picture(game).min(axis=2) > 200).sum()

    none = flakes(0, "high")
    assert flakes(1, "high") - none > 2 * (flakes(1, "low") - none) > 500


@pytest.mark.parametrize("turned", [False, True])
def test_no_snowflake_that_could_be_seen_is_left_out(turned, monkeypatch):
    game = RaceHarness(plain(look={"snowfall": 1}))
    weather = Weather(game.app.display, game.screen.race.level)
    camera = Camera()
    camera.heading_up = turned
    camera.follow((412.0, -77.0), (0.0, 0.0), 60.0, heading=0.6)
    drawn = []
    monkeypatch.setattr(SpriteBatch, "draw", lambda batch, display: drawn.append(batch.boxes))
    weather.draw(camera, 33.3, Effects())
    bounds = camera.bounds
    monkeypatch.setattr(camera, "bounds", lambda margin_m: bounds(SNOW_SQUARE_M))
    weather.draw(camera, 33.3, Effects())
    assert drawn[0].shape[1] > 100 and drawn[0] == approx(drawn[1])


def test_the_time_of_day_and_snowfall_are_checked_kept_and_no_part_of_the_layout():
    data = {"route": ring(), "look": {"time_of_day": "Night", "snowfall": 0.5}}
    track = level(**{key: value for key, value in tomllib.loads(level_text(data)).items() if key != "format"})
    assert (track.landscape.time_of_day, track.landscape.snowfall) == ("night", 0.5)
    assert level_fingerprint(track) == level_fingerprint(level(route=ring()))
    for key, value in (("time_of_day", "noon"), ("snowfall", 1.5)):
        with pytest.raises(InputError, match=key):
            level(look={key: value})

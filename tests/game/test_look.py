"""Wings, tail lamps, dust, skid marks, mud and the colour of snow."""

from itertools import pairwise
from typing import get_args

import numpy as np
import pygame
import pytest

from racer.game.art import particle_images
from racer.game.art.cars import paint_car, tail_lamp
from racer.game.art.time_of_day import daylight_of
from racer.game.render.camera import Camera
from racer.game.render.lighting import Lighting
from racer.game.render.tile_baker import TileBaker
from racer.game.render.wheel_effects import MARK_ALPHAS
from racer.track.surfaces import surfaces
from racer.vehicle.car_schema import CarAppearance, Shape

from support.builders import build, catalog, level, plain
from support.game_harness import RaceHarness, display


def straight(surface, **more):
    """A level whose road runs east through the middle of the tile (2, 0)."""
    return level(
        route={"closed": False, "points": [[0, 8], [200, 8]], "surface": surface}, relief_m=0, **more
    )


def tile(track, marks=()):
    """The brightness of that tile, at 16 pixels to a metre."""
    return pygame.surfarray.array3d(TileBaker(track, 16).bake((2, 0), marks)).mean(axis=2)


@pytest.mark.parametrize("shape", get_args(Shape))
def test_a_wing_is_no_wider_than_its_car_and_leaves_the_tail_lamps_bare(shape):
    body = build().body
    bare, winged = (paint_car(body, CarAppearance(shape=shape, wing=wing), 30).body for wing in (0, 1))
    assert winged.get_bounding_rect(128) == bare.get_bounding_rect(128)
    ahead, left = tail_lamp(shape, body.length_m, body.width_m)
    red, green, _, alpha = winged.get_at((winged.width / 2 + 30 * ahead, winged.height / 2 - 30 * left))
    assert red > 3 * green and alpha > 240


def test_tail_lamps_light_the_ground_behind_the_car_and_not_its_wing():
    live, camera = RaceHarness(plain()).screen.run.live, Camera()
    entrant = live.entrants[0]
    pose = live.poses[0]._replace(x=-entrant.center_x, y=0, heading=0, brake=1, pitch=0, roll=0)
    display().fill(display().begin(), (0, 0, 0))
    Lighting(display(), (0, 0, 0)).draw_car_lamps(camera, [(entrant, pose)])
    glow = pygame.surfarray.array_red(display().snapshot()).max(axis=1)
    tail = -entrant.body.length_m / 2
    behind, wing = (round(camera.project(tail + ahead, 0)[0]) for ahead in (-0.4, 0.4))
    assert glow[behind] > 80 and glow[wing] < 5


def test_dust_puffs_differ_and_are_lit_from_the_north_west():
    puffs = particle_images.puffs(surfaces()["gravel"].dust)
    assert len({pygame.surfarray.array_alpha(puff).tobytes() for puff in puffs}) > 2
    for puff in puffs:
        green = pygame.surfarray.array_green(puff)
        assert green[12:28, 12:28].mean() > green[36:52, 36:52].mean() + 30
        assert not pygame.surfarray.array_alpha(puff)[[0, -1]].any()


@pytest.mark.parametrize("surface", ["gravel", "dirt", "sand", "snow", "tarmac"])
def test_the_faintest_skid_mark_is_even_and_stronger_than_the_painted_wear(surface):
    track = straight(surface)
    points = [(33 + 0.93 * step, 6.5) for step in range(15)]
    clean = tile(track)
    marked = tile(track, [(*ends, surfaces()[surface].mark, MARK_ALPHAS[0]) for ends in pairwise(points)])
    darkening = (clean - marked)[24:216, 152]
    wear = np.ptp(clean[:, 136:176].mean(axis=0))
    assert np.median(darkening) > 1.5 * wear and darkening.min() > 0.7 * np.median(darkening)


def test_a_skid_mark_fades_in_and_out_and_bridges_a_moment_of_grip(monkeypatch):
    run, marks = RaceHarness(plain("gravel")).screen.run, []
    renderer = run.split_screen.renderer
    monkeypatch.setattr(renderer.tiles, "mark", lambda mark, can_wait: marks.append(mark))
    for step, slide in enumerate([1] * 8 + [0] + [1] * 4 + [0] * 9):
        renderer.follow([run.live.poses[0]._replace(x=step, y=0, heading=0, slide_rl=slide)], step / 30)
    assert all(one[1] == following[0] for one, following in pairwise(marks))
    alphas = [alpha for *_, alpha in marks]
    assert max(alphas[0], alphas[-1]) < 60 and max(alphas) == MARK_ALPHAS[1]


def test_mud_is_not_one_flat_colour():
    mud = tile(straight("gravel", patches=[{"surface": "mud", "center": [40, 8], "radius_m": 7}]))
    assert mud[80:176, 80:176].std() > 12


def test_snow_is_never_pink():
    for name in ("mirror_lake", "frost_line", "turncoat_pass"):
        red, green, blue = daylight_of(catalog().level(name).landscape).ambient
        assert red <= green <= blue

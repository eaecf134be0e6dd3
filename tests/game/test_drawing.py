"""The short cuts that keep a frame quick change nothing that can be seen."""

import numpy as np
import pygame
import pytest

from racer.game.gfx.display import Display
from racer.game.render import tile_cache as tiles_module
from racer.game.render.camera import Camera
from racer.game.render.layer_reuse import LayerReuse
from racer.game.render.tile_cache import TileCache

from support.builders import level, ring
from support.game_harness import RaceHarness, display


def pixels():
    return pygame.surfarray.array3d(display().snapshot()).astype(float)


@pytest.mark.parametrize("size", [(640, 360), (1000, 700)])
def test_no_seam_opens_between_tiles_as_the_camera_zooms(size):
    window, camera = Display(size, visible=False), Camera()
    camera.width, camera.height = size
    tiles = TileCache(window, level(route=ring()), 4)
    for step in range(12):
        camera.scale, camera.x = 9 + 0.13 * step, 0.37 * step
        window.fill(window.begin(), (255, 0, 255))
        tiles.draw(camera)
        assert not (pygame.surfarray.array3d(window.snapshot()) == (255, 0, 255)).all(axis=2).any()


@pytest.mark.parametrize("scale", [3.1, 9.0, 21.7])
def test_new_marks_show_on_scaled_copies_as_on_fresh_ones(scale):
    tiles, before, fresh = TileCache(display(), level(route=ring()), 8), Camera(), Camera()
    for camera in (before, fresh):
        camera.scale, camera.width, camera.height = scale, 160, 120

    def picture(camera):
        for _ in range(tiles_module.MARK_REFRESH_FRAMES):
            tiles.draw(camera)
        return pygame.surfarray.array3d(display().snapshot())[:160, :120].astype(int)

    clean = picture(before)
    for step in range(-3, 3):
        tiles.mark(((step, step), (step + 1, step + 1), (255, 0, 255), 255))
        tiles.draw(before)
    patched, whole = (np.abs(picture(camera) - clean).sum() for camera in (before, fresh))
    assert whole > 1000 and patched == pytest.approx(whole, rel=0.25)


def test_a_layer_serves_for_its_frames_but_not_in_a_pause_or_after_a_jump():
    reuse, camera, numbers = LayerReuse(frames=3), Camera(), iter(range(9))
    shown = [reuse.layer(camera, frame / 60, numbers.__next__)[0] for frame in (0, 1, 2, 3, 4, 4, 9, 8)]
    assert shown == [0, 0, 0, 1, 1, 2, 3, 4]


def test_cameras_take_turns_to_remake_their_layers():
    reuse, cameras, made_in = LayerReuse(frames=3), [Camera() for _ in range(3)], []
    for frame in range(9):
        for camera in cameras:
            reuse.layer(camera, frame / 60, lambda frame=frame: made_in.append(frame))
    assert made_in == [0, 0, 0, 3, 4, 5, 6, 7, 8]


def test_skid_marks_stay_when_a_larger_view_needs_finer_ground():
    split_screen = RaceHarness(level(route=ring())).screen.run.split_screen
    renderer, camera = split_screen.renderer, split_screen.views[0].camera
    mark = ((1, 1), (2, 2), (0, 0, 0), 200)
    coarse = renderer.tiles
    coarse.mark(mark)
    camera.width, camera.height = 1920, 1080
    renderer.draw(camera, 0)
    assert renderer.tiles is not coarse and renderer.tiles.marks.on((0, 0)) == (mark,)

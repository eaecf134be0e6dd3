"""Ground that is baked in the worker's process is the same as ground that is baked in a frame."""

import pygame
import pytest

from racer.game.art.terrain.ground import TILE_M
from racer.game.render import tall_scenery, tile_worker
from racer.game.render.camera import Camera
from racer.game.render.effects_quality import Effects
from racer.game.render.tile_baker import TileBaker
from racer.game.render.tile_cache import MARK_REFRESH_FRAMES, TileCache
from racer.game.render.tile_forecast import forecast, tiles_in_view
from racer.game.render.tile_process import BakingJob
from racer.game.render.tile_worker import TileWorker
from racer.race.rules import Rules
from racer.track.reversed_level import ReversedLevel

from support import eager_baker
from support.builders import level, ring, shipped_level
from support.game_harness import RaceHarness, display
from support.waiting import PATIENCE_S, wait_until

MARKS = [((60, y), (60.5, y + 1), (0, 0, 0), 200) for y in range(-8, 8)]


@pytest.fixture(scope="module")
def worker():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tile_worker, "serve", eager_baker.serve)
        worker = TileWorker()
        yield worker
        worker.close()


def baked_by(worker, job, key):
    arrived = []

    def has_arrived():
        worker.order(job, [(key, ())])
        arrived.extend(worker.collect(job))
        return arrived

    wait_until(has_arrived)
    return pygame.image.tobytes(arrived[0].image, "RGB")


def camera_at(x, y):
    camera = Camera()
    camera.x, camera.y = x, y
    camera.scale = 30
    return camera


def settle(tiles, camera):
    """Draw until the worker has sent every tile that the camera may soon see."""

    def has_all():
        tiles.draw(camera)
        return forecast(camera).keys() <= tiles._tiles.keys()

    wait_until(has_all)


def picture(tiles, camera):
    display().begin()
    tiles.draw(camera)
    tiles.tall.draw(camera, 0.0, Effects())
    return pygame.image.tobytes(display().snapshot(), "RGB")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["dockside", "millpond"])
def test_a_frame_paints_nothing_that_the_worker_sent_and_looks_the_same(worker, monkeypatch, name):
    track = ReversedLevel(shipped_level(name))
    x, y, _ = track.grid_pose(0, 1)
    expected = picture(TileCache(display(), track, 4), camera_at(x, y))
    tiles = TileCache(display(), track, 4, worker)
    before = camera_at(x - 50, y)
    before.velocity = (50, 0)
    settle(tiles, before)
    waited_for = tiles.baked_in_frames
    monkeypatch.delattr(tall_scenery, "paint_tall")
    monkeypatch.delattr(tall_scenery, "tall_items")
    assert picture(tiles, camera_at(x, y)) == expected
    assert tiles.baked_in_frames == waited_for


@pytest.mark.parametrize("name", ["dockside", "millpond", "proving_ground"])
def test_wheels_read_the_same_ground_from_the_worker_and_bake_none_of_it(worker, monkeypatch, name):
    expected = shipped_level(name)
    track = level(**expected.written.model_dump(exclude_unset=True))
    x, y, _ = track.grid_pose(0, 1)
    places = [(x, y)] + [(x + east / 3, y + north / 3) for east in range(-60, 60) for north in range(-40, 40)]
    tiles = TileCache(display(), track, 4, worker)
    track.ground.at(x, y)
    camera = camera_at(x - 200, y)
    camera.velocity = (200, 0)
    settle(tiles, camera)
    monkeypatch.setattr(track.ground, "baker", None)
    track.ground._chunks.clear()
    assert [track.ground.at(*place) for place in places] == [expected.ground.at(*place) for place in places]


@pytest.mark.parametrize("change", ["mark", "clear", "seek back"])
def test_marks_that_change_while_a_tile_is_baked_are_shown_as_they_now_are(worker, change):
    track = level(route=ring())
    fresh = TileCache(display(), track, 4)
    tiles = TileCache(display(), track, 4, worker)
    before = camera_at(10, 0)
    before.velocity = (50, 0)
    for mark in MARKS[:4]:
        tiles.mark(mark)
    tiles.draw(before)
    wait_until(lambda: any(tile.marks for tile in worker._baked))
    if change == "clear":
        tiles.clear_marks()
    elif change == "seek back":
        tiles.clear_marks()
        tiles.mark(MARKS[0])
        fresh.mark(MARKS[0])
    else:
        for mark in MARKS[4:]:
            tiles.mark(mark)
        for mark in MARKS:
            fresh.mark(mark)
    settle(tiles, before)
    assert picture(tiles, camera_at(60, 0)) == picture(fresh, camera_at(60, 0))


@pytest.mark.parametrize("software", [True, False])
def test_new_marks_show_on_a_tile_from_the_worker_and_leave_it_opaque(worker, monkeypatch, software):
    monkeypatch.setattr(display(), "software", software)
    track = level(route=ring())
    before = camera_at(10, 0)
    before.velocity = (50, 0)
    sent = TileCache(display(), track, 4, worker)
    settle(sent, before)
    pictures = []
    for tiles in (TileCache(display(), track, 4), sent):
        camera = camera_at(60, 0)
        clean = picture(tiles, camera)
        for mark in MARKS:
            tiles.mark(mark)
        for _ in range(MARK_REFRESH_FRAMES):
            marked = picture(tiles, camera)
        pictures.append(marked)
        assert marked != clean
    assert pictures[0] == pictures[1]
    assert all(min(pygame.image.tobytes(tile.image, "ARGB")[::4]) == 255 for tile in sent._tiles.values())


@pytest.mark.parametrize("views", [2, 4])
def test_with_no_gpu_every_view_of_a_split_screen_shows_its_new_marks(views):
    tiles = TileCache(display(), level(route=ring()), 4)
    cameras = [camera_at(60, 80 * view) for view in range(views)]
    for camera in cameras:
        tiles.draw(camera)
    seen = [key for camera in cameras for key in tiles_in_view(camera)]
    for column, row in seen:
        x, y = (column + 0.5) * TILE_M, (row + 0.5) * TILE_M
        tiles.mark(((x, y), (x + 1, y), (0, 0, 0), 200))
    for camera in cameras * MARK_REFRESH_FRAMES:
        tiles.draw(camera)
    assert not [key for key in seen if tiles._tiles[key].unshown]


def test_only_the_marked_part_of_a_tile_is_uploaded(monkeypatch):
    monkeypatch.setattr(display(), "software", False)
    tiles = TileCache(display(), level(route=ring()), 4)
    camera = camera_at(60, 0)
    clean = picture(tiles, camera)
    areas = []
    refresh = display().refresh
    monkeypatch.setattr(display(), "refresh", lambda *what: (areas.append(what[2]), refresh(*what)))
    tiles.mark(MARKS[2])
    patched = picture(tiles, camera)
    for tile in tiles._tiles.values():
        tile.picture = None
    assert patched == picture(tiles, camera) != clean
    assert [max(area.size) < 10 for area in areas] == [True]


def test_a_dead_process_is_replaced_in_silence(worker, capfd):
    track = level(route=ring())
    job = BakingJob(track, 4, flat=True)
    baked_by(worker, job, (0, 0))
    worker._process.kill()
    assert baked_by(worker, job, (3, 0)) == pygame.image.tobytes(TileBaker(track, 4).bake((3, 0)), "RGB")
    assert capfd.readouterr() == ("", "")


def test_the_ground_is_whole_if_no_process_can_start(monkeypatch, tmp_path):
    monkeypatch.setattr("sys.executable", str(tmp_path / "missing"))
    track = level(route=ring())
    broken = TileWorker()
    tiles = TileCache(display(), track, 4, broken)
    wait_until(lambda: broken.stopped)
    assert picture(tiles, camera_at(60, 0)) == picture(TileCache(display(), track, 4), camera_at(60, 0))
    broken.close()


def test_the_process_ends_when_its_input_does(monkeypatch):
    monkeypatch.setattr(tile_worker, "serve", eager_baker.serve)
    with tile_worker.start_helper(tile_worker.serve, can_wait=True) as process:
        process.stdin.close()
        assert process.wait(PATIENCE_S) == 0


@pytest.mark.parametrize("view", ["north", "heading"])
def test_every_tile_is_forecast_well_before_a_racing_car_sees_it(view):
    player = RaceHarness(shipped_level("millpond"), Rules(1, countdown_s=0.0), autopilot=True)
    player.app.change_settings(camera=view)
    camera = player.screen.run.split_screen.views[0].camera
    for _ in range(40):
        expected = forecast(camera)
        for _ in range(12):
            player.app.update(1 / 30)
        assert set(tiles_in_view(camera)) <= expected.keys()


def test_zooming_right_out_makes_no_new_texture_for_the_ground(worker, monkeypatch):
    monkeypatch.setattr(display(), "software", False)
    tiles = TileCache(display(), level(route=ring()), 4, worker)
    camera = camera_at(60, 0)
    tiles.draw(camera)
    monkeypatch.setattr(display(), "opaque_picture", None)
    camera.scale = camera.farthest_scale
    assert picture(tiles, camera) != bytes(len(picture(tiles, camera)))
    assert all(tiles._tiles[key].picture for key in tiles_in_view(camera))


def test_the_road_far_ahead_of_the_view_comes_with_the_tiles(worker, monkeypatch):
    track = level(**shipped_level("pine_hollow").written.model_dump(exclude_unset=True))
    road = track.route.road
    camera = camera_at(*road.pose(0)[:2])
    camera.velocity = (1, 0)
    tiles = TileCache(display(), track, 4, worker)
    for s in (0, 60):
        camera.x, camera.y, _ = road.pose(s)
        settle(tiles, camera)
    monkeypatch.setattr(track.ground, "baker", None)
    ahead = [road.pose(s)[:2] for s in range(130, 200, 5)]
    expected = shipped_level("pine_hollow").ground
    assert not any(camera.sees(x, y, 20) for x, y in ahead)
    assert [track.ground.at(*place) for place in ahead] == [expected.at(*place) for place in ahead]


def test_trees_round_the_first_view_get_their_textures_before_they_are_seen(monkeypatch):
    monkeypatch.setattr(display(), "software", False)
    track = shipped_level("pine_hollow")
    tall = TileCache(display(), track, 4).tall
    camera = camera_at(*track.route.road.pose(200)[:2])
    camera.scale = 200
    tall.draw(camera, 0.0, Effects())
    gathered = tall._near(camera).slices
    assert set(gathered.sprites) > set(gathered.in_view(camera).sprites)
    uploads = []
    monkeypatch.setattr(display(), "upload", lambda *what: uploads.append(what))
    for sprite in gathered.sprites:
        sprite.upload()
    assert uploads == []

"""The camera is close, shows the road ahead, and keeps the car off the edges."""

from math import cos, hypot, radians, sin

import pytest

from racer.game.render.camera import Camera
from racer.game.render.look_ahead import LookAhead, seconds_ahead
from racer.replay.race_source import Pose
from tools.handling_checks.sight import corner_sights

from support.builders import level, plain, ring


def straight_path(vx, vy):
    return LookAhead(plain()).path(Pose(vx=vx, vy=vy))


@pytest.mark.parametrize("size", [(1280, 720), (640, 720), (2560, 1080)])
@pytest.mark.parametrize("heading_up", [False, True])
def test_it_shows_the_road_ahead_in_every_direction_with_the_car_clear_of_the_edges(size, heading_up):
    for speed in (5, 15, 25, 35):
        for heading in map(radians, range(0, 360, 15)):
            camera, (vx, vy) = Camera(), (speed * cos(heading), speed * sin(heading))
            (camera.width, camera.height), camera.heading_up = size, heading_up
            camera.follow((0, 0), (vx, vy), 60, heading, straight_path(vx, vy))
            x, y = camera.project(0, 0)
            assert camera.sees(1.75 * vx, 1.75 * vy, 0)
            assert 0.16 < x / camera.width < 0.84 and 0.12 < y / camera.height < 0.88


@pytest.mark.parametrize("velocity", [(25, 0), (0, -25), (-45, 0), (0, 40)])
def test_the_ground_crosses_two_fifths_of_the_screen_in_a_second(velocity):
    camera = Camera()
    camera.follow((0, 0), velocity, 60, path=straight_path(*velocity))
    assert camera.scale * hypot(velocity[0] / camera.width, velocity[1] / camera.height) > 0.4


def test_it_looks_round_a_bend_only_for_a_car_that_follows_the_road():
    track = level(route=ring())
    route, look_ahead = track.route, LookAhead(track)
    x, y, heading = route.road.pose(10)
    pose = Pose(x, y, heading, 20 * cos(heading), 20 * sin(heading), distance=10)
    east, north = look_ahead.path(pose)[-1]
    assert (x + east, y + north) == pytest.approx(route.road.pose(10 + 20 * seconds_ahead(20))[:2], abs=0.01)
    for other in (pose._replace(vx=-pose.vx, vy=-pose.vy), pose._replace(x=x + 40)):
        assert look_ahead.path(other) == straight_path(other.vx, other.vy)


def test_it_shows_the_hairpins_of_pine_hollow_before_their_braking_points():
    corners = corner_sights("pine_hollow")
    hairpins = [corner for corner in corners if corner.note.kind == "hairpin"]
    assert len(hairpins) >= 2 and all(corner.needs_braking and corner.turn_in_seen for corner in hairpins)
    assert all(corner.turn_in_seen or corner.line_seen for corner in corners)

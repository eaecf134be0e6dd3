"""Measures whether the camera shows each corner before the car must brake for it. Nothing is drawn."""

from collections.abc import Sequence
from copy import copy
from math import hypot
from typing import NamedTuple

from pygame import Rect

from racer.catalog.resolve_car import resolve_car
from racer.game.render.braking_plan import Advice, BrakingPlan
from racer.game.render.camera import Camera
from racer.game.render.look_ahead import LookAhead
from racer.game.view.player_view import SETTLED_S
from racer.race.ai.driver import AiDriver
from racer.race.ai.speed_profile import plan_lanes
from racer.race.rules import Rules
from racer.replay.race_source import SAMPLE_S, Pose
from racer.session.race_session import RaceSession
from racer.track.pace_notes import Note, pace_notes
from racer.track.road import Road
from tools.handling_checks.laps import catalog, level_named, own_car

WARNING_S = 0.3
"""A corner must be in view this many seconds before braking starts."""
MIN_SLOWING = 2.0
"""A corner needs braking if the car comes up to it this much above its planned speed, in m/s."""
EARLIER_DIP = 0.5
"""A dip in the planned speed of more than this is an earlier corner, in m/s."""
CORNER_PANELS = (
    Rect(12, 12, 168, 176),
    Rect(1128, 12, 140, 105),
    Rect(12, 560, 216, 148),
    Rect(1100, 636, 168, 72),
)
"""The most that the racing HUD's corner panels cover in a race at 1280x720, in pixels."""
SIGNS = Rect(530, 12, 330, 50)
"""The place of the pace note signs at 1280x720, in pixels."""


class CornerSight(NamedTuple):
    """What the driver could see of one corner, `WARNING_S` before braking for it or else turning in."""

    note: Note
    needs_braking: bool
    turn_in_seen: bool
    line_seen: bool
    """Whether a red mark of the braking line was in view."""


def _visible(camera: Camera, x: float, y: float) -> bool:
    pixel = camera.project(x, y)
    return camera.sees(x, y, 0.0) and not any(box.collidepoint(pixel) for box in (*CORNER_PANELS, SIGNS))


def _braking_starts(poses: Sequence[Pose], road: Road, plan: list[float], note: Note) -> int | None:
    """Return the index of the pose at which the car starts to slow for a corner, or None if it need not.

    Braking that an earlier, slower corner calls for belongs to that corner.
    """
    inside = [note.start_m + road.step * n for n in range(1 + round((note.end_m - note.start_m) / road.step))]
    apex_m = min(inside, key=lambda s: road.read(plan, s))
    slowest = road.read(plan, apex_m)
    start = None
    peak = slowest
    fastest = slowest + MIN_SLOWING
    for index in reversed([index for index, pose in enumerate(poses) if pose.distance < apex_m]):
        pose = poses[index]
        speed = hypot(pose.vx, pose.vy)
        planned = road.read(plan, pose.distance)
        if planned < peak - EARLIER_DIP:
            break
        peak = max(peak, planned)
        if speed > fastest:
            fastest = speed
            start = index
        if speed < slowest and planned > slowest + MIN_SLOWING:
            break
    return start


def follow_lap(name: str, poses: Sequence[Pose]) -> list[Camera]:
    """Return the default camera at 1280x720 as it is at each of `poses`, on the level `name`."""
    look_ahead = LookAhead(level_named(name))
    camera = Camera()
    camera.keep_below = SIGNS.bottom
    camera.keep_road_out_of = CORNER_PANELS
    cameras: list[Camera] = []
    for pose in poses:
        dt = SAMPLE_S if cameras else SETTLED_S
        camera.follow((pose.x, pose.y), (pose.vx, pose.vy), dt, pose.heading, look_ahead.path(pose))
        cameras.append(copy(camera))
    return cameras


def par_poses(name: str) -> tuple[RaceSession, list[Pose]]:
    """Return a session on the grid of the level `name`, and the poses of the autopilot's lap from there."""
    level = level_named(name)
    spec = resolve_car(catalog(), own_car(name), level.main_surface, [])
    waiting, session = (
        RaceSession.solo(level, spec, AiDriver(), Rules(1, 0.0, jokers=False)) for _ in range(2)
    )
    session.watch()
    poses: list[Pose] = []
    while session.race.player.finish_time is None and not session.race.over:
        session.step()
        poses += session.sample or ()
    return waiting, poses


def sights(session: RaceSession, poses: Sequence[Pose], cameras: Sequence[Camera]) -> list[CornerSight]:
    """Return what `cameras` showed of each corner of a lap, whose `poses` they followed."""
    race = session.race
    assert race.level.route
    road = race.level.route.road
    plan = plan_lanes(race.level, road, race.player.vehicle).line
    line = BrakingPlan(race, race.player)
    found = []
    for note in (note for note in pace_notes(race.level) if note.grade):
        turn_in = min(range(len(poses)), key=lambda index: abs(poses[index].distance - note.start_m))
        braking = _braking_starts(poses, road, plan.speed, note)
        moment = max(0, min(turn_in, turn_in if braking is None else braking) - round(WARNING_S / SAMPLE_S))
        camera = cameras[moment]
        x, y, _ = road.pose(note.start_m, road.read(plan.offset, note.start_m))
        red = [mark for mark in line.marks(poses[moment], 0.0) if mark.advice is Advice.BRAKE]
        line_seen = any(_visible(camera, mark.x, mark.y) for mark in red)
        found.append(CornerSight(note, braking is not None, _visible(camera, x, y), line_seen))
    return found


def corner_sights(name: str) -> list[CornerSight]:
    """Return what the driver sees of each corner of the level `name`, at par in the car it is made for."""
    session, poses = par_poses(name)
    return sights(session, poses, follow_lap(name, poses))

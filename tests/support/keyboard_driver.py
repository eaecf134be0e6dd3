"""A driver that uses only the keyboard, with a person's reaction time."""

import math
from collections import deque
from random import Random
from typing import NamedTuple

import numpy as np
import pygame

from racer.api import clamp
from racer.race.ai.path_following import RALLY_SLIDE, TIDY_SLIDE
from racer.race.ai.road_model import LEAD_M, way_through
from racer.race.ai.speed_profile import CORNERING, plan_speeds
from racer.race.rules import Rules
from racer.track.corner_sections import corner_sections
from racer.vehicle.constants import DT, GRAVITY

from support.game_harness import RaceHarness

BETWEEN_KEYS_S = 0.1

CAUTION = 0.88
"""The share of its grip that it plans on."""


class Ability(NamedTuple):
    """How well a key driver sees and judges the road."""

    late_s: float
    """The age of the frames that it sees, in seconds."""
    allows_s: float
    """The lag of eyes and fingers that it allows for, in seconds."""
    sight_s: float = math.inf
    """How far up the road it knows of corners, in seconds at its present speed."""
    misjudgement: float = 0.0
    """The standard deviation of its error in each corner's speed, as a fraction of the right speed."""


PRACTISED = Ability(late_s=0.15, allows_s=0.25)
BEGINNER = Ability(late_s=0.3, allows_s=0.0, sight_s=2.0, misjudgement=0.14)


class KeyboardDriver(RaceHarness):
    """A driver on keys, who sees old frames and changes one key every 100 ms at the most."""

    ability = PRACTISED

    def __init__(self, track, rules=Rules(None, 0), assists="arcade", speed=0.0, **more):  # noqa: B008
        super().__init__(track, rules, assists=assists, **more)
        if speed:
            car = self.screen.player.vehicle
            car.place(car.x, car.y, car.heading, speed)
        self._take_the_keys()

    @classmethod
    def taking_over(cls, game, ability=PRACTISED):
        """The driver of the race that another harness has open, from its own start."""
        driver = cls.__new__(cls)
        driver.app = game.app
        driver.ability = ability
        while game.screen.race.time < game.screen.player.start_time:
            game.app.update(0.05)
        driver._take_the_keys()
        return driver

    def _take_the_keys(self):
        self.race, self.player = self.screen.race, self.screen.player
        self.down, self.frames = set(), []
        self.sight = deque([self.race.frame(self.player)], maxlen=round(self.ability.late_s / (6 * DT)) + 1)

    def play(self, wanted, until):
        """`wanted(frame)` gives the keys to hold. Steering comes first when several must change."""
        while not until():
            changes = wanted(self.sight[0]) ^ self.down
            order = ("SPACE", "LEFT", "RIGHT", "DOWN", "UP")
            key = min(changes, key=lambda k: (k not in self.down, order.index(k)), default=None)
            if key:
                self.send(pygame.KEYUP if key in self.down else pygame.KEYDOWN, key)
                self.down ^= {key}
            for _ in range(round(BETWEEN_KEYS_S / (6 * DT))):
                for _ in range(6):
                    self.screen.run.session.step()
                self.frames.append(self.race.frame(self.player))
                self.sight.append(self.frames[-1])

    def hold_for(self, seconds, wanted):
        end = self.race.time + seconds
        self.play(wanted, lambda: self.race.time > end - DT / 2)


def _judged_speed(driver, road, pace, s, horizon):
    """The speed that the driver thinks right at `s`, if it sees the road only as far as `horizon`."""
    speed = road.read(pace.speed, s)
    if s < horizon < math.inf:
        seen = [road.read(pace.speed, each) for each in np.linspace(s, horizon, 12)]
        if seen[-1] == min(seen):
            # The plan is braking for a corner out of sight. The driver brakes only for the bend that it sees.
            bend = max(abs(road.read(pace.bend, horizon)), 1e-4)
            squared = GRAVITY * CORNERING * road.read(pace.grip, horizon) / bend
            speed = math.sqrt(speed**2 + max(0.0, squared - seen[-1] ** 2))
    return speed


def _misjudgement(driver, sections, distance):
    """The factor by which the driver misjudges the corner at `distance`. It differs on each lap."""
    lap, along = divmod(distance, sections[-1].to_m)
    corner = sum(1 for section in sections if section.from_m <= along)
    return Random(f"{driver.race.seed} {lap} {corner}").gauss(1.0, driver.ability.misjudgement)


def follow_the_road(driver, slides=True):
    """Aim a little way up the line from where the car must be by now, and brake by a cautious plan.

    If it `slides`, it turns the nose in past the path and counts on the grip of a slide. If not, it
    plans on the grip of a small slip angle. It takes each joker on the first lap.
    """
    track = driver.race.level
    main, jokers = track.route.road, driver.race.referee.jokers_due(driver.player)
    roads = [main, *(way_through(main, joker) for joker in jokers)]
    paces = {
        road: plan_speeds(track, road, driver.player.vehicle, CAUTION, RALLY_SLIDE if slides else TIDY_SLIDE)
        for road in roads
    }

    sections = corner_sections(track)
    backing_until = -math.inf

    def place(frame):
        """The road to follow, and how far along it the car was seen."""
        for joker in jokers:
            past = frame["distance"] - joker.leaves_m
            if -LEAD_M / 2 < past < joker.replaces_m + 20:
                way = way_through(main, joker)
                extra = clamp(past / joker.replaces_m) * (joker.road.length - joker.replaces_m)
                return way, way.locate(frame["x"], frame["y"], way.index_at(LEAD_M + past + extra))[1]
        return main, frame["distance"]

    def lifts_off(road, s, speed):
        """Whether the road falls away under a car at this speed, within the next half second."""
        reach = 0.15 * speed
        heights = [track.ground.at(*road.pose(s + step * reach)[:2])[0] for step in range(-1, 5)]
        return min(np.diff(heights, 2)) < -0.7 * GRAVITY * 0.15**2

    def wanted(frame):
        nonlocal backing_until
        road, seen_at = place(frame)
        pace = paces[road]
        speed, ahead = frame["ground_speed"], driver.ability.allows_s
        travel = frame["heading"] + frame["slip_angle"]
        x, y = frame["x"] + speed * ahead * math.cos(travel), frame["y"] + speed * ahead * math.sin(travel)
        here = seen_at + speed * ahead
        # The less grip there is, the earlier a turn must begin.
        look = here + 7 + 0.6 * speed / clamp(road.read(pace.grip, here) / CAUTION, 0.5)
        aim_x, aim_y, _ = road.pose(look, 0.9 * road.read(pace.offset, look))
        facing = frame["heading"] + (0.7 if slides else 0.5) * frame["slip_angle"] + 0.1 * frame["yaw_rate"]
        error = math.remainder(math.atan2(aim_y - y, aim_x - x) - facing, math.tau)
        if speed < 1 and frame["time"] > max(driver.player.start_time, backing_until) + 2:
            backing_until = frame["time"] + 2
        if frame["time"] < backing_until:
            return {"DOWN", "RIGHT" if error > 0 else "LEFT"}
        # A car that leaves the ground while turning lands sideways, so it takes a crest straight.
        slack = math.inf if frame["airborne"] else 0.2 if lifts_off(road, here, speed) else 0.06
        keys = {"LEFT"} if error > slack else {"RIGHT"} if error < -slack else set()
        horizon = seen_at + driver.ability.sight_s * max(speed, 1.0)
        limit = min(_judged_speed(driver, road, pace, here + t * speed, horizon) for t in (0.1, 0.5))
        limit *= _misjudgement(driver, sections, frame["distance"])
        # Power in a slide carries the car wide, so it lifts once it is well off its aim.
        limit = min(limit, speed) if abs(error) > 0.45 and speed > 8 else limit
        return keys | ({"UP"} if speed < limit - 0.5 else {"DOWN"} if speed > limit + 1 else set())

    return wanted


def drift_the_corners(driver, angle=0.25, lead_s=0.8):
    """Follow the road, and hold the handbrake into each corner until the slip angle reaches `angle`."""
    follow, road = follow_the_road(driver), driver.race.level.route.road

    def wanted(frame):
        keys, speed = follow(frame), frame["ground_speed"]
        bend = road.curvature[road.index_at(frame["distance"] + lead_s * speed)]
        into, out = ("LEFT", "RIGHT") if bend > 0 else ("RIGHT", "LEFT")
        held = math.copysign(1, bend) * (0.1 * frame["yaw_rate"] - frame["slip_angle"])
        if abs(bend) < 1 / 110 or speed < 9 or frame["airborne"] or out in keys or held > angle:
            return keys
        return (keys | {"SPACE", into}) - {"DOWN"}

    return wanted

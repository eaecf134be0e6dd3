"""A driver that uses only the keyboard, with a person's reaction time."""

import math
from collections import deque

import numpy as np
import pygame

from racer.api import clamp
from racer.race.ai.path_following import RALLY_SLIDE, TIDY_SLIDE
from racer.race.ai.road_model import LEAD_M, way_through
from racer.race.ai.speed_profile import plan_speeds
from racer.race.rules import Rules
from racer.vehicle.constants import DT, GRAVITY

from support.game_harness import RaceHarness

LATE_S, BETWEEN_KEYS_S = 0.15, 0.1

CAUTION = 0.88
"""The share of its grip that it plans on."""


class KeyboardDriver(RaceHarness):
    """A driver on keys, who sees frames 150 ms old and changes one key every 100 ms at the most."""

    def __init__(self, track, rules=Rules(None, 0), assists="arcade", speed=0.0, **more):  # noqa: B008
        super().__init__(track, rules, assists=assists, **more)
        if speed:
            car = self.screen.player.vehicle
            car.place(car.x, car.y, car.heading, speed)
        self._take_the_keys()

    @classmethod
    def taking_over(cls, game):
        """The driver of the race that another harness has open, from its own start."""
        driver = cls.__new__(cls)
        driver.app = game.app
        while game.screen.race.time < game.screen.player.start_time:
            game.app.update(0.05)
        driver._take_the_keys()
        return driver

    def _take_the_keys(self):
        self.race, self.player = self.screen.race, self.screen.player
        self.down, self.frames = set(), []
        self.sight = deque([self.race.frame(self.player)], maxlen=round(LATE_S / (6 * DT)) + 1)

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
        speed, ahead = frame["ground_speed"], LATE_S + 0.1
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
        limit = min(road.read(pace.speed, here + t * speed) for t in (0.1, 0.5))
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

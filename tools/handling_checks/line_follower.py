"""A driver who trusts the braking line, to check that its advice gets a car round."""

from collections import deque

from racer.api import Controls
from racer.game.render.braking_plan import SAMPLES_PER_MARK, Advice, BrakingPlan
from racer.race.ai.car_limits import THINK_TICKS
from racer.race.ai.driver import THINK_S, AiDriver
from racer.race.ai.pedals import PedalController
from racer.race.competitor import Competitor
from racer.race.driver_interface import Driver
from racer.race.race import Race
from racer.replay.live_source import pose_of
from racer.track.road import STEP_M
from tools.handling_checks.laps import LapReport, drive_lap, level_named, own_car

LATE_S = 0.3
LIMIT_S = 200.0
"""The driver gives up a lap after this many seconds."""
BEND_RADIUS_M = 100.0
FULL_PEDAL = 5.0
"""A difference from the wanted speed that makes an AI driver press a pedal fully, in m/s."""


class LineFollower(Driver):
    """Steers as the autopilot does, but takes its speed only from the line's nearest mark, `late_s` ago.

    It brakes on red, and lifts on amber only in a bend, so it reaches each braking point flat out.
    """

    def __init__(self, late_s: float) -> None:
        self._autopilot = AiDriver()
        self._pedals = PedalController()
        self._line: BrakingPlan | None = None
        self._seen = deque([Advice.GO], maxlen=1 + round(late_s / THINK_S))
        self._pressed = Controls()

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        if race.ticks % THINK_TICKS == 0:
            self._work_pedals(competitor, race)
        steer = self._autopilot.drive(competitor, race).steer
        return Controls(throttle=self._pressed.throttle, brake=self._pressed.brake, steer=steer)

    def _work_pedals(self, competitor: Competitor, race: Race) -> None:
        assert race.level.route
        self._line = self._line or BrakingPlan(race, competitor)
        pose = pose_of(competitor.vehicle)._replace(distance=competitor.distance)
        marks = self._line.marks(pose, race.time)
        near = [mark for mark in marks if mark.ahead_m < SAMPLES_PER_MARK * STEP_M]
        self._seen.append(max((mark.advice for mark in near), default=Advice.GO))
        road = race.level.route.road
        bend = float(road.curvature[road.index_at(competitor.distance)])
        shortfall = -FULL_PEDAL if self._seen[0] is Advice.BRAKE else FULL_PEDAL
        power = 0.0 if self._seen[0] is Advice.LIFT and abs(bend) * BEND_RADIUS_M > 1 else 1.0
        self._pressed = self._pedals.controls(competitor.vehicle, shortfall, power, bend, THINK_S)


def follow_line(name: str, late_s: float = LATE_S) -> LapReport:
    """Return a `LineFollower`'s lap of the level `name`, in the car that the level is made for."""
    return drive_lap(level_named(name), own_car(name), LineFollower(late_s), limit_s=LIMIT_S)

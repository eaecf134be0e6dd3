"""The AI driver, which plans its path and speeds from the level and the car. It gets no extra grip."""

from math import hypot, inf, sqrt
from random import Random
from typing import Final

from racer.api import Controls
from racer.race.ai.aim_point import MERGE_S, SteeringTarget
from racer.race.ai.car_limits import THINK_TICKS
from racer.race.ai.junctions import Junction, give_way, junctions_of
from racer.race.ai.mistakes import DriverForm
from racer.race.ai.navigator import Navigator
from racer.race.ai.parking import parking_lane, parking_speed
from racer.race.ai.path_following import RALLY_SLIDE, TIDY_SLIDE, steer_to_follow
from racer.race.ai.pedals import PedalController
from racer.race.ai.perception import look_around
from racer.race.ai.stuck_recovery import StuckRecovery
from racer.race.ai.traffic import Traffic, safe_braking
from racer.race.competitor import Competitor
from racer.race.driver_interface import Driver
from racer.race.race import Race
from racer.race.rules import REFEREE_TICKS
from racer.track.scalar_math import approach
from racer.vehicle.constants import DT, GRAVITY

THINK_S: Final = THINK_TICKS * DT
TRAFFIC_UPDATES: Final = 3
"""The driver checks the other cars once for every this many updates of its controls."""
REACTION_S: Final = 0.3
ATTACK: Final = 0.1
"""Amount added to a driver's skill, the fraction of grip that it uses, while it tries to overtake."""
CONCEDE: Final = 0.22
"""The fraction by which a driver lowers its skill, and so slows down, while beside a quicker car."""
EFFORT_STEP: Final = 0.035
"""Maximum change in a driver's current skill each time that it checks the traffic.

Skill is the fraction of the car's grip that the driver uses.
"""
MIN_POWER: Final = 0.3
"""Maximum throttle (0 to 1) of a driver with zero skill. The maximum rises to 1 at full skill."""
TURNABLE: Final = 1.3
"""The driver slows down if the turn to its aim point needs more than this multiple of the car's grip."""
OFF_ROAD_M: Final = 3.0
"""Distance beyond the road's edge past which the driver expects only `OFF_ROAD_GRIP`, in metres."""
OFF_ROAD_GRIP: Final = 0.4
"""The grip that the driver assumes when well off the road, as a fraction of the road's grip."""
LOST_PACE: Final = 0.45
"""The fraction of its planned speed that the driver keeps when far from the road."""
COOL_DOWN: Final = 0.6
"""The fraction of its planned speed that the driver keeps after finishing."""
STANDSTILL: Final = 1.0
"""The driver holds the brake on when its target speed is below this, in m/s."""


def _junctions_in(race: Race) -> list[Junction]:
    """Return the places where a car may have to give way. There are none for a car that races alone."""
    route = race.level.route
    return junctions_of(route) if route and len(race.competitors) > 1 else []


class AiDriver(Driver):
    """The AI driver, which drives both the opponents and the autopilot.

    `skill` is the fraction of the car's grip that it uses, and `seed` varies that a little. If `slides` is
    false, the driver keeps the car's slip angle small.

    If `rival` is true, the driver also defends its position, varies in skill during the race, and makes
    mistakes. The autopilot is not a rival, so that its laps can be compared.
    """

    STATE = (
        "_navigator", "_traffic", "_aim", "_pedals", "_recovery", "_form", "_started", "_effort", "_controls",
        "_yield_speed",
    )  # fmt: skip

    def __init__(
        self, skill: float = 1.0, seed: int | str = 0, slides: bool = True, rival: bool = False
    ) -> None:
        self._slides = slides
        max_slide = RALLY_SLIDE if slides else TIDY_SLIDE
        random = Random(seed)
        self._skill = skill * random.uniform(0.99, 1.0)
        self._effort = self._skill
        self._delay = random.uniform(0.0, 0.15)
        self._navigator = Navigator(seed, max_slide)
        self._traffic = Traffic(rival)
        self._aim = SteeringTarget()
        self._pedals = PedalController(max_slide)
        self._recovery = StuckRecovery()
        self._form = DriverForm(seed, rival)
        self._controls = Controls()
        self._yield_speed = inf
        self._started = False

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        """Return the controls for this tick.

        They are recomputed 30 times a second. The cars take turns, so that they do not all recompute in one
        tick.
        """
        turn = race.ticks + competitor.index
        if turn % THINK_TICKS == 0:
            self._controls = self._decide(competitor, race, turn % (TRAFFIC_UPDATES * THINK_TICKS) == 0)
        return self._controls

    def drive_validated(self, competitor: Competitor, race: Race) -> Controls:
        """Return the result of `drive` unchanged, because the AI's controls are always valid."""
        return self.drive(competitor, race)

    def _decide(self, competitor: Competitor, race: Race, sees_traffic: bool) -> Controls:
        vehicle = competitor.vehicle
        progress = competitor.progress
        navigator = self._navigator
        traffic = self._traffic
        if progress is None:
            return Controls(brake=1.0)
        navigator.plan(competitor, progress, race)
        if not self._started:
            self._started = True
            self._aim.start_at(progress.offset)
            # The search takes milliseconds, which would be noticed once the cars are moving.
            _junctions_in(race)
        if race.time < self._delay:
            return Controls(throttle=0.5 if race.time > -1 else 0.0, brake=1.0, clutch=1.0)
        navigator.update(race, traffic.held_up_s)
        if sees_traffic:
            self._update_traffic(competitor, race, navigator)

        aim = self._aim
        speed = hypot(vehicle.vx, vehicle.vy)
        done = competitor.finish_time is not None
        parks = done and not progress.route.closed and len(race.competitors) > 1
        lane = parking_lane(competitor.index, navigator.lanes) if parks else 0.0
        aim.update(vehicle, navigator, traffic, lane, race.time, THINK_S)
        planned = self._planned_speed(navigator, speed)
        overspeed = self._form.overspeed(competitor.distance, planned * sqrt(self._effort) < speed - 1.0)
        # Cornering speed is proportional to the square root of the grip that is used.
        if overspeed and not done and navigator.road.outside(navigator.index, navigator.offset) < 0:
            wanted = planned * overspeed
        else:
            wanted = self._safe_speed(navigator, planned * sqrt(self._effort)) * (COOL_DOWN if done else 1.0)
        past_finish_m = navigator.s - navigator.road.length
        if parks and past_finish_m > 0 and navigator.road is progress.route.road:
            wanted = parking_speed(
                competitor.index, past_finish_m, navigator.lanes.line.grip[navigator.index]
            )
        wanted = min(wanted, self._yield_speed)
        if wanted < STANDSTILL or (traffic.waiting and traffic.limit < STANDSTILL):
            return Controls(brake=1.0, steer=steer_to_follow(vehicle, aim.bend))
        escape = self._recovery.escape(competitor, aim.bearing, THINK_S)
        if escape is not None:
            return escape
        shortfall = min(wanted, traffic.limit) - speed if vehicle.speed > -1 else 5.0
        power = MIN_POWER + (1.0 - MIN_POWER) * min(1.0, self._effort)
        handbrake = self._slides and traffic.alone and not done
        return self._pedals.controls(vehicle, shortfall, power, aim.bend, THINK_S, handbrake)

    def _update_traffic(self, competitor: Competitor, race: Race, navigator: Navigator) -> None:
        """Plan around the nearby cars, and update the skill that the driver is using.

        A driver that has finished ignores the other cars, because it passes through them.
        """
        traffic = self._traffic
        racing = competitor.finish_time is None
        others = race.traffic
        seen = look_around(competitor, others, navigator, DT * (race.ticks % REFEREE_TICKS)) if racing else []
        traffic.update(competitor, seen, navigator, self._aim.offset, TRAFFIC_UPDATES * THINK_S)
        if junctions := _junctions_in(race):
            braking = safe_braking(competitor.vehicle, navigator.lanes.line.grip[navigator.index])
            self._yield_speed = give_way(competitor, others, junctions, braking) if racing else inf
        most = max(1.0, self._skill)
        effort = min(most, self._skill * self._form.skill_factor(competitor.distance))
        competitor.pace = navigator.mean_speed * sqrt(effort)
        if traffic.conceding and race.time > MERGE_S:
            effort *= 1.0 - CONCEDE
        elif traffic.attacking:
            effort = min(effort + ATTACK, most)
        self._effort = approach(self._effort, effort, EFFORT_STEP)

    def _planned_speed(self, navigator: Navigator, speed: float) -> float:
        """Return the planned speed in m/s for the driver's current lane and position, at full skill."""
        road = navigator.road
        lanes = navigator.lanes
        lane = self._aim.lane
        now = navigator.s + 1.0
        soon = navigator.s + REACTION_S * speed
        return min(lanes.speed(road, now, lane), lanes.speed(road, soon, lane))

    def _safe_speed(self, navigator: Navigator, planned: float) -> float:
        """Return the `planned` speed, reduced if the car is off the road or must turn too tightly."""
        outside = navigator.road.outside(navigator.index, navigator.offset)
        caution = max(LOST_PACE, 1.0 - 0.05 * max(0.0, outside + 0.5))
        grip = navigator.lanes.line.grip[navigator.index] * (OFF_ROAD_GRIP if outside > OFF_ROAD_M else 1.0)
        turnable = sqrt(TURNABLE * GRAVITY * grip / max(abs(self._aim.bend), 1e-4))
        return min(planned * caution, max(6.0, turnable))

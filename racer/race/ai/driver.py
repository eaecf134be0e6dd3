"""A driver that works out its line and speeds from the level and the car, and gets no extra grip."""

from math import hypot, inf, sqrt
from random import Random
from typing import Final

from racer.api import Controls
from racer.race.ai.aim_point import MERGE_S, SteeringTarget
from racer.race.ai.car_limits import THINK_TICKS
from racer.race.ai.junctions import give_way, junctions_of
from racer.race.ai.mistakes import DriverForm
from racer.race.ai.navigator import Navigator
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
"""It looks at the other cars once in this many updates."""
REACTION_S: Final = 0.3
ATTACK: Final = 0.1
CONCEDE: Final = 0.22
"""The skill that it adds while it tries to pass, and the share that it gives up beside a quicker car."""
EFFORT_STEP: Final = 0.035
"""The most that those change in one look at the traffic."""
MIN_POWER: Final = 0.3
"""The most throttle that it uses is this at no skill, and 1 at full skill."""
TURNABLE: Final = 1.3
"""It slows if the turn to its aim needs more than this many times its grip."""
OFF_ROAD_M: Final = 3.0
OFF_ROAD_GRIP: Final = 0.4
"""This far past the edge of the road, it counts on this share of the road's grip."""
LOST_PACE: Final = 0.45
"""The share of its pace that it keeps far from the road."""
COOL_DOWN: Final = 0.6
"""The share of its pace that it keeps after the finish."""
PARKING_LANES: Final = [1.0, -1.0, 0.35, -0.35]
"""Where cars pull up after a stage, by their place."""
STANDSTILL: Final = 1.0
"""m/s. Asked for less than this, it holds the brake."""


class AiDriver(Driver):
    """The AI driver. `skill` is the share of its car's grip that it uses, and `seed` varies it a little.

    Unless it `slides`, it keeps the car's slip angle small. A `rival` also defends its position, has swings
    of form, and makes mistakes. The autopilot does none of those, so that its laps can be compared.
    """

    STATE = (
        "_navigator", "_traffic", "_aim", "_pedals", "_recovery", "_form", "_started", "_effort", "_controls",
        "_yield_speed",
    )  # fmt: skip

    def __init__(
        self, skill: float = 1.0, seed: int | str = 0, slides: bool = True, rival: bool = False
    ) -> None:
        self._slides, max_slide, random = slides, RALLY_SLIDE if slides else TIDY_SLIDE, Random(seed)
        self._skill = self._effort = skill * random.uniform(0.99, 1.0)
        self._delay = random.uniform(0.0, 0.15)
        self._navigator, self._traffic = Navigator(seed, max_slide), Traffic(rival)
        self._aim, self._pedals = SteeringTarget(), PedalController(max_slide)
        self._recovery, self._form = StuckRecovery(), DriverForm(seed, rival)
        self._controls, self._yield_speed, self._started = Controls(), inf, False

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        """Decide at 30 Hz, each car on its own tick, and hold the controls between."""
        turn = race.ticks + competitor.index
        if turn % THINK_TICKS == 0:
            self._controls = self._decide(competitor, race, turn % (TRAFFIC_UPDATES * THINK_TICKS) == 0)
        return self._controls

    def drive_validated(self, competitor: Competitor, race: Race) -> Controls:
        """Its controls need no conversion."""
        return self.drive(competitor, race)

    def _decide(self, competitor: Competitor, race: Race, sees_traffic: bool) -> Controls:
        vehicle, progress = competitor.vehicle, competitor.progress
        navigator, traffic = self._navigator, self._traffic
        if progress is None:
            return Controls(brake=1.0)
        navigator.plan(competitor, progress, race)
        if not self._started:
            self._started = True
            self._aim.start_at(progress.offset)
        if race.time < self._delay:
            return Controls(throttle=0.5 * (race.time > -1), brake=1.0, clutch=1.0)
        navigator.update(race, traffic.held_up_s)
        if sees_traffic:
            self._update_traffic(competitor, race, navigator)

        aim, speed, done = self._aim, hypot(vehicle.vx, vehicle.vy), competitor.finish_time is not None
        parks = done and not progress.route.closed and len(race.competitors) > 1
        aim.update(
            vehicle,
            navigator,
            traffic,
            parks * PARKING_LANES[competitor.position % len(PARKING_LANES)],
            race.time,
            THINK_S,
        )
        planned = self._planned_speed(navigator, speed)
        overspeed = self._form.overspeed(competitor.distance, planned * sqrt(self._effort) < speed - 1.0)
        # Speed goes as the root of the grip that is used.
        if overspeed and not done and navigator.road.outside(navigator.index, navigator.offset) < 0:
            wanted = planned * overspeed
        else:
            wanted = self._safe_speed(navigator, planned * sqrt(self._effort)) * (COOL_DOWN if done else 1.0)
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
        """Take in the other cars, and settle how hard to try. After the finish it passes through them."""
        traffic, racing = self._traffic, competitor.finish_time is None
        others = race.traffic
        seen = look_around(competitor, others, navigator, DT * (race.ticks % REFEREE_TICKS)) if racing else []
        traffic.negotiate(competitor, seen, navigator, self._aim.offset, TRAFFIC_UPDATES * THINK_S)
        route = race.level.route
        if route and len(race.competitors) > 1 and (junctions := junctions_of(route)):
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
        """The speed for the lane that it is on, at full skill."""
        road, lanes, lane = navigator.road, navigator.lanes, self._aim.lane
        now, soon = navigator.s + 1.0, navigator.s + REACTION_S * speed
        return min(lanes.speed(road, now, lane), lanes.speed(road, soon, lane))

    def _safe_speed(self, navigator: Navigator, planned: float) -> float:
        """The planned speed, or less when off the road or when the turn to its aim is too tight."""
        outside = navigator.road.outside(navigator.index, navigator.offset)
        caution = max(LOST_PACE, 1.0 - 0.05 * max(0.0, outside + 0.5))
        grip = navigator.lanes.line.grip[navigator.index] * (OFF_ROAD_GRIP if outside > OFF_ROAD_M else 1.0)
        turnable = sqrt(TURNABLE * GRAVITY * grip / max(abs(self._aim.bend), 1e-4))
        return min(planned * caution, max(6.0, turnable))

"""Lets a driver that a plugin defines control a car."""

from dataclasses import replace
from math import hypot

from racer.api import Controls, RoadPoint, TrafficCar, clamp
from racer.race.ai.driver import AiDriver
from racer.race.ai.path_following import steer_to_follow
from racer.race.competitor import Competitor
from racer.race.driver_interface import Driver
from racer.race.race import Race
from racer.race.race_part_host import UPDATE_S, LiveView, RacePartHost
from racer.race.road_ahead import finite_float, road_ahead
from racer.race.rules import REFEREE_TICKS
from racer.vehicle.car_spec import ConfiguredPart
from racer.vehicle.parts.slots import SLOTS


class LiveRoadView(LiveView):
    """Implements `racer.api.RoadView`, for the player's car."""

    __slots__ = ("_race", "advice")

    def __init__(self, race: Race) -> None:
        self._race = race
        self.advice = Controls()
        """The autopilot's controls for this tick."""

    def ahead(self, metres: float) -> RoadPoint:
        """See `RoadView.ahead`."""
        race = self._race
        return road_ahead(race.player, metres, next(iter(race.referee.jokers_due(race.player)), None))

    def traffic(self, metres: float = 60.0) -> list[TrafficCar]:
        """See `RoadView.traffic`."""
        race = self._race
        own = race.player.vehicle
        seen = []
        for other in race.competitors:
            car = other.vehicle
            dx, dy = car.x - own.x, car.y - own.y
            if car is not own and hypot(dx, dy) <= metres and not race.referee.passes_through(other):
                speed = car.vx * own.cos + car.vy * own.sin
                seen.append(TrafficCar(dx * own.cos + dy * own.sin, dy * own.cos - dx * own.sin, speed))
        return sorted(seen, key=lambda car: hypot(car.ahead_m, car.left_m))

    def steer_for(self, curvature: float) -> float:
        """See `RoadView.steer_for`."""
        curvature = finite_float("curvature", curvature)
        return clamp(steer_to_follow(self._race.player.vehicle, curvature), -1.0, 1.0)

    def autopilot(self) -> Controls:
        """Return a copy of the controls that the autopilot would give now. See `RoadView.autopilot`."""
        return replace(self.advice)


class PluginDriver(Driver):
    """Drives the player's car with a driver that a plugin supplies.

    The plugin is asked for controls once every `REFEREE_TICKS` ticks. Its last controls are repeated in the
    ticks between.
    """

    STATE = ("_host", "_autopilot", "_controls", "_rescues")

    def __init__(self, configured: ConfiguredPart, race: Race) -> None:
        facts = race.player.vehicle.spec.facts
        self._host = RacePartHost("driver", configured, facts, race.report, seed=str(race.seed))
        self._road = LiveRoadView(race)
        self._host.views = [self._road]
        self._autopilot = AiDriver(seed=race.seed)
        self._controls = Controls()
        self._rescues = 0
        race.hosts["driver"] = self._host

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        # The autopilot follows the race even when it is not driving, so that it can take over.
        advice = self._autopilot.drive(competitor, race)
        self._road.advice = advice
        if competitor.finish_time is not None:
            return advice
        if competitor.rescues != self._rescues:
            self._rescues = competitor.rescues
            self._host.reset(rescue=True)
        if (race.ticks + competitor.index) % REFEREE_TICKS:
            return self._controls
        controls: Controls = self._host.call(
            "update", race.frame(competitor), self._road, UPDATE_S, check=SLOTS["driver"].check.copy_of
        )
        self._controls = replace(controls, shift=0, dial=0)
        return controls

"""The objects through which a plugin's game mode reads and changes a race. Changes are validated."""

from math import hypot

from racer.api import Frame, RaceEvent, RaceFacts, RoadPoint
from racer.api.ranges import FieldRange
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.race.race_part_host import UPDATE_S, LiveView
from racer.race.road_ahead import road_ahead, road_at
from racer.vehicle.constants import DT
from racer.vehicle.parts.command_check import in_range
from racer.vehicle.parts.part_titles import short_text

SCORE_RANGE = FieldRange(-1e9, 1e9)
PENALTY_RANGE = FieldRange(0.0, 86_400.0)


class ModeAccess:
    """The state that is shared by the `LiveRaceView` and `LiveRaceCar` objects given to a game mode.

    It holds the race, and the events and telemetry frames for the mode's update that is in progress.
    """

    def __init__(self, race: Race) -> None:
        self.race = race
        self.updating = False
        self.events: tuple[RaceEvent, ...] = ()
        self.frames: dict[int, Frame] = {}

    def check_updating(self) -> None:
        """Raise `RuntimeError` unless the mode's `update` method is running.

        A change that was made from `draw` would make the race's result depend on the frame rate.
        """
        if not self.updating:
            raise RuntimeError("a mode can change the race only in update()")


class LiveRaceCar(LiveView):
    """Implements `racer.api.RaceCar`, which describes each member."""

    __slots__ = ("_access", "_car")

    def __init__(self, access: ModeAccess, competitor: Competitor) -> None:
        self._access = access
        self._car = competitor

    @property
    def score(self) -> float:
        return self._car.score

    @score.setter
    def score(self, value: float) -> None:
        self._access.check_updating()
        self._car.score = in_range("a car's score", value, SCORE_RANGE)

    @property
    def index(self) -> int:
        return self._car.index

    @property
    def name(self) -> str:
        return self._car.entry.name

    @property
    def player(self) -> bool:
        return self._car.entry.player

    @property
    def position(self) -> int:
        return self._car.position

    @property
    def racing(self) -> bool:
        return self._car.finish_time is None and self._access.race.time >= self._car.start_time

    @property
    def finished(self) -> bool:
        return self._car.race_time is not None

    @property
    def retired(self) -> bool:
        return self._car.retired

    @property
    def time(self) -> float:
        car = self._car
        return max(0.0, (car.finish_time or self._access.race.time) - car.start_time)

    @property
    def penalty(self) -> float:
        return self._car.penalty_s

    @property
    def distance(self) -> float:
        return self._car.distance

    @property
    def laps(self) -> tuple[float, ...]:
        return tuple(self._car.laps)

    @property
    def speed(self) -> float:
        return hypot(self._car.vehicle.vx, self._car.vehicle.vy)

    @property
    def forward_speed(self) -> float:
        return self._car.vehicle.speed

    @property
    def slip_angle(self) -> float:
        return self._car.vehicle.slip_angle

    @property
    def on_road(self) -> bool:
        return self._car.progress is None or self._car.progress.outside <= 0

    @property
    def airborne(self) -> bool:
        return self._car.vehicle.airborne

    @property
    def touching_wall(self) -> bool:
        return self._access.race.time - self._car.last_wall_touch < UPDATE_S - DT / 2

    @property
    def frame(self) -> Frame:
        access = self._access
        if not access.updating or self.index not in access.frames:
            access.frames[self.index] = access.race.frame(self._car)
        return access.frames[self.index]

    def road_ahead(self, metres: float) -> RoadPoint:
        return road_ahead(self._car, metres)

    def add_penalty(self, seconds: float, reason: str = "penalty") -> None:
        self._access.check_updating()
        seconds = in_range("a penalty", seconds, PENALTY_RANGE)
        self._access.race.referee.add_penalty(self._car, seconds, short_text("a reason", reason) or "penalty")

    def finish(self, reason: str = "") -> None:
        self._access.check_updating()
        race = self._access.race
        reason = short_text("a reason", reason)
        if self.racing:
            race.referee.finish(self._car, race.time, reason)

    def retire(self, reason: str = "retired") -> None:
        self._access.check_updating()
        self._access.race.referee.retire(self._car, short_text("a reason", reason) or "retired")


class LiveRaceView(LiveView):
    """Implements `racer.api.RaceView`, which describes each member."""

    __slots__ = ("_access", "_cars", "_facts")

    def __init__(self, access: ModeAccess, facts: RaceFacts) -> None:
        self._access = access
        self._facts = facts
        self._cars = tuple(LiveRaceCar(access, competitor) for competitor in access.race.competitors)

    @property
    def facts(self) -> RaceFacts:
        return self._facts

    @property
    def time(self) -> float:
        return self._access.race.time

    @property
    def cars(self) -> tuple[LiveRaceCar, ...]:
        return self._cars

    @property
    def standings(self) -> list[LiveRaceCar]:
        return [self._cars[competitor.index] for competitor in self._access.race.standings]

    @property
    def player(self) -> LiveRaceCar:
        return self._cars[self._access.race.player.index]

    @property
    def events(self) -> tuple[RaceEvent, ...]:
        return self._access.events

    def road_at(self, metres: float) -> RoadPoint:
        race = self._access.race
        return road_at(race.level, race.player.vehicle, metres)

    def end(self, reason: str = "") -> None:
        for car in self._cars:
            car.finish(reason)
            if not car.finished:
                car.retire("did not start")

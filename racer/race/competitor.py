"""One car in a race, and its standing."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mypy_extensions import mypyc_attr

from racer.race.route_progress import RouteProgress
from racer.race.stuck_detector import StuckDetector
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.state_saving import Stateful
from racer.vehicle.vehicle import Vehicle


@mypyc_attr(native_class=False)
@dataclass(frozen=True)
class Entry:
    """A name and a car on the starting grid."""

    name: str
    spec: CarSpec
    player: bool = False
    paint: Mapping[str, str] = field(default_factory=dict)
    """Values that replace fields of the car's `look`, by field name, to give the car a livery."""
    variant: str | None = None
    """The text that chose a changed car for an opponent, such as `wrc+center=my_diff`, or None."""


class Competitor(Stateful):
    """An entry in a running race: its vehicle, progress, laps and penalties."""

    STATE = (
        "vehicle", "progress", "position", "laps", "lap_started", "finish_time", "penalty_s", "rescues",
        "wall_hits", "last_wall_hit", "stalled_until", "wrong_way_s", "cut_s", "pace", "no_collide_until",
        "stuck_detector", "start_time", "score", "retired", "reason", "penalty_reason", "last_wall_touch",
    )  # fmt: skip

    def __init__(self, index: int, entry: Entry, vehicle: Vehicle, progress: RouteProgress | None) -> None:
        self.index = index
        self.entry = entry
        self.vehicle = vehicle
        self.progress = progress
        """The car's progress along the route, or None on a level with no route."""
        self.position = index + 1
        self.laps: list[float] = []
        self.lap_started = 0.0
        self.finish_time: float | None = None
        """The race time at which the car finished or was retired, in seconds, or None while it is racing."""
        self.start_time = 0.0
        """The race time at which the car starts, in seconds. It is 0 unless cars start one by one."""
        self.score = 0.0
        self.retired = False
        self.reason = ""
        """The reason that a game mode gave for ending this car's race, or "" if it gave none."""
        self.penalty_s = 0.0
        self.penalty_reason = ""
        """The reason that a game mode gave for the car's time penalty.

        If it is empty, any penalty is for missing a joker, a branch that each car must take once.
        """
        self.rescues = 0
        self.wall_hits = 0
        self.last_wall_hit = -1e9
        self.last_wall_touch = -1e9
        self.stalled_until = -1e9
        """The race time until which the car has no forward drive after a hard hit on a wall, in seconds."""
        self.wrong_way_s = 0.0
        self.cut_s = 0.0
        self.pace: float | None = None
        """The average speed that the car's AI driver expects on a clear road, in m/s, or None with no AI
        driver. Other AI drivers read this to judge who is quicker."""
        self.no_collide_until: float | None = None
        """The race time until which the car passes through other cars, as after a rescue, or None if it is
        solid. It becomes solid only once it is also clear of the other cars."""
        self.stuck_detector = StuckDetector()

    @property
    def distance(self) -> float:
        """The distance along the route that the car is credited with, in metres, over all laps."""
        return self.progress.distance if self.progress else 0.0

    @property
    def race_time(self) -> float | None:
        """The car's time from start to finish plus penalties, in seconds. None if unfinished or retired."""
        if self.finish_time is None or self.retired:
            return None
        return self.finish_time - self.start_time + self.penalty_s

"""One car in a race, and its standing."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mypy_extensions import mypyc_attr

from racer.race.route_progress import RouteProgress
from racer.race.stuck_notice_timer import StuckDetector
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
    """Keys of the car's look to change, for a livery."""


class Competitor(Stateful):
    """An entry in a running race: its vehicle, progress, laps and penalties."""

    STATE = (
        "vehicle", "progress", "position", "laps", "lap_started", "finish_time", "penalty_s", "rescues",
        "wall_hits", "last_wall_hit", "stalled_until", "wrong_way_s", "cut_s", "pace", "no_collide_until",
        "stuck_detector", "start_time", "score", "retired", "reason", "penalty_reason", "last_wall_touch",
    )  # fmt: skip

    def __init__(self, index: int, entry: Entry, vehicle: Vehicle, progress: RouteProgress | None) -> None:
        self.index, self.entry, self.vehicle = index, entry, vehicle
        self.progress = progress
        """None on a level with no route."""
        self.position = index + 1
        self.laps: list[float] = []
        self.lap_started = 0.0
        self.finish_time: float | None = None
        """When it crossed the line, or when a mode finished or retired it."""
        self.start_time = 0.0
        """It is later than 0 only in a race with a start interval."""
        self.score = 0.0
        self.retired = False
        self.reason = ""
        """A mode's words for why it finished or retired."""
        self.penalty_s = 0.0
        self.penalty_reason = ""
        """A mode's words for its penalty. Without them, the penalty is for a missed joker."""
        self.rescues = 0
        self.wall_hits = 0
        self.last_wall_hit = -1e9
        self.last_wall_touch = -1e9
        self.stalled_until = -1e9
        """After a hard hit it has no forward drive until this time."""
        self.wrong_way_s = 0.0
        self.cut_s = 0.0
        self.pace: float | None = None
        """The m/s that an AI driver reckons to average on a clear road. Its rivals know it, as drivers do."""
        self.no_collide_until: float | None = None
        """After a rescue it passes through other cars until this time, and until it is clear of them."""
        self.stuck_detector = StuckDetector()

    @property
    def distance(self) -> float:
        """Metres of route earned."""
        return self.progress.distance if self.progress else 0.0

    @property
    def race_time(self) -> float | None:
        """The time that it is classified by, if it has finished."""
        if self.finish_time is None or self.retired:
            return None
        return self.finish_time - self.start_time + self.penalty_s

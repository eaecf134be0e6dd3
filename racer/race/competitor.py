"""One car in a race, and its standing."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from racer.race.route_progress_and_short_cuts import RouteProgress
from racer.race.stuck_notice_timer import StuckDetector
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.state_saving import Stateful
from racer.vehicle.vehicle import Vehicle


@dataclass(frozen=True)
class Entry:
    """A name and a car on the starting grid."""

    name: str
    spec: CarSpec
    player: bool = False
    paint: Mapping[str, str] = field(default_factory=dict)
    """Keys of the car's look to change, for a livery."""


@dataclass(eq=False)
class Competitor(Stateful):
    """An entry in a running race: its vehicle, progress, laps and penalties."""

    STATE = (
        "vehicle", "progress", "position", "laps", "lap_started", "finish_time", "penalty_s", "rescues",
        "wall_hits", "last_wall_hit", "stalled_until", "wrong_way_s", "cut_s", "pace", "no_collide_until",
        "stuck_detector", "start_time", "score", "retired", "reason", "penalty_reason", "last_wall_touch",
    )  # fmt: skip

    index: int
    entry: Entry
    vehicle: Vehicle
    progress: RouteProgress | None
    """None on a level with no route."""
    position: int = 0
    laps: list[float] = field(default_factory=list)
    lap_started: float = 0.0
    finish_time: float | None = None
    """When it crossed the line, or when a mode finished or retired it."""
    start_time: float = 0.0
    """It is later than 0 only in a race with a start interval."""
    score: float = 0.0
    retired: bool = False
    reason: str = ""
    """A mode's words for why it finished or retired."""
    penalty_s: float = 0.0
    penalty_reason: str = ""
    """A mode's words for its penalty. Without them, the penalty is for a missed joker."""
    rescues: int = 0
    wall_hits: int = 0
    last_wall_hit: float = -1e9
    last_wall_touch: float = -1e9
    stalled_until: float = -1e9
    """After a hard hit it has no forward drive until this time."""
    wrong_way_s: float = 0.0
    cut_s: float = 0.0
    pace: float | None = None
    """The m/s that an AI driver reckons to average on a clear road. Its rivals know it, as drivers do."""
    no_collide_until: float | None = None
    """After a rescue it passes through other cars until this time, and until it is clear of them."""
    stuck_detector: StuckDetector = field(default_factory=StuckDetector)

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

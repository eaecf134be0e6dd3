"""The base class for the `mode` slot, with its rules and its view of a race."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from racer.api.canvas import Canvas
from racer.api.frame import Frame
from racer.api.hooks import RaceEvent
from racer.api.parts import Part
from racer.api.ranges import SWITCH, within
from racer.api.road import RoadPoint


@dataclass(frozen=True, slots=True, kw_only=True)
class RaceFacts:
    """The level and the field that the player has chosen."""

    level: str
    """The level's id."""
    length_m: float
    """Of a lap or of the stage. It is 0 on a level with no route."""
    circuit: bool
    """The route is closed."""
    laps: int
    """Those asked for, or else the level's own."""
    cars: int
    """How many start, if the mode has opponents."""
    hover: bool = False
    """The first player's car is a hover craft."""


@dataclass(slots=True, kw_only=True)
class ModeRules:
    """The rules that a mode sets for a race."""

    laps: int | None = field(metadata=within(1, 999))
    """A car finishes after this many. With None only the mode or the time limit ends it, or a stage's end."""
    time_limit_s: float | None = field(default=None, metadata=within(0.1, 86_400.0))
    """From each car's own start. A car then finishes if `laps` is None, and otherwise is retired."""
    countdown_s: float = field(default=3.0, metadata=within(0.0, 60.0))
    """Before the first car starts."""
    start_interval_s: float = field(default=0.0, metadata=within(0.0, 600.0))
    """Above 0, the cars leave one spot this far apart in time, and each is timed from its own start."""
    jokers: bool = field(default=True, metadata=SWITCH)
    """Compulsory branches must be taken, if the race has a last lap."""
    collisions: bool = field(default=True, metadata=SWITCH)
    """Cars can hit each other. Walls are always solid."""
    opponents: bool = field(default=True, metadata=SWITCH)
    """The race has AI cars."""
    ranking: Literal["time", "high", "low"] = "time"
    """What wins: the least time, or the highest or the lowest score. With `time` no score is shown."""
    score_label: str = "Score"
    """The score's name on the HUD and in the results."""
    rescue_cost: str = ""
    """What a rescue costs in this mode, such as "+5 s". If it is set, a player must hold the key for one."""


class RaceCar(Protocol):
    """One car of a race, as a mode sees it. Only `frame` is costly to read."""

    score: float
    """It starts at 0. Set it, or add to it, in `update`."""

    @property
    def index(self) -> int:
        """Its place in the entry list, as in `RaceEvent.car`."""

    @property
    def name(self) -> str:
        """Its driver's."""

    @property
    def player(self) -> bool:
        """Whether it is a player's."""

    @property
    def position(self) -> int:
        """In the standings, from 1."""

    @property
    def racing(self) -> bool:
        """Whether it has started, and has neither finished nor retired."""

    @property
    def finished(self) -> bool:
        """Whether it has finished."""

    @property
    def retired(self) -> bool:
        """Whether it has been retired."""

    @property
    def time(self) -> float:
        """Seconds from its own start until now, or until it finished or retired, with no penalties."""

    @property
    def penalty(self) -> float:
        """Seconds that have been added to its time."""

    @property
    def distance(self) -> float:
        """Metres of route earned, through every lap. Short cuts earn none."""

    @property
    def laps(self) -> Sequence[float]:
        """The time of each lap that it has completed."""

    @property
    def speed(self) -> float:
        """m/s over the ground."""

    @property
    def forward_speed(self) -> float:
        """m/s along its heading. It is negative while the car moves tail first."""

    @property
    def slip_angle(self) -> float:
        """rad between its heading and its travel, as the channel of that name."""

    @property
    def on_road(self) -> bool:
        """Whether its centre is on the route's road. It is always true on a level with no route."""

    @property
    def airborne(self) -> bool:
        """Whether it is off the ground."""

    @property
    def touching_wall(self) -> bool:
        """Whether it has touched a wall since the last update, even too gently for a `wall_hit`."""

    @property
    def frame(self) -> Frame:
        """Every channel of the car. It is built when it is first read in an update."""

    def road_ahead(self, metres: float) -> RoadPoint:
        """The centre of the road that far ahead of it."""

    def add_penalty(self, seconds: float, reason: str = "penalty") -> None:
        """Add `seconds` to its time. The results show the last `reason`."""

    def finish(self, reason: str = "") -> None:
        """Finish its race now, if it is racing."""

    def retire(self, reason: str = "retired") -> None:
        """Take it out of the race, even after its finish. It ranks behind every car that lasts longer."""


class RaceView(Protocol):
    """A running race, as a mode sees it."""

    @property
    def facts(self) -> RaceFacts:
        """Its level and its field."""

    @property
    def time(self) -> float:
        """Seconds since the first car's start."""

    @property
    def cars(self) -> Sequence[RaceCar]:
        """Every car, by `index`."""

    @property
    def standings(self) -> Sequence[RaceCar]:
        """Every car, from the leader."""

    @property
    def player(self) -> RaceCar:
        """The first player's car."""

    @property
    def events(self) -> Sequence[RaceEvent]:
        """Those since the last update."""

    def road_at(self, metres: float) -> RoadPoint:
        """The centre of the main road that far from the start line, with the first player's grip there."""

    def end(self, reason: str = "") -> None:
        """End the race. Each car that is racing finishes where it stands, and one yet to start is retired."""


class RaceMode(Part):
    """The base class for the `mode` slot: a game's rules, score and HUD. By itself it is a plain race."""

    title: str = ""
    """Its name in the menus and on the HUD. By default, its id."""
    in_menus: bool = True
    """Whether the race menus offer it. `--mode` and a challenge can name it either way."""
    size: tuple[int, int] = (236, 60)
    """The width and height of the panel that `draw` is given."""

    def rules(self, race: RaceFacts) -> ModeRules:
        """Return the rules for a `race`. It is asked again after a change, and must not change any state."""
        return ModeRules(laps=race.laps)

    def medals(self, race: RaceFacts, road_at: Callable[[float], RoadPoint]) -> Sequence[float]:
        """Return the scores that win gold, silver and bronze, or none. `road_at` is as in `RaceView`.

        It is asked before the start, and must not change any state.
        """
        return ()

    def update(self, race: RaceView, dt: float) -> None:
        """Score, penalise, finish and retire cars. It is called 30 times a second, from start to end."""

    def draw(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        """Draw a panel on the HUD of `car`, under its score. It cannot change the race."""

    def draw_world(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        """Draw on the ground in the view of `car`, in metres. It cannot change the race."""

"""The API for game modes: the base class, the rules that a mode sets, and its view of a race."""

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
    """The level, laps and number of cars that the player has chosen for a race."""

    level: str
    """The level's id."""
    length_m: float
    """The length of one lap or of the stage, in metres. It is 0 on a level with no route."""
    circuit: bool
    """Whether the route is a closed circuit."""
    laps: int
    """The number of laps that the player asked for, or else the level's default."""
    cars: int
    """The number of cars that will start, assuming that the mode's rules allow opponents."""
    hover: bool = False
    """Whether the first player's car is a hover craft."""


@dataclass(slots=True, kw_only=True)
class ModeRules:
    """The rules that a mode sets for a race."""

    laps: int | None = field(metadata=within(1, 999))
    """The number of laps after which a car finishes.

    With None, only the mode, the time limit or the end of a stage finishes a car.
    """
    time_limit_s: float | None = field(default=None, metadata=within(0.1, 86_400.0))
    """Time limit in seconds, counted from each car's own start.

    At the limit, a car finishes if `laps` is None, and is retired otherwise.
    """
    countdown_s: float = field(default=3.0, metadata=within(0.0, 60.0))
    """Length of the countdown before the first car starts, in seconds."""
    start_interval_s: float = field(default=0.0, metadata=within(0.0, 600.0))
    """Seconds between one car's start and the next.

    Above 0, all cars start from the same spot, and each is timed from its own start.
    """
    jokers: bool = field(default=True, metadata=SWITCH)
    """Whether cars must take the level's compulsory detours (jokers). Ignored on an endless circuit."""
    collisions: bool = field(default=True, metadata=SWITCH)
    """Whether cars can hit each other. Walls are always solid."""
    opponents: bool = field(default=True, metadata=SWITCH)
    """Whether the race has AI cars."""
    ranking: Literal["time", "high", "low"] = "time"
    """How cars are ranked: by least time, highest score or lowest score. With `time`, no score is shown."""
    score_label: str = "Score"
    """The score's name on the HUD and in the results."""
    rescue_cost: str = ""
    """Text that tells the player what a rescue costs, such as "+5 s".

    If it is set, the player must hold the rescue key instead of tapping it.
    """


class RaceCar(Protocol):
    """One car in a race, as a game mode sees it. Every attribute but `frame` is cheap to read."""

    score: float
    """The car's score, which starts at 0. Set it, or add to it, in the mode's `update`."""

    @property
    def index(self) -> int:
        """The car's index in `RaceView.cars`. `RaceEvent.car` uses the same index."""

    @property
    def name(self) -> str:
        """The name of the car's driver."""

    @property
    def player(self) -> bool:
        """Whether the car belongs to a player."""

    @property
    def position(self) -> int:
        """The car's place in the standings, where 1 is the leader."""

    @property
    def racing(self) -> bool:
        """Whether the car has started, and has neither finished nor retired."""

    @property
    def finished(self) -> bool:
        """Whether the car has finished."""

    @property
    def retired(self) -> bool:
        """Whether the car has been retired."""

    @property
    def time(self) -> float:
        """Seconds from the car's start until now, or until it finished or retired, without penalties."""

    @property
    def penalty(self) -> float:
        """The total of the car's time penalties, in seconds."""

    @property
    def distance(self) -> float:
        """Distance covered along the route over all laps, in metres. Short cuts do not count."""

    @property
    def laps(self) -> Sequence[float]:
        """The time of each lap that the car has completed, in seconds."""

    @property
    def speed(self) -> float:
        """The car's speed over the ground, in m/s."""

    @property
    def forward_speed(self) -> float:
        """The car's speed along its heading, in m/s. Negative while the car moves backwards."""

    @property
    def slip_angle(self) -> float:
        """The angle in radians from the car's heading to its direction of travel, left positive."""

    @property
    def on_road(self) -> bool:
        """Whether the car's centre is on the route's road. Always true on a level with no route."""

    @property
    def airborne(self) -> bool:
        """Whether the car is off the ground."""

    @property
    def touching_wall(self) -> bool:
        """Whether the car has touched a wall since the last update, even too gently for a `wall_hit`."""

    @property
    def frame(self) -> Frame:
        """All of the car's channels. The frame is built the first time it is read in each update."""

    def road_ahead(self, metres: float) -> RoadPoint:
        """Return the point on the road's centre line that is `metres` ahead of the car."""

    def add_penalty(self, seconds: float, reason: str = "penalty") -> None:
        """Add a penalty of `seconds` to the car's time. The results show the latest `reason`."""

    def finish(self, reason: str = "") -> None:
        """Finish the car's race now, if the car is racing."""

    def retire(self, reason: str = "retired") -> None:
        """Put the car out of the race, even if it has finished.

        The car ranks behind every car that stays in the race for longer.
        """


class RaceView(Protocol):
    """A running race, as a mode sees it."""

    @property
    def facts(self) -> RaceFacts:
        """The race's level, laps and number of cars."""

    @property
    def time(self) -> float:
        """Seconds since the first car's start."""

    @property
    def cars(self) -> Sequence[RaceCar]:
        """Every car, in order of `RaceCar.index`."""

    @property
    def standings(self) -> Sequence[RaceCar]:
        """Every car in race order, leader first."""

    @property
    def player(self) -> RaceCar:
        """The first player's car."""

    @property
    def events(self) -> Sequence[RaceEvent]:
        """The race events since the last update."""

    def road_at(self, metres: float) -> RoadPoint:
        """Return the point on the main road's centre line that is `metres` from the start line.

        The point's `grip_g` is for the first player's car.
        """

    def end(self, reason: str = "") -> None:
        """End the race. Cars that are racing finish where they are, and cars yet to start are retired."""


class RaceMode(Part):
    """The base class for the `mode` slot, whose part sets a race's rules, scoring and HUD.

    If not subclassed, it runs a plain race.
    """

    title: str = ""
    """The mode's name in the menus and on the HUD. If empty, the mode's id is used."""
    in_menus: bool = True
    """Whether the race menus offer this mode. `--mode` and challenges can use it either way."""
    size: tuple[int, int] = (236, 60)
    """The width and height of the HUD panel that `draw` draws on, in pixels of a 1280x720 window."""

    def rules(self, race: RaceFacts) -> ModeRules:
        """Return the rules for `race`.

        This method is called again whenever the mode is changed, and must not change any state.
        """
        return ModeRules(laps=race.laps)

    def medals(self, race: RaceFacts, road_at: Callable[[float], RoadPoint]) -> Sequence[float]:
        """Return the scores that win gold, silver and bronze, or an empty sequence for no medals.

        `road_at` works like `RaceView.road_at`. This method is called before the start, and must not change
        any state.
        """
        return ()

    def update(self, race: RaceView, dt: float) -> None:
        """Score, penalise, finish and retire cars. Called 30 times a second throughout the race."""

    def draw(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        """Draw a panel on the HUD of `car`, under the score. This method cannot change the race."""

    def draw_world(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        """Draw on the ground in the view of `car`, in metres. This method cannot change the race."""

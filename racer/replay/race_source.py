"""`RaceSource`: the poses and frames that drawing and sound read, from a live race or a replay."""

from collections.abc import Sequence
from math import hypot
from typing import NamedTuple, Protocol

from pydantic import Field

from racer.api import Frame
from racer.files.schema import Schema, Text
from racer.race.competitor import Competitor
from racer.race.rules import REFEREE_TICKS, Rules
from racer.race.teams import team_livery
from racer.track.level import Level
from racer.vehicle.car_schema import BodySpec, CarAppearance, SoundSpec
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT

SAMPLE_TICKS = REFEREE_TICKS
SAMPLE_S = SAMPLE_TICKS * DT
"""Poses are sampled this often, just after the referee's update."""
TELEPORT_M = 6.0
IN_THE_AIR = -1.0
"""The slide of a wheel that is off the ground."""


class Entrant(Schema):
    """A driver's name, and enough of their car to draw it and to sound it."""

    name: Text
    player: bool
    car: Text
    car_name: Text
    hovers: bool
    look: CarAppearance
    body: BodySpec
    sound: SoundSpec = Field(default_factory=SoundSpec)
    electric: bool = False
    """It has motors and no engine."""

    @classmethod
    def of(cls, competitor: Competitor, player: Competitor) -> "Entrant":
        """A racer, in the car that it has now, in colours that tell it from the first `player`."""
        spec, name = competitor.vehicle.spec, competitor.entry.name
        own, players = (
            car.vehicle.spec.look.model_copy(update=car.entry.paint) for car in (competitor, player)
        )
        return cls.in_car(name, competitor.entry.player, spec, own, players.color)

    @classmethod
    def in_car(
        cls, name: str, player: bool, spec: CarSpec, look: CarAppearance, players_color: str
    ) -> "Entrant":
        """A driver in a car, whose `look` takes their team's colours."""
        return cls(
            name=name,
            player=player,
            car=spec.id,
            car_name=spec.name,
            hovers=spec.is_hover,
            look=team_livery(name, look, players_color),
            body=spec.body,
            sound=spec.sound,
            electric=spec.has_motor and "engine" not in spec.parts,
        )

    @property
    def center_x(self) -> float:
        """How far the middle of the body is ahead of the centre of mass."""
        return 0.0 if self.hovers else self.body.wheelbase_m * (0.5 - self.body.front_weight)


class Pose(NamedTuple):
    """One car's drawn state at one moment. The field names are part of the replay format."""

    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    height: float = 0.0
    """Above the ground."""
    pitch: float = 0.0
    roll: float = 0.0
    steer_angle: float = 0.0
    thrust: float = 0.0
    brake: float = 0.0
    faded: float = 0.0
    """1 while it passes through other cars after a rescue."""
    distance: float = 0.0
    position: float = 0.0
    slide_fl: float = 0.0
    """How dark a mark the tyre leaves, 0..1, or `IN_THE_AIR`."""
    slide_fr: float = 0.0
    slide_rl: float = 0.0
    slide_rr: float = 0.0
    scrape: float = 0.0
    """m/s at which the body has rubbed on something since the last sample, at `scrape_x` and `scrape_y`."""
    scrape_x: float = 0.0
    scrape_y: float = 0.0
    rear_steer_angle: float = 0.0
    dirt: float = 0.0
    """From 0 to 1, as are the dents and the jolt."""
    dent_front: float = 0.0
    dent_rear: float = 0.0
    dent_left: float = 0.0
    dent_right: float = 0.0
    jolt: float = 0.0
    """The strength of a hit or a landing, which fades in a moment."""

    def toward(self, other: "Pose", share: float) -> "Pose":
        """The pose `share` of the way to the next. A rescue is a jump, not a glide."""
        if other.faded > self.faded or hypot(other.x - self.x, other.y - self.y) > TELEPORT_M:
            return other if share > 0.5 else self
        return Pose(*(a + (b - a) * share for a, b in zip(self, other, strict=True)))


class PropPose(NamedTuple):
    """The position of a cone or a bale."""

    kind: str
    x: float
    y: float
    angle: float


class RaceSource(Protocol):
    """A race at the moment that is being shown."""

    level: Level
    time: float
    entrants: list[Entrant]
    poses: list[Pose]

    @property
    def rules(self) -> Rules:
        """The rules that it is run under."""

    def loose(self) -> Sequence[PropPose]:
        """The things that can be knocked about."""

    def frame(self, car: int) -> Frame | None:
        """A car's channels, if they are known."""

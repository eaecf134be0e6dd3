"""Defines `RaceSource`, through which the graphics and sound code read a live race or a replay."""

from collections.abc import Sequence
from math import hypot
from typing import Any, NamedTuple, Protocol

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from racer.api import Frame
from racer.catalog.car_variant import short_label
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
"""Interval between pose samples, in seconds. A sample is taken just after the referee's update."""
TELEPORT_M = 6.0
"""Distance between two pose samples, in metres, above which a car was teleported and not driven."""
IN_THE_AIR = -1.0
"""The value of a pose's `slide_*` field for a wheel that is off the ground."""


class Entrant(Schema):
    """A driver's name, and the facts about their car that the graphics and sound code need."""

    name: Text
    player: bool
    car: Text
    car_name: Text
    hovers: bool
    look: CarAppearance
    body: BodySpec
    sound: SoundSpec = Field(default_factory=SoundSpec)
    electric: bool = False
    """Whether the car has electric motors and no engine."""
    variant: Text | None = None
    """The text that chose a changed car for an opponent, such as `wrc+center=my_diff`, or None."""

    @model_serializer(mode="wrap")
    def _without_unused_variant(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Serialize the entrant, leaving out a `variant` of None, which earlier releases would refuse."""
        return {key: value for key, value in dump(self).items() if value is not None or key != "variant"}

    @classmethod
    def of(cls, competitor: Competitor, player: Competitor) -> "Entrant":
        """Return an `Entrant` that describes the current car of `competitor`.

        Team colours that look too like the car of `player` are replaced by other colours.
        """
        spec = competitor.vehicle.spec
        look = spec.look.model_copy(update=competitor.entry.paint)
        players_look = player.vehicle.spec.look.model_copy(update=player.entry.paint)
        entrant = cls.in_car(competitor.entry.name, competitor.entry.player, spec, look, players_look.color)
        return entrant.model_copy(update={"variant": competitor.entry.variant})

    @classmethod
    def in_car(
        cls, name: str, player: bool, spec: CarSpec, look: CarAppearance, players_color: str
    ) -> "Entrant":
        """Return an `Entrant` for the driver called `name`, in the car `spec`.

        `look` is repainted in the driver's team colours, avoiding `players_color`, the colour of the player's
        car. `player` is whether this driver is a human player.
        """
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
    def car_label(self) -> str:
        """The car as results name it: its variant if it has one, or else the name of its model."""
        return short_label(self.variant) if self.variant else self.car_name

    @property
    def center_x(self) -> float:
        """Distance from the centre of mass forward to the middle of the body, in metres."""
        return 0.0 if self.hovers else self.body.wheelbase_m * (0.5 - self.body.front_weight)


class Pose(NamedTuple):
    """The state needed to draw one car at one moment. The field names are part of the replay format."""

    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    height: float = 0.0
    """Height above the ground, in metres."""
    pitch: float = 0.0
    roll: float = 0.0
    steer_angle: float = 0.0
    thrust: float = 0.0
    brake: float = 0.0
    faded: float = 0.0
    """1 while the car passes through other cars, as it does after a rescue, or else 0."""
    distance: float = 0.0
    position: float = 0.0
    slide_fl: float = 0.0
    """Darkness of the mark that the front left tyre leaves, from 0 to 1, or `IN_THE_AIR`."""
    slide_fr: float = 0.0
    slide_rl: float = 0.0
    slide_rr: float = 0.0
    scrape: float = 0.0
    """Speed at which the car's body scraped something since the last sample, in m/s, or 0.

    The point of contact is (`scrape_x`, `scrape_y`).
    """
    scrape_x: float = 0.0
    scrape_y: float = 0.0
    rear_steer_angle: float = 0.0
    dirt: float = 0.0
    """How dirty the car is, from 0 to 1. The dents and the jolt have the same range."""
    dent_front: float = 0.0
    dent_rear: float = 0.0
    dent_left: float = 0.0
    dent_right: float = 0.0
    jolt: float = 0.0
    """Strength of a recent hit or landing, from 0 to 1. The value decays quickly."""

    def toward(self, other: "Pose", share: float) -> "Pose":
        """Return the pose that is the fraction `share` of the way from this pose to `other`.

        If the car was rescued or teleported in between, return the nearer of the two poses, so that the car
        jumps instead of gliding.
        """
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
    """The interface through which the graphics and sound code read a live or replayed race.

    It describes the race at the moment that is being shown.
    """

    level: Level
    time: float
    entrants: list[Entrant]
    poses: list[Pose]

    @property
    def rules(self) -> Rules:
        """The rules of the race."""

    def loose(self) -> Sequence[PropPose]:
        """Return the position of each prop that cars can knock about, such as a cone or a bale."""

    def frame(self, car: int) -> Frame | None:
        """Return the frame of the car with this index, or None if its channels were not recorded."""

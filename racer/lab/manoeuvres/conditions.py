"""The test conditions of a manoeuvre."""

from random import Random
from typing import Annotated

from pydantic import AfterValidator, Field

from racer.catalog.plugins.part_declaration import BUILT_IN_IDS
from racer.files.schema import Lowered, Schema, Text, Whole
from racer.race.assists import presets
from racer.track.surfaces import SurfaceName, one_of

DRIVERS = BUILT_IN_IDS["driver"]
GRIP_SPREAD, SPEED_SPREAD = 0.02, 0.03
"""Any seed but 0 moves the tyres' grip and the entry speed by up to these shares."""


class Conditions(Schema):
    """The conditions of a test. Each manoeuvre takes some of them, and has its own defaults."""

    surface: SurfaceName | None = None
    seed: Whole = 0
    speed_kmh: Annotated[float, Field(ge=10, le=250)] | None = None
    pedal: Annotated[float, Field(ge=-1, le=1)] | None = None
    """Throttle, or below 0 the brake."""
    steer_deg: Annotated[float, Field(ge=0.05, le=35)] | None = None
    radius_m: Annotated[float, Field(ge=8, le=200)] | None = None
    low_surface: SurfaceName | None = None
    assists: Annotated[str, AfterValidator(lambda name: one_of("assists", name, list(presets())))] | None = (
        None
    )
    level: Text | None = None
    reverse: bool | None = None
    driver: Annotated[Text, Lowered] | None = None
    """One of `DRIVERS`, or a plugin's as `ID[:PRESET]`."""
    mode: Annotated[Text, Lowered] | None = None
    """A plugin's game mode, likewise."""

    def _variation(self, about: str, spread: float) -> float:
        return 1 + Random(f"{self.seed} {about}").uniform(-spread, spread) if self.seed else 1.0

    @property
    def grip(self) -> float:
        """This seed's share of the tyres' grip."""
        return self._variation("grip", GRIP_SPREAD)

    @property
    def speed(self) -> float:
        """This seed's entry speed, in m/s."""
        return (self.speed_kmh or 0.0) / 3.6 * self._variation("speed", SPEED_SPREAD)

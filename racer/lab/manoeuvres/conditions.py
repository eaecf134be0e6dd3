"""The test conditions of a manoeuvre."""

from random import Random
from typing import Annotated

from pydantic import AfterValidator, Field

from racer.catalog.plugins.part_declaration import BUILT_IN_IDS
from racer.files.schema import Lowered, Schema, Text, Whole
from racer.race.assists import presets
from racer.track.surfaces import SurfaceName, one_of
from racer.vehicle.constants import KMH

DRIVERS = BUILT_IN_IDS["driver"]
GRIP_SPREAD = 0.02
"""Maximum fraction by which a seed other than 0 changes the tyres' grip."""
SPEED_SPREAD = 0.03
"""Maximum fraction by which a seed other than 0 changes the speed at which a manoeuvre begins."""

_AssistsName = Annotated[str, AfterValidator(lambda name: one_of("assists", name, list(presets())))]


class Conditions(Schema):
    """The conditions of a test. Each manoeuvre takes some of them, and has its own defaults."""

    surface: SurfaceName | None = None
    seed: Whole = 0
    speed_kmh: Annotated[float, Field(ge=10, le=250)] | None = None
    pedal: Annotated[float, Field(ge=-1, le=1)] | None = None
    """The pedal position, from -1 for full brake to 1 for full throttle."""
    steer_deg: Annotated[float, Field(ge=0.05, le=35)] | None = None
    radius_m: Annotated[float, Field(ge=8, le=200)] | None = None
    low_surface: SurfaceName | None = None
    assists: _AssistsName | None = None
    level: Text | None = None
    reverse: bool | None = None
    driver: Annotated[Text, Lowered] | None = None
    """The id of a built-in driver from `DRIVERS`, or a plugin's driver written as `ID[:PRESET]`."""
    mode: Annotated[Text, Lowered] | None = None
    """A plugin's game mode, written `ID[:PRESET]`."""

    def _variation(self, about: str, spread: float) -> float:
        """Return a repeatable random factor from `1 - spread` to `1 + spread`, or 1 for seed 0.

        `about` names the quantity being varied, such as "grip". The random choice depends only on that name
        and the seed.
        """
        return 1 + Random(f"{self.seed} {about}").uniform(-spread, spread) if self.seed else 1.0

    @property
    def grip(self) -> float:
        """The factor, close to 1, by which this seed scales the tyres' grip."""
        return self._variation("grip", GRIP_SPREAD)

    @property
    def speed(self) -> float:
        """The speed at which the manoeuvre begins, with this seed's random variation, in m/s."""
        return (self.speed_kmh or 0.0) / KMH * self._variation("speed", SPEED_SPREAD)

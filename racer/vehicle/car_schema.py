"""The schema of a car's TOML file. docs/reference/car-file.md describes each key."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from racer.files.schema import Lowered, Name, Schema, Text, Whole
from racer.track.surfaces import HexColor, SurfaceName

USUAL_FIRING_ORDERS = {
    4: (1, 3, 4, 2),
    5: (1, 2, 4, 5, 3),
    6: (1, 5, 3, 6, 2, 4),
    8: (1, 8, 4, 3, 6, 5, 7, 2),
}


class BodySpec(Schema):
    """The `[body]` table of a car file: every physical value that does not belong to a part or a tyre."""

    mass_kg: float = Field(1350.0, ge=400, le=4000, description="With driver and fuel.")
    front_weight: float = Field(0.55, ge=0.3, le=0.7, description="The front axle's share of the weight.")
    cog_height_m: float = Field(0.42, ge=0.1, le=0.8, description="Height of the centre of mass.")
    yaw_inertia_kg_m2: Annotated[float, Field(ge=200, le=15000)] | None = Field(
        None, description="Resistance to turning. By default, from the mass and the size."
    )
    length_m: float = Field(4.1, ge=2.5, le=6, description="Of the body.")
    width_m: float = Field(1.85, ge=1.3, le=2.6, description="Of the body.")
    wheelbase_m: float = Field(2.57, ge=1.7, le=4, description="Between the axles.")
    track_m: float = Field(1.6, ge=1.1, le=2.3, description="Between left and right wheels.")
    wheel_radius_m: float = Field(0.32, ge=0.2, le=0.55, description="Rolling radius.")
    wheel_inertia_kg_m2: float = Field(1.3, ge=0.5, le=6, description="Of each wheel and its shaft.")
    spring_hz: float = Field(1.7, ge=1, le=3, description="How fast the body bounces on its springs.")
    drag_area_m2: float = Field(0.85, ge=0, le=4, description="Drag coefficient times frontal area.")
    rolling_resistance: float = Field(1.0, ge=0, le=3, description="Scales each surface's own.")
    steering_lock_deg: float = Field(38.0, ge=15, le=60, description="The most that the road wheels turn.")
    brake_nm: float = Field(5200.0, ge=500, le=20000, description="All four wheels together, at full pedal.")
    brake_bias: float = Field(0.72, ge=0.2, le=0.95, description="The front axle's share of the braking.")
    handbrake_nm: float = Field(2000.0, ge=0, le=6000, description="At each rear wheel.")
    final_drive: float = Field(4.0, ge=2, le=8, description="Between the centre and the wheels.")
    clutch_nm: float = Field(800.0, ge=100, le=4000, description="The engine clutch's capacity.")
    engine_inertia_kg_m2: float = Field(0.16, ge=0.05, le=1, description="With the flywheel.")
    idle_rpm: float = Field(1200.0, ge=600, le=2500, description="What the idle governor holds.")
    max_rpm: float = Field(7500.0, ge=4000, le=16000, description="The rev limit.")
    battery_kwh: float = Field(4.0, ge=0.01, le=200, description="The battery's capacity, if it has a motor.")
    battery_kw: float = Field(400.0, ge=5, le=2000, description="The most power in or out of the battery.")
    battery_start: float = Field(0.9, ge=0, le=1, description="The battery's charge at the start.")

    @property
    def yaw_inertia(self) -> float:
        """The yaw inertia in kg m²: the car file's value, or else an estimate from the mass and size.

        The estimate is 80% of a solid slab's inertia, because a car's mass lies nearer its middle.
        """
        return self.yaw_inertia_kg_m2 or 0.8 * self.mass_kg * (self.length_m**2 + self.width_m**2) / 12


class TyreSpec(Schema):
    """The `[tyres]` table of a car file: the kind of tyre, and each axle's grip and stiffness factors."""

    kind: Name = Field("rally", description="Which tyres are fitted. `auto` chooses by the level's surface.")
    front_grip: float = Field(1.0, ge=0.5, le=1.5, description="Scales the front tyres' friction.")
    rear_grip: float = Field(1.0, ge=0.5, le=1.5, description="Scales the rear tyres' friction.")
    front_stiffness: float = Field(1.0, ge=0.3, le=2.5, description="Scales their force at small slip.")
    rear_stiffness: float = Field(1.0, ge=0.3, le=2.5, description="Scales their force at small slip.")


Shape = Literal[
    "hatch", "coupe", "winged", "mini", "saloon", "wedge", "flared", "arrow", "ducted", "teardrop",
    "dart", "pod",
]  # fmt: skip
Livery = Literal[
    "stripes", "arrow", "flash", "plain", "band", "nose", "tail", "halves", "checks", "cross", "spots",
    "sides", "hoops", "quarters", "ends",
]  # fmt: skip


class CarAppearance(Schema):
    """A car's shape and colours."""

    shape: Annotated[Shape, Lowered] = "hatch"
    livery: Annotated[Livery, Lowered] = "stripes"
    color: HexColor = "#f2f2f0"
    accent: HexColor = "#e2372b"
    wing: float = Field(0.5, ge=0, le=1)


def _as_tuple(order: object) -> tuple[object, ...]:
    """Convert a firing order to a tuple, because a list would make the model that contains it unhashable."""
    if not isinstance(order, list | tuple):
        raise ValueError("expected a list of cylinders, such as [1, 3, 4, 2]")
    return tuple(order)


class SoundSpec(Schema):
    """The `[sound]` table of a car file, which does not affect driving. See docs/reference/car-file.md."""

    cylinders: Whole = Field(4, ge=1, le=16)
    layout: Annotated[Literal["inline", "vee", "flat"], Lowered] = "inline"
    firing_order: Annotated[tuple[Whole, ...], BeforeValidator(_as_tuple)] = Field((), max_length=16)
    resonance_hz: float = Field(180.0, ge=60, le=600)
    rasp: float = Field(0.5, ge=0, le=1)
    gear_whine: float = Field(0.5, ge=0, le=1)
    turbo: bool = False

    @model_validator(mode="after")
    def _check_firing_order(self) -> "SoundSpec":
        if sorted(self.order) != list(range(1, self.cylinders + 1)):
            raise ValueError(f"firing_order must name each cylinder from 1 to {self.cylinders} once")
        return self

    @property
    def order(self) -> tuple[int, ...]:
        """The firing order from the car file, or else the usual order for this number of cylinders."""
        usual = USUAL_FIRING_ORDERS.get(self.cylinders, range(1, self.cylinders + 1))
        return tuple(self.firing_order or usual)


class PartChoice(Schema):
    """A car file's choice of part for one position. A plain string is short for `{part = id}`."""

    part: Name | None = None
    preset: Name | None = None
    preset_by_surface: dict[SurfaceName, Name] = Field({})
    params: dict[Name, Any] = Field({})

    @model_validator(mode="before")
    @classmethod
    def _from_id(cls, data: Any) -> Any:
        return {"part": data} if isinstance(data, str) else data


class CarFile(Schema):
    """The contents of a car's TOML file."""

    name: Text = ""
    description: Text = ""
    body: BodySpec = Field(default_factory=BodySpec)
    tyres: TyreSpec = Field(default_factory=TyreSpec)
    look: CarAppearance = Field(default_factory=CarAppearance)
    sound: SoundSpec = Field(default_factory=SoundSpec)
    parts: dict[Name, PartChoice]

"""A car's full specification, with every choice made. A vehicle is built from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from racer.api import CarFacts, Curve, PartSpec, Value
from racer.vehicle.car_schema import BodySpec, CarAppearance, SoundSpec, TyreSpec
from racer.vehicle.parts.slots import is_hover
from racer.vehicle.rev_limit import rev_limit_rpm
from racer.vehicle.tyre_kind import TyreKind


@dataclass(frozen=True)
class ConfiguredPart:
    """A part's spec, with a validated value for each of the part's parameters."""

    spec: PartSpec
    values: Mapping[str, Value]
    preset: str | None = None


@dataclass(frozen=True)
class CarSpec:
    """A car's full specification, resolved from its car file, its setup and the level's surface."""

    id: str
    name: str
    body: BodySpec
    tyres: TyreSpec
    tyre_kind: TyreKind
    """The kind of tyre that the name in `tyres.kind` refers to."""
    look: CarAppearance
    parts: Mapping[str, ConfiguredPart]
    description: str = ""
    sound: SoundSpec = field(default_factory=SoundSpec)

    def live_version(self, running: "CarSpec") -> tuple["CarSpec", list[str]]:
        """Return this spec as it can be applied in mid-race to a car whose current spec is `running`.

        A parameter that is not declared `live` cannot change during a race, so it keeps its value from
        `running`. The second result lists the parameters whose change was postponed, as `position.name`.
        """
        parts = dict(self.parts)
        postponed = []
        for position, configured in self.parts.items():
            old = running.parts.get(position)
            if old is None or old.spec.id != configured.spec.id:
                continue
            for name, param in configured.spec.params.items():
                if not param.live and name in old.values and old.values[name] != configured.values[name]:
                    values = {**parts[position].values, name: old.values[name]}
                    parts[position] = replace(configured, values=values)
                    postponed.append(f"{position}.{name}")
        return replace(self, parts=parts), postponed

    @property
    def is_hover(self) -> bool:
        """Whether the vehicle is a hover craft, which has a chassis part in place of wheels."""
        return is_hover(self.parts)

    @property
    def has_motor(self) -> bool:
        """Whether the car has an electric motor, and therefore a battery."""
        return any(part.spec.slot == "motor" for part in self.parts.values())

    @property
    def torque_curve(self) -> Curve | None:
        """The engine's `torque_nm` parameter if it is a curve against rpm, and otherwise None."""
        engine = self.parts.get("engine")
        curve = engine.values.get("torque_nm") if engine else None
        if engine and isinstance(curve, Curve) and engine.spec.params["torque_nm"].x_label.lower() == "rpm":
            return curve
        return None

    @property
    def rev_limit_rpm(self) -> float:
        """The rev limit in rpm: the body's `max_rpm`, or less if the torque curve ends well below that."""
        return rev_limit_rpm(self.torque_curve, self.body) if self.torque_curve else self.body.max_rpm

    @property
    def facts(self) -> CarFacts:
        """The car's fixed dimensions and other constants, in the form that parts receive."""
        body = self.body
        return CarFacts(
            mass_kg=body.mass_kg,
            wheelbase_m=body.wheelbase_m,
            track_m=body.track_m,
            wheel_radius_m=body.wheel_radius_m,
            final_drive=body.final_drive,
            idle_rpm=body.idle_rpm,
            length_m=body.length_m,
            width_m=body.width_m,
            yaw_inertia_kg_m2=body.yaw_inertia,
        )

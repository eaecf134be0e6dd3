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
    """A part and a checked value for each of its parameters."""

    spec: PartSpec
    values: Mapping[str, Value]
    preset: str | None = None


@dataclass(frozen=True)
class CarSpec:
    """A car, its setup and the level's surface, resolved."""

    id: str
    name: str
    body: BodySpec
    tyres: TyreSpec
    tyre_kind: TyreKind
    """The one that `tyres.kind` names."""
    look: CarAppearance
    parts: Mapping[str, ConfiguredPart]
    description: str = ""
    sound: SoundSpec = field(default_factory=SoundSpec)

    def live_after(self, running: "CarSpec") -> tuple["CarSpec", list[str]]:
        """This spec with parameters that are not live held as in `running`, and the names of those."""
        parts, held = dict(self.parts), []
        for position, configured in self.parts.items():
            old = running.parts.get(position)
            for name, param in (
                configured.spec.params.items() if old and old.spec.id == configured.spec.id else ()
            ):
                if (
                    old
                    and not param.live
                    and old.values.get(name, configured.values[name]) != configured.values[name]
                ):
                    parts[position] = replace(
                        configured, values={**parts[position].values, name: old.values[name]}
                    )
                    held.append(f"{position}.{name}")
        return replace(self, parts=parts), held

    @property
    def is_hover(self) -> bool:
        """Whether it is a hover craft, with a chassis in place of wheels."""
        return is_hover(self.parts)

    @property
    def has_motor(self) -> bool:
        """Whether it has an electric motor, and so a battery."""
        return any(part.spec.slot == "motor" for part in self.parts.values())

    @property
    def torque_curve(self) -> Curve | None:
        """The engine's `torque_nm`, if that is a curve against rpm."""
        engine = self.parts.get("engine")
        curve = engine.values.get("torque_nm") if engine else None
        if engine and isinstance(curve, Curve) and engine.spec.params["torque_nm"].x_label.lower() == "rpm":
            return curve
        return None

    @property
    def rev_limit_rpm(self) -> float:
        """The body's `max_rpm`, or less if the engine's curve ends well below it."""
        return rev_limit_rpm(self.torque_curve, self.body) if self.torque_curve else self.body.max_rpm

    @property
    def facts(self) -> CarFacts:
        """The fixed values that its parts are given."""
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

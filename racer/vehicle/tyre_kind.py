"""Kinds of tyre that a car can be fitted with.

A kind either comes with the game, or is defined by a plugin as changes to one that does.
"""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, model_validator

from racer.files.schema import Schema, Text
from racer.track.surfaces import SurfaceName, one_of, surfaces
from racer.vehicle.shipped_tyres import SHIPPED_TYRES, grips, tyre_description, tyre_kinds
from racer.vehicle.tyre_slip_curve import Grip


class SurfaceGrip(Schema):
    """The grip values that a plugin sets for its tyre on one surface.

    A value that is left out comes from the shipped tyre that the plugin's tyre is based on. A plain number is
    short for `{peak = number}`.
    """

    peak: Annotated[float, Field(ge=0.05, le=2.5)] | None = None
    slide: Annotated[float, Field(ge=0.3, le=1)] | None = None
    peak_slip: Annotated[float, Field(ge=0.03, le=1)] | None = None
    along: Annotated[float, Field(ge=0.5, le=1.5)] | None = None
    peak_slip_along: Annotated[float, Field(ge=0.03, le=1)] | None = None
    sharpness: Annotated[float, Field(ge=1, le=4)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_peak(cls, data: Any) -> Any:
        return data if isinstance(data, dict) else {"peak": data}

    def over(self, base: Grip, grip: float, stiffness: float) -> Grip:
        """Return a copy of the friction curve `base`, overridden by the values that this table sets.

        `grip` and `stiffness` are the car's tyre scale factors. They are applied to this table's values, and
        must already have been applied to `base`.
        """
        peak = self.peak * grip if self.peak else base.peak
        peak_slip = self.peak_slip * grip / stiffness if self.peak_slip else base.peak_slip
        slip_along = self.peak_slip_along * grip / stiffness if self.peak_slip_along else base.peak_slip_along
        return replace(
            base,
            peak=peak,
            slide=peak * (self.slide or base.slide / base.peak),
            peak_slip=peak_slip,
            peak_along=peak * (self.along or base.peak_along / base.peak),
            peak_slip_along=slip_along if base.directional else peak_slip,
            sharpness=self.sharpness or base.sharpness,
        )


class TyreTable(Schema):
    """One `[tyres.ID]` table of a manifest. docs/reference/manifest.md describes each key."""

    base: Annotated[str, AfterValidator(lambda name: one_of("shipped tyre", name, tyre_kinds()))]
    description: Text = ""
    load_sensitivity: Annotated[float, Field(ge=0, le=0.4)] | None = None
    surfaces: dict[SurfaceName, SurfaceGrip] = Field({})

    @property
    def model(self) -> str:
        """The friction model, `directional` or `round`, of the shipped tyre that this one is based on.

        A round tyre grips alike in every direction. A directional tyre grips differently along and across the
        wheel.
        """
        return "directional" if grips(self.base)[0].directional else "round"

    def unused_keys(self) -> list[tuple[str, ...]]:
        """Return the path of each key that this table sets but that its tyre model ignores."""
        if self.model == "directional":
            return []
        unused: list[tuple[str, ...]] = []
        if self.load_sensitivity is not None:
            unused.append(("load_sensitivity",))
        for name, values in self.surfaces.items():
            for key in ("along", "peak_slip_along", "sharpness"):
                if key in values.model_fields_set:
                    unused.append(("surfaces", name, key))
        return unused


@dataclass(frozen=True)
class TyreKind:
    """A kind of tyre, and the file that declares it."""

    id: str
    table: TyreTable
    source: Path

    def grips(self, grip: float = 1.0, stiffness: float = 1.0) -> list[Grip]:
        """Return this tyre's grip on every surface, indexed by `Surface.index`.

        `grip` scales the friction, and `stiffness` scales the slope of the slip curve at zero slip.
        """
        table = self.table
        found = grips(table.base, grip, stiffness)
        for name, values in table.surfaces.items():
            index = surfaces()[name].index
            found[index] = values.over(found[index], grip, stiffness)
        if table.load_sensitivity is None:
            return found
        return [replace(each, load_sensitivity=table.load_sensitivity) for each in found]


@cache
def shipped_tyres() -> tuple[TyreKind, ...]:
    """Return the kinds of tyre that come with the game."""
    return tuple(
        TyreKind(name, TyreTable(base=name, description=tyre_description(name)), SHIPPED_TYRES)
        for name in tyre_kinds()
    )

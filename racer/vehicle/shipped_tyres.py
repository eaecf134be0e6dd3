"""The kinds of tyre that come with the game, read from their table."""

from functools import cache
from pathlib import Path

from racer.files.schema import Schema
from racer.files.toml_document import TomlDocument
from racer.track.surfaces import SurfaceName, surfaces
from racer.vehicle.tyre_slip_curve import Grip

SHIPPED_TYRES = Path(__file__).with_name("tyre_grip_by_surface.toml")
AUTO = "auto"
"""In place of a kind: the one that suits the level's main surface."""


class _SurfaceCurve(Schema):
    peak_slip: float
    peak_slip_along: float
    sharpness: float
    along: float
    slide: float


class _DirectionalKind(Schema):
    load_sensitivity: float
    suits: list[SurfaceName]
    peak: dict[SurfaceName, float]


class _TyresFile(Schema):
    descriptions: dict[str, str]
    round: dict[str, dict[SurfaceName, list[float]]]
    curves: dict[SurfaceName, _SurfaceCurve]
    directional: dict[str, _DirectionalKind]


@cache
def _tyres() -> _TyresFile:
    return TomlDocument.read(SHIPPED_TYRES).parse(_TyresFile)


def tyre_kinds() -> list[str]:
    """The name of every shipped kind of tyre."""
    return [*_tyres().directional, *_tyres().round]


def tyre_description(kind: str) -> str:
    """A sentence about a shipped kind."""
    return _tyres().descriptions[kind]


def kind_for(surface: str) -> str:
    """The shipped kind that suits a surface. Where there is no surface, as in a menu, it is the first."""
    kinds = _tyres().directional
    return next((name for name, kind in kinds.items() if surface in kind.suits), next(iter(kinds)))


def grips(kind: str, grip: float = 1.0, stiffness: float = 1.0) -> list[Grip]:
    """A shipped kind's grip by `Surface.index`, scaled as for `TyreKind.grips`."""
    tyres, table = _tyres(), []
    for surface in surfaces().values():
        if directional := tyres.directional.get(kind):
            curve, peak = tyres.curves[surface.id], directional.peak[surface.id] * grip
            slips = curve.peak_slip * grip / stiffness, curve.peak_slip_along * grip / stiffness
            across = peak, peak * curve.slide, slips[0]
            table.append(
                Grip(
                    *across, peak * curve.along, slips[1], curve.sharpness, directional.load_sensitivity, True
                )
            )
        else:
            peak, slide = tyres.round[kind].get(surface.id, (surface.peak, surface.slide))
            peak_slip = surface.peak_slip * grip / stiffness
            table.append(Grip(peak * grip, slide * grip, peak_slip, peak * grip, peak_slip))
    return table

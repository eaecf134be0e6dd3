"""The kinds of tyre that come with the game, read from their table."""

from functools import cache
from pathlib import Path

from racer.files.schema import Schema
from racer.files.toml_document import TomlDocument
from racer.track.surfaces import SurfaceName, surfaces
from racer.vehicle.tyre_slip_curve import Grip

SHIPPED_TYRES = Path(__file__).with_name("tyre_grip_by_surface.toml")
AUTO = "auto"
"""The tyre kind name that means: choose the kind that suits the level's main surface."""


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
    """Return the name of every kind of tyre that comes with the game."""
    return [*_tyres().directional, *_tyres().round]


def tyre_description(kind: str) -> str:
    """Return the one-sentence description of a shipped kind of tyre."""
    return _tyres().descriptions[kind]


def kind_for(surface: str) -> str:
    """Return the name of the shipped kind of tyre that suits `surface`.

    If no kind suits it, as in a menu where there is no surface, return the first kind.
    """
    kinds = _tyres().directional
    for name, kind in kinds.items():
        if surface in kind.suits:
            return name
    return next(iter(kinds))


def grips(kind: str, grip: float = 1.0, stiffness: float = 1.0) -> list[Grip]:
    """Return a shipped kind of tyre's grip on every surface, indexed by `Surface.index`.

    `grip` scales the friction, and `stiffness` scales the slope of the slip curve at zero slip.
    """
    tyres = _tyres()
    table = []
    directional = tyres.directional.get(kind)
    for surface in surfaces().values():
        if directional:
            curve = tyres.curves[surface.id]
            peak = directional.peak[surface.id] * grip
            table.append(
                Grip(
                    peak=peak,
                    slide=peak * curve.slide,
                    peak_slip=curve.peak_slip * grip / stiffness,
                    peak_along=peak * curve.along,
                    peak_slip_along=curve.peak_slip_along * grip / stiffness,
                    sharpness=curve.sharpness,
                    load_sensitivity=directional.load_sensitivity,
                    directional=True,
                )
            )
        else:
            peak, slide = tyres.round[kind].get(surface.id, (surface.peak, surface.slide))
            peak_slip = surface.peak_slip * grip / stiffness
            table.append(Grip(peak * grip, slide * grip, peak_slip, peak * grip, peak_slip))
    return table

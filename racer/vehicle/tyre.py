"""The tyre model: friction on each surface and at each slip."""

from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from racer.files.schema import Schema
from racer.files.toml_document import TomlDocument
from racer.track.surfaces import SurfaceName, one_of, surfaces

FALL_OFF = 0.25
"""How soon friction falls from peak to sliding: half way at three times the peak's slip."""


class Grip(NamedTuple):
    """One tyre on one surface."""

    peak: float
    slide: float
    peak_slip: float


class _TyresFile(Schema):
    tyres: dict[str, dict[SurfaceName, list[float]]]


@cache
def tyre_kinds() -> dict[str, dict[str, list[float]]]:
    """Each kind of tyre's peak and sliding friction by surface."""
    return TomlDocument.read(Path(__file__).with_name("tyres.toml")).parse(_TyresFile).tyres


TyreName = Annotated[str, AfterValidator(lambda name: one_of("tyre", name, list(tyre_kinds())))]


def grips(kind: str, grip: float = 1.0, stiffness: float = 1.0) -> list[Grip]:
    """A tyre's grip by `Surface.index`. `grip` scales friction; `stiffness` scales the slope at no slip."""
    table = []
    for surface in surfaces().values():
        peak, slide = tyre_kinds()[kind].get(surface.id, (surface.peak, surface.slide))
        table.append(Grip(peak * grip, slide * grip, surface.peak_slip * grip / stiffness))
    return table


def friction_per_slip(grip: Grip, slip: float) -> float:
    """The friction coefficient divided by `slip`, which stays finite at no slip.

    `slip` is the speed of the tread over the ground, in any direction, divided by the wheel's own speed. The
    force opposes that sliding, so wheelspin and cornering share one circle of grip. With
    t = slip / peak_slip, friction is peak * t * (2 - t) up to the peak, then eases down to the sliding value.
    """
    peak, slide, peak_slip = grip
    t = slip / peak_slip
    if t < 1.0:
        return peak * (2.0 - t) / peak_slip
    t -= 1.0
    return (slide + (peak - slide) / (1.0 + FALL_OFF * t * t)) / slip

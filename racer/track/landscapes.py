"""The country that a level is set in."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator

from racer.files.document import Document
from racer.files.schema import Lowered, Schema
from racer.track.surfaces import HexColor, SurfaceName, one_of

BarrierKind = Annotated[Literal["rail", "logs", "tyres", "wall"], Lowered]


class Landscape(Schema):
    """A palette and the things that grow in it. landscapes.toml explains the figures."""

    ground: SurfaceName
    ground_colors: list[HexColor]
    shoulder_color: HexColor
    relief_m: float
    barrier: BarrierKind
    woods: float
    conifers: float
    tree_colors: list[HexColor]
    rock_color: HexColor
    flower_colors: list[HexColor]


class _File(Schema):
    landscapes: dict[str, Landscape]


@cache
def landscapes() -> dict[str, Landscape]:
    """Every landscape by id."""
    return Document.read(Path(__file__).with_suffix(".toml")).parse(_File).landscapes


LandscapeName = Annotated[str, AfterValidator(lambda name: one_of("landscape", name, list(landscapes())))]

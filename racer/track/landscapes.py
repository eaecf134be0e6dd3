"""Landscapes: the palette, vegetation and scenery that a level is set in."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from racer.files.schema import Lowered, Schema
from racer.files.toml_document import TomlDocument
from racer.track.surfaces import HexColor, SurfaceName, one_of

STRUCTURES = (
    *("chalet", "cabin", "barn", "chapel", "cloister", "mill", "hut", "adobe", "shed"),
    *("log_pile", "menhir", "cow", "jetty", "rowboat", "windpump", "snowman", "bones"),
    *("container", "crane", "barge", "holder", "tank", "chimney", "pipes", "drums"),
    *("grandstand", "floodlight", "advert", "truck", "car", "tent", "van", "flag", "marshal", "helicopter"),
    *("balloon", "airship", "planet", "solar_wing", "beacon"),
)
"""The kinds of prop that are purely decorative."""

BarrierKind = Annotated[Literal["rail", "logs", "tyres", "wall", "stones", "bank", "glow"], Lowered]
Pattern = Annotated[Literal["meadow", "dunes", "mown", "slabs", "stars", "clouds"], Lowered]
Flora = Annotated[Literal["green", "dry", "snowy", "none"], Lowered]
TimeOfDay = Annotated[Literal["day", "dusk", "night"], Lowered]
Venue = Annotated[Literal["road", "circuit", "skyway"], Lowered]
Structure = Annotated[str, AfterValidator(lambda name: one_of("structure", name, list(STRUCTURES)))]
Share = Annotated[float, Field(ge=0, le=1)]


class Landscape(Schema):
    """A landscape's palette, vegetation and scenery. See docs/reference/level-file.md."""

    ground: SurfaceName
    ground_colors: list[HexColor]
    pattern: Pattern = "meadow"
    shoulder_color: HexColor
    accent_color: HexColor = "#d63a30"
    relief_m: float
    verge_drag: float
    barrier: BarrierKind
    venue: Venue = "road"
    flora: Flora = "green"
    woods: float
    conifers: float
    crags: float = 0.0
    stands: float = 0.0
    spectators: bool = True
    tree_colors: list[HexColor]
    rock_color: HexColor
    flower_colors: list[HexColor]
    roadside: list[Structure] = Field([])
    time_of_day: TimeOfDay = "day"
    snowfall: float = 0.0


class LandscapeOverrides(Schema):
    """One level's overrides of its landscape's appearance. None of the overrides affects driving."""

    ground_colors: Annotated[list[HexColor], Field(min_length=2, max_length=2)] | None = None
    pattern: Pattern | None = None
    shoulder_color: HexColor | None = None
    accent_color: HexColor | None = None
    flora: Flora | None = None
    woods: Share | None = None
    conifers: Share | None = None
    crags: Share | None = None
    stands: Share | None = None
    spectators: bool | None = None
    tree_colors: Annotated[list[HexColor], Field(min_length=3, max_length=12)] | None = None
    rock_color: HexColor | None = None
    flower_colors: Annotated[list[HexColor], Field(max_length=12)] | None = None
    roadside: Annotated[list[Structure], Field(max_length=50)] | None = None
    time_of_day: TimeOfDay | None = None
    snowfall: Share | None = None

    def over(self, landscape: Landscape) -> Landscape:
        """Return a copy of `landscape` with these overrides applied."""
        return landscape.model_copy(update=self.model_dump(exclude_none=True))


class _LandscapesFile(Schema):
    landscapes: dict[str, Landscape]


@cache
def landscapes() -> dict[str, Landscape]:
    """Return all landscapes, keyed by id."""
    return TomlDocument.read(Path(__file__).with_suffix(".toml")).parse(_LandscapesFile).landscapes


LandscapeName = Annotated[str, AfterValidator(lambda name: one_of("landscape", name, list(landscapes())))]

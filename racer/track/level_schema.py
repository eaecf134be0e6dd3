"""The schema of a level's TOML file. docs/reference/level-file.md describes each key."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from racer.files.schema import Lowered, Name, Schema, Text, Whole
from racer.files.toml_size import ListLimit, ListLimits
from racer.track.landscapes import STRUCTURES, BarrierKind, LandscapeName, LandscapeOverrides
from racer.track.surfaces import HexColor, SurfaceName, one_of

MAX_COORDINATE_M = 200_000.0
MAX_POINTS = 50_000
MAX_ITEMS = 5_000
MAX_LIST_POINTS = 100_000
"""Maximum total number of points in a level's barriers. Patches, areas and roads each have the same limit."""
MAX_AREAS = 1_000
MAX_SHAPE_POINTS = 1_000
MAX_ROW = 200
MAX_LAPS = 99
LEVEL_LISTS: ListLimits = {
    ("route", "points"): ListLimit(MAX_POINTS, MAX_LIST_POINTS),
    ("patches", "points"): ListLimit(MAX_SHAPE_POINTS, MAX_LIST_POINTS),
    ("areas", "points"): ListLimit(MAX_SHAPE_POINTS, MAX_LIST_POINTS),
    ("barriers", "points"): ListLimit(MAX_ITEMS, MAX_LIST_POINTS),
    ("areas", "areas"): ListLimit(MAX_AREAS),
    **{(key, key): ListLimit(MAX_ITEMS) for key in ("arena", "patches", "heights", "barriers", "props")},
}
"""The limits that `TomlDocument` needs in order to read a file that may be a level."""
FIXED_PROPS = ("tree", "rock")
LOOSE_PROPS = {"cone": (4.0, 0.35), "bale": (45.0, 0.7)}
"""The mass in kg and radius in metres of each kind of prop that cars can push around."""
TEXT_PROPS = ("sign", "words")
PROP_KINDS = (*FIXED_PROPS, *LOOSE_PROPS, *TEXT_PROPS, "crowd", *STRUCTURES)

Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE_M, le=MAX_COORDINATE_M)]
Position = Annotated[list[Coordinate], Field(min_length=2, max_length=2)]
Width = Annotated[float, Field(ge=3, le=60)]
HalfWidth = Annotated[float, Field(ge=1, le=30)]
Distance = Annotated[float, Field(ge=-1_000_000, le=1_000_000)]
"""A distance along the route from the start line, in metres."""
Offset = Annotated[float, Field(ge=-500, le=500)]
"""A distance to the left of the route's centre line, in metres."""


class RoutePoint(Schema):
    """A point that the road passes through."""

    x: Coordinate
    y: Coordinate
    width_m: Width | None = None
    left_m: HalfWidth | None = None
    right_m: HalfWidth | None = None
    surface: SurfaceName | None = None
    height_m: Annotated[float, Field(ge=-1000, le=9000)] | None = None
    bank_deg: float = Field(0.0, ge=-35, le=35)

    @model_validator(mode="before")
    @classmethod
    def _from_pair(cls, data: Any) -> Any:
        if not isinstance(data, list):
            return data
        if len(data) != 2:
            raise ValueError(f"a point is [x, y] or {{x = ..., y = ...}}, but this has {len(data)} numbers")
        return {"x": data[0], "y": data[1]}


class BranchTable(Schema):
    """An alternative road between two points on the route."""

    points: list[RoutePoint] = Field(min_length=2, max_length=MAX_POINTS)
    surface: SurfaceName | None = None
    width_m: Width | None = None
    compulsory: bool = False


class RouteTable(Schema):
    """The `[route]` table of a level file, which describes the road that is raced on."""

    points: list[RoutePoint] = Field(min_length=2, max_length=MAX_POINTS)
    closed: bool = True
    surface: SurfaceName = "tarmac"
    width_m: Width = 11.0
    verge_m: float = Field(6.0, ge=0.5, le=100)
    verge_drag: Annotated[float, Field(ge=0, le=2)] | None = None
    branches: dict[Text, BranchTable] = Field({}, max_length=20)


class Shape(Schema):
    """A disc, a ring, a polygon or a stripe, on the map or along the route."""

    center: Position | None = None
    radius_m: Annotated[float, Field(ge=1, le=5000)] | None = None
    points: Annotated[list[Position], Field(min_length=2, max_length=MAX_SHAPE_POINTS)] | None = None
    width_m: Annotated[float, Field(ge=1.5, le=500)] | None = None
    at_m: Distance | None = None
    to_m: Distance | None = None
    offset_m: Offset = 0.0
    taper: bool = False

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        keys = ("center", "radius_m", "points", "at_m", "to_m")
        given = {key for key in keys if getattr(self, key) is not None}
        if given not in ({"center", "radius_m"}, {"points"}, {"at_m", "radius_m"}, {"at_m", "to_m"}):
            raise ValueError(
                "a patch needs either center and radius_m, or points, or at_m with radius_m or to_m"
            )
        if self.points and self.width_m is None and len(self.points) < 3:
            raise ValueError("a polygon needs 3 points; give width_m to make a stripe")
        if self.to_m is not None and self.width_m is None:
            raise ValueError("a stripe from at_m to to_m needs width_m")
        if self.taper and self.to_m is None:
            raise ValueError("only a stripe from at_m to to_m can taper")
        _check_along(self.at_m, self.to_m, self.offset_m)
        return self


def _check_along(at_m: float | None, to_m: float | None, offset_m: float) -> None:
    if at_m is None and (offset_m or to_m is not None):
        raise ValueError("offset_m and to_m are measured along the route, and need at_m")
    if at_m is not None and to_m is not None and to_m < at_m:
        raise ValueError(f"to_m must not be less than at_m, which is {at_m:g}")


class Patch(Shape):
    """A shape on the ground that has its own surface, such as ice or gravel."""

    surface: SurfaceName


class Area(Shape):
    """A decorative shape on the ground, such as water or a field. An area does not change the grip."""

    kind: Annotated[Literal["water", "harbour", "ice", "snow", "paving", "paint", "field"], Lowered]
    color: HexColor | None = None


class HeightPatch(Schema):
    """A shape added to the terrain, placed on the map or at a distance along the route."""

    shape: Annotated[Literal["hill", "ramp", "bumps"], Lowered]
    height_m: float = Field(ge=-200, le=200)
    length_m: float = Field(ge=2, le=5000)
    width_m: Annotated[float, Field(ge=2, le=5000)] | None = None
    center: Position | None = None
    heading_deg: float = Field(0.0, ge=-360, le=360)
    at_m: Annotated[float, Field(ge=0, le=1_000_000)] | None = None
    offset_m: Offset = 0.0
    top_m: float = Field(0.0, ge=0, le=5000)
    back_m: float = Field(4.0, ge=1, le=5000)
    spacing_m: float = Field(8.0, ge=4, le=500)

    @model_validator(mode="after")
    def _has_one_position(self) -> Self:
        if (self.center is None) == (self.at_m is None):
            raise ValueError("give either center or at_m")
        _check_along(self.at_m, None, self.offset_m)
        return self


class BarrierTable(Schema):
    """An extra barrier listed in a level file, in addition to the automatic ones along the road."""

    points: list[Position] = Field(min_length=2, max_length=MAX_ITEMS)
    kind: BarrierKind | None = None


class Prop(Schema):
    """An object that stands on the level, or a sign that is painted on the ground."""

    kind: Annotated[str, AfterValidator(lambda name: one_of("prop", name, list(PROP_KINDS)))]
    at: Position = Field(default_factory=lambda: [0.0, 0.0])
    to: Position | None = None
    at_m: Distance | None = None
    to_m: Distance | None = None
    offset_m: Offset = 0.0
    to_offset_m: Offset | None = None
    count: Whole = Field(1, ge=1, le=MAX_ROW)
    heading_deg: float = Field(0.0, ge=-360, le=360)
    radius_m: float = Field(1.2, ge=0.6, le=6)
    scale: float = Field(1.0, ge=0.4, le=1.0)
    color: HexColor | None = None
    text: Text = Field("", max_length=16)
    direction: Annotated[Literal["forward", "reverse", "both"], Lowered] | None = None

    @model_validator(mode="after")
    def _has_one_position(self) -> Self:
        if ("at" in self.model_fields_set) == (self.at_m is not None):
            raise ValueError("give either at or at_m")
        _check_along(self.at_m, self.to_m, self.offset_m)
        has_map_end = self.to is not None
        has_route_end = self.to_m is not None or self.to_offset_m is not None
        has_wrong_end = has_route_end if self.at_m is None else has_map_end
        if has_wrong_end:
            raise ValueError("a row runs from at to `to`, or from at_m to to_m and to_offset_m")
        if (has_map_end or has_route_end) != (self.count > 1):
            raise ValueError("a row needs a count of 2 or more, and an end: to, to_m or to_offset_m")
        return self


class Start(Schema):
    """The start position on a level with no route."""

    at: Position = Field(default_factory=lambda: [0.0, 0.0])
    heading_deg: float = Field(0.0, ge=-360, le=360)


class LevelFile(Schema):
    """The schema of a whole level."""

    name: Text = ""
    description: Text = ""
    landscape: LandscapeName = "forest"
    look: LandscapeOverrides = Field(default_factory=LandscapeOverrides)
    ground: SurfaceName | None = None
    relief_m: Annotated[float, Field(ge=0, le=30)] | None = None
    barrier: BarrierKind | None = None
    made_for: Name = ""
    laps: Whole = Field(3, ge=1, le=MAX_LAPS)
    reversible: bool | None = None
    route: RouteTable | None = None
    arena: Annotated[list[Position], Field(min_length=3, max_length=MAX_ITEMS)] | None = None
    start: Start = Field(default_factory=Start)
    patches: list[Patch] = Field([], max_length=MAX_ITEMS)
    areas: list[Area] = Field([], max_length=MAX_AREAS)
    heights: list[HeightPatch] = Field([], max_length=MAX_ITEMS)
    barriers: list[BarrierTable] = Field([], max_length=MAX_ITEMS)
    props: list[Prop] = Field([], max_length=MAX_ITEMS)

"""The side panel's rows for the properties of the level and of the selected item."""

from collections.abc import Sequence
from typing import Any, get_args

from pydantic import BaseModel

from racer.api import clamp
from racer.files.schema import field_range
from racer.files.toml_lines import KeyPath
from racer.game.editor.model import add_move_delete, route_direction
from racer.game.editor.model.editor_state import EditorState
from racer.game.editor.model.geometry import kind_of
from racer.game.editor.model.level_data import POINTS, as_table, get, is_closed, put, rounded, with_keys
from racer.game.editor.panels import rows
from racer.game.ui.menu import MenuItem
from racer.track.landscapes import STRUCTURES, BarrierKind, TimeOfDay, landscapes
from racer.track.level_schema import (
    LOOSE_PROPS,
    PROP_KINDS,
    HeightPatch,
    LevelFile,
    Patch,
    Prop,
    RoutePoint,
    RouteTable,
)
from racer.track.surfaces import surfaces

BARRIER_KINDS: tuple[str, ...] = get_args(get_args(BarrierKind)[0])
TIMES_OF_DAY: tuple[str, ...] = get_args(get_args(TimeOfDay)[0])
_LOOK_HELP = "Seen when you drive. It leaves the grip alone."
WIDTH_SLIDER = (3, 30)
HEADING_SLIDER = (-180, 180)
MAX_NAME_LENGTH = 60


def _limits(model: type[BaseModel], key: str) -> tuple[float, float]:
    limits = field_range(model, key)
    assert limits is not None
    return limits


class Properties:
    """Builds the side panel's menu rows, which edit the level and the selected item.

    Each value's limits come from the level file's schema. Consecutive changes made while `gesture` has the
    same value are undone together.
    """

    def __init__(self, state: EditorState) -> None:
        self._state = state
        self.gesture: object = None

    def _setter(self, *path: str | int) -> rows.Setter:
        draft = self._state.draft
        return lambda value: draft.change(put(draft.data, path, value), None, self.gesture)

    def _number(
        self,
        label: str,
        table: BaseModel,
        path: KeyPath,
        step: float,
        slider: tuple[float, float] | None = None,
        help: str = "",
    ) -> MenuItem:
        key = str(path[-1])
        if key.endswith("_m"):
            unit = " m"
        elif key.endswith("_deg"):
            unit = "°"
        else:
            unit = ""
        limits = _limits(type(table), key)
        return rows.number(label, getattr(table, key), unit, limits, step, self._setter(*path), help, slider)

    def _choice(
        self, label: str, current: str, options: Sequence[str], path: KeyPath, help: str = ""
    ) -> MenuItem:
        return rows.choice(label, current, options, self._setter(*path), help)

    def level(self) -> list[MenuItem]:
        """Return the rows that edit the level as a whole."""
        state = self._state
        file = state.geometry.file
        route = state.geometry.route
        landscape = file.look.over(landscapes()[file.landscape])
        fence = file.barrier or landscape.barrier
        items = [
            rows.text("Name", file.name, MAX_NAME_LENGTH, self._setter("name"), "Click to type another."),
            self._choice("Landscape", file.landscape, list(landscapes()), ("landscape",)),
            self._choice(
                "Fence",
                fence,
                BARRIER_KINDS,
                ("barrier",),
                "What lines the road. The kinds differ only in looks.",
            ),
            self._choice(
                "Time of day", landscape.time_of_day, TIMES_OF_DAY, ("look", "time_of_day"), _LOOK_HELP
            ),
            rows.number(
                "Snowfall", landscape.snowfall, "", (0, 1), 0.1, self._setter("look", "snowfall"), _LOOK_HELP
            ),
        ]
        if "route" not in state.draft.data:
            return items
        set_closed = self._setter("route", "closed")
        set_laps = self._setter("laps")
        items.append(
            rows.choice(
                "Kind",
                "circuit" if route.closed else "stage",
                ("circuit", "stage"),
                lambda kind: set_closed(kind == "circuit"),
                "A stage has two ends.",
            )
        )
        if route.closed:
            limits = _limits(LevelFile, "laps")
            items.append(rows.number("Laps", file.laps, "", limits, 1, lambda laps: set_laps(round(laps))))
        return [
            *items,
            self._choice(
                "Surface",
                route.surface,
                list(surfaces()),
                ("route", "surface"),
                "Until a point names another.",
            ),
            self._number(
                "Width", route, ("route", "width_m"), 0.5, WIDTH_SLIDER, "Where a point has none of its own."
            ),
            self._number("Verge", route, ("route", "verge_m"), 0.5, (0.5, 20), "From the road to its fence."),
            MenuItem("Reverse the direction", lambda: state.apply(route_direction.reverse(state.geometry))),
        ]

    def selection(self) -> tuple[str, list[MenuItem]]:
        """Return the heading and the rows that edit the selected item."""
        state = self._state
        path = self._state.draft.selected
        kind = kind_of(path)
        file = state.geometry.file
        data = state.draft.data
        if kind == "start":
            return "Start", [self._number("Heading", file.start, ("start", "heading_deg"), 5, HEADING_SLIDER)]
        if not path:
            return "", []
        delete = MenuItem("Delete", lambda: state.apply(add_move_delete.delete(data, path)))
        delete_all = MenuItem(
            "Delete all of it", lambda: state.apply(add_move_delete.remove(data, path[:-2]))
        )
        index = int(path[-1])
        ordinal = f"{index + 1} of {len(get(data, path[:-1]))}"
        if kind == "point":
            start = MenuItem(
                "Put the start here", lambda: state.apply(route_direction.start_at(state.geometry, index))
            )
            if is_closed(data) and index > 0:
                return f"Point {ordinal}", [*self._point(path), start, delete]
            return f"Point {ordinal}", [*self._point(path), delete]
        if kind == "branch":
            return f"Branch point {ordinal}", [
                *self._point(path),
                self._branch_kind(path[:-2]),
                delete,
                delete_all,
            ]
        if kind == "barriers":
            current = file.barriers[int(path[1])].kind or file.barrier or state.geometry.landscape.barrier
            barrier_kind = self._choice("Kind", current, BARRIER_KINDS, (*path[:2], "kind"))
            return f"Barrier post {ordinal}", [barrier_kind, delete, delete_all]
        if kind == "props":
            prop = file.props[index]
            heading = f"Row of {prop.count}" if prop.count > 1 else "Prop"
            return heading, [*self._prop(prop, path), delete]
        if kind == "patches":
            return "Patch", [*self._patch(file.patches[index], path), delete]
        if kind == "heights":
            shape = file.heights[index]
            heading = rows.display_name(shape.shape.replace("ramp", "jump"))
            return heading, [*self._height_shape(shape, path), delete]
        return f"Arena corner {ordinal}", [delete]

    def _branch_kind(self, branch: KeyPath) -> MenuItem:
        """Return the menu row that sets whether a branch road is optional or a joker.

        Each car must take a joker once in a race.
        """
        compulsory = get(self._state.draft.data, (*branch, "compulsory"))
        set_compulsory = self._setter(*branch, "compulsory")
        return rows.choice(
            "Branch",
            "joker" if compulsory else "optional",
            ("joker", "optional"),
            lambda kind: set_compulsory(kind == "joker"),
            "Each car must take a joker once in a race.",
        )

    def _point(self, path: KeyPath) -> list[MenuItem]:
        state = self._state
        line = path[:-1]
        index = int(path[-1])
        data = state.draft.data
        route = state.geometry.route
        points = get(data, line)
        owner = get(data, line[:-1])
        point = RoutePoint.model_validate(points[index])
        total_width = point.width_m or owner.get("width_m", route.width_m)
        left = point.left_m or total_width / 2
        right = point.right_m or total_width / 2
        road = next(draft_road.road for draft_road in state.geometry.roads if draft_road.path == line)
        blended = float(road.height[road.nearest(point.x, point.y)]) if road else 0.0
        height = rounded(blended) if point.height_m is None else point.height_m
        kinds = route_direction.surfaces_of(points, owner.get("surface", route.surface))
        before = kinds[index - 1] if index else owner.get("surface", route.surface)

        def change(**keys: Any) -> None:
            self._setter(*path)(with_keys(points[index], **keys))

        def set_width(width: float) -> None:
            if point.left_m or point.right_m:
                left_m = clamp(left * width / (left + right), 1.0, 30.0)
                right_m = clamp(right * width / (left + right), 1.0, 30.0)
                change(left_m=rounded(left_m), right_m=rounded(right_m))
            else:
                change(width_m=width)

        def set_height(to: float) -> None:
            lifted = list(points)
            if line == POINTS and not any("height_m" in as_table(other) for other in points):
                # One height alone would lift the whole road. Pinning its neighbours makes a hill.
                for n in (index - 1, index + 1):
                    if route.closed or 0 <= n < len(points):
                        lifted[n % len(points)] = with_keys(points[n % len(points)], height_m=0)
            lifted[index] = with_keys(points[index], height_m=to)
            self._setter(*line)(lifted)

        def set_surface(kind: str) -> None:
            change(surface=None if kind == before else kind)

        def set_bank(to: float) -> None:
            change(bank_deg=to or None)

        banks = _limits(RoutePoint, "bank_deg")
        heights = _limits(RoutePoint, "height_m")
        return [
            rows.number(
                "Width", left + right, " m", _limits(RouteTable, "width_m"), 0.5, set_width, "", WIDTH_SLIDER
            ),
            rows.choice(
                "Surface",
                kinds[index],
                list(surfaces()),
                set_surface,
                "From here on, until a point names another.",
            ),
            rows.number(
                "Height",
                height,
                " m",
                heights,
                0.5,
                set_height,
                "It blends between the points that have one.",
            ),
            rows.number(
                "Banking", point.bank_deg, "°", banks, 1, set_bank, "Positive leans into a left turn.", banks
            ),
        ]

    def _prop(self, prop: Prop, path: KeyPath) -> list[MenuItem]:
        items = [self._choice("Kind", prop.kind, PROP_KINDS, (*path, "kind"))]
        if prop.kind in (*STRUCTURES, "words", "crowd"):
            items.append(self._number("Heading", prop, (*path, "heading_deg"), 5, HEADING_SLIDER))
        if prop.kind in STRUCTURES:
            items.append(self._number("Scale", prop, (*path, "scale"), 0.1, _limits(Prop, "scale")))
        elif prop.kind not in LOOSE_PROPS:
            items.append(self._number("Radius", prop, (*path, "radius_m"), 0.2, _limits(Prop, "radius_m")))
        if prop.kind in ("sign", "words"):
            items.append(
                rows.text("Text", prop.text, 16, self._setter(*path, "text"), "Click to type another.")
            )
        return items

    def _patch(self, patch: Patch, path: KeyPath) -> list[MenuItem]:
        items = [self._choice("Surface", patch.surface, list(surfaces()), (*path, "surface"))]
        for label, key in (("Radius", "radius_m"), ("Width", "width_m")):
            if getattr(patch, key):
                items.append(self._number(label, patch, (*path, key), 0.5, (1, 30)))
        return items

    def _height_shape(self, shape: HeightPatch, path: KeyPath) -> list[MenuItem]:
        items = [
            self._choice("Shape", shape.shape, ("ramp", "hill", "bumps"), (*path, "shape")),
            self._number("Height", shape, (*path, "height_m"), 0.1, (0, 4)),
            self._number("Length", shape, (*path, "length_m"), 1, (2, 60)),
        ]
        if shape.center is not None:
            items.append(self._number("Heading", shape, (*path, "heading_deg"), 5, HEADING_SLIDER))
        return items

"""Mouse input on the editor's map."""

from dataclasses import dataclass
from math import dist

import pygame

from racer.api import Point, clamp
from racer.files.errors import InputError
from racer.files.toml_lines import KeyPath
from racer.game.editor.model import add_move_delete
from racer.game.editor.model.editor_state import REACH, EditorState
from racer.game.editor.model.geometry import DraftGeometry, DraftRoad, locate_on_road
from racer.game.editor.model.level_data import POINTS, get, is_closed, pair, put, rounded
from racer.game.editor.model.undo_history import UndoStep
from racer.track.road import Road

CLICK_TOLERANCE = 4.0
"""Maximum mouse movement for a press to count as a click rather than a drag, in panel units."""
ROADSIDE_M = 3.0
"""Maximum distance from a road's edge for a click to count as on the road, in metres."""
NEW_JUMP = {"length_m": 10, "height_m": 1, "back_m": 6}
NEW_PATCH: dict[str, object] = {"surface": "mud", "radius_m": 5}
NEW_PROP_VALUES: dict[str, dict[str, object]] = {
    "sign": {"text": "GO", "radius_m": 3},
    "words": {"text": "GO"},
    "crowd": {"radius_m": 4},
}


@dataclass(eq=False)
class _Press:
    """A press of a mouse button on the map, from when the button goes down until it comes up."""

    button: int
    pixel: Point
    position: Point
    geometry: DraftGeometry
    handle: tuple[KeyPath, Point] | None
    """The path and the world position of the handle that was pressed, if any."""
    closes_loop: bool = False
    """Whether the press is on the first point of a road being drawn, so that a click closes the loop."""
    moved: bool = False


class MouseTool:
    """Turns clicks and drags on the map into edits.

    Dragging a handle moves the handle, and dragging anywhere else pans. A click uses the current tool.
    """

    def __init__(self, state: EditorState) -> None:
        self._state = state
        self._press: _Press | None = None

    @property
    def pressed(self) -> bool:
        """Whether a mouse button was pressed on the map, and is still down."""
        return self._press is not None

    def press(self, pixel: Point, button: int) -> None:
        """Handle the press of a mouse button at a pixel."""
        state = self._state
        if self._press is not None:
            return
        handle = state.handle_at(pixel) if button == pygame.BUTTON_LEFT and not state.pending else None
        self._press = _Press(button, pixel, state.view.to_world(pixel), state.geometry, handle)
        if handle:
            path, _ = handle
            if state.drawing and path == (*POINTS, 0):
                self._press.closes_loop = len(state.geometry.roads[0].positions) > 2
            state.draft.selected = path

    def move(self, pixel: Point) -> None:
        """Handle a move of the mouse to a pixel, which drags a handle or pans if a button is down."""
        state = self._state
        press = self._press
        if press is None or not (press.moved or dist(pixel, press.pixel) > CLICK_TOLERANCE * state.view.unit):
            return
        press.moved = True
        if press.handle is None:
            state.view.pan_to(press.position, pixel)
            return
        path, start = press.handle
        x, y = state.view.to_world(pixel)
        end = start[0] + x - press.position[0], start[1] + y - press.position[1]
        state.dragging = True
        state.draft.change(add_move_delete.move(press.geometry, path, start, end), path, press)

    def end_drag(self) -> None:
        """End any drag, and keep the changes that the drag has made."""
        self._press = None
        self._state.dragging = False

    def release(self, button: int) -> None:
        """Handle the release of a mouse button, which is a click unless the mouse has moved."""
        state = self._state
        press = self._press
        if press is None or press.button != button:
            return
        self.end_drag()
        if press.moved:
            return
        if button == pygame.BUTTON_RIGHT:
            self._right_click(press.pixel)
        elif press.closes_loop:
            data = state.draft.data
            if not is_closed(data):
                data = put(data, ("route", "closed"), True)
            state.apply(UndoStep(data))
            state.set_tool("select")
        elif button == pygame.BUTTON_LEFT and press.handle is None:
            self._click(press.position)

    def _right_click(self, pixel: Point) -> None:
        state = self._state
        if not state.pending and (handle := state.handle_at(pixel)):
            state.apply(add_move_delete.delete(state.draft.data, handle[0]))
        else:
            state.pending = []
            state.draft.selected = ()

    def _click(self, at: Point) -> None:
        state = self._state
        data = self._state.draft.data
        if state.tool == "select":
            state.draft.selected = ()
        elif state.drawing:
            line = state.draft.selected[:-1]
            state.apply(add_move_delete.insert_point(data, line, len(get(data, line)), at))
        elif state.tool == "road":
            self._add_point(self._road_to_extend(at), at)
        elif state.tool == "joker":
            self._add_to_joker(at)
        elif state.tool == "barrier":
            self._begin_barrier(at)
        elif state.tool == "prop":
            prop = {"kind": state.prop, "at": pair(at), **NEW_PROP_VALUES.get(state.prop, {})}
            state.apply(add_move_delete.add_item(data, "props", prop))
        elif state.tool == "patch":
            patch = self._new_item_values("patches", NEW_PATCH) | {"center": pair(at)}
            state.apply(add_move_delete.add_item(data, "patches", patch))
        else:
            road = self._road_under(at, "a jump goes on the main road")
            at_m = rounded(clamp(locate_on_road(road, at).s, 0, road.length - 0.1))
            jump = {"shape": "ramp", "at_m": at_m, **NEW_JUMP}
            state.apply(add_move_delete.add_item(data, "heights", jump))

    def _new_item_values(self, name: str, defaults: dict[str, object]) -> dict[str, object]:
        """Return the values for a new item in the level's list `name`, for each key in `defaults`.

        If an item of that list is selected, its values are copied. Any others come from `defaults`.
        """
        draft = self._state.draft
        model = get(draft.data, draft.selected) if draft.selected[:1] == (name,) else {}
        return {key: model.get(key, value) for key, value in defaults.items()}

    def _is_on(self, road: Road, at: Point) -> bool:
        return locate_on_road(road, at).outside <= max(ROADSIDE_M, REACH / self._state.view.zoom)

    def _road_to_extend(self, at: Point) -> DraftRoad:
        """Return the road that a point added at the world position `at` should join.

        That is the first road or branch under `at`, or the main road if none is.
        """
        roads = self._state.geometry.roads
        for draft_road in roads:
            if draft_road.road and self._is_on(draft_road.road, at):
                return draft_road
        return roads[0]

    def _road_under(self, at: Point, error_message: str) -> Road:
        road = self._state.geometry.road
        if road is None or not self._is_on(road, at):
            raise InputError(error_message)
        return road

    def _add_point(self, draft_road: DraftRoad, at: Point) -> None:
        data = self._state.draft.data
        main = draft_road.path == POINTS
        points = get(data, draft_road.path, [])
        index = add_move_delete.insertion_index(points, main and is_closed(data), at)
        if not main:
            # A branch's end points must stay first and last.
            index = max(1, min(len(points) - 1, index))
        self._state.apply(add_move_delete.insert_point(data, draft_road.path, index, at))

    def _add_to_joker(self, at: Point) -> None:
        state = self._state
        road = self._state.geometry.road
        if not state.pending or road is None:
            main_road = self._road_under(at, "a joker begins on the main road")
            state.pending = [add_move_delete.on_road(main_road, at)]
        elif not self._is_on(road, at):
            state.pending = [*state.pending, at]
        elif len(state.pending) == 1:
            state.pending = [add_move_delete.on_road(road, at)]
        else:
            positions = [*state.pending, add_move_delete.on_road(road, at)]
            state.set_tool("select")
            state.apply(add_move_delete.add_branch(state.draft.data, road, positions))

    def _begin_barrier(self, at: Point) -> None:
        state = self._state
        if not state.pending:
            state.pending = [at]
        elif dist(at, state.pending[0]) > CLICK_TOLERANCE / state.view.zoom:
            points = [pair(state.pending[0]), pair(at)]
            state.pending = []
            data, path = add_move_delete.add_item(state.draft.data, "barriers", {"points": points})
            state.apply(UndoStep(data, (*path, "points", 1)))

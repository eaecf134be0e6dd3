"""Mouse input on the editor's map."""

from dataclasses import dataclass
from math import dist

import pygame

from racer.api import Point, clamp
from racer.files.errors import InputError
from racer.files.toml_lines import KeyPath
from racer.game.editor.model import add_move_delete
from racer.game.editor.model.editor_state import REACH, EditorState
from racer.game.editor.model.geometry import DraftGeometry, DraftRoad, along
from racer.game.editor.model.level_data import POINTS, get, is_closed, pair, put, rounded
from racer.game.editor.model.undo_history import UndoStep
from racer.track.road import Road

SLOP = 4.0
"""Panel units. A press that moves less than this is a click."""
ROADSIDE_M = 3.0
"""A click this near to a road is on it."""
NEW_JUMP = {"length_m": 10, "height_m": 1, "back_m": 6}
NEW_PATCH: dict[str, object] = {"surface": "mud", "radius_m": 5}
NEW_SIGNS: dict[str, dict[str, object]] = {
    "sign": {"text": "GO", "radius_m": 3},
    "words": {"text": "GO"},
    "crowd": {"radius_m": 4},
}


@dataclass(eq=False)
class _Press:
    button: int
    pixel: Point
    position: Point
    geometry: DraftGeometry
    held: tuple[KeyPath, Point] | None
    closes: bool = False
    """It is on the first point of a road that is being drawn."""
    moved: bool = False


class MouseTool:
    """Turns clicks and drags on the map into edits.

    Dragging a handle moves it, and dragging anything else pans. A click uses the tool.
    """

    def __init__(self, state: EditorState) -> None:
        self._state = state
        self._press: _Press | None = None

    @property
    def pressed(self) -> bool:
        """Whether a button went down on the map, and is still down."""
        return self._press is not None

    def press(self, pixel: Point, button: int) -> None:
        """Handle a button going down."""
        state = self._state
        if self._press is None:
            held = state.handle_at(pixel) if button == pygame.BUTTON_LEFT and not state.pending else None
            self._press = _Press(button, pixel, state.view.to_world(pixel), state.geometry, held)
            if held:
                self._press.closes = (
                    state.drawing and held[0] == (*POINTS, 0) and len(state.geometry.roads[0].positions) > 2
                )
                state.draft.selected = held[0]

    def move(self, pixel: Point) -> None:
        """Handle a mouse move."""
        state, press = self._state, self._press
        if press is None or not (press.moved or dist(pixel, press.pixel) > SLOP * state.view.unit):
            return
        press.moved = True
        if press.held is None:
            state.view.pan_to(press.position, pixel)
            return
        (path, start), (x, y) = press.held, state.view.to_world(pixel)
        end = start[0] + x - press.position[0], start[1] + y - press.position[1]
        state.dragging = True
        state.draft.change(add_move_delete.move(press.geometry, path, start, end), path, press)

    def end_drag(self) -> None:
        """End any drag where it is."""
        self._press, self._state.dragging = None, False

    def release(self, button: int) -> None:
        """Handle a button coming up."""
        state, press = self._state, self._press
        if press is None or press.button != button:
            return
        self.end_drag()
        if press.moved:
            return
        if button == pygame.BUTTON_RIGHT:
            self._right_click(press.pixel)
        elif press.closes:
            closed = (
                state.draft.data
                if is_closed(state.draft.data)
                else put(state.draft.data, ("route", "closed"), True)
            )
            state.apply(UndoStep(closed))
            state.set_tool("select")
        elif button == pygame.BUTTON_LEFT and press.held is None:
            self._click(press.position)

    def _right_click(self, pixel: Point) -> None:
        state = self._state
        if not state.pending and (held := state.handle_at(pixel)):
            state.apply(add_move_delete.delete(state.draft.data, held[0]))
        else:
            state.pending, state.draft.selected = [], ()

    def _click(self, at: Point) -> None:
        state, data = self._state, self._state.draft.data
        if state.tool == "select":
            state.draft.selected = ()
        elif state.drawing:
            line = state.draft.selected[:-1]
            state.apply(add_move_delete.insert_point(data, line, len(get(data, line)), at))
        elif state.tool == "road":
            draft_road = next((s for s in state.geometry.roads if s.road and self._is_on(s.road, at)), None)
            self._add_point(draft_road or state.geometry.roads[0], at)
        elif state.tool == "joker":
            self._add_to_joker(at)
        elif state.tool == "barrier":
            self._begin_barrier(at)
        elif state.tool == "prop":
            state.apply(
                add_move_delete.add_item(
                    data, "props", {"kind": state.prop, "at": pair(at), **NEW_SIGNS.get(state.prop, {})}
                )
            )
        elif state.tool == "patch":
            state.apply(
                add_move_delete.add_item(
                    data, "patches", self._like("patches", NEW_PATCH) | {"center": pair(at)}
                )
            )
        else:
            road = self._road_under(at, "a jump goes on the main road")
            at_m = rounded(clamp(along(road, at)[0], 0, road.length - 0.1))
            state.apply(
                add_move_delete.add_item(data, "heights", {"shape": "ramp", "at_m": at_m, **NEW_JUMP})
            )

    def _like(self, name: str, usual: dict[str, object]) -> dict[str, object]:
        """The values for a new item: those of the selected one of its kind, or else the `usual` ones."""
        draft = self._state.draft
        model = get(draft.data, draft.selected) if draft.selected[:1] == (name,) else {}
        return {key: model.get(key, value) for key, value in usual.items()}

    def _is_on(self, road: Road, at: Point) -> bool:
        return along(road, at)[2] <= max(ROADSIDE_M, REACH / self._state.view.zoom)

    def _road_under(self, at: Point, otherwise: str) -> Road:
        road = self._state.geometry.road
        if road is None or not self._is_on(road, at):
            raise InputError(otherwise)
        return road

    def _add_point(self, draft_road: DraftRoad, at: Point) -> None:
        data, main = self._state.draft.data, draft_road.path == POINTS
        points = get(data, draft_road.path, [])
        index = add_move_delete.insertion_index(points, main and is_closed(data), at)
        index = index if main else max(1, min(len(points) - 1, index))
        self._state.apply(add_move_delete.insert_point(data, draft_road.path, index, at))

    def _add_to_joker(self, at: Point) -> None:
        state, road = self._state, self._state.geometry.road
        if not state.pending or road is None:
            state.pending = [
                add_move_delete.on_road(self._road_under(at, "a joker begins on the main road"), at)
            ]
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
        elif dist(at, state.pending[0]) > SLOP / state.view.zoom:
            points, state.pending = [pair(state.pending[0]), pair(at)], []
            data, path = add_move_delete.add_item(state.draft.data, "barriers", {"points": points})
            state.apply(UndoStep(data, (*path, "points", 1)))

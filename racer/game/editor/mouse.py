"""The mouse on the map."""

from dataclasses import dataclass
from math import dist

import pygame

from racer.api import Point, clamp
from racer.files.errors import InputError
from racer.files.toml_lines import KeyPath
from racer.game.editor.model import edits
from racer.game.editor.model.draft import POINTS, UndoStep, figure, get, is_closed, pair, put
from racer.game.editor.model.geometry import DraftGeometry, DraftRoad, along
from racer.game.editor.model.state import REACH, EditorState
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
    place: Point
    sketch: DraftGeometry
    held: tuple[KeyPath, Point] | None
    closes: bool = False
    """It is on the first point of a road that is being drawn."""
    moved: bool = False


class MouseTool:
    """Dragging a handle moves it, and dragging anything else pans. A click uses the tool."""

    def __init__(self, desk: EditorState) -> None:
        self._desk = desk
        self._press: _Press | None = None

    @property
    def pressed(self) -> bool:
        """A button went down on the map, and is still down."""
        return self._press is not None

    def press(self, pixel: Point, button: int) -> None:
        """A button has gone down."""
        desk = self._desk
        if self._press is None:
            held = desk.handle_at(pixel) if button == pygame.BUTTON_LEFT and not desk.pending else None
            self._press = _Press(button, pixel, desk.view.place(pixel), desk.sketch, held)
            if held:
                self._press.closes = (
                    desk.drawing and held[0] == (*POINTS, 0) and len(desk.sketch.strips[0].places) > 2
                )
                desk.draft.selected = held[0]

    def move(self, pixel: Point) -> None:
        """The mouse has moved."""
        desk, press = self._desk, self._press
        if press is None or not (press.moved or dist(pixel, press.pixel) > SLOP * desk.view.unit):
            return
        press.moved = True
        if press.held is None:
            desk.view.hold(press.place, pixel)
            return
        (path, start), (x, y) = press.held, desk.view.place(pixel)
        end = start[0] + x - press.place[0], start[1] + y - press.place[1]
        desk.dragging = True
        desk.draft.change(edits.move(press.sketch, path, start, end), path, press)

    def let_go(self) -> None:
        """End any drag where it is."""
        self._press, self._desk.dragging = None, False

    def release(self, button: int) -> None:
        """A button has come up."""
        desk, press = self._desk, self._press
        if press is None or press.button != button:
            return
        self.let_go()
        if press.moved:
            return
        if button == pygame.BUTTON_RIGHT:
            self._right_click(press.pixel)
        elif press.closes:
            closed = (
                desk.draft.data
                if is_closed(desk.draft.data)
                else put(desk.draft.data, ("route", "closed"), True)
            )
            desk.apply(UndoStep(closed))
            desk.take("select")
        elif button == pygame.BUTTON_LEFT and press.held is None:
            self._click(press.place)

    def _right_click(self, pixel: Point) -> None:
        desk = self._desk
        if not desk.pending and (held := desk.handle_at(pixel)):
            desk.apply(edits.delete(desk.draft.data, held[0]))
        else:
            desk.pending, desk.draft.selected = [], ()

    def _click(self, at: Point) -> None:
        desk, data = self._desk, self._desk.draft.data
        if desk.tool == "select":
            desk.draft.selected = ()
        elif desk.drawing:
            line = desk.draft.selected[:-1]
            desk.apply(edits.insert_point(data, line, len(get(data, line)), at))
        elif desk.tool == "road":
            strip = next((s for s in desk.sketch.strips if s.road and self._is_on(s.road, at)), None)
            self._add_point(strip or desk.sketch.strips[0], at)
        elif desk.tool == "joker":
            self._add_to_joker(at)
        elif desk.tool == "barrier":
            self._begin_barrier(at)
        elif desk.tool == "prop":
            desk.apply(
                edits.add_item(
                    data, "props", {"kind": desk.prop, "at": pair(at), **NEW_SIGNS.get(desk.prop, {})}
                )
            )
        elif desk.tool == "patch":
            desk.apply(
                edits.add_item(data, "patches", self._like("patches", NEW_PATCH) | {"center": pair(at)})
            )
        else:
            road = self._road_under(at, "a jump goes on the main road")
            at_m = figure(clamp(along(road, at)[0], 0, road.length - 0.1))
            desk.apply(edits.add_item(data, "heights", {"shape": "ramp", "at_m": at_m, **NEW_JUMP}))

    def _like(self, name: str, usual: dict[str, object]) -> dict[str, object]:
        """A new thing takes after the selected one of its kind."""
        draft = self._desk.draft
        model = get(draft.data, draft.selected) if draft.selected[:1] == (name,) else {}
        return {key: model.get(key, value) for key, value in usual.items()}

    def _is_on(self, road: Road, at: Point) -> bool:
        return along(road, at)[2] <= max(ROADSIDE_M, REACH / self._desk.view.zoom)

    def _road_under(self, at: Point, otherwise: str) -> Road:
        road = self._desk.sketch.road
        if road is None or not self._is_on(road, at):
            raise InputError(otherwise)
        return road

    def _add_point(self, strip: DraftRoad, at: Point) -> None:
        data, main = self._desk.draft.data, strip.path == POINTS
        points = get(data, strip.path, [])
        index = edits.slot_for(points, main and is_closed(data), at)
        index = index if main else max(1, min(len(points) - 1, index))
        self._desk.apply(edits.insert_point(data, strip.path, index, at))

    def _add_to_joker(self, at: Point) -> None:
        desk, road = self._desk, self._desk.sketch.road
        if not desk.pending or road is None:
            desk.pending = [edits.on_road(self._road_under(at, "a joker begins on the main road"), at)]
        elif not self._is_on(road, at):
            desk.pending = [*desk.pending, at]
        elif len(desk.pending) == 1:
            desk.pending = [edits.on_road(road, at)]
        else:
            places = [*desk.pending, edits.on_road(road, at)]
            desk.take("select")
            desk.apply(edits.add_branch(desk.draft.data, road, places))

    def _begin_barrier(self, at: Point) -> None:
        desk = self._desk
        if not desk.pending:
            desk.pending = [at]
        elif dist(at, desk.pending[0]) > SLOP / desk.view.zoom:
            points, desk.pending = [pair(desk.pending[0]), pair(at)], []
            data, path = edits.add_item(desk.draft.data, "barriers", {"points": points})
            desk.apply(UndoStep(data, (*path, "points", 1)))

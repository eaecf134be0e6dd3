"""The markers over the editor's map: handles, arrows, the start, props and problems."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from math import degrees, dist

import numpy as np
import pygame

from racer.api import Color, Palette, Point
from racer.game.art.level_poster import JOKER
from racer.game.editor.model.editor_state import MIN_ITEM_ZOOM, TOOLS, EditorState
from racer.game.editor.model.geometry import kind_of
from racer.game.editor.model.level_data import Data, as_table, get
from racer.game.editor.view.prop_icons import scenery_item_of
from racer.game.gfx.display import Display, Picture
from racer.game.gfx.panel import Panel
from racer.game.render.tile_baker import sprite_of
from racer.track.level_schema import LOOSE_PROPS
from racer.track.road import Road

HANDLE_GAP = 13
"""A handle is not drawn if it is closer than this to the previous handle, in panel units."""
ARROW_GAP = 110
"""Distance between the direction arrows along a road, in panel units."""
MIN_NOTE_ZOOM = 1.5
MAX_PICTURES = 600
MAX_PROPS_DRAWN = 800
_PROP_DETAIL = 12
_COLORS: dict[str, Color] = {"point": Palette.TEXT, "branch": JOKER, "heights": JOKER}


class Handles:
    """Draws the map's markers. Each is a small cached texture, so no marker forces a repaint of the map."""

    def __init__(self, display: Display, state: EditorState) -> None:
        self._display = display
        self._state = state
        self._pictures: dict[object, Picture] = {}

    def _picture(self, key: object, make: Callable[[], pygame.Surface]) -> Picture:
        key = key, self._state.view.unit
        if key not in self._pictures:
            if len(self._pictures) > MAX_PICTURES:
                self._pictures.clear()
            self._pictures[key] = self._display.picture(make())
        return self._pictures[key]

    def _draw_centered(self, picture: Picture, pixel: Point, turn: float = 0.0, alpha: int = 255) -> None:
        left, top = round(pixel[0] - picture.width / 2), round(pixel[1] - picture.height / 2)
        self._display.draw(picture, (left, top, picture.width, picture.height), turn, alpha)

    def _draw_dot(self, pixel: Point, radius: float, color: Color, hollow: bool = False) -> None:
        def make() -> pygame.Surface:
            panel = Panel(2 * radius + 8, 2 * radius + 8, self._state.view.unit, 0)
            middle = (radius + 4, radius + 4)
            panel.circle(middle, radius + 1.5, Palette.PANEL, 5 if hollow else 0)
            panel.circle(middle, radius, color, 2.5 if hollow else 0)
            return panel.image

        self._draw_centered(self._picture((radius, color, hollow), make), pixel)

    def _draw_tag(
        self, pixel: Point, text: str, color: Color, above: float, ink: Color = Palette.PANEL
    ) -> None:
        unit = self._state.view.unit

        def make() -> pygame.Surface:
            panel = Panel(Panel(1, 1, unit).measure(text, 11) + 14, 18, unit, 0)
            panel.rect((0, 0, panel.width, 18), color, 5)
            panel.text((panel.width / 2, 9), text, ink, 11, "center")
            return panel.image

        self._draw_centered(self._picture((text, color), make), (pixel[0], pixel[1] - above * unit))

    def draw_props(self, loose: bool) -> None:
        """Draw the movable props, such as cones, if `loose` is true, or else the fixed props.

        They are drawn separately because the preview's ground tiles also show the fixed props.
        """
        geometry = self._state.geometry
        view = self._state.view
        props = [prop for _, prop in geometry.props if (prop.kind in LOOSE_PROPS) == loose]
        if not props or view.zoom < MIN_ITEM_ZOOM:
            return
        pixels = view.pixels(np.array([prop.at for prop in props]))
        for index in np.flatnonzero(view.sees(pixels, 30 * view.scale))[:MAX_PROPS_DRAWN].tolist():
            item = scenery_item_of(props[index], geometry.landscape)
            picture = self._picture(item, partial(sprite_of, item, _PROP_DETAIL, False))
            width, height = (side * view.scale / _PROP_DETAIL for side in (picture.width, picture.height))
            x, y = pixels[index].tolist()
            turn = 0.0 if item.kind == "sign" else -props[index].heading_deg
            self._display.draw(picture, (x - width / 2, y - height / 2, width, height), turn)

    def draw(self, mouse: Point | None) -> None:
        """Draw every marker. `mouse` is the mouse's pixel, or None if the mouse is not over the map."""
        state = self._state
        view = self._state.view
        geometry = state.geometry
        selected = state.geometry.handle_position(state.draft.selected)
        self.draw_props(loose=True)
        for draft_road in geometry.roads:
            if draft_road.road:
                self._draw_arrows(draft_road.road)
        if road := geometry.road:
            ends = {"START": 0.0} if road.closed else {"START": 0.0, "FINISH": road.length}
            signs = {text: self._draw_start_line(road, s) for text, s in ends.items()}
        else:
            start = geometry.handle_position(("start",))
            signs = {"START": (view.pixel(start), 20.0)} if start else {}
        hovered = state.handle_at(mouse) if mouse and not state.pending else None
        self._draw_trail(selected, None if hovered else mouse)
        self._draw_handles()
        for text, (pixel, above) in signs.items():
            self._draw_tag(pixel, text, Palette.TORQUE, above)
        for problem in state.problems:
            if problem.at:
                self._draw_dot(view.pixel(problem.at), 19, Palette.BAD, hollow=True)
                self._draw_tag(view.pixel(problem.at), problem.tag, Palette.BAD, 33)
        if hovered:
            self._draw_dot(view.pixel(hovered[1]), 10, Palette.TEXT, hollow=True)
        if selected:
            self._draw_dot(view.pixel(selected), 11, Palette.TORQUE, hollow=True)
            self._draw_dot(view.pixel(selected), 5, Palette.TORQUE)

    def _draw_trail(self, selected: Point | None, mouse: Point | None) -> None:
        """Draw a dotted line through the points being placed, and on to the pixel `mouse` if given.

        When a road or barrier is being extended, the line starts at `selected`, the selected point's world
        position.
        """
        state = self._state
        positions = state.pending
        if not positions and selected and state.drawing:
            positions = [selected]
        trail = [state.view.pixel(at) for at in positions]
        for start, end in pairwise([*trail, mouse] if mouse else trail):
            self._draw_dotted_line(start, end)
        for pixel in trail:
            self._draw_dot(pixel, 4.5, Palette.TORQUE)

    def _draw_dotted_line(self, start: Point, end: Point) -> None:
        count = min(150, round(dist(start, end) / (10 * self._state.view.unit)))
        for x, y in np.linspace(start, end, count + 1)[1:].tolist():
            self._draw_dot((x, y), 2, Palette.TORQUE)

    def _draw_arrows(self, road: Road) -> None:
        view = self._state.view

        def make() -> pygame.Surface:
            panel = Panel(16, 16, view.unit, 0)
            panel.polygon([(13, 8), (4, 2.5), (6.5, 8), (4, 13.5)], Palette.TEXT)
            return panel.image

        stride = max(1, round(ARROW_GAP / view.zoom / road.step))
        index = np.arange(stride // 2, road.count, stride)
        pixels = view.pixels(np.column_stack([road.x[index], road.y[index]]))
        for n in np.flatnonzero(view.sees(pixels, 0)).tolist():
            self._draw_centered(
                self._picture("arrow", make), pixels[n].tolist(), -degrees(road.heading[index[n]]), 190
            )

    def _draw_start_line(self, road: Road, s: float) -> tuple[Point, float]:
        """Draw a chequered start or finish line across the road, `s` metres along it.

        Returns the line's position in pixels, and how far above that to draw its label, in panel units.
        """
        view = self._state.view
        index = road.index_at(s)
        x, y, heading = road.pose(s)

        def make() -> pygame.Surface:
            panel = Panel(8, 32, 2.0, 0)
            for square in range(16):
                row, column = divmod(square, 2)
                panel.rect((4 * column, 4 * row, 4, 4), Palette.TEXT if (row + column) % 2 else Palette.PANEL)
            return panel.image

        across = max(16 * view.unit, (road.lefts[index] + road.rights[index]) * view.scale)
        px, py = view.pixel(road.pose(s, (road.lefts[index] - road.rights[index]) / 2)[:2])
        box = (px - across / 8, py - across / 2, across / 4, across)
        self._display.draw(self._picture("chequer", make), box, -degrees(heading))
        return view.pixel((x, y)), across / view.unit / 2 + 14

    def _draw_handles(self) -> None:
        state = self._state
        view = self._state.view
        paths, positions = state.geometry.handles
        pixels = view.pixels(positions)
        last = (-1e9, -1e9)
        row = None
        seen = np.flatnonzero(view.sees(pixels, 10))
        gap = HANDLE_GAP * view.unit
        show_items = view.zoom >= MIN_ITEM_ZOOM and state.tool == "select"
        for index, pixel in zip(seen.tolist(), pixels[seen].tolist(), strict=True):
            path = paths[index]
            if dist(pixel, last) < gap or (path == row and path != state.draft.selected):
                continue
            kind = kind_of(path)
            if kind in ("point", "branch"):
                crowded = dist(pixel, last) < 2 * gap
                if view.zoom < MIN_ITEM_ZOOM:
                    radius = 2
                elif crowded:
                    radius = 3
                else:
                    radius = 5
                self._draw_dot(pixel, radius, _COLORS[kind])
                if view.zoom >= MIN_NOTE_ZOOM and not crowded:
                    self._draw_note(pixel, as_table(get(state.draft.data, path)))
            elif show_items or kind == "arena" or kind in TOOLS[state.tool].picks:
                self._draw_dot(pixel, 3, _COLORS.get(kind, Palette.LOCK))
            last = pixel
            row = path

    def _draw_note(self, pixel: Point, point: Data) -> None:
        """Label a point with its height and banking, which cannot be seen from above."""
        notes = [
            f"{point[key]:g}{unit}" for key, unit in (("height_m", " m"), ("bank_deg", "°")) if point.get(key)
        ]
        if notes:
            self._draw_tag(pixel, "  ".join(notes), Palette.PANEL, -21, Palette.TEXT)

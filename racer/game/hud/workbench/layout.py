"""Divides the window between the race and the docks, and draws the docks' panels."""

from collections.abc import Callable
from functools import partial
from math import sqrt
from typing import NamedTuple

import pygame
from pygame import Rect

from racer.api import Frame, Point, clamp
from racer.game.gfx.panel import Panel
from racer.game.hud.code.code_dock import CodeDock
from racer.game.hud.drivetrain import full_panel, hover_panel, part_gauges
from racer.game.hud.hud_layout import HudContent, HudLayout
from racer.game.hud.hud_panel import HudPanel, Painter
from racer.game.hud.overlays.overlay_host import Overlays, OverlayState
from racer.game.hud.panel_set import PanelSet
from racer.game.hud.panels import lap_times, minimap, speedometer
from racer.game.hud.workbench import dock, time_bar
from racer.game.hud.workbench.dock import Dock, Size
from racer.game.input.presses import Press
from racer.game.preferences.bindings import SOLO_COLUMNS, Bindings
from racer.replay.race_source import RaceSource
from racer.vehicle.parts.slots import is_hover

STRIP_SHARE = 0.27
"""The share of the window's height that the strip of graphs under the race takes."""
TWO_COLUMNS_WIDTH = 1900
"""The window width, in panel units, from which the right dock may have a second column."""
CODE_SHARE = 0.4
"""The share of the window's width that the code view takes, within `CODE_WIDTHS`."""
CODE_WIDTHS = (dock.COLUMN_WIDTH, 860)
MIN_CODE_SHARE = 0.62
"""The least share of the window's height that the code view keeps when other panels are in its dock."""
_MINIMAP_SHARE = 0.49
_SCROLL_KEYS = {"home": -1, "end": 1, "right_stick_up": -1, "right_stick_down": 1}
_CODE_KEY_ROWS = 12
_KEY_STEP = 200
"""The distance that one press of Home or End scrolls, in panel units."""


class _DockItem(NamedTuple):
    """One thing in a dock: its name, its size in pixels, and a function that paints it.

    `paint` is None for the garage, which draws itself.
    """

    name: str
    size: Size
    paint: Callable[[], Panel | None] | None
    channel_at: Callable[[Point], str | None] | None = None
    """A function that returns the channel whose gauge is at a point in panel units, if the item has any."""


def dock_scale(window_scale: float) -> float:
    """Return the docks' pixels per panel unit. It grows more slowly than the window, which so shows more."""
    return min(window_scale, sqrt(window_scale))


def scroll_direction(press: Press, bindings: Bindings) -> int:
    """Return -1 or 1 for a control that scrolls the docks up or down, unless it is bound for one player.

    The controls are Home and End, and a pad's right stick. Any other gives 0.
    """
    on_pad = press.pad is not None
    action, column = bindings.find(press.control, on_pad)
    if action and (on_pad or column in SOLO_COLUMNS):
        return 0
    return _SCROLL_KEYS.get(press.control, 0)


class Workbench(HudLayout):
    """The engineer's HUD in a whole window. The car's panels are docked left of the race, the garage and
    overlays right of it, and graphs and a replay's timeline under it. No panel covers the race.
    """

    def __init__(self, panels: PanelSet, source: RaceSource, car: int, overlays: Overlays) -> None:
        super().__init__(panels, source, car)
        self._overlays = overlays
        self.code: CodeDock | None = None
        """The code view, if the HUD has one."""
        self.left = Dock()
        self.right = Dock()
        self.scale = 1.0
        self.shows_car = True
        """Whether the left dock, which has the car's panels, is open."""
        self.only_goals = False
        """Whether the left dock has only the activity's goal panels, and there is no time bar."""
        self.strip_share = STRIP_SHARE
        self.race_box = Rect()
        self.boxes: dict[str, Rect] = {}
        """The rectangle of each panel in the window, by name, including any "garage" or "timeline"."""
        self._items: list[_DockItem] = []
        self._overlay_names: list[tuple[OverlayState, str]] = []
        self._pointer: Point = (-1, -1)
        self._gauges_key: object = None
        self._listed_gauges: part_gauges.GaugesByPosition = {}

    def _pixels(self, size: tuple[float, float], share: float = 1.0) -> Size:
        return round(size[0] * share * self.scale), round(size[1] * share * self.scale)

    def _item(self, name: str, size: Size, draw: Painter, moves: bool = True) -> _DockItem:
        share = min(1.0, dock.COLUMN_WIDTH / size[0])
        scale = share * self.scale / self._panels.scale
        paint = partial(self._panels.painted, name, size, draw, scale, moves=moves)
        return _DockItem(name, self._pixels(size, share), paint)

    def _items_of(self, panels: list[HudPanel]) -> list[_DockItem]:
        return [self._item(panel.name, panel.size, panel.draw) for panel in panels]

    def _left_items(self, content: HudContent) -> list[_DockItem]:
        goals = self._items_of(content.panels_at("goal"))
        if self.only_goals:
            return goals
        frame = content.frame
        map_share = _MINIMAP_SHARE * self.scale / self._panels.scale
        draw_timing = partial(lap_times.draw_timing, frame=frame, source=self._source, miles=content.miles)
        timing = [
            self._item("timing", lap_times.size(self._source), draw_timing, moves=False),
            _DockItem(
                "map", self._pixels(minimap.SIZE, _MINIMAP_SHARE), partial(self._minimap_panel, map_share)
            ),
        ]
        draw_dash = partial(speedometer.draw_speedometer, frame=frame, miles=content.miles)
        car = [self._item("dash", speedometer.SIZE, draw_dash)]
        if content.settings.drivetrain_panel or content.garage_size:
            diagram = hover_panel.draw_hover if is_hover(frame.parts) else full_panel.draw_drivetrain
            item = self._item("diagram", full_panel.SIZE, partial(diagram, readings=content.readings))
            rows = hover_panel.channel_at if is_hover(frame.parts) else partial(full_panel.channel_at, frame)
            car.insert(0, item._replace(channel_at=rows))
            if gauges := self._gauges(frame, with_race_parts=not goals):
                draw = partial(
                    part_gauges.draw_gauges, frame=frame, groups=gauges, dial_keys=content.dial_keys
                )
                item = self._item("gauges", part_gauges.size(gauges), draw)
                car.append(item._replace(channel_at=partial(part_gauges.channel_at, gauges)))
        return [*goals, *car, *timing] if goals else [*timing, *car]

    def _gauges(self, frame: Frame, with_race_parts: bool) -> part_gauges.GaugesByPosition:
        """Return the gauges to show. They are listed again only if something that they depend on changes."""
        key = frame.parts, frame.published, len(frame), [*map(bool, frame.labels.values())], with_race_parts
        if key != self._gauges_key:
            self._gauges_key = key
            self._listed_gauges = part_gauges.listed(frame, with_race_parts)
        return self._listed_gauges

    def _overlay_item(self, state: OverlayState, size: Size, share: float, content: HudContent) -> _DockItem:
        name = f"overlay {len(self._overlay_names)}: {state.title}"
        self._overlay_names.append((state, name))
        paint = partial(
            self._overlays.painted, state, self._panels, content.overlay_frame, size, share * self.scale
        )
        return _DockItem(name, self._pixels(size, share), paint)

    def _code_item(self, code: CodeDock, size: Size, content: HudContent) -> _DockItem:
        self._overlay_names.append((code.state, "code"))
        paint = partial(code.painted, self._panels, content.overlay_frame, size, self.scale)
        return _DockItem("code", self._pixels(size), paint)

    def _code_size(self, window: Rect, beside: list[_DockItem]) -> Size:
        """Return the code view's size in panel units, given the other items in its dock."""
        width = clamp(CODE_SHARE * window.width / self.scale, *CODE_WIDTHS)
        others = dock.height_of([item.size for item in beside], round(width * self.scale), self.scale)
        height = max(MIN_CODE_SHARE * window.height, window.height - others) / self.scale
        return int(width), int(height - 2 * dock.GAP - 1)

    def _right_items(
        self, content: HudContent, overlays: list[OverlayState], window: Rect
    ) -> list[_DockItem]:
        results = []
        others = []
        for state in overlays:
            if not state.fills_dock and (size := self._overlays.size_of(state)):
                item = self._overlay_item(state, size, min(1.0, dock.COLUMN_WIDTH / size[0]), content)
                # Loop and A/B results go above the garage, since they answer a change made there.
                if state.overlay.present_only:
                    results.append(item)
                else:
                    others.append(item)
        below = [*self._items_of([*content.panels_at("standing"), *self._mode_panels(content)]), *others]
        if self.code and any(state.fills_dock for state in overlays):
            code = self._code_item(self.code, self._code_size(window, [*results, *below]), content)
            return [*results, code, *below]
        return [*results, *self._garage_items(content), *below]

    def _garage_items(self, content: HudContent) -> list[_DockItem]:
        return [_DockItem("garage", self._pixels(content.garage_size), None)] if content.garage_size else []

    def arrange(self, content: HudContent, window: Rect, window_scale: float) -> Rect:
        """Give every panel its rectangle, and return the rectangle left for the race."""
        self.scale = dock_scale(window_scale)
        self._panels.scale = window_scale
        self._overlay_names = []
        overlays = self._overlays.panel_overlays(content.overlay_frame)
        left = self._left_items(content) if self.shows_car else []
        right = self._right_items(content, [each for each in overlays if not each.overlay.stretches], window)
        if any(state.fills_dock for state in overlays):
            # One dock is not tall enough for both the garage and the code view.
            left = [*self._garage_items(content), *left]
        left_box = Rect(0, 0, dock.width_of(1 if left else 0, self.scale), window.height)
        right_box = Rect(0, 0, self._right_width(right, window), window.height).move_to(right=window.right)
        self.boxes = {}
        for side, box, items in ((self.left, left_box, left), (self.right, right_box, right)):
            places = side.arrange(box, [item.size for item in items], self.scale)
            self.boxes |= {item.name: place for item, place in zip(items, places, strict=True)}
        self.race_box = Rect(left_box.right, 0, right_box.left - left_box.right, window.height)
        self._items = [*left, *right]
        self._arrange_under_race(content, [each for each in overlays if each.overlay.stretches], window)
        return self.race_box

    def _right_width(self, items: list[_DockItem], window: Rect) -> int:
        """Return the right dock's width in pixels: nothing, the code view's, or one or two columns."""
        for item in items:
            if item.name == "code":
                return item.size[0] + round(dock.SCROLLBAR_WIDTH * self.scale)
        is_wide = window.width / self.scale >= TWO_COLUMNS_WIDTH
        if is_wide and sum(item.size[1] for item in items) > window.height:
            return dock.width_of(2, self.scale)
        return dock.width_of(1, self.scale) if items else 0

    def _arrange_under_race(self, content: HudContent, overlays: list[OverlayState], window: Rect) -> None:
        """Place the time bar and the overlays that stretch, and shorten the race's rectangle.

        Graphs have a time axis of their own, so they take the place of a live race's bar.
        """
        race = self.race_box
        if timeline := content.timeline_size:
            size = self._pixels(timeline, min(1.0, race.width / self.scale / timeline[0]))
            self.boxes["timeline"] = Rect((0, 0), size).move_to(midbottom=race.midbottom)
            race.height -= size[1]
        elif not (overlays or self.only_goals):
            self._arrange_time_bar()
        if not overlays:
            return
        units = (
            int(race.width / len(overlays) / self.scale),
            int(self.strip_share * window.height / self.scale),
        )
        width, height = self._pixels(units)
        race.height -= height
        for number, state in enumerate(overlays):
            item = self._overlay_item(state, units, 1.0, content)
            self._items.append(item)
            self.boxes[item.name] = Rect(race.left + number * width, race.bottom, width, height)

    def _arrange_time_bar(self) -> None:
        race = self.race_box
        cursor = self._overlays.cursor
        units = int(race.width / self.scale), time_bar.HEIGHT
        draw = partial(time_bar.draw_time_bar, kept_s=cursor.kept_s, ago_s=cursor.ago_s)
        paint = partial(self._panels.painted, "time bar", units, draw, self.scale / self._panels.scale)
        item = _DockItem("time bar", self._pixels(units), paint)
        self._items.append(item)
        self.boxes[item.name] = Rect((0, 0), item.size).move_to(bottomleft=race.bottomleft)
        race.height -= item.size[1]

    def draw(self, content: HudContent, area: Rect) -> None:
        """Draw the docks that `arrange` laid out. `area` is the whole window."""
        display = self._panels.display
        race = self.race_box
        under_race = Rect(race.left, race.bottom, race.width, area.bottom - race.bottom)
        for box in (self.left.box, self.right.box, under_race):
            if box:
                display.fill((*box,), dock.BACKGROUND)
        for item in self._items:
            box = self.boxes[item.name]
            if item.paint and box.colliderect(area) and (panel := item.paint()):
                panel.show(display, *box.topleft)
        self.left.draw_scrollbar(display)
        self.right.draw_scrollbar(display)
        bar = time_bar.time_axis(self.boxes["time bar"], self.scale) if "time bar" in self.boxes else None
        self._overlays.note_places([(state, self.boxes[name]) for state, name in self._overlay_names], bar)

    def scroll_by_key(self, direction: int) -> None:
        """Scroll both docks one step: down if `direction` is 1, and up if it is -1.

        While the right dock is at its top, the code view scrolls to its own end first.
        """
        is_in_view = "code" in self.boxes and self.right.scroll == 0
        if self.code and is_in_view and self.code.view.scroll(direction * _CODE_KEY_ROWS):
            return
        self.left.scroll_by(direction * _KEY_STEP)
        self.right.scroll_by(direction * _KEY_STEP)

    def clicked_channel(self, event: pygame.event.Event) -> str | None:
        """Return the name of a gauge's channel if `event` is a left click on that gauge."""
        if event.type != pygame.MOUSEBUTTONDOWN or event.button != pygame.BUTTON_LEFT:
            return None
        x, y = self._panels.display.to_pixels(event.pos)
        for item in self._items:
            box = self.boxes[item.name]
            if item.channel_at and box.collidepoint(x, y):
                return item.channel_at(((x - box.left) / self.scale, (y - box.top) / self.scale))
        return None

    def handle(self, event: pygame.event.Event) -> bool:
        """Scroll the dock under the pointer if `event` turns the mouse wheel. Returns whether it did.

        The garage scrolls its own list, so the wheel is left to it while the pointer is over it.
        """
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self._pointer = self._panels.display.to_pixels(event.pos)
        if event.type != pygame.MOUSEWHEEL or self.boxes.get("garage", Rect()).collidepoint(self._pointer):
            return False
        for side in (self.left, self.right):
            if side.overflow and side.box.collidepoint(self._pointer):
                side.turn_wheel(event.y)
                return True
        return False

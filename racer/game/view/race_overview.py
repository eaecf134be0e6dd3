"""The race order and a large level map, shown in the unused quarter of a three-player split screen."""

from pygame import Rect

from racer.api import Palette
from racer.game.gfx.display import Display
from racer.game.gfx.panel import Panel
from racer.game.hud.panel_set import REDRAW_FRAMES
from racer.game.hud.panels import minimap
from racer.replay.race_source import RaceSource
from racer.track.surfaces import rgb

MAX_ROWS = 12
_ORDER_SIZE = (180, 300)
_ROW = 24
_GAP = 12
_MAP_SCALE = 2.0
_BACKDROP = (30, 37, 50)


class RaceOverview:
    """A table of the leading cars beside a map of the level, for a three-player split screen."""

    def __init__(self, display: Display, source: RaceSource) -> None:
        self._display = display
        self._source = source
        self._panels: tuple[Panel, minimap.Minimap] | None = None
        self._frames = 0

    def draw(self, viewport: Rect, scale: float, renew_text: bool) -> None:
        """Fill `viewport` with the race order and the map. The order changes only if `renew_text`."""
        if self._panels is None or self._panels[0].scale != scale:
            self._panels = Panel(*_ORDER_SIZE, scale), minimap.Minimap(self._source.level, _MAP_SCALE * scale)
            self._frames = 0
            renew_text = True
        order, level_map = self._panels
        if renew_text:
            self._draw_order(order)
        if self._frames % REDRAW_FRAMES == 0:
            level_map.draw(self._source, None)
        self._frames += 1
        self._display.fill((*viewport,), _BACKDROP)
        x = viewport.centerx - (order.image.width + _GAP * scale + level_map.panel.image.width) / 2
        for panel in (order, level_map.panel):
            panel.show(self._display, x, viewport.centery - panel.image.height / 2)
            x += panel.image.width + _GAP * scale

    def _draw_order(self, panel: Panel) -> None:
        source = self._source
        ranked = sorted((pose.position, car) for car, pose in enumerate(source.poses))
        panel.clear()
        for row, (position, car) in enumerate(ranked[:MAX_ROWS]):
            entrant = source.entrants[car]
            y = 18 + row * _ROW
            color = Palette.TORQUE if entrant.player else Palette.TEXT
            panel.text((32, y), f"{position:.0f}", color, 15, "right")
            panel.circle((50, y), 7, Palette.DIM)
            panel.circle((50, y), 6, rgb(entrant.look.color))
            panel.text((66, y), entrant.name, color, 15)

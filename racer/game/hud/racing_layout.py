"""The layout of the racing HUD."""

from pygame import Rect

from racer.game.gfx.panel import Panel
from racer.game.hud.hud_layout import SMALL_MINIMAP, HudContent, HudLayout
from racer.game.hud.hud_panel import HudPanel
from racer.game.hud.panel_set import PanelSet
from racer.game.hud.panels import lap_times, racing_panels, running_order
from racer.replay.race_source import RaceSource

GAP = 3
MODE_PANEL_SCALE = 0.8
"""Scale factor for a mode's panels, relative to their size in the engineer's HUD."""
ORDER_ROWS = 5
SHORT_ORDER_ROWS = 3
"""Number of cars listed in the running order when the view has little height."""


class RacingLayout(HudLayout):
    """The compact HUD layout for racing, with a small panel in each corner.

    The running order and any time trial panels go below the top left panel. A game mode's panels go below the
    top right one.
    """

    def __init__(self, panels: PanelSet, source: RaceSource, car: int, gaps: running_order.Gaps) -> None:
        super().__init__(panels, source, car)
        self._gaps = gaps

    def draw(self, content: HudContent, area: Rect) -> None:
        panels = self._panels
        gap = round(GAP * self._panels.scale)
        self._draw_standing(content, area, gap)
        box = panels.put(self._minimap_panel(SMALL_MINIMAP), topright=area.topright)
        for extra in (*content.panels_at("goal"), *self._mode_panels(content)):
            panel = self._extra_panel(extra, MODE_PANEL_SCALE)
            box = panels.put(panel, topright=(area.right, box.bottom + gap))
        readings = content.readings
        miles = content.miles
        panel = panels.painted(
            "dash", racing_panels.DASH_SIZE, lambda p: racing_panels.draw_dash(p, readings.frame, miles)
        )
        panels.put(panel, bottomright=area.bottomright)
        if content.settings.drivetrain_panel:
            self._draw_small_drivetrain(content, area)

    def _draw_standing(self, content: HudContent, area: Rect, gap: int) -> None:
        """Draw the lap times, with the running order, the sectors or the medals below."""
        source = self._source
        car = self._car
        panels = self._panels
        frame = content.frame
        painted = panels.painted
        miles = content.miles
        size = racing_panels.timing_size(source)
        panel = painted(
            "timing", size, lambda p: racing_panels.draw_timing(p, frame, source, miles), moves=False
        )
        box = panels.put(panel, topleft=area.topleft)
        if lap_times.is_ranked(frame, source):
            rows = SHORT_ORDER_ROWS if content.short else ORDER_ROWS
            cars = running_order.listed(source.poses, car, rows)
            gaps = None if "score" in frame else self._gaps
            size = running_order.size(cars)
            panel = painted(
                "order", size, lambda p: running_order.draw_order(p, source, cars, car, gaps), moves=False
            )
            box = panels.put(panel, topleft=(area.left, box.bottom + gap))
        for extra in content.panels_at("standing"):
            box = panels.put(
                self._extra_panel(extra, MODE_PANEL_SCALE), topleft=(area.left, box.bottom + gap)
            )

    def _extra_panel(self, panel: HudPanel, share: float) -> Panel:
        if panel.compact is None:
            return super()._extra_panel(panel, share)
        size, draw = panel.compact
        return self._panels.painted(panel.name, size, draw)

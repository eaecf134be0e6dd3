"""The running order and the map, for a replay that follows a car with no recorded telemetry."""

from pygame import Rect

from racer.api import Frame
from racer.game.gfx.display import Display
from racer.game.gfx.panel import Panel
from racer.game.hud.figure_clock import FigureClock
from racer.game.hud.hud_layout import MARGIN, SMALL_MINIMAP
from racer.game.hud.messages import name_tags
from racer.game.hud.panel_set import PanelSet
from racer.game.hud.panels import lap_times, running_order
from racer.game.hud.panels.minimap import Minimap
from racer.game.hud.racing_layout import ORDER_ROWS
from racer.game.render.camera import Camera
from racer.replay.race_source import RaceSource


class RivalPanels:
    """The parts of the racing HUD that need only the cars' poses: the order, the map and the name tags."""

    def __init__(self, display: Display, source: RaceSource, car: int) -> None:
        self._display = display
        self._source = source
        self._car = car
        self._figures = FigureClock()
        self._minimap: Minimap | None = None
        self.panels = PanelSet(display)
        self.gaps = running_order.Gaps()

    def draw(self, camera: Camera, scale: float, race_frame: Frame) -> None:
        """Draw the panels over a camera's viewport.

        `race_frame` is any player's frame, which tells whether the race has an order and time gaps.
        """
        source = self._source
        car = self._car
        panels = self.panels
        edge = round(MARGIN * scale)
        area = Rect(edge, edge, camera.width - 2 * edge, camera.height - 2 * edge)
        panels.begin(scale, name_tags.car_box(source, car, camera))
        self._figures.observe(race_frame, race_frame, self._display.clock_s)
        panels.renew_text = self._figures.take(self._display.clock_s, self._display.chores.claim_frame)
        cars = running_order.listed(source.poses, car, ORDER_ROWS)

        def draw_order(panel: Panel) -> None:
            running_order.draw_order(panel, source, cars, car, None if "score" in race_frame else self.gaps)

        if lap_times.is_ranked(race_frame, source):
            panels.put(panels.painted("order", running_order.size(cars), draw_order), topleft=area.topleft)
        if self._minimap is None or self._minimap.panel.scale != SMALL_MINIMAP * scale:
            self._minimap = Minimap(source.level, SMALL_MINIMAP * scale)
        self._minimap.draw(source, car)
        panels.put(self._minimap.panel, topright=area.topright)
        name_tags.draw_name_tags(panels, source, car, camera)

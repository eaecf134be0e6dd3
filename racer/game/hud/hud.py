"""Lays the panels out at the edges of a viewport."""

from collections.abc import Callable

from pygame import Rect

from racer.api import Frame
from racer.game.camera import ui_scale
from racer.game.display import Display
from racer.game.hud import dash, drivetrain, gauges, hover, notices, timing
from racer.game.hud.minimap import Minimap
from racer.game.hud.overlays import GAP, Overlays
from racer.game.hud.readings import Readings
from racer.game.panel import Panel
from racer.race.race import Race
from racer.race.racer import Racer

MARGIN = 12
COVER_WIDTH = 340
KEYS_SHOWN_S = 2.5
FAULT_SHOWN_S = 12.0


class Hud:
    """One car's HUD. Half of its panels are redrawn in each frame."""

    def __init__(self, display: Display, race: Race, racer: Racer, overlays: Overlays) -> None:
        self._display, self._race, self._racer = display, race, racer
        self.readings = Readings(race.frame(racer))
        self.overlays = overlays
        self.status = ""
        """A line about the game, not the race."""
        self.covered = False
        """The garage is over the right side."""
        self.covers_top = 0
        """How far down panels reach in the middle of the view."""
        self.keep_faults = False
        """Faults stay in view until they are mended, as they should for someone who is editing files."""
        self.show_keys = False
        self._panels: dict[str, Panel] = {}
        self._minimap: Minimap | None = None
        self._frames = 0
        self._scale = 1.0
        self._faults_seen, self._fault_time = 0, race.time

    def draw(self, width: int, height: int, quiet: bool = False) -> None:
        """Draw over a viewport of this size. When `quiet`, the middle is left clear for a menu."""
        race, racer, readings = self._race, self._racer, self.readings
        frame, display = readings.frame, self._display
        self._scale = scale = ui_scale(width, height)
        self._frames += 1
        edge, gap = round(MARGIN * scale), round(GAP * scale)
        area = Rect(edge, edge, width - 2 * edge, height - 2 * edge)
        taken: list[Rect] = []

        def put(panel: Panel, **where: tuple[int, int]) -> None:
            taken.append(panel.image.get_rect(**where))
            panel.show(display, *taken[-1].topleft)

        put(
            self._panel("timing", timing.SIZE, 0, lambda p: timing.draw_timing(p, frame, race, racer)),
            topleft=area.topleft,
        )
        put(
            self._panel("dash", dash.SIZE, 0, lambda p: dash.draw_dash(p, readings)),
            bottomright=area.bottomright,
        )
        if self.covered:
            taken.append(
                Rect(0, 0, COVER_WIDTH * scale, taken[-1].top - edge).move_to(topright=area.topright)
            )
        else:
            put(self._chart(), topright=area.topright)
        bottom = area.bottom
        if listed := gauges.listed(frame):
            panel = self._panel(
                "gauges", gauges.size(len(listed)), 0, lambda p: gauges.draw_gauges(p, readings, listed)
            )
            put(panel, bottomleft=area.bottomleft)
            bottom = taken[-1].top - gap
        diagram = hover.draw_hover if "chassis" in frame.parts else drivetrain.draw_drivetrain
        put(
            self._panel("diagram", drivetrain.SIZE, 1, lambda p: diagram(p, readings)),
            bottomleft=(edge, bottom),
        )
        self.overlays.draw_panels(display, frame, area, taken, scale)
        lane = Rect(0.3 * width, 0, 0.4 * width, height / 2)
        self.covers_top = max((box.bottom for box in taken if box.colliderect(lane)), default=0)
        self._middle(frame, width, height, quiet)

    def _chart(self) -> Panel:
        if self._minimap is None or self._minimap.panel.scale != self._scale:
            self._minimap = Minimap(self._race.level, self._scale)
        elif self._frames % 2 == 0:
            return self._minimap.panel
        self._minimap.draw(self._race, self._racer)
        return self._minimap.panel

    def _panel(self, name: str, size: tuple[int, int], turn: int, draw: Callable[[Panel], None]) -> Panel:
        panel = self._panels.get(name)
        if panel is None or (panel.width, panel.height, panel.scale) != (*size, self._scale):
            panel = self._panels[name] = Panel(*size, self._scale)
        elif self._frames % 2 != turn:
            return panel
        panel.clear()
        draw(panel)
        return panel

    def _middle(self, frame: Frame, width: int, height: int, quiet: bool) -> None:
        race, scale, faults = self._race, self._scale, self._race.open_faults
        if not quiet and (words := notices.notice(frame, race, self._racer)):
            panel = notices.notice_panel(*words, scale)
            panel.show(self._display, (width - panel.image.width) / 2, 92 * scale)

        if len(faults) != self._faults_seen:
            self._faults_seen, self._fault_time = len(faults), race.time
        stack = []
        if self.show_keys and race.time < KEYS_SHOWN_S and not (quiet or self.covered):
            stack.append(notices.keys_panel(scale))
        if faults and (quiet or self.keep_faults or race.time - self._fault_time < FAULT_SHOWN_S):
            stack.append(notices.fault_panel(faults[-1], len(faults) - 1, scale))
        if self.status:
            stack.append(notices.status_panel(self.status, scale))
        # They stand in the gap between the drivetrain and the dash.
        middle, bottom = (width + (drivetrain.SIZE[0] - dash.SIZE[0]) * scale) / 2, height - MARGIN * scale
        for panel in stack:
            panel.show(self._display, middle - panel.image.width / 2, bottom - panel.image.height)
            bottom -= panel.image.height + GAP * scale

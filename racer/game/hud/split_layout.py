"""The engineer's HUD in one player's part of a split screen, which has no room for docks."""

from pygame import Rect

from racer.game.hud.drivetrain import full_panel, hover_panel
from racer.game.hud.hud_layout import SMALL_MINIMAP, HudContent, HudLayout
from racer.game.hud.messages import notices
from racer.game.hud.panel_set import GAP
from racer.game.hud.panels import lap_times, speedometer
from racer.race.teams import PLAYER_NAMES
from racer.track.surfaces import rgb
from racer.vehicle.parts.slots import is_hover

DIAGRAM_WIDTH = 136
"""Width of the drivetrain panel in split screen, in panel units. Only the diagram fits, without its rows."""


class SplitEngineerLayout(HudLayout):
    """Large panels in the corners of one player's view, with the drivetrain diagram at the bottom left."""

    def draw(self, content: HudContent, area: Rect) -> None:
        panels = self._panels
        readings = content.readings
        self._draw_standing(content, area)
        panel = panels.painted(
            "dash", speedometer.SIZE, lambda p: speedometer.draw_speedometer(p, readings.frame, content.miles)
        )
        panels.put(panel, bottomright=area.bottomright)
        panels.put(self._minimap_panel(SMALL_MINIMAP if content.short else 1), topright=area.topright)
        if not content.settings.drivetrain_panel:
            return
        if content.short:
            self._draw_small_drivetrain(content, area)
        else:
            diagram = hover_panel.draw_hover if is_hover(readings.frame.parts) else full_panel.draw_drivetrain
            panel = panels.painted(
                "diagram", (DIAGRAM_WIDTH, full_panel.SIZE[1]), lambda p: diagram(p, readings)
            )
            panels.put(panel, bottomleft=area.bottomleft)

    def _draw_standing(self, content: HudContent, area: Rect) -> None:
        """Draw the lap times at the top left, and under them the player's name and the game mode's panels."""
        source = self._source
        panels = self._panels
        frame = content.frame
        size = lap_times.size(source)
        column = [
            panels.painted("timing", size, lambda p: lap_times.draw_timing(p, frame, source, content.miles))
        ]
        entrant = source.entrants[self._car]
        if entrant.name in PLAYER_NAMES:
            column.append(notices.name_panel(entrant.name, rgb(entrant.look.color), panels.scale))
        for extra in (
            *content.panels_at("standing"),
            *content.panels_at("goal"),
            *self._mode_panels(content),
        ):
            column.append(self._extra_panel(extra, 1.0))
        top = area.top
        for panel in column:
            top = panels.put(panel, topleft=(area.left, top)).bottom + round(GAP * panels.scale)

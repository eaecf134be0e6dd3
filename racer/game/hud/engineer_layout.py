"""The layout of the engineer's HUD."""

from pygame import Rect

from racer.game.hud.drivetrain import full_panel, hover_panel, part_gauges
from racer.game.hud.hud_layout import SMALL_MINIMAP, HudContent, HudLayout
from racer.game.hud.messages import notices
from racer.game.hud.panel_set import GAP
from racer.game.hud.panels import lap_times, speedometer
from racer.race.teams import PLAYER_NAMES
from racer.track.surfaces import rgb
from racer.vehicle.parts.slots import is_hover

COVER_WIDTH = 340
"""Width of the strip that the garage covers on the right side of the view, in panel units."""
DIAGRAM_WIDTH = 136
"""Width of the drivetrain panel in a narrow view, in panel units. Only the diagram fits, without text."""


class EngineerLayout(HudLayout):
    """The detailed "engineer" HUD layout, which has large panels.

    The full drivetrain diagram and the gauges of the car's parts are at the bottom left.
    """

    def draw(self, content: HudContent, area: Rect) -> None:
        panels = self._panels
        readings = content.readings
        miles = content.miles
        self._draw_standing(content, area)
        panel = panels.painted(
            "dash", speedometer.SIZE, 1, lambda p: speedometer.draw_speedometer(p, readings, miles)
        )
        dash = panels.put(panel, bottomright=area.bottomright)
        if content.covered:
            cover = Rect(0, 0, COVER_WIDTH * panels.scale, dash.top - area.top)
            panels.taken.append(cover.move_to(topright=area.topright))
        else:
            panels.put(self._minimap_panel(SMALL_MINIMAP if content.short else 1), topright=area.topright)
        if content.settings.drivetrain_panel or content.covered:
            if content.short:
                self._draw_small_drivetrain(content, area)
            else:
                self._draw_drivetrain(content, area)

    def _draw_standing(self, content: HudContent, area: Rect) -> None:
        """Draw the timing panel at the top left of `area`, and the panels that go with it.

        Below it go the player's name and any sector or medal panels. The game mode's panels go to its right,
        or underneath in a narrow view.
        """
        source = self._source
        panels = self._panels
        frame = content.frame
        miles = content.miles
        size = lap_times.size(source)
        gap = round(GAP * panels.scale)
        column = [panels.painted("timing", size, 1, lambda p: lap_times.draw_timing(p, frame, source, miles))]
        entrant = source.entrants[self._car]
        if content.narrow and entrant.name in PLAYER_NAMES:
            column.append(notices.name_panel(entrant.name, rgb(entrant.look.color), panels.scale))
        column += [self._extra_panel(extra, 1.0) for extra in content.panels_at("standing")]
        left, top = area.topleft
        for panel in column:
            top = panels.put(panel, topleft=(left, top)).bottom + gap
        if not content.narrow:
            left, top = left + column[0].image.width + gap, area.top
        for panel in self._mode_panels(content, 1.0):
            top = panels.put(panel, topleft=(left, top)).bottom + gap

    def _draw_drivetrain(self, content: HudContent, area: Rect) -> None:
        readings = content.readings
        panels = self._panels
        bottom = area.bottom
        narrow = content.narrow
        gap = round(GAP * panels.scale)
        free_pixels = bottom - max(box.bottom for box in panels.taken if box.left == area.left) - 2 * gap
        max_height = free_pixels / panels.scale - full_panel.SIZE[1]
        listed: part_gauges.GaugesByPosition = {}
        if not narrow:
            with_race_parts = not content.panels_at("goal")
            listed = part_gauges.listed(readings.frame, max_height, with_race_parts)
        if listed:
            size = part_gauges.size(listed)
            panel = panels.painted(
                "gauges", size, 1, lambda p: part_gauges.draw_gauges(p, readings, listed, content.dial_keys)
            )
            bottom = panels.put(panel, bottomleft=area.bottomleft).top - gap
        diagram = hover_panel.draw_hover if is_hover(readings.frame.parts) else full_panel.draw_drivetrain
        size = (DIAGRAM_WIDTH, full_panel.SIZE[1]) if narrow else full_panel.SIZE
        panel = panels.painted("diagram", size, 0, lambda p: diagram(p, readings))
        panels.put(panel, bottomleft=(area.left, bottom))

"""The base class of the racing and engineer's layouts, and the content that a layout shows."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from pygame import Rect

from racer.api import Frame, Palette
from racer.game.gfx.panel import Panel
from racer.game.hud.drivetrain import small_panel
from racer.game.hud.drivetrain.readings import HudReadings
from racer.game.hud.hud_panel import HudPanel, Place
from racer.game.hud.messages.notices import ControlNamer
from racer.game.hud.panel_set import REDRAW_FRAMES, PanelSet
from racer.game.hud.panels import mode_score
from racer.game.hud.panels.minimap import Minimap
from racer.game.preferences.settings import Settings
from racer.race.mode_runner import ModeRunner
from racer.replay.race_source import RaceSource

MARGIN = 12
SMALL_MINIMAP = 0.7
"""Scale factor for the minimap in the racing HUD, and in any view with little height."""


def _draw_placeholder(panel: Panel) -> None:
    panel.text((panel.width / 2, panel.height / 2), "Shown at the present only", Palette.DIM, 12, "center")


def _draw_mode(runner: ModeRunner, car: int, panel: Panel) -> None:
    panel.is_for_plugin = True
    runner.draw(panel, car)


class HudContent(NamedTuple):
    """The data that a HUD layout shows in one frame. Most fields are copied from `Hud`."""

    readings: HudReadings
    """The car readings to show: the current ones, or those of a past moment selected on a graph."""
    overlay_frame: Frame
    """The frame for overlays. Unlike `readings`, it has any parts that were fitted since the last tick."""
    settings: Settings
    extra_panels: Sequence[HudPanel]
    mode_runner: ModeRunner | None
    control_for: ControlNamer | None
    garage_size: tuple[int, int] | None
    """The size of the open garage in panel units, or None if it is closed."""
    timeline_size: tuple[int, int] | None
    """The size of a replay's timeline in panel units, or None in a live race."""
    in_past: bool
    """Whether the graphs' cursor has chosen an earlier moment than the race's present."""
    short: bool

    @property
    def frame(self) -> Frame:
        """The frame that the HUD's own panels show."""
        return self.readings.frame

    def panels_at(self, place: Place) -> list[HudPanel]:
        """Return the extra panels, supplied by the current activity, that belong at `place` in the HUD."""
        return [self.for_now(panel) for panel in self.extra_panels if panel.place == place]

    def for_now(self, panel: HudPanel) -> HudPanel:
        """Return a panel that can show only the present, or a placeholder while the HUD shows the past."""
        return panel._replace(draw=_draw_placeholder, compact=None) if self.in_past else panel

    @property
    def miles(self) -> bool:
        """Whether speeds and distances are in miles."""
        return self.settings.units == "mph"

    @property
    def dial_keys(self) -> str:
        """The names of the two controls that adjust a part's dial, such as "Z/X".

        It is empty if no person is driving.
        """
        return "/".join(map(self.control_for, ("dial_down", "dial_up"))) if self.control_for else ""


class HudLayout(ABC):
    """An arrangement of one car's panels round the edges of a view."""

    def __init__(self, panels: PanelSet, source: RaceSource, car: int) -> None:
        self._panels = panels
        self._source = source
        self._car = car
        self._minimap: Minimap | None = None

    @abstractmethod
    def draw(self, content: HudContent, area: Rect) -> None:
        """Draw the layout's panels inside `area`."""

    def clear_cache(self) -> None:
        """Discard the cached minimap, which goes out of date while this layout is not being drawn."""
        self._minimap = None

    def _draw_small_drivetrain(self, content: HudContent, area: Rect) -> None:
        readings = content.readings
        panels = self._panels
        lines = small_panel.lines(readings, content.dial_keys)
        panel = panels.painted(
            "diagram",
            small_panel.size(lines),
            lambda p: small_panel.draw_drivetrain(p, readings, lines),
        )
        panels.put(panel, bottomleft=area.bottomleft)

    def _extra_panel(self, panel: HudPanel, share: float) -> Panel:
        """Return the image of an activity's panel, scaled by the factor `share`."""
        return self._panels.painted(panel.name, panel.size, panel.draw, share)

    def _mode_panels(self, content: HudContent) -> list[HudPanel]:
        """Return the score panel of a plugin's game mode, and the panel that the mode draws itself, if any.

        An activity's "goal" panel replaces the score panel.
        """
        frame = content.frame
        found = []
        if "mode_title" in frame.labels and not content.panels_at("goal"):
            found.append(
                HudPanel("score", "goal", mode_score.size(frame), lambda p: mode_score.draw_score(p, frame))
            )
        runner = content.mode_runner
        if runner and (size := runner.panel_size()):
            found.append(
                content.for_now(HudPanel("mode", "goal", size, partial(_draw_mode, runner, self._car)))
            )
        return found

    def _minimap_panel(self, share: float) -> Panel:
        scale = share * self._panels.scale
        if self._minimap is None or self._minimap.panel.scale != scale:
            self._minimap = Minimap(self._source.level, scale)
        elif (self._panels.frames + self._car) % REDRAW_FRAMES:
            return self._minimap.panel
        self._minimap.draw(self._source, self._car)
        return self._minimap.panel

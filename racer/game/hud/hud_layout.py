"""The HUD's layout: which panels are shown, and where in the viewport."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pygame import Rect

from racer.api import Canvas, Frame, Palette
from racer.career.scored_run import ScoredRun
from racer.career.sectors_and_ghost import TimedRun
from racer.files.faults import Fault
from racer.game.gfx.display import Display
from racer.game.gfx.panel import Panel
from racer.game.hud import (
    drivetrain,
    hover,
    lap_times,
    mode_score,
    notices,
    part_gauges,
    score_medals,
    sectors,
    speedometer,
)
from racer.game.hud.car_arrows import draw_car_arrows
from racer.game.hud.drivetrain_readings import HudReadings
from racer.game.hud.minimap import Minimap
from racer.game.hud.overlay_host import GAP, REDRAW_FRAMES, Overlays
from racer.game.hud.pace_notes import PaceNotes, pace_note_panel
from racer.game.settings import Settings
from racer.race.mode_runner import ModeRunner
from racer.race.team_names_and_colors import PLAYER_NAMES
from racer.replay.race_source import RaceSource
from racer.track.surfaces import rgb
from racer.vehicle.parts.slots import is_hover

MARGIN = 12
COVER_WIDTH = 340
KEYS_SHOWN_S = 1.5
FAULT_SHOWN_S = 12.0
GAP_WIDTH = 620
"""A view with less than this between the drivetrain and the dash is narrow, as in split screen."""
DIAGRAM_WIDTH = 136
"""A narrow view has room for the drivetrain's picture, but not for the rows beside it."""
SHORT_HEIGHT = 520
"""A view that is less tall is a quarter of the window, and has no room for the drivetrain."""
SHORT_MINIMAP, SHORT_MESSAGES = 0.7, 0.78
"""How much smaller these are in such a view."""


class HudState(NamedTuple):
    """The state of the screen around a HUD, which changes what it draws."""

    status: str = ""
    """A line about the game, not the race."""
    quiet: bool = False
    """The middle is left clear for a menu."""
    covered: bool = False
    """The garage is over the right side."""
    keep_faults: bool = False
    """Faults stay in view until they are fixed, as they should for someone who is editing files."""
    controls_note: str = ""
    """A line about controls that do not drive just now."""


class Hud:
    """One car's HUD. Its panels take turns to be redrawn, a third of them in each frame."""

    def __init__(
        self, display: Display, source: RaceSource, car: int, first: Frame, overlays: Overlays
    ) -> None:
        self._display, self._source, self._car = display, source, car
        self.readings = self._at_cursor = HudReadings(first)
        self.overlays = overlays
        self.settings = Settings()
        self.trial: TimedRun | None = None
        self.scored: ScoredRun | None = None
        self.mode_runner: ModeRunner | None = None
        """That of a plugin's mode, which draws for itself. A replay has none."""
        self.goal_panel: tuple[tuple[int, int], Callable[[Panel], None]] | None = None
        """The size and painter of a panel in place of the mode's score and gauges, and of pace notes."""
        self.control_for: notices.ControlNamer | None = None
        """If a person is driving."""
        self.prompt: Callable[[float], Panel] | None = None
        """Gives a panel at a scale, which takes the place of the pace notes."""
        self.faults: Sequence[Fault] = ()
        self.state = HudState()
        self.covers_top = 0
        """How far down panels reach in the middle of the view."""
        self.covers_sides = 0
        """How far panels reach in from the left or the right, halfway down the view."""
        self.narrow = False
        self._panels: dict[str, Panel] = {}
        self._minimap: Minimap | None = None
        self._pace_notes = PaceNotes(source.level)
        self._frames = 0
        self._scale = 1.0
        self._faults_seen, self._fault_time = 0, source.time

    def draw_world(self, canvas: Canvas) -> None:
        """Draw on the ground: the arrows on the car, and the world overlays."""
        frame, reading, source = self.readings.frame, self.readings.drivetrain, self._source
        if reading and self.settings.drivetrain_panel and self.overlays.cursor.frame is None:
            center_x = source.entrants[self._car].center_x
            draw_car_arrows(canvas, reading, frame.car, source.poses[self._car], center_x)
        if self.mode_runner:
            self.mode_runner.draw(canvas, self._car, in_world=True)
        self.overlays.draw_world(canvas, frame)

    def _shown_readings(self) -> HudReadings:
        """The present readings, or those at the graphs' cursor."""
        cursor = self.overlays.cursor.frame
        if cursor is None:
            return self.readings
        if self._at_cursor.frame is not cursor:
            self._at_cursor = HudReadings(cursor)
        return self._at_cursor

    def draw(self, width: int, height: int, scale: float) -> None:
        """Draw over a viewport of this size."""
        source, readings, trial = self._source, self._shown_readings(), self.trial
        frame, display, miles = self.readings.frame, self._display, self.settings.units == "mph"
        self._scale = scale
        self._frames += 1
        edge, gap = round(MARGIN * scale), round(GAP * scale)
        area = Rect(edge, edge, width - 2 * edge, height - 2 * edge)
        taken: list[Rect] = []
        narrow = width / scale < drivetrain.SIZE[0] + speedometer.SIZE[0] + GAP_WIDTH
        short = narrow and height / scale < SHORT_HEIGHT

        def put(panel: Panel, **where: tuple[int, int]) -> None:
            taken.append(panel.image.get_rect(**where))
            panel.show(display, *taken[-1].topleft)

        panel = self._panel(
            "timing",
            lap_times.size(source),
            1,
            lambda p: lap_times.draw_timing(p, frame, source, miles),
        )
        put(panel, topleft=area.topleft)
        if narrow and (entrant := source.entrants[self._car]).name in PLAYER_NAMES:
            panel = notices.name_panel(entrant.name, rgb(entrant.look.color), scale)
            put(panel, topleft=(edge, taken[-1].bottom + gap))
        if trial:
            panel = self._panel("sectors", sectors.SIZE, 2, lambda p: sectors.draw_sectors(p, trial))
            put(panel, topleft=(edge, taken[-1].bottom + gap))
        if scored := self.scored:
            size, score = score_medals.size(scored), frame.get("score")
            panel = self._panel("medals", size, 1, lambda p: score_medals.draw_targets(p, scored, score))
            put(panel, topleft=(edge, taken[-1].bottom + gap))
        left, top = (edge, taken[-1].bottom + gap) if narrow else (taken[0].right + gap, edge)
        for panel in self._mode_panels(frame):
            put(panel, topleft=(left, top))
            top = taken[-1].bottom + gap
        put(
            self._panel(
                "dash", speedometer.SIZE, 1, lambda p: speedometer.draw_speedometer(p, readings, miles)
            ),
            bottomright=area.bottomright,
        )
        if self.state.covered:
            taken.append(
                Rect(0, 0, COVER_WIDTH * scale, taken[-1].top - edge).move_to(topright=area.topright)
            )
        else:
            put(self._minimap_panel(scale * (SHORT_MINIMAP if short else 1)), topright=area.topright)
        bottom = area.bottom
        if (self.settings.drivetrain_panel or self.state.covered) and not short:
            free = bottom - max(box.bottom for box in taken if box.left == edge) - 2 * gap
            room = free / scale - drivetrain.SIZE[1]
            if not narrow and (listed := part_gauges.listed(readings.frame, room, not self.goal_panel)):
                dial = "/".join(map(self.control_for, ("dial_down", "dial_up"))) if self.control_for else ""
                panel = self._panel(
                    "gauges",
                    part_gauges.size(listed),
                    1,
                    lambda p: part_gauges.draw_gauges(p, readings, listed, dial),
                )
                put(panel, bottomleft=area.bottomleft)
                bottom = taken[-1].top - gap
            diagram = hover.draw_hover if is_hover(readings.frame.parts) else drivetrain.draw_drivetrain
            size = (DIAGRAM_WIDTH, drivetrain.SIZE[1]) if narrow else drivetrain.SIZE
            put(
                self._panel("diagram", size, 0, lambda p: diagram(p, readings)),
                bottomleft=(edge, bottom),
            )
            bottom = taken[-1].top - gap
        self.overlays.show_defaults = self.settings.drivetrain_panel and not narrow
        self.overlays.draw_panels(display, frame, area, taken, scale)
        lane = Rect(0.4 * width, 0, 0.2 * width, height / 2)
        self.covers_top = max((box.bottom for box in taken if box.colliderect(lane)), default=0)
        beside = (box for box in taken if box.colliderect((0, 0.4 * height, width, 0.2 * height)))
        self.covers_sides = max((min(box.right, width - box.left) for box in beside), default=0)
        if not self.state.quiet:
            self._announce(frame, width, max(area.top, self.covers_top + gap), short)
        middle = (width + (0 if narrow else (drivetrain.SIZE[0] - speedometer.SIZE[0]) * scale)) / 2
        self.narrow = narrow
        if short:
            self._messages((width - speedometer.SIZE[0] * scale - gap) / 2, bottom, scale * SHORT_MESSAGES)
        elif narrow:
            self._messages(middle, min(bottom, area.bottom - speedometer.SIZE[1] * scale - gap), scale)
        else:
            self._messages(middle, area.bottom, scale)

    def _mode_panels(self, frame: Frame) -> Iterator[Panel]:
        """The score of a plugin's mode, and the panel that it draws."""
        if self.goal_panel:
            yield self._panel("goal", self.goal_panel[0], 2, self.goal_panel[1])
        elif "mode_title" in frame.labels:
            yield self._panel("score", mode_score.size(frame), 2, lambda p: mode_score.draw_score(p, frame))
        if (runner := self.mode_runner) and (size := runner.panel_size()):
            yield self._panel("mode", size, 2, lambda p: runner.draw(p, self._car))

    def _minimap_panel(self, scale: float) -> Panel:
        if self._minimap is None or self._minimap.panel.scale != scale:
            self._minimap = Minimap(self._source.level, scale)
        elif self._frames % REDRAW_FRAMES != 2:
            return self._minimap.panel
        self._minimap.draw(self._source, self._car)
        return self._minimap.panel

    def _panel(self, name: str, size: tuple[int, int], turn: int, draw: Callable[[Panel], None]) -> Panel:
        panel = self._panels.get(name)
        if panel is None or (panel.width, panel.height, panel.scale) != (*size, self._scale):
            panel = self._panels[name] = Panel(*size, self._scale)
        elif self._frames % REDRAW_FRAMES != turn:
            return panel
        panel.clear()
        draw(panel)
        return panel

    def _announce(self, frame: Frame, width: int, top: float, short: bool) -> None:
        """The pace notes, and under them any notice."""
        scale = self._scale
        has_notes = self.settings.pace_notes and frame["time"] > 0 and not self.goal_panel
        coming = self._pace_notes.coming(frame) if has_notes else []
        signs = [
            pace_note_panel(note, scale * share) for note, share in zip(coming, (1.0, 0.72), strict=False)
        ]
        if self.prompt:
            signs = [self.prompt(scale)]
        x = (width - sum(sign.image.width for sign in signs)) / 2
        for sign in signs:
            sign.show(self._display, x, top)
            x += sign.image.width + GAP * scale
        rescue = self.control_for("rescue") if self.control_for else ""
        if words := notices.notice(frame, self._source, self._car, rescue, self.trial):
            panel = notices.notice_panel(*words, scale)
            below = 62 * bool(signs) if short else 104 if self.prompt else 80
            panel.show(self._display, (width - panel.image.width) / 2, top + below * scale)

    def _messages(self, middle: float, bottom: float, scale: float) -> None:
        time, narrow, faults = self._source.time, self.narrow, self.faults
        if len(faults) != self._faults_seen:
            self._faults_seen, self._fault_time = len(faults), time
        stack = []
        if (
            self.control_for
            and time < KEYS_SHOWN_S * (not narrow)
            and not (self.state.quiet or self.state.covered)
        ):
            stack.append(notices.keys_panel(notices.key_hints(self.control_for, narrow), scale))
        if faults and (self.state.quiet or self.state.keep_faults or time - self._fault_time < FAULT_SHOWN_S):
            stack.append(notices.fault_panel(faults[-1], len(faults) - 1, scale))
        if self.state.status:
            stack.append(notices.status_panel(self.state.status, scale))
        if self.state.controls_note:
            stack.append(notices.status_panel(self.state.controls_note, scale, Palette.TORQUE))
        for panel in stack:
            panel.show(self._display, middle - panel.image.width / 2, bottom - panel.image.height)
            bottom -= panel.image.height + GAP * scale

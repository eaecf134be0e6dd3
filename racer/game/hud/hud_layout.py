"""The HUD's layout: which panels are shown, and where in the viewport."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import inf
from typing import NamedTuple

from pygame import Rect

from racer.api import Canvas, Frame, Palette
from racer.career.scored_run import ScoredRun
from racer.career.sectors_and_ghost import TimedRun
from racer.files.faults import Fault
from racer.game.gfx.display import Display
from racer.game.gfx.panel import Panel
from racer.game.hud import (
    banners,
    drivetrain,
    hover,
    lap_times,
    mode_score,
    name_tags,
    notices,
    part_gauges,
    racing_drivetrain,
    racing_panels,
    running_order,
    score_medals,
    sectors,
    speedometer,
)
from racer.game.hud.car_arrows import draw_car_arrows
from racer.game.hud.drivetrain_readings import HudReadings
from racer.game.hud.minimap import Minimap
from racer.game.hud.notice_layout import NoticeLayout, road_ahead
from racer.game.hud.overlay_host import Overlays
from racer.game.hud.pace_notes import PaceNotes, pace_note_panel
from racer.game.hud.panel_set import GAP, REDRAW_FRAMES, PanelSet
from racer.game.render.camera import Camera
from racer.game.settings import Settings
from racer.race.mode_runner import ModeRunner
from racer.race.team_names_and_colors import PLAYER_NAMES
from racer.replay.race_source import RaceSource
from racer.session.game_mode import HudStyle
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
"""A view that is less tall is a quarter of the window, and has room only for the small drivetrain panel."""
SHORT_MINIMAP, SHORT_NOTICES = 0.7, 0.72
"""How much smaller these are in such a view. The racing HUD's minimap is always that small."""
RACING_GAP, RACING_MODE_PANELS = 3, 0.8
ORDER_ROWS = (5, 3)
"""In a tall view, and in a short one."""
SIGNS = (0.9, 0.7)
"""The sizes of the next pace note and of the one after it."""
UNDER_PROMPT, UNDER_SIGNS, UNDER_NOTHING = 104, 56, 10
"""How far down a banner or a notice goes, by what may be above it."""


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
    style: HudStyle = "race"
    timeline: Rect | None = None
    """The room that a replay's timeline takes."""


def other_style(style: HudStyle) -> HudStyle:
    """The HUD that the key changes to."""
    return "engineer" if style == "race" else "race"


class Hud:
    """One car's HUD. Its panels take turns to be redrawn, a third of them in each frame."""

    def __init__(
        self, display: Display, source: RaceSource, car: int, first: Frame, overlays: Overlays
    ) -> None:
        self._source, self._car = source, car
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
        self.corners: list[Rect] = []
        """The racing HUD's own panels, which the camera keeps the road ahead out of."""
        self.narrow = self._short = False
        self.panels, self.gaps = PanelSet(display), running_order.Gaps()
        self._notices, self._last_style = NoticeLayout(self.panels), self.style
        self._lines: list[racing_drivetrain.FooterLine] | None = None
        self._finished_at = inf
        self._minimap: Minimap | None = None
        self._pace_notes = PaceNotes(source.level)
        self._faults_seen, self._fault_time = 0, source.time

    @property
    def style(self) -> HudStyle:
        """The HUD that is drawn. The garage always has the engineer's."""
        return "engineer" if self.state.covered else self.state.style

    def draw_world(self, canvas: Canvas) -> None:
        """Draw on the ground: the arrows on the car, and the world overlays."""
        frame, reading, source = self.readings.frame, self.readings.drivetrain, self._source
        has_arrows = self.style == "engineer" and self.settings.drivetrain_panel
        if reading and has_arrows and self.overlays.cursor.frame is None:
            center_x = source.entrants[self._car].center_x
            draw_car_arrows(canvas, reading, frame.car, source.poses[self._car], center_x)
        if self.mode_runner and self.style != "off":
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

    def observe(self, frame: Frame) -> None:
        """Take a newer frame of the car."""
        self.readings.update(frame)
        self.overlays.observe(frame)
        self._finished_at = min(self._finished_at, frame["time"]) if frame["finished"] else inf

    def draw(self, camera: Camera, scale: float) -> None:
        """Draw over a camera's viewport."""
        source, panels, frame, style = self._source, self.panels, self.readings.frame, self.style
        width, height, edge = camera.width, camera.height, round(MARGIN * scale)
        panels.begin(scale, name_tags.car_box(source, self._car, camera))
        if style != self._last_style:
            self._last_style = style
            panels.forget()
        area = self._notices.area = Rect(edge, edge, width - 2 * edge, height - 2 * edge)
        self.narrow = narrow = width / scale < drivetrain.SIZE[0] + speedometer.SIZE[0] + GAP_WIDTH
        self._short = narrow and height / scale < SHORT_HEIGHT
        if style == "race":
            self._draw_racing(area)
        elif style == "engineer":
            self._draw_engineer(area)
        self.corners = list(panels.taken) if style == "race" else []
        self.overlays.show_defaults = self.settings.drivetrain_panel and not narrow and style != "off"
        self.overlays.for_engineer = style == "engineer"
        self.overlays.draw_panels(panels, frame, area)
        lane = Rect(0.4 * width, 0, 0.2 * width, height / 2)
        self.covers_top = max((box.bottom for box in panels.taken if box.colliderect(lane)), default=0)
        beside = (box for box in panels.taken if box.colliderect((0, 0.4 * height, width, 0.2 * height)))
        self.covers_sides = max((min(box.right, width - box.left) for box in beside), default=0)
        if self.state.timeline:
            panels.taken.append(self.state.timeline)
        if style != "off" and not self.state.quiet:
            self._draw_notices(frame, camera, max(area.top, self.covers_top + GAP * scale))
        self._draw_messages(area)
        if style != "off":
            name_tags.draw_name_tags(panels, source, self._car, camera)

    def _draw_racing(self, area: Rect) -> None:
        """Draw a small panel in each corner, with the order and any trial or mode under the top two."""
        source, panels, frame, car = self._source, self.panels, self.readings.frame, self._car
        readings, miles, gap = self._shown_readings(), self._miles, round(RACING_GAP * panels.scale)
        painted = panels.painted
        size = racing_panels.timing_size(source)
        panel = painted("timing", size, 1, lambda p: racing_panels.draw_timing(p, frame, source, miles))
        box = panels.put(panel, topleft=area.topleft)
        if lap_times.is_ranked(frame, source):
            cars = running_order.listed(source.poses, car, ORDER_ROWS[self._short])
            gaps = None if "score" in frame else self.gaps
            size = running_order.size(cars)
            panel = painted("order", size, 2, lambda p: running_order.draw_order(p, source, cars, car, gaps))
            box = panels.put(panel, topleft=(area.left, box.bottom + gap))
        if trial := self.trial:
            panel = painted(
                "sectors", racing_panels.TRIAL_SIZE, 2, lambda p: racing_panels.draw_trial(p, trial)
            )
            panels.put(panel, topleft=(area.left, box.bottom + gap))
        if self.scored:
            panels.put(
                self._medals_panel(self.scored, RACING_MODE_PANELS), topleft=(area.left, box.bottom + gap)
            )
        box = panels.put(self._minimap_panel(SHORT_MINIMAP * panels.scale), topright=area.topright)
        for panel in self._mode_panels(frame, RACING_MODE_PANELS):
            box = panels.put(panel, topright=(area.right, box.bottom + gap))
        panel = painted(
            "dash", racing_panels.DASH_SIZE, 1, lambda p: racing_panels.draw_dash(p, readings, miles)
        )
        panels.put(panel, bottomright=area.bottomright)
        if self.settings.drivetrain_panel:
            self._draw_small_drivetrain(area)

    def _draw_small_drivetrain(self, area: Rect) -> None:
        readings, panels = self._shown_readings(), self.panels
        if self._lines is None or panels.frames % REDRAW_FRAMES == 0:
            self._lines = racing_drivetrain.lines(readings, self._dial_keys)
        lines = self._lines
        panel = panels.painted(
            "diagram",
            racing_drivetrain.size(lines),
            0,
            lambda p: racing_drivetrain.draw_drivetrain(p, readings, lines),
        )
        panels.put(panel, bottomleft=area.bottomleft)

    def _draw_engineer(self, area: Rect) -> None:
        source, panels, frame, narrow = self._source, self.panels, self.readings.frame, self.narrow
        readings, miles, scale = self._shown_readings(), self._miles, panels.scale
        put, taken, edge, gap = panels.put, panels.taken, area.left, round(GAP * scale)
        size = lap_times.size(source)
        panel = panels.painted("timing", size, 1, lambda p: lap_times.draw_timing(p, frame, source, miles))
        put(panel, topleft=area.topleft)
        if narrow and (entrant := source.entrants[self._car]).name in PLAYER_NAMES:
            panel = notices.name_panel(entrant.name, rgb(entrant.look.color), scale)
            put(panel, topleft=(edge, taken[-1].bottom + gap))
        if trial := self.trial:
            panel = panels.painted("sectors", sectors.SIZE, 2, lambda p: sectors.draw_sectors(p, trial))
            put(panel, topleft=(edge, taken[-1].bottom + gap))
        if self.scored:
            put(self._medals_panel(self.scored, 1.0), topleft=(edge, taken[-1].bottom + gap))
        left, top = (edge, taken[-1].bottom + gap) if narrow else (taken[0].right + gap, edge)
        for panel in self._mode_panels(frame, 1.0):
            top = put(panel, topleft=(left, top)).bottom + gap
        panel = panels.painted(
            "dash", speedometer.SIZE, 1, lambda p: speedometer.draw_speedometer(p, readings, miles)
        )
        dash = put(panel, bottomright=area.bottomright)
        if self.state.covered:
            taken.append(Rect(0, 0, COVER_WIDTH * scale, dash.top - edge).move_to(topright=area.topright))
        else:
            put(self._minimap_panel(scale * (SHORT_MINIMAP if self._short else 1)), topright=area.topright)
        if self.settings.drivetrain_panel or self.state.covered:
            (self._draw_small_drivetrain if self._short else self._draw_drivetrain)(area)

    def _draw_drivetrain(self, area: Rect) -> None:
        readings, panels, bottom = self._shown_readings(), self.panels, area.bottom
        gap = round(GAP * panels.scale)
        free = bottom - max(box.bottom for box in panels.taken if box.left == area.left) - 2 * gap
        room = free / panels.scale - drivetrain.SIZE[1]
        if not self.narrow and (listed := part_gauges.listed(readings.frame, room, not self.goal_panel)):
            size = part_gauges.size(listed)
            panel = panels.painted(
                "gauges", size, 1, lambda p: part_gauges.draw_gauges(p, readings, listed, self._dial_keys)
            )
            bottom = panels.put(panel, bottomleft=area.bottomleft).top - gap
        diagram = hover.draw_hover if is_hover(readings.frame.parts) else drivetrain.draw_drivetrain
        size = (DIAGRAM_WIDTH, drivetrain.SIZE[1]) if self.narrow else drivetrain.SIZE
        panel = panels.painted("diagram", size, 0, lambda p: diagram(p, readings))
        panels.put(panel, bottomleft=(area.left, bottom))

    @property
    def _miles(self) -> bool:
        return self.settings.units == "mph"

    @property
    def _dial_keys(self) -> str:
        return "/".join(map(self.control_for, ("dial_down", "dial_up"))) if self.control_for else ""

    def _medals_panel(self, run: ScoredRun, share: float) -> Panel:
        size, score = score_medals.size(run), self.readings.frame.get("score")
        return self.panels.painted(
            "medals", size, 1, lambda p: score_medals.draw_targets(p, run, score), share
        )

    def _mode_panels(self, frame: Frame, share: float) -> Iterator[Panel]:
        """The score of a plugin's mode, and the panel that it draws, at `share` of their size."""
        painted = partial(self.panels.painted, share=share)
        if self.goal_panel:
            yield painted("goal", self.goal_panel[0], 2, self.goal_panel[1])
        elif "mode_title" in frame.labels:
            yield painted("score", mode_score.size(frame), 2, lambda p: mode_score.draw_score(p, frame))
        if (runner := self.mode_runner) and (size := runner.panel_size()):
            yield painted("mode", size, 2, lambda p: runner.draw(p, self._car))

    def _minimap_panel(self, scale: float) -> Panel:
        if self._minimap is None or self._minimap.panel.scale != scale:
            self._minimap = Minimap(self._source.level, scale)
        elif self.panels.frames % REDRAW_FRAMES != 2:
            return self._minimap.panel
        self._minimap.draw(self._source, self._car)
        return self._minimap.panel

    @property
    def _notice_scale(self) -> float:
        return self.panels.scale * (SHORT_NOTICES if self._short else 1)

    def _draw_notices(self, frame: Frame, camera: Camera, top: float) -> None:
        """Draw the pace notes or the prompt, and under them any banner or notice."""
        source, layout, scale = self._source, self._notices, self._notice_scale
        road = road_ahead(source.poses[self._car], source.level.route, camera)
        has_notes = self.settings.pace_notes and frame["time"] > 0 and not self.goal_panel
        coming = self._pace_notes.coming(frame) if has_notes else []
        if self.prompt:
            layout.show_row("prompt", [self.prompt(scale)], top, road)
        elif coming:
            signs = [pace_note_panel(note, scale * share) for note, share in zip(coming, SIGNS, strict=False)]
            layout.show_row("signs", signs, top, road)
        starting = frame["lap"] <= 1 and frame["lap_time"] < banners.GO_S and not coming
        top += (UNDER_PROMPT if self.prompt else UNDER_NOTHING if starting else UNDER_SIGNS) * scale
        rescue = self.control_for("rescue") if self.control_for else ""
        if banner := banners.banner(frame, source, max(0.0, frame["time"] - self._finished_at), scale):
            box = layout.claim("banner", banner.panel.image.get_rect(midtop=(layout.area.centerx, top)))
            self.panels.show(banner.panel, box.scale_by(banner.zoom), banner.opacity)
        elif words := notices.notice(frame, source, rescue, self.trial):
            layout.show_row("notice", [notices.notice_panel(*words, scale)], top, road)

    def _draw_messages(self, area: Rect) -> None:
        """Draw the keys, faults and status lines, above whatever is at the bottom."""
        time, faults, state, scale = self._source.time, self.faults, self.state, self._notice_scale
        if len(faults) != self._faults_seen:
            self._faults_seen, self._fault_time = len(faults), time
        stack, hidden = {}, state.quiet or state.covered or self.style == "off"
        if self.control_for and time < KEYS_SHOWN_S * (not self.narrow) and not hidden:
            hints = notices.key_hints(self.control_for, self.narrow)
            stack["keys"] = notices.keys_panel(hints, self.panels.scale)
        if faults and (state.quiet or state.keep_faults or time - self._fault_time < FAULT_SHOWN_S):
            stack["fault"] = notices.fault_panel(faults[-1], len(faults) - 1, scale)
        if state.status:
            stack["status"] = notices.status_panel(state.status, scale)
        if state.controls_note:
            stack["controls"] = notices.status_panel(state.controls_note, scale, Palette.TORQUE)
        wide_engineer = self.style == "engineer" and not self.narrow
        middle = area.centerx + wide_engineer * (drivetrain.SIZE[0] - speedometer.SIZE[0]) * scale / 2
        self._notices.show_stack(stack, middle, area.bottom)

"""One car's HUD: its layout of panels, and the overlays, notices and messages over that."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from pygame import Rect

from racer.api import Canvas, Frame, Palette
from racer.files.faults import Fault
from racer.game.gfx.display import Display
from racer.game.hud.drivetrain import full_panel
from racer.game.hud.drivetrain.car_arrows import draw_car_arrows
from racer.game.hud.drivetrain.readings import HudReadings
from racer.game.hud.engineer_layout import EngineerLayout
from racer.game.hud.hud_layout import MARGIN, HudContent, HudLayout
from racer.game.hud.hud_panel import HudPanel
from racer.game.hud.messages import banners, name_tags, notices
from racer.game.hud.messages.notice_layout import NoticeLayout, road_ahead
from racer.game.hud.messages.pace_notes import PaceNotes, pace_note_panel
from racer.game.hud.overlays.overlay_host import Overlays
from racer.game.hud.panel_set import GAP, PanelSet
from racer.game.hud.panels import running_order, speedometer
from racer.game.hud.racing_layout import RacingLayout
from racer.game.preferences.settings import Settings
from racer.game.render.camera import Camera
from racer.race.mode_runner import ModeRunner
from racer.replay.race_source import RaceSource
from racer.session.hud_style import HudStyle

PROMPT_OPACITY = 240
KEYS_SHOWN_S = 1.5
FAULT_SHOWN_S = 12.0
GAP_WIDTH = 620
"""A view with less than this between the drivetrain and the dash is narrow, as in split screen."""
SHORT_HEIGHT = 520
"""A view that is less tall is a quarter of the window, and has room only for the small drivetrain panel."""
SHORT_NOTICES = 0.72
"""The size of notices in such a view."""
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
    panels: Sequence[HudPanel] = ()
    """The panels that the race's activity adds."""
    lap_praise: str = ""
    """Text to show under the last lap's time in place of "Best lap", such as "New record"."""


def other_style(style: HudStyle) -> HudStyle:
    """The HUD that the key changes to."""
    return "engineer" if style == "race" else "race"


class Hud:
    """One car's HUD. Its panels take turns to be redrawn, a third of them in each frame."""

    def __init__(
        self,
        display: Display,
        source: RaceSource,
        car: int,
        first: Frame,
        overlays: Overlays,
        *,
        mode_runner: ModeRunner | None = None,
        control_for: notices.ControlNamer | None = None,
        faults: Sequence[Fault] = (),
    ) -> None:
        self._source, self._car = source, car
        self.readings = self._at_cursor = HudReadings(first)
        self.overlays = overlays
        self.settings = Settings()
        self._mode_runner = mode_runner
        """The runner of a plugin's mode, which draws its own panel and marks. None in a replay."""
        self.control_for = control_for
        """Names the driver's control for an action. None unless a person is driving."""
        self._faults = faults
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
        self._layouts: dict[HudStyle, HudLayout] = {
            "race": RacingLayout(self.panels, source, car, self.gaps),
            "engineer": EngineerLayout(self.panels, source, car),
        }
        self._finished_at = inf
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
        if self._mode_runner and self.style != "off":
            self._mode_runner.draw(canvas, self._car, in_world=True)
        self.overlays.draw_world(canvas, frame)

    def _shown_readings(self) -> HudReadings:
        """The present readings, or those at the graphs' cursor."""
        cursor = self.overlays.cursor.frame
        if cursor is None:
            return self.readings
        if self._at_cursor.frame is not cursor:
            self._at_cursor = HudReadings(cursor)
        return self._at_cursor

    def _content(self) -> HudContent:
        return HudContent(
            self.readings.frame,
            self._shown_readings(),
            self.settings,
            self.state.panels,
            self._mode_runner,
            self.control_for,
            self.state.covered,
            self.narrow,
            self._short,
        )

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
        layout = self._layouts.get(style)
        if style != self._last_style:
            self._last_style = style
            panels.forget()
            if layout:
                layout.forget()
        area = self._notices.area = Rect(edge, edge, width - 2 * edge, height - 2 * edge)
        self.narrow = narrow = width / scale < full_panel.SIZE[0] + speedometer.SIZE[0] + GAP_WIDTH
        self._short = narrow and height / scale < SHORT_HEIGHT
        content = self._content()
        if layout:
            layout.draw(content, area)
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
            self._draw_notices(content, camera, max(area.top, self.covers_top + GAP * scale))
        self._draw_messages(area)
        if style != "off":
            name_tags.draw_name_tags(panels, source, self._car, camera)

    @property
    def _notice_share(self) -> float:
        return SHORT_NOTICES if self._short else 1

    @property
    def _notice_scale(self) -> float:
        return self.panels.scale * self._notice_share

    def _draw_notices(self, content: HudContent, camera: Camera, top: float) -> None:
        """Draw the pace notes or the prompt, and under them any banner or notice."""
        source, layout, scale = self._source, self._notices, self._notice_scale
        road = road_ahead(source.poses[self._car], source.level.route, camera)
        frame = content.frame
        has_notes = self.settings.pace_notes and frame["time"] > 0 and not content.panels_at("goal")
        coming = self._pace_notes.coming(frame) if has_notes else []
        prompts = [
            self.panels.painted(each.name, each.size, 2, each.draw, self._notice_share, PROMPT_OPACITY)
            for each in content.panels_at("prompt")
        ]
        if prompts:
            layout.show_row("prompt", prompts, top, road)
        elif coming:
            signs = [pace_note_panel(note, scale * share) for note, share in zip(coming, SIGNS, strict=False)]
            layout.show_row("signs", signs, top, road)
        starting = frame["lap"] <= 1 and frame["lap_time"] < banners.GO_S and not coming
        top += (UNDER_PROMPT if prompts else UNDER_NOTHING if starting else UNDER_SIGNS) * scale
        rescue = self.control_for("rescue") if self.control_for else ""
        mode_rules = self._mode_runner.mode_rules if self._mode_runner else None
        rescue_cost = mode_rules.rescue_cost if mode_rules else ""
        if banner := banners.banner(frame, source, max(0.0, frame["time"] - self._finished_at), scale):
            box = layout.claim("banner", banner.panel.image.get_rect(midtop=(layout.area.centerx, top)))
            self.panels.show(banner.panel, box.scale_by(banner.zoom), banner.opacity)
        elif words := notices.notice(frame, source, rescue, rescue_cost, self.state.lap_praise):
            layout.show_row("notice", [notices.notice_panel(*words, scale)], top, road)

    def _draw_messages(self, area: Rect) -> None:
        """Draw the keys, faults and status lines, above whatever is at the bottom."""
        time, faults, state, scale = self._source.time, self._faults, self.state, self._notice_scale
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
        middle = area.centerx + wide_engineer * (full_panel.SIZE[0] - speedometer.SIZE[0]) * scale / 2
        self._notices.show_stack(stack, middle, area.bottom)

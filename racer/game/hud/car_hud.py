"""One car's HUD: a layout of panels, with overlays, notices and messages on top."""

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
MIN_MIDDLE_GAP = 620
"""Spare width that a view needs for the full engineer's HUD, in panel units.

This is the width left over beside the drivetrain panel and the speedometer. A view with less counts as
narrow.
"""
SHORT_HEIGHT = 520
"""Height in panel units below which a narrow view has room only for the small drivetrain panel."""
SHORT_NOTICE_SCALE = 0.72
"""Scale factor for notices in a short view, such as a quarter of the window."""
SIGN_SCALES = (0.9, 0.7)
"""Scale factors for the sign of the next pace note and for the sign of the note after that."""
UNDER_PROMPT = 104
"""How far a banner or notice moves down to clear a prompt panel above it, in panel units."""
UNDER_SIGNS = 56
"""How far a banner or notice moves down to clear the pace note signs, in panel units."""
UNDER_NOTHING = 10
"""How far a banner or notice moves down when nothing is shown above it, in panel units.

This applies only at the start of a race, while there is no pace note or prompt.
"""


class HudState(NamedTuple):
    """What the race or replay screen tells a HUD, such as its style and any messages to show."""

    status: str = ""
    """A one-line status message about the game rather than the race."""
    quiet: bool = False
    """Whether to leave the middle of the view clear for a menu."""
    covered: bool = False
    """Whether the garage panel covers the right side of the view."""
    keep_faults: bool = False
    """Whether plugin faults stay on screen until they are fixed, which suits someone who is editing files."""
    controls_note: str = ""
    """A one-line message about controls that are not driving the car at the moment."""
    style: HudStyle = "race"
    timeline: Rect | None = None
    """The rectangle occupied by a replay's timeline, in pixels."""
    panels: Sequence[HudPanel] = ()
    """Extra HUD panels supplied by the current activity, such as a time trial or the lesson."""
    lap_praise: str = ""
    """Text to show under the last lap's time in place of "Best lap", such as "New record"."""


def other_style(style: HudStyle) -> HudStyle:
    """Return the style that the HUD key switches to: "engineer" from "race", otherwise "race"."""
    return "engineer" if style == "race" else "race"


class Hud:
    """One car's HUD. To save time, only a third of the panels are redrawn in each frame."""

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
        self._source = source
        self._car = car
        self.readings = HudReadings(first)
        self._cursor_readings = self.readings
        self.overlays = overlays
        self.settings = Settings()
        self._mode_runner = mode_runner
        """The runner of the plugin game mode, if any. None in a replay.

        It draws the mode's own HUD panel, and the mode's markings in the world.
        """
        self.control_for = control_for
        """A function that returns the name of the player's key or button for an action.

        It is None unless a person is driving the car.
        """
        self._faults = faults
        self.state = HudState()
        self.covers_top = 0
        """Distance that panels extend down from the top centre of the view, in pixels."""
        self.covers_sides = 0
        """Distance that panels extend in from the left or right edge, halfway down the view, in pixels."""
        self.corners: list[Rect] = []
        """The screen rectangles of the racing HUD's panels, in pixels. Empty in other HUD styles.

        The camera keeps the road ahead from being hidden behind them.
        """
        self.narrow = False
        """Whether the view is too narrow for the full engineer's layout, as in split screen."""
        self._short = False
        self.panels = PanelSet(display)
        self.gaps = running_order.Gaps()
        self._notices = NoticeLayout(self.panels)
        self._last_style = self.style
        self._layouts: dict[HudStyle, HudLayout] = {
            "race": RacingLayout(self.panels, source, car, self.gaps),
            "engineer": EngineerLayout(self.panels, source, car),
        }
        self._finished_at = inf
        self._pace_notes = PaceNotes(source.level)
        self._faults_seen = 0
        self._fault_time = source.time

    @property
    def style(self) -> HudStyle:
        """The HUD style that is drawn. While the garage is open, the style is always "engineer"."""
        return "engineer" if self.state.covered else self.state.style

    def draw_world(self, canvas: Canvas) -> None:
        """Draw the parts of the HUD that lie in the game world, on a canvas in world coordinates.

        These are the torque arrows on the car, the game mode's markings and the world-space overlays.
        """
        frame = self.readings.frame
        reading = self.readings.drivetrain
        source = self._source
        has_arrows = self.style == "engineer" and self.settings.drivetrain_panel
        if reading and has_arrows and self.overlays.cursor.frame is None:
            center_x = source.entrants[self._car].center_x
            draw_car_arrows(canvas, reading, frame.car, source.poses[self._car], center_x)
        if self._mode_runner and self.style != "off":
            self._mode_runner.draw(canvas, self._car, in_world=True)
        self.overlays.draw_world(canvas, frame)

    def _shown_readings(self) -> HudReadings:
        """Return the car readings that the HUD's panels should show.

        These are the current readings, unless the player has selected an earlier moment on a graph.
        """
        cursor = self.overlays.cursor.frame
        if cursor is None:
            return self.readings
        if self._cursor_readings.frame is not cursor:
            self._cursor_readings = HudReadings(cursor)
        return self._cursor_readings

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
        """Update the readings and the overlays with a new frame of the car."""
        self.readings.update(frame)
        self.overlays.observe(frame)
        self._finished_at = min(self._finished_at, frame["time"]) if frame["finished"] else inf

    def draw(self, camera: Camera, scale: float) -> None:
        """Draw the HUD over a camera's viewport."""
        source = self._source
        panels = self.panels
        frame = self.readings.frame
        style = self.style
        width, height = camera.width, camera.height
        edge = round(MARGIN * scale)
        panels.begin(scale, name_tags.car_box(source, self._car, camera))
        layout = self._layouts.get(style)
        if style != self._last_style:
            self._last_style = style
            panels.clear_cache()
            if layout:
                layout.clear_cache()
        area = Rect(edge, edge, width - 2 * edge, height - 2 * edge)
        self._notices.area = area
        narrow = width / scale < full_panel.SIZE[0] + speedometer.SIZE[0] + MIN_MIDDLE_GAP
        self.narrow = narrow
        self._short = narrow and height / scale < SHORT_HEIGHT
        content = self._content()
        if layout:
            layout.draw(content, area)
        self.corners = list(panels.taken) if style == "race" else []
        self.overlays.show_defaults = self.settings.drivetrain_panel and not narrow and style != "off"
        self.overlays.for_engineer = style == "engineer"
        self.overlays.draw_panels(panels, frame, area)
        self._measure_cover(width, height)
        if self.state.timeline:
            panels.taken.append(self.state.timeline)
        if style != "off" and not self.state.quiet:
            self._draw_notices(content, camera, max(area.top, self.covers_top + GAP * scale))
        self._draw_messages(area)
        if style != "off":
            name_tags.draw_name_tags(panels, source, self._car, camera)

    def _measure_cover(self, width: int, height: int) -> None:
        """Update `covers_top` and `covers_sides` for a view of the given size in pixels."""
        taken = self.panels.taken
        top_center = Rect(0.4 * width, 0, 0.2 * width, height / 2)
        self.covers_top = max((box.bottom for box in taken if box.colliderect(top_center)), default=0)
        beside = (box for box in taken if box.colliderect((0, 0.4 * height, width, 0.2 * height)))
        self.covers_sides = max((min(box.right, width - box.left) for box in beside), default=0)

    @property
    def _notice_share(self) -> float:
        return SHORT_NOTICE_SCALE if self._short else 1

    @property
    def _notice_scale(self) -> float:
        return self.panels.scale * self._notice_share

    def _draw_notices(self, content: HudContent, camera: Camera, top: float) -> None:
        """Draw the pace notes or the activity's prompt panel, with any banner or notice below.

        `top` is the preferred y of their top edge, in pixels.
        """
        source = self._source
        layout = self._notices
        scale = self._notice_scale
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
            signs = [
                pace_note_panel(note, scale * share) for note, share in zip(coming, SIGN_SCALES, strict=False)
            ]
            layout.show_row("signs", signs, top, road)
        starting = frame["lap"] <= 1 and frame["lap_time"] < banners.GO_S and not coming
        if prompts:
            top += UNDER_PROMPT * scale
        elif starting:
            top += UNDER_NOTHING * scale
        else:
            top += UNDER_SIGNS * scale
        rescue = self.control_for("rescue") if self.control_for else ""
        mode_rules = self._mode_runner.mode_rules if self._mode_runner else None
        rescue_cost = mode_rules.rescue_cost if mode_rules else ""
        since_finish_s = max(0.0, frame["time"] - self._finished_at)
        if banner := banners.banner(frame, source, since_finish_s, scale):
            box = layout.claim("banner", banner.panel.image.get_rect(midtop=(layout.area.centerx, top)))
            self.panels.show(banner.panel, box.scale_by(banner.zoom), banner.opacity)
        elif words := notices.notice(frame, source, rescue, rescue_cost, self.state.lap_praise):
            layout.show_row("notice", [notices.notice_panel(*words, scale)], top, road)

    def _draw_messages(self, area: Rect) -> None:
        """Draw the key hints, the latest fault and the status lines, stacked at the bottom of `area`."""
        time = self._source.time
        faults = self._faults
        state = self.state
        scale = self._notice_scale
        if len(faults) != self._faults_seen:
            self._faults_seen = len(faults)
            self._fault_time = time
        stack = {}
        hidden = state.quiet or state.covered or self.style == "off"
        # In a narrow view, the key hints disappear as soon as the countdown ends.
        keys_until = 0.0 if self.narrow else KEYS_SHOWN_S
        if self.control_for and time < keys_until and not hidden:
            hints = notices.key_hints(self.control_for, self.narrow)
            stack["keys"] = notices.keys_panel(hints, self.panels.scale)
        if faults and (state.quiet or state.keep_faults or time - self._fault_time < FAULT_SHOWN_S):
            stack["fault"] = notices.fault_panel(faults[-1], len(faults) - 1, scale)
        if state.status:
            stack["status"] = notices.status_panel(state.status, scale)
        if state.controls_note:
            stack["controls"] = notices.status_panel(state.controls_note, scale, Palette.TORQUE)
        middle: float = area.centerx
        if self.style == "engineer" and not self.narrow:
            middle += (full_panel.SIZE[0] - speedometer.SIZE[0]) * scale / 2
        self._notices.show_stack(stack, middle, area.bottom)

"""One car's HUD: a layout of panels, with overlays, notices and messages on top."""

from collections.abc import Sequence
from functools import partial

import pygame
from pygame import Rect

from racer.api import Canvas, Frame
from racer.files.faults import Fault
from racer.game.gfx.display import Display
from racer.game.gfx.panel import Panel
from racer.game.hud.code.code_dock import CodeDock
from racer.game.hud.code.code_view import CodeView
from racer.game.hud.drivetrain.car_arrows import draw_car_arrows
from racer.game.hud.drivetrain.readings import HudReadings
from racer.game.hud.figure_clock import STAGES, STAGES_WITH_CODE, FigureClock, TextStage
from racer.game.hud.held_text import HeldWorldText
from racer.game.hud.hud_layout import MARGIN, HudContent, HudLayout
from racer.game.hud.hud_state import HudState
from racer.game.hud.messages import name_tags, notices
from racer.game.hud.messages.message_layer import MessageLayer
from racer.game.hud.overlays.overlay_host import Overlays
from racer.game.hud.overlays.overlay_input import OverlayInput
from racer.game.hud.panel_set import GAP, PanelSet
from racer.game.hud.panels import running_order
from racer.game.hud.racing_layout import RacingLayout
from racer.game.hud.split_layout import SplitEngineerLayout
from racer.game.hud.workbench.layout import Workbench
from racer.game.preferences.settings import Settings
from racer.game.render.camera import Camera
from racer.race.mode_runner import ModeRunner
from racer.replay.race_source import RaceSource
from racer.session.debugger import Debugger
from racer.session.hud_style import HudStyle

KEYS_SHOWN_S = 1.5
NOTICE_ROOM = 670
"""The width that the widest notice needs, in panel units. Notices shrink to fit a narrower race view."""
SHORT_HEIGHT = 520
"""Height in panel units below which a narrow view has room only for the small drivetrain panel."""
SHORT_NOTICE_SCALE = 0.72
"""Scale factor for notices in a short view, such as a quarter of the window."""


def other_style(style: HudStyle) -> HudStyle:
    """Return the style that the HUD key switches to: "engineer" from "race", otherwise "race"."""
    return "engineer" if style == "race" else "race"


class Hud:
    """One car's HUD. Shapes follow the latest frame, and the panels' text comes from one recent tick."""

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
        self._ticked = self.readings
        """The latest readings whose figures came from the parts that they name.

        They are older than `readings` after a part is swapped while time stands still.
        """
        self._display = display
        self._figures = FigureClock()
        self.figures_time = first["time"]
        """The race time of the tick whose figures are on screen, in seconds."""
        self._worded_time = self.figures_time
        self._mode_text = HeldWorldText()
        self._drawn_frame: Frame | None = None
        self._drawn_layout: object = None
        self.overlays = overlays
        self.code: CodeDock | None = None
        """The code view, if the car's parts can be traced. See `add_code_view`."""
        self.settings = Settings()
        self._mode_runner = mode_runner
        """The runner of the plugin game mode, if any. None in a replay.

        It draws the mode's own HUD panel, and the mode's markings in the world.
        """
        self.control_for = control_for
        """A function that returns the name of the player's key or button for an action.

        It is None unless a person is driving the car.
        """
        self.state = HudState()
        self.covers_top = 0
        """Distance that panels, pace notes or a prompt extend down from the top centre, in pixels."""
        self.covers_bottom = 0
        """Distance that a replay's timeline extends up from the bottom of the view, in pixels."""
        self.covers_sides = 0
        """Distance that panels extend in from the left or right edge, halfway down the view, in pixels."""
        self.corners: list[Rect] = []
        """The screen rectangles of the racing HUD's panels, in pixels. Empty in other HUD styles.

        The camera keeps the road ahead from being hidden behind them.
        """
        self.narrow = False
        """Whether the view is one player's part of a split screen."""
        self._short = False
        self.panels = PanelSet(display)
        self.gaps = running_order.Gaps()
        self._messages = MessageLayer(self.panels, source, car, faults)
        self._last_style = self.style
        self._layouts: dict[HudStyle, HudLayout] = {
            "race": RacingLayout(self.panels, source, car, self.gaps),
            "engineer": SplitEngineerLayout(self.panels, source, car),
        }
        self.workbench = Workbench(self.panels, source, car, overlays)
        self.overlay_input = OverlayInput(overlays, self.panels, lambda: self._shown_readings().frame)

    @property
    def style(self) -> HudStyle:
        """The HUD style that is drawn. It is "engineer" while the garage or the code view is open."""
        shows_code = self.code is not None and self.code.needs_workbench and self.state.style != "off"
        return "engineer" if self.state.garage_size or shows_code else self.state.style

    @property
    def is_docked(self) -> bool:
        """Whether the panels are in the workbench's docks, and not over the race."""
        return self.style == "engineer" and not self.narrow

    def add_code_view(self, debugger: Debugger, faults: Sequence[Fault] = ()) -> CodeDock:
        """Create a code view. It joins the overlays when they are next loaded."""
        self.code = CodeDock(CodeView(debugger, faults, self.overlay_input.show_channel), self.overlays)
        self.workbench.code = self.code
        return self.code

    def arrange(self, viewport: Rect, scale: float) -> Rect:
        """Lay out any docks in `viewport`, and return the rectangle left for the race."""
        self.narrow = viewport != self._display.begin()
        self._short = self.narrow and viewport.height / scale < SHORT_HEIGHT
        style = self.style
        self.overlays.show_defaults = self.settings.drivetrain_panel and not self.narrow and style != "off"
        self.overlays.for_engineer = style == "engineer"
        if style != self._last_style:
            self._last_style = style
            self.panels.clear_cache()
            for layout in (self.workbench, *self._layouts.values()):
                layout.clear_cache()
        return self.workbench.arrange(self._content(), viewport, scale) if self.is_docked else viewport

    def handle(self, event: pygame.event.Event) -> bool:
        """Pass a mouse or text event to the overlays and the docks, and return whether it was used."""
        is_used = self.overlay_input.handle(event)
        if self.code and event.type == pygame.MOUSEMOTION:
            state, at = self.overlay_input.pointed_at()
            self.code.view.point_at(at if state is self.code.state else None)
        if is_used:
            return True
        if not self.is_docked:
            return False
        if channel := self.workbench.clicked_channel(event):
            self.overlay_input.show_channel(channel)
            return True
        return self.workbench.handle(event)

    def draw_docks(self) -> None:
        """Draw the workbench's docks, if it is in use. The viewport must be the whole window."""
        if self.is_docked:
            self.workbench.draw(self._content(), self._display.begin())

    def begin_drawing(self, camera: Camera, scale: float) -> None:
        """Decide whether this screen frame's numbers and words are renewed. Call before `draw_world`."""
        frame = self._shown_readings().frame
        overlays = [(id(each.overlay), *each.picks.items()) for each in self.overlays.turned_on()]
        scrolls = self.workbench.left.scroll, self.workbench.right.scroll
        at_cursor = self.overlays.cursor.frame is not None
        layout = (self.style, self.settings, camera.width, camera.height, scale, overlays, at_cursor, scrolls)
        if layout != self._drawn_layout or at_cursor or self.panels.needs_text:
            self._figures.is_due = True
        chores = self._display.chores
        has_code = self.is_docked and "code" in self.workbench.boxes
        stages = STAGES_WITH_CODE if has_code else STAGES
        self.panels.renew_text = self._figures.take(
            self._display.clock_s, chores.claim_frame, stages if chores.deferred else ()
        )
        self.panels.text_stage = self._figures.stage
        if self.panels.renew_text:
            self._worded_time = frame["time"]
        if self._figures.stage is TextStage.SHOWN:
            self.figures_time = self._worded_time
        self.panels.has_moved = frame is not self._drawn_frame
        self.panels.needs_text = False
        self._drawn_layout = layout
        self._drawn_frame = frame

    def draw_world(self, canvas: Canvas) -> None:
        """Draw in world coordinates: the torque arrows on the car, a mode's marks and the world overlays."""
        readings = self._shown_readings()
        source = self._source
        panels = self.panels
        if self.style == "engineer" and self.settings.drivetrain_panel and readings.drivetrain:
            center_x = source.entrants[self._car].center_x
            draw_car_arrows(
                canvas, readings.drivetrain, readings.frame.car, source.poses[self._car], center_x
            )
        if self._mode_runner and self.style != "off" and self.overlays.cursor.frame is None:
            draw_marks = partial(self._mode_runner.draw, car=self._car, in_world=True)
            self._mode_text.draw(canvas, panels.renew_text, panels.text_stage, draw_marks)
        self.overlays.draw_world(canvas, readings.frame, panels)

    def _shown_readings(self) -> HudReadings:
        """Return the car readings that the HUD's panels should show.

        These are the current readings, unless the player has selected an earlier moment on a graph.
        """
        cursor = self.overlays.cursor.frame
        return self.readings if cursor is None else HudReadings(cursor)

    def _content(self) -> HudContent:
        shown = self._shown_readings()
        return HudContent(
            self._ticked if shown is self.readings else shown,
            shown.frame,
            self.settings,
            self.state.panels,
            self._mode_runner,
            self.control_for,
            self.state.garage_size,
            self.state.timeline_size,
            self.overlays.cursor.frame is not None,
            self._short,
        )

    def with_variables(self, frame: Frame) -> Frame:
        """Return `frame` with a channel for each variable that is being traced."""
        return self.code.view.debugger.with_variables(frame) if self.code else frame

    def observe(self, frame: Frame, stands_still: bool = False) -> None:
        """Take the car's latest frame. If time `stands_still`, the figures become exactly this frame's."""
        frame = self.with_variables(frame)
        self._figures.observe(self.readings.frame, frame, self._display.clock_s)
        if stands_still:
            self._figures.is_due = True
        self.readings = HudReadings(frame)
        ticked = self._ticked.frame
        if frame["time"] != ticked["time"] or frame.parts == ticked.parts:
            self._ticked = self.readings
        self.overlays.observe(frame)
        self._messages.observe(frame)

    def draw(self, camera: Camera, scale: float) -> None:
        """Draw the HUD over a camera's viewport."""
        source = self._source
        panels = self.panels
        style = self.style
        is_docked = self.is_docked
        width, height = camera.width, camera.height
        edge = round(MARGIN * scale)
        panels.begin(scale, name_tags.car_box(source, self._car, camera))
        area = Rect(edge, edge, width - 2 * edge, height - 2 * edge)
        self._messages.begin(area, self._notice_share)
        content = self._content()
        if not is_docked and style in self._layouts:
            self._layouts[style].draw(content, area)
        self.corners = list(panels.taken) if style == "race" else []
        if not is_docked:
            self.overlays.draw_panels(panels, content.overlay_frame, area)
        self._measure_cover(width, height)
        self.covers_bottom = 0
        if self.state.timeline and not is_docked and style != "off":
            panels.taken.append(self.state.timeline)
            self.covers_bottom = height - self.state.timeline.top
        if style != "off" and not self.state.quiet:
            top = max(area.top, self.covers_top + GAP * scale)
            self._messages.draw_notices(content, camera, top, self.state.lap_praise)
            self.covers_top = max(self.covers_top, round(self._messages.pinned_bottom))
        text_scale = self.workbench.scale if is_docked else self._messages.scale
        self._messages.draw_status(self.state, self._key_hints(), text_scale)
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
        if self.is_docked:
            workbench = self.workbench
            return min(workbench.scale, workbench.race_box.width / NOTICE_ROOM) / self.panels.scale
        return SHORT_NOTICE_SCALE if self._short else 1

    def _key_hints(self) -> Panel | None:
        """Return the panel that names the driving controls, while it is due at the start of a race."""
        # In a narrow view, the key hints disappear as soon as the countdown ends.
        until = 0.0 if self.narrow else KEYS_SHOWN_S
        if self.control_for is None or self._source.time >= until:
            return None
        if self.state.quiet or self.state.garage_size or self.style == "off":
            return None
        hints = notices.key_hints(self.control_for, self.narrow)
        return notices.keys_panel(hints, self._messages.scale if self.is_docked else self.panels.scale)

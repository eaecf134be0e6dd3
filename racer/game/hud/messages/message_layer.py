"""Everything that a HUD says over the race: pace notes, prompts, banners, notices and status lines."""

from collections.abc import Sequence
from math import inf

from pygame import Rect

from racer.api import Frame, Palette
from racer.files.faults import Fault
from racer.game.gfx.panel import Panel
from racer.game.hud.hud_layout import HudContent
from racer.game.hud.hud_state import HudState
from racer.game.hud.messages import banners, notices
from racer.game.hud.messages.notice_layout import NoticeLayout, road_ahead
from racer.game.hud.messages.pace_notes import SIGN_HEIGHT, PaceNotes, pace_note_panel
from racer.game.hud.panel_set import GAP, PanelSet
from racer.game.render.camera import Camera
from racer.replay.race_source import RaceSource
from racer.track.pace_notes import Note

PROMPT_OPACITY = 240
FAULT_SHOWN_S = 12.0
SIGN_SCALES = (0.9, 0.7)
"""Scale factors for the sign of the next pace note and for the sign of the note after that."""
SIGNS_PAINTED_AHEAD = 3
SIGNS_LEFT = 110
"""Distance from the middle of the view to the left edge of the first pace note sign, in panel units."""
UNDER_SIGNS = 56
"""How far a banner or notice moves down to clear the pace note signs, in panel units."""
UNDER_NOTHING = 10
"""How far a banner or notice moves down when nothing is shown above it, in panel units.

This applies only at the start of a race, while there is no pace note.
"""


class MessageLayer:
    """Draws the messages of one car's HUD."""

    def __init__(self, panels: PanelSet, source: RaceSource, car: int, faults: Sequence[Fault]) -> None:
        self._panels = panels
        self._source = source
        self._car = car
        self._faults = faults
        self._layout = NoticeLayout(panels)
        self._pace_notes = PaceNotes(source.level)
        self._notes_ahead: list[Note] = []
        self._unpainted_signs: list[tuple[Note, float]] = []
        self._finished_at = inf
        self._faults_seen = 0
        self._fault_time = source.time
        self._share = 1.0
        self.pinned_bottom = 0.0
        """The y of the lower edge of the place that is kept for pace notes or a prompt, in pixels, or 0.

        They never move, so the camera keeps the car and the road below them.
        """

    def observe(self, frame: Frame) -> None:
        """Note the time at which the car finishes, which the finish banner is timed from."""
        self._finished_at = min(self._finished_at, frame["time"]) if frame["finished"] else inf

    def begin(self, area: Rect, share: float) -> None:
        """Start a screen frame, whose messages go inside `area` and are scaled by the factor `share`."""
        self._layout.area = area
        self._share = share
        self.pinned_bottom = 0.0

    @property
    def scale(self) -> float:
        """The messages' pixels per panel unit."""
        return self._panels.scale * self._share

    def draw_notices(self, content: HudContent, camera: Camera, top: float, lap_praise: str) -> None:
        """Draw the activity's prompt panel and the pace notes under it, with any banner or notice below.

        `top` is the y of their top edge, in pixels.
        """
        source = self._source
        layout = self._layout
        scale = self.scale
        frame = content.frame
        wants_notes = content.settings.pace_notes or bool(content.panels_at("prompt"))
        has_notes = wants_notes and not content.panels_at("goal")
        coming = self._pace_notes.coming(frame) if has_notes and frame["time"] > 0 else []
        prompts = [
            self._panels.painted(each.name, each.size, each.draw, self._share, PROMPT_OPACITY)
            for each in content.panels_at("prompt")
        ]
        if prompts:
            width = sum(prompt.image.width for prompt in prompts)
            self.pinned_bottom = layout.pin_row(prompts, layout.area.centerx - width / 2, top).bottom
            top = self.pinned_bottom + GAP * scale
        if has_notes and source.level.route:
            self.pinned_bottom = top + SIGN_HEIGHT * SIGN_SCALES[0] * scale
            if self._panels.renew_text:
                self._paint_signs_ahead(frame)
        if coming:
            signs = [
                pace_note_panel(note, scale * share) for note, share in zip(coming, SIGN_SCALES, strict=False)
            ]
            layout.pin_row(signs, layout.area.centerx - SIGNS_LEFT * scale, top)
        starting = frame["lap"] <= 1 and frame["lap_time"] < banners.GO_S and not coming
        if starting:
            top += UNDER_NOTHING * scale
        else:
            top += UNDER_SIGNS * scale
        rescue = content.control_for("rescue") if content.control_for else ""
        mode_rules = content.mode_runner.mode_rules if content.mode_runner else None
        rescue_cost = mode_rules.rescue_cost if mode_rules else ""
        since_finish_s = max(0.0, frame["time"] - self._finished_at)
        if banner := banners.banner(frame, source, since_finish_s, scale):
            box = layout.claim("banner", banner.panel.image.get_rect(midtop=(layout.area.centerx, top)))
            self._panels.show(banner.panel, box.scale_by(banner.zoom), banner.opacity)
        elif words := notices.notice(frame, source, rescue, rescue_cost, lap_praise):
            road = road_ahead(source.poses[self._car], source.level.route, camera)
            layout.show_notice("notice", notices.notice_panel(*words, scale), top, road)

    def _paint_signs_ahead(self, frame: Frame) -> None:
        """Have the signs of the next few notes painted by chores, since one can take milliseconds."""
        notes = self._pace_notes.next_notes(frame, SIGNS_PAINTED_AHEAD)
        if notes != self._notes_ahead:
            self._notes_ahead = notes
            self._unpainted_signs = [(note, self.scale * share) for note in notes for share in SIGN_SCALES]
            self._panels.display.chores.add(self._paint_next_sign)

    def _paint_next_sign(self) -> bool:
        if self._unpainted_signs:
            pace_note_panel(*self._unpainted_signs.pop(0))
        return bool(self._unpainted_signs)

    def draw_status(self, state: HudState, key_hints: Panel | None, text_scale: float) -> None:
        """Draw any `key_hints`, the latest fault and the status lines, stacked at the bottom.

        The status lines have `text_scale` pixels to the unit, and wrap if the view is too narrow for that.
        """
        time = self._source.time
        faults = self._faults
        if len(faults) != self._faults_seen:
            self._faults_seen = len(faults)
            self._fault_time = time
        stack = {"keys": key_hints} if key_hints else {}
        if faults and (state.quiet or state.keep_faults or time - self._fault_time < FAULT_SHOWN_S):
            stack["fault"] = notices.fault_panel(faults[-1], len(faults) - 1, self.scale)
        area = self._layout.area
        width = area.width / text_scale
        if state.status:
            stack["status"] = notices.status_panel(state.status, text_scale, Palette.GOOD, width)
        if state.controls_note:
            stack["controls"] = notices.status_panel(state.controls_note, text_scale, Palette.TORQUE, width)
        self._layout.show_stack(stack, area.centerx, area.bottom)

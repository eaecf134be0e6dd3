"""A replay's timeline: its seek bar and its buttons."""

from pygame import FRect, Rect

from racer.api import Palette, Point, clamp
from racer.game.app import App
from racer.game.gfx.panel import Panel, ui_scale
from racer.game.gfx.placement import NoticePlace
from racer.game.hud.hud_layout import MARGIN
from racer.game.hud.messages.notices import status_panel
from racer.game.hud.panel_set import GAP
from racer.game.hud.workbench.time_bar import draw_seek_bar
from racer.race.time_format import format_time
from racer.replay.frame_at_time import ReplaySource
from racer.replay.lap_file import shown_end
from racer.replay.replay import Replay

SIZE = (614, 96)
BAR = FRect(18, 44, SIZE[0] - 36, 6)
_BUTTONS = (
    ("enter", "Space", "A", "Pause"),
    ("left", "Left, Right", "Left, Right", "Scrub"),
    ("down", "Down, Up", "Down, Up", "Speed"),
    ("after", "Page Up, Down", "LB, RB", ""),
    ("back", "Esc", "B", "Back"),
)
"""For each button: its menu action, its key, its pad control and its label, unless the screen gives that."""
_MARKS = {"lap": Palette.TEXT, "wall_hit": Palette.BAD, "rescue": Palette.LOCK}


class Timeline:
    """A replay's seek bar and buttons. It marks the laps, wall hits and rescues of the followed car."""

    def __init__(self, app: App, replay: Replay, note: str, page_label: str) -> None:
        """`page_label` says what the Page keys choose."""
        self._page_label = page_label
        self._app = app
        self._replay = replay
        self._end = max(0.0, shown_end(replay))
        self._note = note
        self._panel = Panel(*SIZE, 1.0)
        self._note_place = NoticePlace()
        self._buttons: list[tuple[FRect, str]] = []
        self.origin = (0.0, 0.0)
        self.scale = 1.0

    @property
    def box(self) -> Rect:
        """The timeline's rectangle in the window, as it was last drawn."""
        return self._panel.image.get_rect(topleft=self.origin)

    @staticmethod
    def on_bar(at: Point) -> bool:
        """Whether the point `at`, in the timeline's panel units, is on or close to the seek bar."""
        return BAR.inflate(20, 22).collidepoint(at)

    def time_at(self, x: float) -> float:
        """Return the replay time, in seconds, at position `x` on the seek bar."""
        return self._replay.begins + clamp((x - BAR.x) / BAR.width) * (
            self._replay.ends - self._replay.begins
        )

    def action_at(self, at: Point) -> str:
        """Return the menu action of the button at a position, or "" if there is none."""
        return next((action for box, action in self._buttons if box.collidepoint(at)), "")

    def _x(self, time: float) -> float:
        return BAR.x + BAR.width * clamp(
            (time - self._replay.begins) / max(1e-6, self._replay.ends - self._replay.begins)
        )

    def place(self, docked: Rect | None) -> None:
        """Fit the timeline to its rectangle in the workbench. With None, put it at the bottom."""
        if docked:
            self.scale = docked.width / SIZE[0]
            self.origin = docked.topleft
            return
        window = self._app.display.begin()
        self.scale = ui_scale(window.width, window.height)
        self.origin = (
            window.centerx - SIZE[0] * self.scale / 2,
            window.height - (MARGIN + SIZE[1]) * self.scale,
        )

    def draw(
        self, playback: ReplaySource, car: int, speed: float, playing: bool, car_box: Rect, shown_time: float
    ) -> None:
        """Draw the timeline for the car at index `car`, with the replay's note above it, if any.

        The note is moved if it would cover `car_box`, the car's rectangle on the screen. `shown_time` is the
        race time that the HUD's figures are from, in seconds.
        """
        window = self._app.display.begin()
        scale = self.scale
        if self._panel.scale != scale:
            self._panel = Panel(*SIZE, scale)
        panel = self._panel
        entrant = playback.entrants[car]
        x = self._x(playback.time if playing else shown_time)
        panel.clear()
        panel.text((18, 21), "REPLAY", Palette.TORQUE, 15)
        who = f"P{playback.poses[car].position:.0f}  {entrant.name}  ·  {entrant.car_label}"
        panel.text((92, 21), panel.fit(who, 14, 270), size=14)
        panel.text((440, 21), f"{speed:g} ×" if playing else "Paused", Palette.LOCK, 15, "right")
        panel.text(
            (BAR.right, 21),
            f"{format_time(clamp(shown_time, 0.0, self._end))} / {format_time(self._end)}",
            size=15,
            align="right",
        )
        draw_seek_bar(panel, BAR, BAR.x, x)
        for event in self._replay.events:
            if event.car == car and event.kind in _MARKS:
                panel.rect((self._x(event.time) - 1, BAR.y - 4, 2, BAR.height + 8), _MARKS[event.kind])
        left = 18.0
        self._buttons = []
        for action, key, button, meaning in _BUTTONS:
            control = self._app.input.menu_label(action, key, button)
            meaning = meaning or self._page_label
            meaning = "Play" if action == "enter" and not playing else meaning
            width = max(22.0, panel.measure(control, 11) + 12)
            panel.chip((left, 67, width, 18), control, Palette.DIM)
            panel.text((left + width + 5, 76), meaning, size=12)
            self._buttons.append((FRect(left, 62, width + 46, 28), action))
            left += width + 52
        panel.show(self._app.display, *self.origin)
        if self._note:
            note = status_panel(self._note, scale, Palette.LOCK)
            top = self.origin[1] - GAP * scale - note.image.height
            home = note.image.get_rect(midtop=(self.box.centerx, top))
            area = window.inflate(-2 * MARGIN, -2 * MARGIN)
            note.show(self._app.display, *self._note_place.choose(home, area, [car_box], [self.box]).topleft)

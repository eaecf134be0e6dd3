"""The comparison screen's own panels: which laps are compared, and the table of corners."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import FRect

from racer.api import Canvas, Color, Frame, Overlay, Palette, Point, clamp
from racer.game.hud.overlays.time_cursor import LAP_DISTANCE
from racer.game.hud.workbench.dock import COLUMN_WIDTH
from racer.game.playback.lap_pair import LapPair
from racer.race.time_format import format_gap, format_time, rounded_time, time_gap
from racer.replay.lap_comparison import ComparedCorner

A_COLOR = Palette.TORQUE
B_COLOR = Palette.LOCK
MAX_ROWS = 13
_EDGE = 10
_RIGHT = COLUMN_WIDTH - _EDGE
_NAME_LETTERS = 36
_HEADING_HEIGHT = 22
_ROW_HEIGHT = 27
_SPEED_COLUMNS = {"ENTRY": 160, "SLOWEST": 214, "EXIT": 254}
"""The x of the right end of each column of speeds, by its heading."""
_GAP_BAR_WIDTH = 56
_ROW_COLOR = (36, 43, 56)


class PanelButton(NamedTuple):
    """A button: the name of its key or pad control, what it does, and whether it is switched on."""

    control: str
    label: str
    press: Callable[[], object]
    is_on: bool = False


def _gap_color(delta_s: float) -> Color:
    if rounded_time(delta_s) == 0:
        return Palette.DIM
    return Palette.BAD if delta_s > 0 else Palette.GOOD


class LapsPanel(Overlay):
    """Names the two laps, with their times, over a row of the `buttons` that the screen supplies."""

    title = "Laps"
    key = "8"
    size = (COLUMN_WIDTH, 106)

    def __init__(self, pair: LapPair, buttons: Callable[[], Sequence[PanelButton]]) -> None:
        self._pair = pair
        self._buttons = buttons

    def _placed_buttons(self) -> list[tuple[FRect, PanelButton]]:
        buttons = self._buttons()
        width = (_RIGHT - _EDGE + 4) / len(buttons)
        return [(FRect(_EDGE + n * width, 70, width - 4, 30), button) for n, button in enumerate(buttons)]

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        pair = self._pair
        for y, letter, color, (name, lap) in ((15, "A", A_COLOR, pair.a), (36, "B", B_COLOR, pair.b)):
            words = f"{name}  ·  {lap.entrant.car_label}"
            if len(words) > _NAME_LETTERS:
                words = name if len(name) <= _NAME_LETTERS else "…" + name[1 - _NAME_LETTERS :]
            canvas.rect((_EDGE, y - 9, 18, 18), color, 4)
            canvas.text((_EDGE + 9, y), letter, Palette.PANEL, 12, "center")
            canvas.text((_EDGE + 25, y), words, size=12)
            canvas.text((_RIGHT, y), format_time(lap.time), color, 14, "right")
        delta_s = time_gap(pair.a.lap.time, pair.b.lap.time)
        note = "Both enter this corner together" if pair.looped else "A is the car, and B the blue ghost"
        canvas.text((_EDGE + 25, 57), note, Palette.DIM, 11)
        verdict = f"A is {abs(delta_s):.2f} s {'slower' if delta_s > 0 else 'quicker'}"
        canvas.text((_RIGHT, 57), verdict if delta_s else "The same time", _gap_color(delta_s), 12, "right")
        for box, button in self._placed_buttons():
            label_color = Palette.PANEL if button.is_on else Palette.TEXT
            control_color = Palette.PANEL if button.is_on else Palette.DIM
            canvas.rect((*box,), Palette.TORQUE if button.is_on else _ROW_COLOR, 4)
            canvas.text((box.centerx, box.y + 9), button.label, label_color, 11, "center")
            canvas.text((box.centerx, box.y + 22), button.control, control_color, 10, "center")

    def on_click(self, at: Point) -> bool:
        for box, button in self._placed_buttons():
            if box.collidepoint(at):
                button.press()
        return True


class CornerTable(Overlay):
    """The table of corners, which follows the cursor. `choose` is called with a clicked corner's index."""

    title = "Corners"
    key = "9"

    def __init__(self, pair: LapPair, choose: Callable[[int], object]) -> None:
        self._pair = pair
        self._corners = pair.comparison.corners
        self._largest_gap_s = max([0.1, *(abs(corner.delta_s) for corner in self._corners)])
        self._choose = choose
        self._rows = min(MAX_ROWS, len(self._corners))
        self._top = 0
        self._current = 0
        self.size = (COLUMN_WIDTH, _HEADING_HEIGHT + self._rows * _ROW_HEIGHT + 4)

    def _scroll_to(self, top: int) -> None:
        self._top = int(clamp(top, 0, len(self._corners) - self._rows))

    def _row_boxes(self) -> dict[int, FRect]:
        """Return the box of each row in view, by its corner's index."""
        return {
            self._top + row: FRect(4, _HEADING_HEIGHT + row * _ROW_HEIGHT, COLUMN_WIDTH - 10, _ROW_HEIGHT)
            for row in range(self._rows)
        }

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        current = self._pair.comparison.corner_index(frame[LAP_DISTANCE])
        if current != self._current:
            self._current = current
            self._scroll_to(int(clamp(self._top, current - self._rows + 1, current)))
        canvas.text((_EDGE, 12), f"CORNER, {self._pair.speed_unit[0]}", Palette.DIM, 10)
        for heading, x in (*_SPEED_COLUMNS.items(), ("A LOSES, s", _RIGHT)):
            canvas.text((x, 12), heading, Palette.DIM, 10, "right")
        for index, box in self._row_boxes().items():
            if index == current:
                canvas.rect((*box,), _ROW_COLOR, 4)
            self._draw_row(canvas, self._corners[index], box)
        if self._rows < len(self._corners):
            step = self._rows * _ROW_HEIGHT / len(self._corners)
            canvas.rect(
                (COLUMN_WIDTH - 5, _HEADING_HEIGHT + self._top * step, 3, self._rows * step), Palette.DIM
            )

    def _draw_row(self, canvas: Canvas, corner: ComparedCorner, box: FRect) -> None:
        section = corner.section
        is_looped = self._pair.looped == (section.from_m, section.to_m)
        has_mishap = corner.a.mishap_words or corner.b.mishap_words
        name_y = box.y + 8 if has_mishap else box.centery
        canvas.text((_EDGE, name_y), section.name, Palette.TORQUE if is_looped else Palette.TEXT, 12)
        _, per_mps = self._pair.speed_unit
        note_x = _EDGE
        for letter, driven, color, y in (("A", corner.a, A_COLOR, 8), ("B", corner.b, B_COLOR, 20)):
            for x, speed in zip(_SPEED_COLUMNS.values(), driven.speeds, strict=True):
                canvas.text((x, box.y + y), f"{per_mps * speed:.0f}", color, 11, "right")
            if words := driven.mishap_words:
                canvas.text((note_x, box.y + 20), f"{letter}: {words[0]}", color, 10)
                note_x += 54
        color = _gap_color(corner.delta_s)
        canvas.text((_RIGHT, box.y + 10), format_gap(corner.delta_s), color, 13, "right")
        width = _GAP_BAR_WIDTH * abs(corner.delta_s) / self._largest_gap_s
        canvas.rect((_RIGHT - width, box.y + 20, width, 3), color)

    def on_click(self, at: Point) -> bool:
        for index, box in self._row_boxes().items():
            if box.collidepoint(at):
                self._choose(index)
        return True

    def on_wheel(self, at: Point, notches: int) -> bool:
        before = self._top
        self._scroll_to(before - notches)
        return self._top != before

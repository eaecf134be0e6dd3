"""Draws the rows of the code view, and finds what is under the pointer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from pygame import FRect

from racer.api import Color, Palette, Point
from racer.debugging.part_source import PartSource, Reference, Statement
from racer.debugging.tick_trace import TickTrace
from racer.debugging.trace_text import input_texts, result_text
from racer.game.gfx.font import render_code
from racer.game.gfx.panel import Panel
from racer.game.hud.code.listing import ListingRow, shortened, wrapped
from racer.game.hud.code.syntax import colors_of

TEXT_SIZE = 13
ROW_HEIGHT = 15
GUTTER = 38
"""The width of the line numbers and the breakpoints' dots, in panel units."""
_RIGHT_MARGIN = 10
_PIECE_COLUMNS = 8
"""The number of characters in each piece of a changing line. It is even, so pieces are whole pixels wide."""
_LIT = (24, 52, 68)
_FAILED = (96, 30, 34)
_UNLIT_ALPHA = 150
"""The opacity of code that did not run in the tick, from 0 to 255."""


@dataclass(frozen=True)
class CodeScene:
    """What the code view shows: a part's files, and one tick of it."""

    sources: tuple[PartSource, ...]
    trace: TickTrace | None
    failing: tuple[PartSource, int] | None = None
    """The file and the line of a fault."""
    has_breakpoint: Callable[[Statement], bool] = lambda statement: False
    is_waiting: Callable[[Statement], bool] = lambda statement: False
    has_never_run: Callable[[Statement], bool] = lambda statement: False


def _pixels(panel: Panel) -> int:
    return round(TEXT_SIZE * panel.scale)


def character_width(panel: Panel) -> float:
    """Return the width of a character of code on a panel, in panel units."""
    return _pixels(panel) / 2 / panel.scale


def draw_code(panel: Panel, at: Point, spans: Sequence[tuple[str, Color]], alpha: int = 255) -> None:
    """Draw coloured pieces of text in the code font, from the left end and middle height `at`."""
    if any(text for text, _ in spans):
        image = render_code(tuple(spans), _pixels(panel), alpha)
        panel.stamp(image, (round(at[0] * panel.scale), round(at[1] * panel.scale - image.height / 2)))


def draw_changing_line(panel: Panel, at: Point, text: str, color: Color) -> None:
    """Draw a line of values like `draw_code`, but in pieces, so that only those that change are rendered."""
    for start in range(0, len(text), _PIECE_COLUMNS):
        x = at[0] + start * character_width(panel)
        draw_code(panel, (x, at[1]), [(text[start : start + _PIECE_COLUMNS], color)])


@lru_cache(maxsize=500)
def _spans_of(source: PartSource, line: int, start: int, end: int) -> list[tuple[str, Color]]:
    """Return the columns from `start` to `end` of a line, as pieces of text of one colour each."""
    text = source.lines[line - 1][start:end]
    colors = colors_of(source)[line - 1][start:end]
    runs = groupby(zip(text, colors, strict=True), key=lambda pair: pair[1])
    return [("".join(character for character, _ in run), color) for color, run in runs]


def _column_x(panel: Panel, left: float, column: float) -> float:
    return left + GUTTER + column * character_width(panel)


def _draw_light(panel: Panel, left: float, width: float, y: float, has_failed: bool) -> None:
    """Light a row that ran or failed."""
    top = y - ROW_HEIGHT / 2
    # One more unit of height closes the seams that rounding would leave between rows.
    panel.rect((left, top, width, ROW_HEIGHT + 1), _FAILED if has_failed else _LIT)
    panel.rect((left, top, 2, ROW_HEIGHT + 1), Palette.BAD if has_failed else Palette.LOCK)


def _draw_source(panel: Panel, row: ListingRow, left: float, y: float, alpha: int) -> None:
    if row.is_first:
        number = str(row.line)
        draw_code(panel, (_column_x(panel, left, -len(number)) - 6, y), [(number, Palette.DIM)], alpha)
    spans = _spans_of(row.source, row.line, row.start, row.end)
    draw_code(panel, (_column_x(panel, left, row.indent), y), spans, alpha)


class ListingPainter:
    """The rows in view, in the rectangle `box` of a panel."""

    def __init__(self, panel: Panel, box: FRect) -> None:
        self._panel = panel
        self.box = box
        self._character = character_width(panel)
        self.columns = int((box.width - GUTTER - _RIGHT_MARGIN) / self._character)
        self.capacity = max(1, int(box.height / ROW_HEIGHT))
        """The number of rows that fit."""
        self._rows: Sequence[ListingRow] = ()

    def _x(self, column: float) -> float:
        return _column_x(self._panel, self.box.left, column)

    def row_at(self, at: Point | None) -> ListingRow | None:
        """Return the row at a point of the panel, if there is one."""
        if at is None or not self.box.collidepoint(at):
            return None
        index = int((at[1] - self.box.top) / ROW_HEIGHT)
        return self._rows[index] if index < len(self._rows) else None

    def column_at(self, row: ListingRow, x: float) -> int:
        """Return the column of the row's line that is at `x`. It is outside the row's own if `x` is."""
        return row.start - row.indent + int((x - self._x(0)) // self._character)

    def reference_at(self, at: Point | None) -> Reference | None:
        """Return the variable at a point of the panel. A result counts as the variable that it was set to."""
        row = self.row_at(at)
        if at is None or row is None or row.statement is None or row.kind != "code":
            return None
        column = self.column_at(row, at[0])
        statement = row.statement
        if row.has_result and statement.sets and at[0] > self._x(self.columns - 8):
            return statement.sets[0]
        on_line = (each for each in (*statement.sets, *statement.reads) if each.line == row.line)
        return next(
            (each for each in on_line if max(each.start, row.start) <= column < min(each.end, row.end)), None
        )

    def draw(self, rows: Sequence[ListingRow], scene: CodeScene, pointer: Point | None) -> None:
        """Draw `rows` from the top of the box, and underline the variable under the `pointer`."""
        self._rows = rows
        pointed = self.reference_at(pointer)
        for index, row in enumerate(rows):
            y = self.box.top + (index + 0.5) * ROW_HEIGHT
            if row.kind == "file":
                self._panel.rect((self.box.left, y - 7, self.box.width - 6, 14), Palette.TRACK)
                draw_code(self._panel, (self._x(0), y), [(Path(row.source.path).name, Palette.TEXT)])
                continue
            is_lit = self._draw_background(row, y, scene)
            if row.kind == "code":
                self._draw_code_row(row, y, scene, is_lit)
            if scene.trace and row.statement:
                self._draw_values(row, row.statement, y, scene, scene.trace)
            if pointed and row is self.row_at(pointer):
                self._underline(row, pointed, y)

    def _draw_background(self, row: ListingRow, y: float, scene: CodeScene) -> bool:
        """Light a row that ran or failed, and return whether it did either."""
        lines = row.statement.lines if row.statement else [row.line]
        has_failed = (
            scene.failing is not None and scene.failing[0] is row.source and scene.failing[1] in lines
        )
        has_run = scene.trace is not None and row.statement in scene.trace.steps
        if has_failed or has_run:
            self._panel.reuse(_draw_light, self.box.left, self.box.width - 6, y, has_failed)
        return has_failed or has_run

    def _draw_code_row(self, row: ListingRow, y: float, scene: CodeScene, is_lit: bool) -> None:
        statement = row.statement
        alpha = 255 if is_lit or scene.trace is None or statement is None else _UNLIT_ALPHA
        self._panel.reuse(_draw_source, row, self.box.left, y, alpha)
        if (
            row.is_first
            and statement
            and row.line == statement.lines.start
            and scene.has_breakpoint(statement)
        ):
            ring = 1.5 if scene.is_waiting(statement) else 0.0
            self._panel.circle((self.box.left + 9, y), 5, Palette.BAD, ring)

    def _draw_values(
        self, row: ListingRow, statement: Statement, y: float, scene: CodeScene, trace: TickTrace
    ) -> None:
        room = self.columns - row.indent
        if row.kind == "code":
            if not row.has_result:
                return
            text = result_text(trace, statement)
            color = {"True": Palette.GOOD, "False": Palette.TORQUE}.get(text, Palette.LOCK)
            if statement.opens_branch and scene.has_never_run(statement):
                text = "never ran"
                color = Palette.BAD
            text = shortened(text, room - (row.end - row.start) - 1)
            draw_code(self._panel, (self._x(self.columns - len(text)), y), [(text, color)])
        elif row.kind == "results":
            text = wrapped(result_text(trace, statement).split(", "), room, row.end)[row.start]
            draw_code(self._panel, (self._x(self.columns - len(text)), y), [(text, Palette.LOCK)])
        else:
            text = wrapped(input_texts(trace, statement), room, row.end)[row.start]
            draw_code(self._panel, (self._x(row.indent), y), [(text, Palette.TORQUE)], 220)

    def _underline(self, row: ListingRow, reference: Reference, y: float) -> None:
        start, end = max(reference.start, row.start), min(reference.end, row.end)
        if reference.line == row.line and start < end:
            left = self._x(row.indent + start - row.start)
            self._panel.rect((left, y + 6.5, (end - start) * self._character, 1), Palette.TEXT)

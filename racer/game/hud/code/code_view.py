"""The panel that shows a fitted part's code as it runs."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import cast

from pygame import FRect

from racer.api import Canvas, Frame, Overlay, Palette, Point, clamp
from racer.debugging.failure import Failure
from racer.debugging.part_log import source_of_part
from racer.debugging.part_source import Reference, Statement, parsed_source
from racer.debugging.tick_trace import TickTrace
from racer.debugging.trace_text import command_texts, input_texts, named_values, result_text
from racer.files.faults import Fault
from racer.game.gfx.panel import Panel
from racer.game.hud.code.condition_field import HEIGHT as FIELD_HEIGHT
from racer.game.hud.code.condition_field import ConditionField
from racer.game.hud.code.listing import ListingRow, rows_of, wrapped
from racer.game.hud.code.listing_painter import (
    ROW_HEIGHT,
    CodeScene,
    ListingPainter,
    character_width,
    draw_changing_line,
)
from racer.game.preferences.bindings import CODE_KEY
from racer.session.debugger import Debugger, variable_channel

_EDGE = 8
_TAB_HEIGHT = 22
_LABEL_WIDTH = 66
_FOOTER_HEIGHT = 4 * ROW_HEIGHT + FIELD_HEIGHT + 14
_WHEEL_ROWS = 3
_FIRST_POSITIONS = ("center", "chassis", "rear", "front")
"""The positions that are most worth watching, in order. The first that a car has is shown at the start."""
_HINT = "Click a variable to graph it, or a line number to stop there."


class CodeView(Overlay):
    """Shows the source of one of the car's parts, with the lines that ran in the tick on screen.

    `faults` is the race's list of unfixed faults. The newest that is in a Python file is shown instead of the
    running part, until the player picks a part. `graph` shows a channel on the graphs.
    """

    title = "Code"
    key = CODE_KEY

    def __init__(self, debugger: Debugger, faults: Sequence[Fault], graph: Callable[[str], object]) -> None:
        self.debugger = debugger
        self._faults = faults
        self._graph = graph
        self._field = ConditionField(debugger)
        self._pointer: Point | None = None
        self.frame = Frame({})
        """The frame that was drawn last."""
        self.is_stale = False
        """Whether the mouse has changed what should be drawn."""
        self.fixed_part = ""
        """The only position on offer, when the traces have been made beforehand."""
        self._scene = CodeScene((), None)
        self._painter: ListingPainter | None = None
        self._rows: list[ListingRow] = []
        self._top = 0
        self._scrolled_for: object = None
        self._buttons: list[tuple[FRect, Callable[[], object]]] = []
        self._fault: Failure | None = None
        self._last_fault: Fault | None = None

    def options(self, frame: Frame) -> Mapping[str, Sequence[str]]:
        first = [
            position for position in (self.debugger.position, *_FIRST_POSITIONS) if position in frame.parts
        ]
        positions = [self.fixed_part] if self.fixed_part else list(dict.fromkeys([*first, *frame.parts]))
        return {"part": positions, "inputs": ["hidden", "shown"]}

    def take_new_fault(self) -> bool:
        """Show the newest fault that has a line of Python, and return whether it has only just happened."""
        fault = next((each for each in reversed(self._faults) if each.file.endswith(".py")), None)
        if fault is self._last_fault:
            return False
        self._last_fault = fault
        self._fault = None
        failure = self.debugger.failure
        if fault and failure and failure.fault == fault:
            self._fault = failure
        elif fault:
            with suppress(OSError):
                text = Path(fault.file).read_text(encoding="utf-8-sig", errors="replace")
                source = parsed_source(fault.file, text)
                self._fault = Failure(fault, source, fault.line, None)
        return self._fault is not None

    @property
    def _position(self) -> str:
        return self.chosen["part"]

    def _scene_at(self, frame: Frame) -> CodeScene:
        if fault := self._fault:
            sources = [*(fault.trace.sources if fault.trace else ()), fault.source]
            return CodeScene(tuple(dict.fromkeys(sources)), fault.trace, (fault.source, fault.line))
        log = self.debugger.logs.get(self._position)
        trace = log.at(frame["time"]) if log else None
        has_breakpoint = partial(self.debugger.breakpoints.has, self._position)
        is_waiting = partial(self.debugger.breakpoints.is_waiting, self._position)
        if log and log.sources and (trace is None or set(trace.sources) <= set(log.sources)):
            return CodeScene(tuple(log.sources), trace, None, has_breakpoint, is_waiting, log.has_never_run)
        if trace and trace.sources:
            # The cursor is at a time before the part was reloaded.
            return CodeScene(tuple(trace.sources), trace, None, has_breakpoint)
        source = source_of_part(frame.parts[self._position].cls)
        return CodeScene((source,), None, None, has_breakpoint)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        panel = cast(Panel, canvas)
        self.frame = frame
        self.is_stale = False
        self._buttons = []
        scene = self._scene_at(frame)
        self._scene = scene
        top = self._draw_heading(panel, self._draw_tabs(panel, frame))
        painter = ListingPainter(panel, FRect(0, top, panel.width, panel.height - top - _FOOTER_HEIGHT))
        self._painter = painter
        failing = scene.failing[0].statement_at.get(scene.failing[1]) if scene.failing else None
        self._rows = rows_of(scene.sources, painter.columns, self.chosen["inputs"] == "shown", failing)
        self._scroll_to_start(painter.capacity)
        self.scroll(0)
        painter.draw(self._rows[self._top : self._top + painter.capacity], scene, self._pointer)
        box = painter.box
        panel.scrollbar((box.right - 5, box.top, 3, box.height), self._top, painter.capacity, len(self._rows))
        self._draw_footer(panel, box.bottom + 4, painter.row_at(self._pointer))

    def _draw_tabs(self, panel: Panel, frame: Frame) -> float:
        """Draw a button for each part, and return the y under them."""
        x, y = float(_EDGE), 6.0
        for position in self.options(frame)["part"]:
            width = panel.measure(position, 11) + 14
            if x + width > panel.width - _EDGE:
                x, y = _EDGE, y + _TAB_HEIGHT
            is_chosen = position == self._position and self._fault is None
            self._button(
                panel, FRect(x, y, width, 18), position, is_chosen, partial(self._choose_part, position)
            )
            x += width + 4
        return y + _TAB_HEIGHT

    def _button(self, panel: Panel, box: FRect, label: str, is_lit: bool, act: Callable[[], object]) -> None:
        panel.chip((*box,), label, Palette.LOCK, is_lit)
        self._buttons.append((box, act))

    def _draw_heading(self, panel: Panel, top: float) -> float:
        """Draw the part's name and file, and any fault's message. Return the y under them."""
        scene = self._scene
        inputs = FRect(panel.width - _EDGE - 84, top + 1, 84, 18)
        self._button(panel, inputs, "Show inputs", self.chosen["inputs"] == "shown", self._switch_inputs)
        part = scene.trace.part if scene.trace else self.frame.parts[self._position].id
        name = Path(scene.sources[0].path).name
        when = f"tick at {self.frame['time']:.3f} s"
        if fault := self._fault:
            part = fault.fault.part
            name = Path(fault.source.path).name
            when = f"failed at line {fault.line}"
        elif scene.trace is None:
            when = "this tick was not traced"
        elif self.debugger.is_outdated(self._position, scene.trace):
            when = f"before your save, at {self.frame['time']:.3f} s"
        panel.text((_EDGE, top + 10), panel.fit(f"{part}  ·  {name}  ·  {when}", 13, inputs.left - 2 * _EDGE))
        if fault is None:
            return top + 24
        panel.paragraph((_EDGE, top + 30), fault.fault.message, panel.width - 2 * _EDGE, Palette.BAD, 13, 3)
        return top + 78

    def _draw_footer(self, panel: Panel, top: float, pointed: ListingRow | None) -> None:
        trace = self._scene.trace
        panel.line((_EDGE, top), (panel.width - _EDGE, top), Palette.TRACK)
        columns = int((panel.width - _LABEL_WIDTH - 2 * _EDGE) / character_width(panel))
        label, details = self._details(trace, pointed.statement if pointed else None)
        sections = (
            ("Command", command_texts(trace) if trace else [], Palette.TEXT),
            (label, details, Palette.DIM),
        )
        y = top + 3 + ROW_HEIGHT / 2
        for title, items, color in sections:
            panel.text((_EDGE, y), title, Palette.DIM, 12)
            for line in wrapped(items, columns, 2):
                draw_changing_line(panel, (_EDGE + _LABEL_WIDTH, y), line, color)
                y += ROW_HEIGHT
        box = FRect(_EDGE, panel.height - FIELD_HEIGHT - 3, panel.width - 2 * _EDGE, FIELD_HEIGHT)
        self._field.draw(panel, box, _LABEL_WIDTH)
        self._buttons.append((box, self._begin_typing))

    def _details(self, trace: TickTrace | None, statement: Statement | None) -> tuple[str, list[str]]:
        """Return the label and the items of the footer's second section, for the statement pointed at."""
        if self._field.problem:
            return "Problem", re.split(r"[;,] ", self._field.problem)
        if trace is None and self._fault:
            return "", []
        if trace is None:
            return "", ["This part was not being watched in this tick", "so step or drive on."]
        if statement:
            items = input_texts(trace, statement)
            if result := result_text(trace, statement):
                items.insert(0, f"gave {result}")
            log = self.debugger.logs.get(self._position)
            if log and log.ticks and self._fault is None:
                items.append(f"ran in {log.runs[statement]} of {log.ticks} ticks")
            return f"Line {statement.lines.start}", items
        if trace.is_cut:
            return "", ["The part ran too many lines, so its last ones were not traced."]
        variables = [pair for pair in trace.variables.items() if self._fault or pair[0].startswith("self.")]
        state = named_values([pair for pair in variables if pair[0] != "self.mode"])
        return ("Values" if self._fault else "State", state) if state else ("", [_HINT])

    def _scroll_to_start(self, capacity: int) -> None:
        """Scroll to a fault's line or to the part's `update`, when either first comes into the view."""
        scene = self._scene
        subject = (scene.failing or self._position, self.chosen["inputs"])
        if subject == self._scrolled_for:
            return
        self._scrolled_for = subject
        if scene.failing:
            rows = enumerate(self._rows)
            self._top = (
                next((n for n, row in rows if (row.source, row.line) == scene.failing), 0) - capacity // 2
            )
        elif not self._scroll_to_function("update"):
            self._top = 0

    def _scroll_to_function(self, name: str) -> bool:
        for index, row in enumerate(self._rows):
            if row.statement and row.statement.kind == "def" and row.statement.function == name:
                self._top = index
                return True
        return False

    def scroll(self, rows: int) -> bool:
        """Scroll down by a number of rows, or up if it is negative. Return whether anything moved."""
        before = self._top
        capacity = self._painter.capacity if self._painter else 0
        self._top = int(clamp(before + rows, 0, max(0, len(self._rows) - capacity)))
        self.is_stale = self.is_stale or self._top != before
        return self._top != before

    def _choose_part(self, position: str) -> None:
        self.chosen = {**self.chosen, "part": position}
        self._fault = None

    def _switch_inputs(self) -> None:
        self.chosen = {**self.chosen, "inputs": "hidden" if self.chosen["inputs"] == "shown" else "shown"}

    def _begin_typing(self) -> None:
        self._field.begin()
        self.takes_keys = True

    def point_at(self, at: Point | None) -> None:
        """Note where the mouse is over the panel, or None if it is elsewhere."""
        self.is_stale = self.is_stale or at != self._pointer
        self._pointer = at

    def on_key(self, key: str) -> None:
        self.takes_keys = self._field.edit(key)

    def on_wheel(self, at: Point, notches: int) -> bool:
        return self.scroll(-_WHEEL_ROWS * notches)

    def on_click(self, at: Point) -> bool:
        for box, act in self._buttons:
            if box.collidepoint(at):
                act()
                return True
        painter = self._painter
        row = painter.row_at(at) if painter else None
        if painter is None or row is None or row.statement is None or row.kind != "code" or self._fault:
            return True
        if reference := painter.reference_at(at):
            self._graph_variable(row.statement, reference)
        elif not self._scroll_to_function(_called_name(row, painter.column_at(row, at[0]))):
            self.debugger.breakpoints.toggle(self._position, row.statement)
        return True

    def _graph_variable(self, statement: Statement, reference: Reference) -> None:
        if trace := self._scene.trace:
            channel = variable_channel(self._position, trace.variable_name(statement, reference))
            if channel in self.frame:
                self._graph(channel)
                return
        self._field.problem = f"{reference.text} has had no number to graph"


def _called_name(row: ListingRow, column: int) -> str:
    """Return the name of the function whose call is at a column of a row, or ""."""
    if (
        row.kind != "code"
        or not row.start <= column < row.end
        or (row.statement and row.statement.kind == "def")
    ):
        return ""
    calls = re.finditer(r"(\w+)\(", row.source.lines[row.line - 1])
    return next((call[1] for call in calls if call.start() <= column < call.end()), "")

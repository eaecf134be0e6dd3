"""The code view's field in which a breakpoint's condition is typed."""

from pygame import FRect

from racer.api import Palette
from racer.debugging.condition import MAX_LENGTH
from racer.files.errors import InputError
from racer.game.gfx.panel import Panel
from racer.game.hud.code.listing_painter import character_width, draw_code
from racer.session.debugger import Debugger

HEIGHT = 20
_EXAMPLE = "click and type, such as: speed > 20 and center.lock < 0.1"


class ConditionField:
    """Edits a debugger's condition. Enter sets it, or removes it if the field is empty."""

    def __init__(self, debugger: Debugger) -> None:
        self._debugger = debugger
        self._typed: str | None = None
        self.problem = ""
        """What is wrong with the text that was last entered."""

    @property
    def _condition(self) -> str:
        condition = self._debugger.breakpoints.condition
        return condition.text if condition else ""

    def begin(self) -> None:
        """Start editing, unless that has begun already."""
        if self._typed is None:
            self._typed = self._condition

    def edit(self, key: str) -> bool:
        """Take a key as `Overlay.on_key` names it, and return whether editing goes on."""
        typed = self._typed or ""
        self.problem = ""
        if key == "escape":
            self._typed = None
        elif key == "enter":
            self._enter(typed)
        elif key == "backspace":
            self._typed = typed[:-1]
        elif len(key) == 1:
            self._typed = (typed + key)[:MAX_LENGTH]
        return self._typed is not None

    def _enter(self, text: str) -> None:
        try:
            if text.strip():
                self._debugger.set_condition(text)
            else:
                self._debugger.breakpoints.condition = None
            self._typed = None
        except InputError as error:
            self.problem = error.problem

    def draw(self, panel: Panel, box: FRect, label_width: float) -> None:
        """Draw the field in `box`, after a label that takes `label_width` panel units."""
        field = FRect(box.left + label_width - 4, box.top, box.width - label_width + 4, box.height)
        panel.text(box.midleft, "Stop when", Palette.DIM, 12)
        panel.rect((*field,), (30, 36, 48) if self._typed is None else Palette.TRACK, 4)
        columns = int((field.width - 8) / character_width(panel))
        at = field.left + 4, field.centery
        if self._typed is not None:
            draw_code(panel, at, [(f"{self._typed}_"[-columns:], Palette.TEXT)])
        elif self._condition:
            draw_code(panel, at, [(self._condition[:columns], Palette.TEXT)])
        else:
            draw_code(panel, at, [(_EXAMPLE[:columns].removesuffix(" <"), Palette.DIM)], 150)

"""The side panel: the level's rows, then those of what is selected."""

import pygame
from pygame import FRect

from racer.api import Palette, Point
from racer.files.errors import printable
from racer.game.editor.model.editor_state import EditorState
from racer.game.editor.panels.properties import Properties
from racer.game.editor.panels.rows import TextItem
from racer.game.gfx.panel import Panel
from racer.game.ui.menu import VALUE_SHARE, Menu, MenuItem

WIDTH = 312
ROW = 29
HEADING = 36
_VALUE_WIDTH = 58
"""The end of a slider's row, where a click types its value."""
_NONE = -1


class Sidebar:
    """The side panel's two menus, and the typing of values into them. At most one row has the focus."""

    def __init__(self, state: EditorState) -> None:
        self._state, self._properties = state, Properties(state)
        self.heading = ""
        self.menus = Menu(self._properties.level, ROW), Menu(self._selection, ROW)
        self.typing: TextItem | None = None
        self.typed = ""
        self._untouched = False
        self._shown: tuple[object, object] = (None, None)
        self._sliding: Menu | None = None
        self.blur()

    def _selection(self) -> list[MenuItem]:
        self.heading, items = self._properties.selection()
        return items

    @property
    def focus(self) -> Menu | None:
        """The menu that has the focus."""
        return next((menu for menu in self.menus if menu.chosen != _NONE), None)

    @property
    def cache_key(self) -> object:
        """A value that changes when it needs repainting, apart from changes to the draft."""
        return [menu.chosen for menu in self.menus], self.typing is None, self.typed, self._untouched

    @property
    def sliding(self) -> bool:
        """Whether a slider is being dragged."""
        return self._sliding is not None

    @property
    def height(self) -> float:
        """Its height in panel units."""
        self._refresh()
        return sum(HEADING + menu.height + 6 for menu in self.menus if menu.items) + 50

    def blur(self) -> None:
        """Let no row have the focus."""
        for menu in self.menus:
            menu.chosen = _NONE

    def _refresh(self) -> None:
        draft = self._state.draft
        if self._shown[0] is not draft.data or self._shown[1] != draft.selected:
            self._shown = draft.data, draft.selected
            for menu in self.menus:
                menu.refresh()

    def handle_action(self, action: str) -> None:
        """Handle an arrow key, or Enter."""
        self._refresh()
        menu = self.focus
        if action in ("up", "down"):
            rows = [(one, row) for one in self.menus for row in range(len(one.items))]
            step = 1 if action == "down" else -1
            now = rows.index((menu, menu.chosen)) if menu else min(0, -step)
            self.blur()
            menu, row = rows[(now + step) % len(rows)]
            menu.chosen = row
        elif menu and action == "enter" and isinstance(menu.item, TextItem):
            self._begin_typing(menu.item)
        elif menu:
            menu.handle_action(action)

    def point(self, at: Point, click: bool) -> None:
        """Handle the mouse, at a position in panel units."""
        self._refresh()
        if self._sliding:
            self._sliding.point(at, click=False, drag=True)
            return
        if self.typing:
            return
        self.blur()
        for menu in self.menus:
            menu.point(at, click=False)
        if not click or not (under := self.focus):
            return
        item, box = under.item, under.boxes[under.chosen]
        from_end, zone = box.right - at[0], VALUE_SHARE * box.width
        on_value = from_end < _VALUE_WIDTH if item.slide else not item.step or 36 < from_end < zone - 24
        if isinstance(item, TextItem) and (on_value or from_end > zone + 6):
            self._begin_typing(item)
            return
        if item.slide:
            self._sliding, self._properties.gesture = under, object()
        under.point(at, click=True)

    def release(self) -> None:
        """End any drag of a slider."""
        self._sliding = self._properties.gesture = None

    def _begin_typing(self, item: TextItem) -> None:
        self.typing, self.typed, self._untouched = item, item.text, True
        pygame.key.start_text_input()

    def type(self, letters: str) -> None:
        """Add typed letters. The first ones replace what was there."""
        if self.typing:
            kept = "" if self._untouched else self.typed
            self.typed = (kept + "".join(char for char in letters if printable(char) == char))[
                : self.typing.max_length
            ]
            self._untouched = False

    def backspace(self) -> None:
        """Delete the last letter, or the whole text if nothing has been typed yet."""
        self.typed, self._untouched = "" if self._untouched else self.typed[:-1], False

    def end_typing(self, keep: bool) -> None:
        """Use what has been typed, or forget it."""
        item, self.typing = self.typing, None
        if item:
            pygame.key.stop_text_input()
            if keep and not self._untouched:
                item.enter(self.typed)

    def paint(self, panel: Panel) -> None:
        """Draw it on a panel of its own size."""
        self._refresh()
        y = 0.0
        for heading, menu in zip(("Level", self.heading), self.menus, strict=True):
            if menu.items:
                if y:
                    panel.line((20, y + 1), (WIDTH - 20, y + 1), Palette.TRACK)
                panel.text((20, y + 21), heading, Palette.TORQUE, 15)
                y += HEADING
            menu.draw(panel, 6, y, WIDTH - 12)
            y += menu.height + 6 * bool(menu.items)
        focus = self.focus
        usual = "Drag it to move it. Shift and the arrows nudge it."
        usual = usual if self.heading else "Select a point or a thing to change it."
        help = (focus.item.help if focus else "") or usual
        if focus and self.typing:
            self._paint_typing(panel, focus.boxes[focus.chosen])
            help = "Enter keeps it, and Esc leaves it as it was."
        panel.paragraph((20, y + 12), help, WIDTH - 40, Palette.DIM, 12, 2)

    def _paint_typing(self, panel: Panel, row: FRect) -> None:
        box, shown = FRect(row.x + 92, row.y + 4, row.width - 97, row.height - 8), self.typed
        while panel.measure(shown, 13) > box.width - 18:
            shown = shown[1:]
        width = panel.measure(shown, 13)
        panel.rect((*box,), Palette.PANEL, 5)
        if self._untouched:
            panel.rect((box.x + 6, box.y + 3, width + 4, box.height - 6), Palette.TRACK, 2)
        panel.text((box.x + 8, box.centery), shown, size=13)
        panel.rect((box.x + 10 + width, box.y + 3, 1.5, box.height - 6), Palette.TORQUE)

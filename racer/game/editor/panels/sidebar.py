"""The side panel: the rows for the level, and then the rows for the selected item."""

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
ROW_HEIGHT = 29
HEADING_HEIGHT = 36
_VALUE_WIDTH = 58
"""Width of the area at the right of a slider's row that is clicked to type a value, in panel units."""
_NO_ROW = -1


class Sidebar:
    """The editor's side panel, with one menu for the level and one for the selected item.

    It also handles the typing of values into rows. At most one row has the focus.
    """

    def __init__(self, state: EditorState) -> None:
        self._state = state
        self._properties = Properties(state)
        self.heading = ""
        self.menus = Menu(self._properties.level, ROW_HEIGHT), Menu(self._selection, ROW_HEIGHT)
        self.typing: TextItem | None = None
        self.typed = ""
        self._untouched = False
        """Whether nothing has been typed yet, so that the first key replaces the whole text."""
        self._shown: tuple[object, object] = (None, None)
        self._sliding: Menu | None = None
        self.blur()

    def _selection(self) -> list[MenuItem]:
        self.heading, items = self._properties.selection()
        return items

    @property
    def focus(self) -> Menu | None:
        """The menu that has the focus."""
        return next((menu for menu in self.menus if menu.chosen != _NO_ROW), None)

    @property
    def cache_key(self) -> object:
        """A value that changes when the focus or the typed text does, so that the panel is repainted.

        It does not change when the level is edited.
        """
        return [menu.chosen for menu in self.menus], self.typing is None, self.typed, self._untouched

    @property
    def sliding(self) -> bool:
        """Whether a slider is being dragged."""
        return self._sliding is not None

    @property
    def height(self) -> float:
        """The side panel's height, in panel units."""
        self._refresh()
        return sum(HEADING_HEIGHT + menu.height + 6 for menu in self.menus if menu.items) + 50

    def blur(self) -> None:
        """Remove the focus from every row."""
        for menu in self.menus:
            menu.chosen = _NO_ROW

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
            rows = [(each, row) for each in self.menus for row in range(len(each.items))]
            step = 1 if action == "down" else -1
            if menu:
                index = (rows.index((menu, menu.chosen)) + step) % len(rows)
            else:
                index = 0 if action == "down" else -1
            self.blur()
            menu, row = rows[index]
            menu.chosen = row
        elif menu and action == "enter" and isinstance(menu.item, TextItem):
            self._begin_typing(menu.item)
        elif menu:
            menu.handle_action(action)

    def point(self, at: Point, click: bool) -> None:
        """Handle a mouse move or a click, at a position in panel units from the side panel's corner."""
        self._refresh()
        if self._sliding:
            self._sliding.point(at, click=False, drag=True)
            return
        if self.typing:
            return
        self.blur()
        for menu in self.menus:
            menu.point(at, click=False)
        under = self.focus
        if not click or under is None:
            return
        item = under.item
        box = under.boxes[under.chosen]
        from_end = box.right - at[0]
        value_zone = VALUE_SHARE * box.width
        if item.slide:
            on_value = from_end < _VALUE_WIDTH
        elif item.step:
            # The value lies between the two arrows that step it.
            on_value = 36 < from_end < value_zone - 24
        else:
            on_value = True
        on_label = from_end > value_zone + 6
        if isinstance(item, TextItem) and (on_value or on_label):
            self._begin_typing(item)
            return
        if item.slide:
            self._sliding = under
            self._properties.gesture = object()
        under.point(at, click=True)

    def release(self) -> None:
        """End any drag of a slider."""
        self._sliding = None
        self._properties.gesture = None

    def _begin_typing(self, item: TextItem) -> None:
        self.typing = item
        self.typed = item.text
        self._untouched = True
        pygame.key.start_text_input()

    def type(self, letters: str) -> None:
        """Add typed letters to the row being edited. The first letters typed replace the row's old text."""
        if self.typing:
            kept = "" if self._untouched else self.typed
            added = "".join(char for char in letters if printable(char) == char)
            self.typed = (kept + added)[: self.typing.max_length]
            self._untouched = False

    def backspace(self) -> None:
        """Delete the last letter, or the whole text if nothing has been typed yet."""
        self.typed = "" if self._untouched else self.typed[:-1]
        self._untouched = False

    def end_typing(self, keep: bool) -> None:
        """Stop typing. If `keep` is true, apply the typed text to the row; otherwise discard the text."""
        item = self.typing
        self.typing = None
        if item:
            pygame.key.stop_text_input()
            if keep and not self._untouched:
                item.enter(self.typed)

    def paint(self, panel: Panel) -> None:
        """Draw the side panel on `panel`, which must be `WIDTH` wide and `height` tall."""
        self._refresh()
        y = 0.0
        for heading, menu in zip(("Level", self.heading), self.menus, strict=True):
            if menu.items:
                if y:
                    panel.line((20, y + 1), (WIDTH - 20, y + 1), Palette.TRACK)
                panel.text((20, y + 21), heading, Palette.TORQUE, 15)
                y += HEADING_HEIGHT
            menu.draw(panel, 6, y, WIDTH - 12)
            y += menu.height + (6 if menu.items else 0)
        focus = self.focus
        if focus and focus.item.help:
            help = focus.item.help
        elif self.heading:
            help = "Drag it to move it. Shift and the arrows nudge it."
        else:
            help = "Select a point or an item to edit it."
        if focus and self.typing:
            self._paint_typing(panel, focus.boxes[focus.chosen])
            help = "Enter: accept. Esc: cancel."
        panel.paragraph((20, y + 12), help, WIDTH - 40, Palette.DIM, 12, 2)

    def _paint_typing(self, panel: Panel, row: FRect) -> None:
        box = FRect(row.x + 92, row.y + 4, row.width - 97, row.height - 8)
        shown = self.typed
        while panel.measure(shown, 13) > box.width - 18:
            shown = shown[1:]
        width = panel.measure(shown, 13)
        panel.rect((*box,), Palette.PANEL, 5)
        if self._untouched:
            panel.rect((box.x + 6, box.y + 3, width + 4, box.height - 6), Palette.TRACK, 2)
        panel.text((box.x + 8, box.centery), shown, size=13)
        panel.rect((box.x + 10 + width, box.y + 3, 1.5, box.height - 6), Palette.TORQUE)

"""The garage panel: its tabs, its scrolling list of rows, and its keyboard and mouse handling."""

import textwrap
from collections import defaultdict
from collections.abc import Callable
from math import ceil

import pygame

from racer.api import Palette, Point, clamp
from racer.files.errors import InputError, printable
from racer.game.garage import pages
from racer.game.garage.markers import Markers
from racer.game.garage.plot_row import Cursor
from racer.game.garage.rows import LEFT, RIGHT, WIDTH, Choice, Label, Row, TextField
from racer.game.garage.table_row import TableRow
from racer.game.garage.tabs import SLOT_TABS, garage_tabs
from racer.game.gfx.display import Display
from racer.game.gfx.panel import Panel
from racer.game.hud.car_hud import Hud
from racer.game.hud.workbench.layout import Workbench
from racer.game.input.presses import DIRECTIONS, Press
from racer.race.results import sentence
from racer.session.live_tuning import LiveTuning

HEIGHT = 568
SIZE = (WIDTH, HEIGHT)
_TABS_TOP = 38.0
_TAB_HEIGHT = 24.0
_TABS_ACROSS = 5
_LIST_BOTTOM = HEIGHT - 88.0
_FOCUS_COLOR = (42, 50, 66)
KEYS = frozenset((*DIRECTIONS, "return", "kp_enter", "insert", "delete", "pageup", "pagedown"))
"""The keys that an open garage uses. All other keys still drive the car."""
BUTTONS = frozenset(
    (*(f"dpad_{direction}" for direction in DIRECTIONS), "a", "x", "y", "left_shoulder", "right_shoulder")
)
"""The gamepad buttons that an open garage uses. All other buttons still drive the car."""
_MOUSE_BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT)


def _choices_shown(rows: list[Row]) -> list[tuple[str, str]]:
    return [(row.label, row.value) for row in rows if isinstance(row, Choice)]


def is_garage_control(press: Press) -> bool:
    """Return whether an open garage consumes `press`, so that it does not drive the car."""
    if press.on_wheel:
        return press.menu_action not in ("", "back")
    return press.control in (KEYS if press.pad is None else BUTTONS)


class Garage:
    """The panel for tuning the car during a race. While open, it uses the arrow keys and the d-pad.

    `focus` is the index of the focused row, or -1 when the tabs have the focus.
    """

    def __init__(self, display: Display, tuning: LiveTuning, hud: Hud, tab: str = "") -> None:
        """`tab` is the tab to open on, if this car has it."""
        self._display = display
        self._tuning = tuning
        self._hud = hud
        self.tab = tab
        self.chosen_tab = tab
        """The tab that the player last chose, which this car may not have."""
        self.focus = -1
        self._field: TextField | None = None
        self._positions: dict[str, str] = {}
        """The position that each shared tab is showing, by slot name, such as {"motor": "motor_rear"}."""
        self.message = ""
        self._first_visible = 0
        self._cursors: defaultdict[str, Cursor] = defaultdict(Cursor)
        self.markers = Markers()
        self._dragging = False
        self._drag_to: Point | None = None
        self._panel: Panel | None = None
        self.origin = (0.0, 0.0)
        self.refresh()

    def refresh(self) -> None:
        """Rebuild the tabs and rows. Call this after anything that they show has changed."""
        tuning = self._tuning
        self.tabs = garage_tabs(tuning)
        if self.tab not in self.tabs:
            self.tab = self.tabs[0]
        self._list_top = _TABS_TOP + ceil(len(self.tabs) / _TABS_ACROSS) * _TAB_HEIGHT + 6
        if self.tab == "car":
            self.rows = pages.car_rows(tuning, tuning.stock)
        elif self.tab == "setups":
            self.rows = pages.setup_rows(tuning)
        elif self.tab in SLOT_TABS:
            self.rows = pages.slot_rows(tuning, SLOT_TABS[self.tab], self._positions, self._cursors)
        elif self.tab == "overlays":
            self.rows = self._overlay_rows()
        else:
            self.rows = pages.part_rows(tuning, tuning.stock, self.tab, self._cursors)
        self.focus = min(self.focus, len(self.rows) - 1)
        while self._is_label(self.focus):
            self.focus -= 1
        if self._field and self.rows[self.focus].label == self._field.label:
            self.rows[self.focus] = self._field
        self._first_visible = max(0, min(self._first_visible, len(self.rows) - 1))
        self._stale = True

    def _is_label(self, index: int) -> bool:
        return index >= 0 and isinstance(self.rows[index], Label)

    def _overlay_rows(self) -> list[Row]:
        return pages.overlay_rows(self._hud.overlays, self._hud.readings.frame)

    @property
    def typed(self) -> str | None:
        """The text typed so far in the active text field, or None if no field is being edited."""
        return self._field.typed if self._field else None

    def _run(self, act: Callable[[], object]) -> None:
        """Run an action, show any input error as the garage's message, and rebuild the rows."""
        self.message = ""
        try:
            act()
        except InputError as error:
            self.message = str(error)
        if self._field is None:
            for row in self.rows:
                if isinstance(row, TextField) and row.typed is not None:
                    self._field = row
                    pygame.key.start_text_input()
                    break
        self.refresh()

    def _end_typing(self) -> None:
        if self._field:
            self._field.typed = None
            self._field = None
            pygame.key.stop_text_input()

    def _type(self, field: TextField, press: Press) -> None:
        typed = field.typed or ""
        if press.control == "backspace":
            field.typed = typed[:-1]
        elif press.menu_action == "back":
            self._end_typing()
        elif press.menu_action == "enter" and press.control != "space":
            self.message = field.commit(typed) or ""
            self._end_typing()

    def close(self) -> None:
        """Stop any text entry, so that the keyboard drives the car again, and stop watching lookups."""
        self.markers.lookups.stop()
        self._end_typing()

    def handle_press(self, press: Press) -> bool:
        """Handle a press, and return True if the garage consumed it, so the race should ignore it."""
        row = self.rows[self.focus] if self.focus >= 0 else None
        if field := self._field:
            self._run(lambda: self._type(field, press))
        elif isinstance(row, TableRow) and row.takes(press, is_garage_control(press)):
            self._run(lambda: row.edit(press))
        elif is_garage_control(press):
            self._run(lambda: self._key(press.menu_action, press.shift))
        else:
            return False
        return True

    def handle(self, event: pygame.event.Event) -> None:
        """Handle a mouse or text input event."""
        if self._field and event.type == pygame.TEXTINPUT:
            self._field.typed = ((self._field.typed or "") + printable(event.text))[: self._field.limit]
            self.refresh()
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button in _MOUSE_BUTTONS:
            if self.focus >= 0:
                self._run(self.rows[self.focus].finish_typing)
                if self.message:
                    return
            self._run(lambda: self._press(self._to_panel(event.pos), event.button == pygame.BUTTON_RIGHT))
        elif event.type == pygame.MOUSEMOTION and self._dragging:
            self._drag_to = self._to_panel(event.pos)
        elif event.type == pygame.MOUSEWHEEL and self._scroll_focused_row(event):
            self._stale = True
        elif event.type == pygame.MOUSEWHEEL:
            rows = len(self.rows)
            max_first = next(first for first in range(rows + 1) if len(self._tops(first)) == rows - first)
            self._first_visible = int(clamp(self._first_visible - event.y, 0, max_first))
            self._stale = True
        elif event.type in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
            self.update()
            self._dragging = False

    def _scroll_focused_row(self, wheel: pygame.event.Event) -> bool:
        is_visible = self.focus in self._tops(self._first_visible)
        return is_visible and self.rows[self.focus].scroll(getattr(wheel, "x", 0), -wheel.y)

    def update(self) -> None:
        """Keep the overlays tab and markers current, and apply any mouse drag. Call this once per frame."""
        if self.tab == "overlays" and _choices_shown(self._overlay_rows()) != _choices_shown(self.rows):
            self.refresh()
        at = self._drag_to
        self._drag_to = None
        tops = self._tops(self._first_visible)
        if at and self.focus in tops:
            self._run(lambda: self.rows[self.focus].drag((at[0], at[1] - tops[self.focus])))
        self.markers.follow(self._tuning.session.race, self.rows)

    def _open_tab(self, tab: str) -> None:
        self.tab = tab
        self.chosen_tab = tab
        self.focus = -1
        self._first_visible = 0
        self._cursors.clear()

    def _key(self, key: str, shift: bool) -> None:
        if key in ("before", "after") or (self.focus < 0 and key in ("left", "right")):
            step = 1 if key in ("after", "right") else -1
            self._open_tab(self.tabs[(self.tabs.index(self.tab) + step) % len(self.tabs)])
            return
        if self.focus >= 0 and self.rows[self.focus].key(key, shift):
            return
        if key in ("up", "down"):
            self._move_focus(1 if key == "down" else -1)

    def _move_focus(self, step: int) -> None:
        """Move the focus down by `step` rows, or up if negative, and scroll the focused row into view.

        Moving past either end of the list focuses the tab bar, and moving again wraps to the other end.
        """
        self.focus = (self.focus + 1 + step) % (len(self.rows) + 1) - 1
        while self._is_label(self.focus):
            self.focus = (self.focus + 1 + step) % (len(self.rows) + 1) - 1
        above = self.focus - 1 if self._is_label(self.focus - 1) else self.focus
        self._first_visible = min(self._first_visible, max(0, above))
        while self.focus >= 0 and self.focus not in self._tops(self._first_visible):
            self._first_visible += 1

    def _to_panel(self, position: Point) -> Point:
        x, y = self._display.to_pixels(position)
        scale = self._panel.scale if self._panel else 1.0
        return (x - self.origin[0]) / scale, (y - self.origin[1]) / scale

    def tab_box(self, tab: str) -> pygame.FRect:
        """Return the rectangle of a tab's button, in panel units."""
        row, column = divmod(self.tabs.index(tab), _TABS_ACROSS)
        width = (WIDTH - 20) / _TABS_ACROSS
        return pygame.FRect(11 + column * width, _TABS_TOP + row * _TAB_HEIGHT, width - 3, _TAB_HEIGHT - 3)

    def _tops(self, first: int) -> dict[int, float]:
        """Return the top edge of each visible row in panel units, keyed by row index.

        `first` is the index of the row that is scrolled to the top of the list.
        """
        tops = {}
        top = self._list_top
        for index, row in enumerate(self.rows[first:], first):
            if top + row.height > _LIST_BOTTOM:
                break
            tops[index] = top
            top += row.height
        return tops

    def row_top(self, row: Row) -> float:
        """Return the y of the top of a visible row, in panel units."""
        return self._tops(self._first_visible)[self.rows.index(row)]

    def _press(self, at: Point, right_button: bool) -> None:
        self._end_typing()
        for index, top in self._tops(self._first_visible).items():
            is_hit = 0 <= at[0] <= WIDTH and top <= at[1] < top + self.rows[index].height
            if is_hit and not self._is_label(index):
                if self.focus not in (-1, index):
                    self.rows[self.focus].lose_focus()
                self.focus = index
                self._dragging = not right_button
                self.rows[index].press((at[0], at[1] - top), right_button)
        if tab := next((tab for tab in self.tabs if self.tab_box(tab).collidepoint(at)), None):
            self._open_tab(tab)

    def draw(self, workbench: Workbench) -> None:
        """Draw the garage in the place that the workbench has given it."""
        scale = workbench.scale
        if self._panel is None or self._panel.scale != scale:
            self._panel = Panel(WIDTH, HEIGHT, scale, 250)
            self._stale = True
        if self._stale:
            self._paint(self._panel)
            self._stale = False
        self.origin = workbench.boxes["garage"].topleft
        self._panel.show(self._display, *self.origin)
        for index, top in self._tops(self._first_visible).items():
            corner = (self.origin[0], self.origin[1] + top * scale)
            self.markers.draw(self._display, self.rows[index], corner, scale, self._shown_time)

    @property
    def _shown_time(self) -> float:
        """The race time that is on screen, in seconds: that of the graphs' cursor, or else the present."""
        cursor = self._hud.overlays.cursor.frame
        return cursor["time"] if cursor else self._tuning.session.race.time

    def _paint(self, panel: Panel) -> None:
        tuning = self._tuning
        panel.clear()
        panel.text((LEFT, 20), "Garage", size=18)
        rules = tuning.config.regulations
        title = f"{tuning.slot.letter}: {tuning.slot.title}"
        if rules:
            title = f"{sentence(rules.name)}: {tuning.slot.title if rules.free else 'no changes'}"
        panel.text((RIGHT + 6, 21), panel.fit(title, 12, 220), Palette.DIM, 12, "right")
        for tab in self.tabs:
            box = self.tab_box(tab)
            color = Palette.TORQUE if self.focus < 0 else Palette.TEXT
            label = tab.replace("center", "centre")
            panel.chip((box.x, box.y, box.width, box.height), label, color, tab == self.tab)
        tops = self._tops(self._first_visible)
        for index, top in tops.items():
            if index == self.focus:
                panel.rect((7, top, WIDTH - 19, self.rows[index].height), _FOCUS_COLOR, 6)
            self.rows[index].draw(panel, top, index == self.focus)
        panel.scrollbar(
            (WIDTH - 9, self._list_top, 4, _LIST_BOTTOM - self._list_top),
            self._first_visible,
            len(tops),
            len(self.rows),
        )
        self._paint_help(panel)

    def _paint_help(self, panel: Panel) -> None:
        """Draw the help area at the bottom of the garage.

        It shows the garage's message, or else the focused row's help. Below that are the command-line flag
        that would set the row's value, and a hint about which keys to press.
        """
        row = self.rows[self.focus] if self.focus >= 0 else None
        help = row.help if row else "Changes take effect at once."
        if row is None and self.rows and self._is_label(0):
            help = self.rows[0].help or help
        words = self.message or help
        panel.line((LEFT, _LIST_BOTTOM + 4), (RIGHT, _LIST_BOTTOM + 4), Palette.TRACK)
        for number, line in enumerate(textwrap.wrap(printable(words), 50, max_lines=3, placeholder="…")):
            panel.text(
                (LEFT, _LIST_BOTTOM + 16 + 14 * number),
                panel.fit(line, 12, WIDTH - LEFT - 4),
                Palette.TORQUE if self.message else Palette.TEXT,
                12,
            )
        if row and row.flag:
            panel.text((LEFT, HEIGHT - 28), panel.fit(row.flag, 11, WIDTH - 24), Palette.LOCK, 11)
        keys = row.keys if row else "Left and right choose a tab. Down goes into it."
        panel.text((LEFT, HEIGHT - 13), panel.fit(keys, 10, WIDTH - 24), Palette.DIM, 10)

"""The garage's panel: its tabs, its scrolling list of rows, and its keys and mouse."""

import textwrap
from collections import defaultdict
from collections.abc import Callable
from itertools import accumulate
from math import ceil

import pygame

from racer.api import Palette, Point, clamp
from racer.files.errors import InputError, printable
from racer.game.garage import pages
from racer.game.garage.plot_row import Cursor
from racer.game.garage.rows import LEFT, RIGHT, WIDTH, Row, TextField
from racer.game.gfx.display import Display
from racer.game.gfx.panel import Panel
from racer.game.hud.car_hud import Hud
from racer.game.hud.hud_layout import MARGIN
from racer.game.input.presses import DIRECTIONS, Press
from racer.race.results import sentence
from racer.session.live_tuning import LiveTuning
from racer.session.regulations import Regulations
from racer.vehicle.parts.slots import SLOTS

HEIGHT = 568
_TABS_TOP, _TAB_HEIGHT, _TABS_ACROSS = 38.0, 24.0, 5
_LIST_BOTTOM = HEIGHT - 88.0
_FOCUS = (42, 50, 66)
KEYS = frozenset((*DIRECTIONS, "return", "kp_enter", "insert", "delete", "pageup", "pagedown"))
BUTTONS = frozenset(
    (*(f"dpad_{way}" for way in DIRECTIONS), "a", "x", "y", "left_shoulder", "right_shoulder")
)
"""It takes these. The rest still drive."""
_SLOT_TABS = {"motors": "motor", "control": "controller"}
"""The slots whose positions share one tab, by the tab's name."""
_TAB_ORDER = [p for slot in SLOTS.values() if slot.name not in _SLOT_TABS.values() for p in slot.positions]


def _is_free(row: Row, rules: Regulations) -> bool:
    """Whether regulations allow what a row changes, which its flag names. A preset changes only values."""
    flag, _, rest = row.flag.partition(" ")
    name = rest.partition("=")[0]
    if flag == "--fit" and row.label == "Preset":
        return rules.allows(f"{name}.*")
    return flag not in ("--fit", "--set") or rules.allows(name)


def takes(press: Press) -> bool:
    """Whether an open garage takes a press."""
    if press.on_wheel:
        return press.menu_action not in ("", "back")
    return press.control in (KEYS if press.pad is None else BUTTONS)


class Garage:
    """The garage panel. While open it takes the arrow keys and the d-pad. A `focus` of -1 is on the tabs."""

    def __init__(self, display: Display, tuning: LiveTuning, hud: Hud) -> None:
        self._display, self._tuning, self._hud = display, tuning, hud
        self.tab, self.focus = "", -1
        self._field: TextField | None = None
        self._positions: dict[str, str] = {}
        """The position that is shown, for each slot that has many."""
        self.message = ""
        self._first = 0
        self._cursors: defaultdict[str, Cursor] = defaultdict(Cursor)
        self._dragging = False
        self._drag_to: Point | None = None
        self._panel: Panel | None = None
        self.origin = (0.0, 0.0)
        self.refresh()

    def refresh(self) -> None:
        """Make the rows again, after anything has changed."""
        tuning = self._tuning
        fitted = (name for name in _TAB_ORDER if name in tuning.spec.parts)
        shared = () if tuning.spec.is_hover else _SLOT_TABS
        tuned = [*tuning.race_parts, *fitted, *shared, "car"]
        if rules := tuning.config.regulations:
            owners = {tab: SLOTS[slot].positions for tab, slot in _SLOT_TABS.items()}
            tuned = [tab for tab in tuned if any(map(rules.opens, owners.get(tab, [tab])))]
        self.tabs = [*tuned, *["setups"] * bool(tuned), "overlays"]
        self.tab = self.tab if self.tab in self.tabs else self.tabs[0]
        self._list_top = _TABS_TOP + ceil(len(self.tabs) / _TABS_ACROSS) * _TAB_HEIGHT + 6
        if self.tab == "car":
            self.rows = pages.car_rows(tuning, tuning.stock)
        elif self.tab == "setups":
            self.rows = pages.setup_rows(tuning)
        elif self.tab in _SLOT_TABS:
            self.rows = pages.slot_rows(tuning, _SLOT_TABS[self.tab], self._positions, self._cursors)
        elif self.tab == "overlays":
            self.rows = pages.overlay_rows(self._hud.overlays, self._hud.readings.frame)
        else:
            self.rows = pages.part_rows(tuning, tuning.stock, self.tab, self._cursors)
        if rules:
            self.rows = [row for row in self.rows if _is_free(row, rules)] or self.rows
        self.focus = min(self.focus, len(self.rows) - 1)
        if self._field and self.rows[self.focus].label == self._field.label:
            self.rows[self.focus] = self._field
        self._first = max(0, min(self._first, len(self.rows) - 1))
        self._stale = True

    @property
    def typed(self) -> str | None:
        """The text that is being typed, if a row has the keyboard."""
        return self._field.typed if self._field else None

    def _do(self, act: Callable[[], object]) -> None:
        self.message = ""
        try:
            act()
        except InputError as error:
            self.message = str(error)
        begun = (row for row in self.rows if isinstance(row, TextField) and row.typed is not None)
        if self._field is None and (field := next(begun, None)):
            self._field = field
            pygame.key.start_text_input()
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
        """Give the keyboard back."""
        self._end_typing()

    def handle_press(self, press: Press) -> bool:
        """Take a press, and say whether the race should not see it."""
        if field := self._field:
            self._do(lambda: self._type(field, press))
        elif takes(press):
            self._do(lambda: self._key(press.menu_action, press.shift))
        else:
            return False
        return True

    def handle(self, event: pygame.event.Event) -> None:
        """Take the mouse, and typing."""
        if self._field and event.type == pygame.TEXTINPUT:
            self._field.typed = ((self._field.typed or "") + printable(event.text))[: self._field.limit]
            self.refresh()
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button in (
            pygame.BUTTON_LEFT,
            pygame.BUTTON_RIGHT,
        ):
            self._do(lambda: self._press(self._within(event.pos), event.button == pygame.BUTTON_RIGHT))
        elif event.type == pygame.MOUSEMOTION and self._dragging:
            self._drag_to = self._within(event.pos)
        elif event.type == pygame.MOUSEWHEEL:
            last = next(i for i in range(len(self.rows) + 1) if len(self._tops(i)) == len(self.rows) - i)
            self._first, self._stale = int(clamp(self._first - event.y, 0, last)), True
        elif event.type in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
            self.update()
            self._dragging = False

    def update(self) -> None:
        """Follow a drag, once a frame."""
        at, self._drag_to = self._drag_to, None
        if at and self.focus in (tops := self._tops(self._first)):
            self._do(lambda: self.rows[self.focus].drag((at[0], at[1] - tops[self.focus])))

    def _open(self, tab: str) -> None:
        self.tab, self.focus, self._first = tab, -1, 0
        self._cursors.clear()

    def _key(self, key: str, shift: bool) -> None:
        if key in ("before", "after") or (self.focus < 0 and key in ("left", "right")):
            step = 1 if key in ("after", "right") else -1
            self._open(self.tabs[(self.tabs.index(self.tab) + step) % len(self.tabs)])
        elif not (self.focus >= 0 and self.rows[self.focus].key(key, shift)) and key in ("up", "down"):
            self.focus = (self.focus + 1 + (1 if key == "down" else -1)) % (len(self.rows) + 1) - 1
            self._first = min(self._first, max(0, self.focus))
            while self.focus >= 0 and self.focus not in self._tops(self._first):
                self._first += 1

    def _within(self, position: Point) -> Point:
        (x, y), scale = self._display.to_pixels(position), self._panel.scale if self._panel else 1.0
        return (x - self.origin[0]) / scale, (y - self.origin[1]) / scale

    def tab_box(self, tab: str) -> pygame.FRect:
        """Where a tab is, in panel units."""
        row, column = divmod(self.tabs.index(tab), _TABS_ACROSS)
        width = (WIDTH - 20) / _TABS_ACROSS
        return pygame.FRect(11 + column * width, _TABS_TOP + row * _TAB_HEIGHT, width - 3, _TAB_HEIGHT - 3)

    def _tops(self, first: int) -> dict[int, float]:
        """The top of each row that is in view, by its index."""
        rows = self.rows[first:]
        tops = zip(rows, accumulate((row.height for row in rows), initial=self._list_top), strict=False)
        return {first + i: top for i, (row, top) in enumerate(tops) if top + row.height <= _LIST_BOTTOM}

    def row_top(self, row: Row) -> float:
        """The top of a row that is in view, in panel units."""
        return self._tops(self._first)[self.rows.index(row)]

    def _press(self, at: Point, other_button: bool) -> None:
        self._end_typing()
        for index, top in self._tops(self._first).items():
            if 0 <= at[0] <= WIDTH and top <= at[1] < top + self.rows[index].height:
                self.focus, self._dragging = index, not other_button
                self.rows[index].press((at[0], at[1] - top), other_button)
        if tab := next((tab for tab in self.tabs if self.tab_box(tab).collidepoint(at)), None):
            self._open(tab)

    def draw(self, width: int, scale: float) -> None:
        """Show it at the top right of a window."""
        if self._panel is None or self._panel.scale != scale:
            self._panel, self._stale = Panel(WIDTH, HEIGHT, scale, 250), True
        if self._stale:
            self._paint(self._panel)
            self._stale = False
        self.origin = (width - MARGIN * scale - self._panel.image.width, MARGIN * scale)
        self._panel.show(self._display, *self.origin)

    def _paint(self, panel: Panel) -> None:
        tuning = self._tuning
        panel.clear()
        panel.text((LEFT, 20), "Garage", size=18)
        rules = tuning.config.regulations
        title = f"{tuning.slot.letter}: {tuning.slot.title}"
        if rules:
            title = f"{sentence(rules.name)}: {tuning.slot.title if rules.free else 'no changes'}"
        panel.text(
            (RIGHT + 6, 21),
            panel.fit(title, 12, 220),
            Palette.DIM,
            12,
            "right",
        )
        for tab in self.tabs:
            box = self.tab_box(tab)
            color = Palette.TORQUE if self.focus < 0 else Palette.TEXT
            panel.chip(
                (box.x, box.y, box.width, box.height), tab.replace("center", "centre"), color, tab == self.tab
            )
        tops = self._tops(self._first)
        for index, top in tops.items():
            if index == self.focus:
                panel.rect((7, top, WIDTH - 19, self.rows[index].height), _FOCUS, 6)
            self.rows[index].draw(panel, top, index == self.focus)
        panel.scrollbar(
            (WIDTH - 9, self._list_top, 4, _LIST_BOTTOM - self._list_top),
            self._first,
            len(tops),
            len(self.rows),
        )

        row = self.rows[self.focus] if self.focus >= 0 else None
        words = self.message or (row.help if row else "Changes take effect at once.")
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

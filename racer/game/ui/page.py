"""The base class of menu pages, which are drawn over the race below them on the screen stack."""

import pygame

from racer.api import Palette, Point
from racer.game.app import App, Screen
from racer.game.gfx.panel import Panel, ui_scale
from racer.game.input.presses import Press
from racer.game.ui.menu import Menu

WIDTH, HEIGHT = 1280, 720
LEFT, TOP, BOTTOM = 48.0, 100.0, 656.0
"""The edges of the area for cards."""
RIGHT = WIDTH - LEFT
DIM_ALPHA = 195
_CONTROLS = {
    "enter": ("Enter", "A"),
    "back": ("Esc", "B"),
    "sides": ("Left, Right", "D-pad"),
    "right": ("Right", "D-pad right"),
    "delete": ("Delete", "X"),
    "before": ("Page Up", "LB"),
    "after": ("Page Down", "RB"),
}
"""On the keyboard, and on a pad."""


def pointed_at(
    app: App, event: pygame.event.Event, origin: Point, scale: float
) -> tuple[Point, bool, bool] | None:
    """For a mouse event: where it is on a panel, and whether it is a click, or a drag."""
    if event.type not in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
        return None
    x, y = app.display.to_pixels(event.pos)
    click = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
    drag = event.type == pygame.MOUSEMOTION and bool(getattr(event, "buttons", (0,))[0])
    return ((x - origin[0]) / scale, (y - origin[1]) / scale), click, drag


class Page(Screen):
    """A full-window menu screen, with a title and a row of control hints.

    It is repainted only when something has changed. A subclass with a `menu` needs only to define `paint`.
    """

    title = ""
    hints: tuple[tuple[str, str], ...] = (("enter", "Choose"), ("sides", "Change"), ("back", "Back"))
    menu: Menu | None = None
    keys_only = False
    """Pads and wheels do not work it."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.stale = True
        self.origin = (0.0, 0.0)
        self._panel: Panel | None = None
        self._hinted_slot: int | None = None
        self._buttons: list[tuple[pygame.FRect, str]] = []

    def enter(self) -> None:
        self.app.display.name(self.title)
        if self.menu:
            self.menu.refresh()
        self.stale = True

    def paint(self, panel: Panel) -> None:
        """Draw the page's content."""

    def handle_action(self, action: str) -> bool:
        """Handle a menu action, such as "up" or "enter", and return whether it did anything."""
        if action == "back":
            self.app.close()
            return True
        return self.menu is not None and self.menu.handle_action(action)

    def point(self, at: Point, click: bool, drag: bool) -> None:
        """Handle the mouse, at a position in panel units."""
        if self.menu:
            self.menu.point(at, click, drag)

    def focus(self) -> object:
        """A value that identifies what has the focus. A mouse move that changes it causes a repaint."""
        return self.menu and self.menu.chosen

    def _dispatch(self, action: str) -> None:
        def act() -> None:
            if self.handle_action(action):
                self.app.audio.blip({"enter": "choose", "back": "back"}.get(action, "move"))

        self.stale = True
        self.app.attempt(act)

    def handle_press(self, press: Press) -> None:
        if press.menu_action and not (self.keys_only and press.pad is not None):
            self._dispatch(press.menu_action)

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.MOUSEWHEEL and event.y:
            self._dispatch("up" if event.y > 0 else "down")
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            self._dispatch("back")
        elif self._panel and (mouse := pointed_at(self.app, event, self.origin, self._panel.scale)):
            (at, click, drag), before = mouse, self.focus()
            if click and (
                action := next((action for box, action in self._buttons if box.collidepoint(at)), "")
            ):
                self._dispatch(action)
            else:
                self.app.attempt(lambda: self.point(at, click, drag))
                self.stale |= click or drag or self.focus() != before

    def update(self, seconds: float) -> None:
        next((screen for screen in reversed(self.app.screens) if screen.has_backdrop), self).update_behind(
            seconds
        )

    def draw(self) -> None:
        app = self.app
        window = app.display.begin()
        next((screen for screen in reversed(app.screens) if screen.has_backdrop), self).draw_behind()
        self.dim_backdrop(window)
        scale = ui_scale(window.width, window.height)
        if self._panel is None or self._panel.scale != scale:
            self._panel, self.stale = Panel(WIDTH, HEIGHT, scale, 0), True
        panel = self._panel
        if self.stale or self._hinted_slot != app.input.last_slot:
            self.stale, self._hinted_slot = False, app.input.last_slot
            panel.clear()
            panel.text((LEFT, 56), self.title, size=36)
            self.paint(panel)
            self._paint_hints(panel)
        self.origin = ((window.width - panel.image.width) // 2, (window.height - panel.image.height) // 2)
        panel.show(app.display, *self.origin)

    def dim_backdrop(self, window: pygame.Rect) -> None:
        """Dim the backdrop."""
        self.app.display.fill((0, 0, *window.size), Palette.PANEL, DIM_ALPHA)

    def hints_now(self) -> list[tuple[str, str]]:
        """The hints that apply to what has the focus."""
        return [hint for hint in self.hints if hint[0] != "sides" or (self.menu and self.menu.item.step)]

    def _paint_hints(self, panel: Panel) -> None:
        """Draw the hints, which are also buttons for the mouse."""
        x, self._buttons = LEFT, []
        for action, meaning in self.hints_now():
            key, button = _CONTROLS[action]
            control = key if self.keys_only else self.app.input.menu_label(action, key, button)
            width = max(26.0, panel.measure(control, 11) + 18)
            panel.rect((x - 6, 672, width + 22 + panel.measure(meaning, 15), 32), Palette.PANEL, 8)
            panel.chip((x, 677, width, 22), control, Palette.TEXT)
            panel.text((x + width + 8, 688), meaning, size=15)
            width += 8 + panel.measure(meaning, 15)
            self._buttons.append((pygame.FRect(x, 672, width, 32), action))
            x += width + 26

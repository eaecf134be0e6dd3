"""The base class of menu pages, which are drawn over the race below them on the screen stack."""

import pygame

from racer.api import Palette, Point
from racer.game.app import App, Screen
from racer.game.gfx.panel import Panel, ui_scale
from racer.game.input.presses import Press, is_right_click
from racer.game.ui.menu import Menu

WIDTH, HEIGHT = 1280, 720
# The edges of the area in which a page draws its cards, in panel units.
LEFT = 48.0
TOP = 100.0
BOTTOM = 656.0
RIGHT = WIDTH - LEFT
DIM_ALPHA = 195
_CONTROLS = {
    "enter": ("Enter", "A"),
    "back": ("Esc", "B"),
    "sides": ("Left, Right", "D-pad"),
    "right": ("Right", "D-pad right"),
    "delete": ("Delete", "X"),
    "insert": ("Insert", "Y"),
    "before": ("Page Up", "LB"),
    "after": ("Page Down", "RB"),
}
"""The (keyboard key, gamepad button) names for each menu action, as shown in a page's hints."""


def pointed_at(
    app: App, event: pygame.event.Event, origin: Point, scale: float
) -> tuple[Point, bool, bool] | None:
    """Convert a mouse move or button press to (position on a panel, is a click, is a drag).

    The position is in panel units. `origin` is the panel's top left corner in window pixels, and `scale` is
    its pixels per panel unit. Any other kind of event gives None.
    """
    if event.type not in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
        return None
    x, y = app.display.to_pixels(event.pos)
    click = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
    drag = event.type == pygame.MOUSEMOTION and bool(getattr(event, "buttons", (0,))[0])
    return ((x - origin[0]) / scale, (y - origin[1]) / scale), click, drag


class Page(Screen):
    """A full-window menu screen, with a title and a row of control hints.

    A page is repainted only when `stale` is set. A subclass with a `menu` only needs to define `paint`.
    """

    title = ""
    hints: tuple[tuple[str, str], ...] = (("enter", "Choose"), ("sides", "Change"), ("back", "Back"))
    menu: Menu | None = None
    keys_only = False
    """Whether the page ignores presses from gamepads and wheels."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.stale = True
        self.origin = (0.0, 0.0)
        self._panel: Panel | None = None
        self._hinted_slot: int | None = None
        self._buttons: list[tuple[pygame.FRect, str]] = []

    def enter(self) -> None:
        self.app.display.set_title(self.title)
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
        """Handle a mouse move, click or drag at the position `at`, in panel units."""
        if self.menu:
            self.menu.point(at, click, drag)

    def focus(self) -> object:
        """Return a value that identifies the focused element, so that a change can trigger a repaint."""
        return self.menu.chosen if self.menu else None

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
        elif is_right_click(event):
            self._dispatch("back")
        elif self._panel and (mouse := pointed_at(self.app, event, self.origin, self._panel.scale)):
            self._handle_mouse(*mouse)

    def _handle_mouse(self, at: Point, click: bool, drag: bool) -> None:
        if click:
            for box, action in self._buttons:
                if box.collidepoint(at):
                    self._dispatch(action)
                    return
        before = self.focus()
        self.app.attempt(lambda: self.point(at, click, drag))
        if click or drag or self.focus() != before:
            self.stale = True

    def _backdrop(self) -> Screen:
        """Return the topmost screen that can be drawn behind pages, or this page if there is none."""
        return next((screen for screen in reversed(self.app.screens) if screen.has_backdrop), self)

    def update(self, seconds: float) -> None:
        self._backdrop().update_behind(seconds)

    def draw(self) -> None:
        app = self.app
        window = app.display.begin()
        self._backdrop().draw_behind()
        self.dim_backdrop(window)
        scale = ui_scale(window.width, window.height)
        if self._panel is None or self._panel.scale != scale:
            self._panel = Panel(WIDTH, HEIGHT, scale, 0)
            self.stale = True
        panel = self._panel
        if self.stale or self._hinted_slot != app.input.last_slot:
            self.stale = False
            self._hinted_slot = app.input.last_slot
            panel.clear()
            panel.text((LEFT, 56), self.title, size=36)
            self.paint(panel)
            self._paint_hints(panel)
        self.origin = ((window.width - panel.image.width) // 2, (window.height - panel.image.height) // 2)
        panel.show(app.display, *self.origin)

    def dim_backdrop(self, window: pygame.Rect) -> None:
        """Darken the race or demo that is drawn behind the page."""
        self.app.display.fill((0, 0, *window.size), Palette.PANEL, DIM_ALPHA)

    def current_hints(self) -> list[tuple[str, str]]:
        """Return the control hints to show for the focused element, as (menu action, description)."""
        if self.menu and self.menu.item.step:
            return list(self.hints)
        return [(action, meaning) for action, meaning in self.hints if action != "sides"]

    def _paint_hints(self, panel: Panel) -> None:
        """Draw the row of control hints, which the mouse can also click as buttons."""
        x = LEFT
        self._buttons = []
        for action, meaning in self.current_hints():
            key, button = _CONTROLS[action]
            control = key if self.keys_only else self.app.input.menu_label(action, key, button)
            width = max(26.0, panel.measure(control, 11) + 18)
            panel.rect((x - 6, 672, width + 22 + panel.measure(meaning, 15), 32), Palette.PANEL, 8)
            panel.chip((x, 677, width, 22), control, Palette.TEXT)
            panel.text((x + width + 8, 688), meaning, size=15)
            width += 8 + panel.measure(meaning, 15)
            self._buttons.append((pygame.FRect(x, 672, width, 32), action))
            x += width + 26

"""The panels of one HUD: their cached images, and the screen space that they occupy in this frame."""

from collections.abc import Callable

from pygame import Rect

from racer.api import clamp
from racer.game.gfx.display import Display
from racer.game.gfx.panel import OPACITY, Panel
from racer.game.hud.figure_clock import TextStage
from racer.game.hud.held_text import HeldTextPanel

GAP = 6
REDRAW_FRAMES = 3
"""A map of the level, which has no figures on it, is redrawn once in this many screen frames."""
FADE = 10
"""Distance from the player's car at which a panel starts to fade out, in panel units."""


class PanelSet:
    """Caches and shows the panels of one view. No panel is ever drawn over the player's car."""

    def __init__(self, display: Display) -> None:
        self.display = display
        self.scale = 1.0
        self.frames = 0
        self.car = Rect(0, 0, 0, 0)
        """The bounding box of the player's car, in pixels."""
        self.taken: list[Rect] = []
        """The screen rectangles that later panels and notices must avoid in this frame, in pixels."""
        self.shown: list[Rect] = []
        """The screen rectangles of the panels that have been drawn in this frame, in pixels."""
        self.renew_text = True
        """Whether this screen frame takes new numbers and words. If not, panels keep their previous text."""
        self.text_stage = TextStage.SHOWN
        self.has_moved = True
        """Whether the race has moved since the last screen frame, so that bars and rings need repainting."""
        self.needs_text = False
        """Set when a panel appears or is resized between renewals. The next screen frame renews the text."""
        self._panels: dict[str, HeldTextPanel] = {}

    @property
    def renews_at_once(self) -> bool:
        """Whether this screen frame both takes new text and shows it, as a new panel needs."""
        return self.renew_text and self.text_stage is TextStage.SHOWN

    def begin(self, scale: float, car: Rect) -> None:
        """Start a frame, given the number of pixels per panel unit and the player's car's bounding box."""
        self.scale = scale
        self.car = car
        self.taken = []
        self.shown = []
        self.frames += 1

    def painted(
        self,
        name: str,
        size: tuple[int, int],
        draw: Callable[[Panel], None],
        share: float = 1.0,
        opacity: int = OPACITY,
        moves: bool = True,
    ) -> Panel:
        """Return the panel called `name`, repainted by `draw` and scaled by the factor `share`.

        Unless the panel has a shape that `moves`, it is repainted only when the text is renewed.
        """
        panel = self._panels.get(name)
        scale = share * self.scale
        if panel is None or (panel.width, panel.height, panel.scale) != (*size, scale):
            self.needs_text = not self.renews_at_once
            if panel and self.needs_text:
                return panel
            panel = HeldTextPanel(*size, scale, opacity, moves)
            self._panels[name] = panel
        self.repaint(panel, draw)
        return panel

    def repaint(self, panel: HeldTextPanel, draw: Callable[[Panel], object]) -> None:
        """Repaint a panel with `draw`, unless nothing on it can have changed since the last screen frame."""
        if self.renew_text or (self.has_moved and panel.moves):
            panel.record(draw, self.renew_text)
        panel.update(self.text_stage)

    def clear_cache(self) -> None:
        """Clear the cache, so that every panel is repainted before it is next shown."""
        self._panels.clear()

    def put(self, panel: Panel, **where: tuple[float, float]) -> Rect:
        """Show a panel, mark its rectangle as taken for this frame, and return the rectangle.

        `where` gives the position as for `Surface.get_rect`, such as `topleft=(x, y)`.
        """
        box = panel.image.get_rect(**where)
        self.taken.append(box)
        self.show(panel, box)
        return box

    def show(self, panel: Panel, box: Rect, opacity: float = 1.0) -> None:
        """Show a panel stretched over `box`, faded out if the box is near the player's car."""
        car = self.car
        apart = max(box.left - car.right, car.left - box.right, box.top - car.bottom, car.top - box.bottom)
        alpha = round(255 * opacity * clamp(apart / (FADE * self.scale)))
        if alpha:
            self.shown.append(box)
            panel.show_over(self.display, box, alpha)

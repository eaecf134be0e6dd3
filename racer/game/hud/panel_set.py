"""The panels of one HUD: their cached images, and the screen space that they occupy in this frame."""

from collections.abc import Callable

from pygame import Rect

from racer.api import clamp
from racer.game.gfx.display import Display
from racer.game.gfx.panel import OPACITY, Panel

GAP = 6
REDRAW_FRAMES = 3
"""A panel is redrawn once in this many frames."""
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
        self._panels: dict[str, Panel] = {}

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
        turn: int,
        draw: Callable[[Panel], None],
        share: float = 1.0,
        opacity: int = OPACITY,
    ) -> Panel:
        """Return the cached panel called `name`, creating or repainting it with `draw` if needed.

        `size` is in panel units, and `share` is an extra scale factor. The panel is repainted if it is new or
        resized, and when the frame count modulo `REDRAW_FRAMES` equals `turn`. Giving panels different turns
        spreads the work over the frames.
        """
        panel = self._panels.get(name)
        scale = share * self.scale
        if panel is None or (panel.width, panel.height, panel.scale) != (*size, scale):
            panel = Panel(*size, scale, opacity)
            self._panels[name] = panel
        elif self.frames % REDRAW_FRAMES != turn:
            return panel
        panel.clear()
        draw(panel)
        return panel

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

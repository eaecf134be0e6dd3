"""The panels of one HUD: their images, and the room that they take in this frame."""

from collections.abc import Callable

from pygame import Rect

from racer.api import clamp
from racer.game.gfx.display import Display
from racer.game.gfx.panel import OPACITY, Panel

GAP = 6
REDRAW_FRAMES = 3
"""A panel is redrawn once in this many frames."""
FADE = 10
"""A panel fades out as the car comes this near, in panel units."""


class PanelSet:
    """Keeps and shows a view's panels. None is ever drawn over the car."""

    def __init__(self, display: Display) -> None:
        self.display = display
        self.scale, self.frames = 1.0, 0
        self.car = Rect(0, 0, 0, 0)
        """The pixels round the player's car."""
        self.taken: list[Rect] = []
        """The room that is in use in this frame."""
        self.shown: list[Rect] = []
        """What has been drawn in this frame."""
        self._panels: dict[str, Panel] = {}

    def begin(self, scale: float, car: Rect) -> None:
        """Start a frame."""
        self.scale, self.car, self.taken, self.shown = scale, car, [], []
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
        """A panel at `share` of the scale, which `draw` repaints in the frames that are its `turn`."""
        panel, scale = self._panels.get(name), share * self.scale
        if panel is None or (panel.width, panel.height, panel.scale) != (*size, scale):
            panel = self._panels[name] = Panel(*size, scale, opacity)
        elif self.frames % REDRAW_FRAMES != turn:
            return panel
        panel.clear()
        draw(panel)
        return panel

    def forget(self) -> None:
        """Have every panel repainted before it is next shown."""
        self._panels.clear()

    def put(self, panel: Panel, **where: tuple[float, float]) -> Rect:
        """Show a panel at a corner, as `Surface.get_rect` takes it, and take its room."""
        self.taken.append(box := panel.image.get_rect(**where))
        self.show(panel, box)
        return box

    def show(self, panel: Panel, box: Rect, opacity: float = 1.0) -> None:
        """Show a panel, stretched over `box`."""
        car = self.car
        apart = max(box.left - car.right, car.left - box.right, box.top - car.bottom, car.top - box.bottom)
        if alpha := round(255 * opacity * clamp(apart / (FADE * self.scale))):
            self.shown.append(box)
            panel.show_over(self.display, box, alpha)

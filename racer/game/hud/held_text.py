"""Canvases whose shapes are drawn anew in every screen frame, while their text is held between renewals.

A painter, including a plugin's, always draws the latest frame. These canvases drop its text unless the HUD's
`FigureClock` is due, and draw the text from the last renewal instead.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from racer.api import Align, Box, Canvas, Color, Palette, Point
from racer.game.gfx.panel import OPACITY, Panel


class HeldTextPanel(Panel):
    """A HUD panel that can be repainted with new shapes and its previous text. Draw on it with `repaint`."""

    def __init__(self, width: float, height: float, scale: float, opacity: int = OPACITY) -> None:
        super().__init__(width, height, scale, opacity)
        self._labels: list[Callable[[], None]] = []
        self._in_painter = False
        self._renewing = False

    def repaint(self, draw: Callable[[Panel], object], renew_text: bool) -> None:
        """Clear the panel and call `draw` on it. Unless `renew_text`, the previous text replaces the new."""
        self.clear()
        if renew_text:
            self._labels = []
        self._renewing = renew_text
        self._in_painter = True
        try:
            draw(self)
        finally:
            self._in_painter = False
        for label in self._labels:
            label()

    def text(
        self, at: Point, text: str, color: Color = Palette.TEXT, size: float = 13.0, align: Align = "left"
    ) -> None:
        if not self._in_painter:
            super().text(at, text, color, size, align)
        elif self._renewing:
            self._labels.append(self.prepare_text(at, text, color, size, align))

    def chip(self, box: Box, text: str, color: Color, lit: bool = True) -> None:
        # A chip's colour says the same thing as its word, so the two are held together.
        if not self._in_painter:
            super().chip(box, text, color, lit)
        elif self._renewing:
            self._labels.append(partial(super().chip, box, text, color, lit))


class HeldWorldText:
    """Holds the labels of one overlay that draws on the ground. The labels still follow what they mark."""

    def __init__(self) -> None:
        self._held: list[tuple[Any, ...]] = []

    def draw(self, canvas: Canvas, draw: Callable[[Canvas], object], renew_text: bool) -> None:
        """Call `draw` on `canvas`. Unless `renew_text`, each label keeps its previous wording."""
        collector = _LabelCollector(canvas)
        draw(cast(Canvas, collector))
        labels = collector.labels
        if renew_text:
            self._held = labels
        elif len(labels) == len(self._held):
            self._held = [(new[0], *old[1:]) for new, old in zip(labels, self._held, strict=True)]
        for label in self._held:
            canvas.text(*label)


class _LabelCollector:
    """A stand-in for a canvas, which passes shapes on to it and collects text in `labels`."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self.labels: list[tuple[Any, ...]] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._canvas, name)

    def text(
        self, at: Point, text: str, color: Color = Palette.TEXT, size: float = 13.0, align: Align = "left"
    ) -> None:
        self.labels.append((at, text, color, size, align))

"""Canvases whose shapes are drawn anew in every screen frame, while their text is held between renewals.

A painter, including a plugin's, always draws the latest frame. These canvases drop its text unless the HUD's
`FigureClock` is due, and draw the text from the last renewal instead.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self, cast

import pygame
from pygame import Rect

from racer.api import Align, Box, Canvas, Color, Palette, Point
from racer.game.gfx.display import Display
from racer.game.gfx.marks import Mark, changed_boxes, joined, repaint_areas
from racer.game.gfx.panel import OPACITY, Arguments, Panel
from racer.game.gfx.scrolling_line import Axes, ScrollingLines
from racer.game.hud.figure_clock import TextStage
from racer.game.hud.held_labels import HeldLabels, Label

MAX_REUSED = 600
"""The number of groups of shapes that a panel remembers for `reuse`, before it forgets them all."""


class HeldTextPanel(Panel):
    """A HUD panel that can be repainted with new shapes and its previous text.

    `record` notes a painter's calls, and `update` draws only the areas where they differ from its last.
    Unless the panel `moves`, its shapes are held back with its text.
    """

    def __init__(
        self, width: float, height: float, scale: float, opacity: int = OPACITY, moves: bool = True
    ) -> None:
        super().__init__(width, height, scale, opacity)
        self.moves = moves
        self.labels = HeldLabels(scale, self._limit)
        self._shapes: list[Mark] = []
        self._waiting_shapes: list[Mark] | None = None
        self._new_shapes: list[Mark] = []
        self._new_labels: list[Label] = []
        self._reused: dict[object, tuple[list[Mark], list[Label]]] = {}
        self._lines = ScrollingLines()

    def record(self, draw: Callable[[Panel], object], renew_text: bool) -> None:
        """Note what `draw` draws. Its text is dropped, unless `renew_text`."""
        self._new_shapes = []
        self._new_labels = []
        self.takes_text = renew_text
        self._lines.begin()
        draw(self)
        self._waiting_shapes = self._new_shapes
        if renew_text:
            self.labels.replace(self._new_labels)

    def update(self, stage: TextStage = TextStage.SHOWN) -> None:
        """Paint what has been recorded, except for any text that must wait at this `stage` of a renewal."""
        labels_before = self.labels.marks
        if stage is TextStage.SHOWN:
            self.labels.show()
        elif stage is TextStage.RENDERING:
            self.labels.render()
        elif stage is TextStage.WORDING:
            self.labels.render_half()
        labels = self.labels.marks
        changed = [] if labels is labels_before else changed_boxes(labels_before, labels)
        if self._waiting_shapes is not None and (self.moves or stage is TextStage.SHOWN):
            self._lines.flatten_covered(self._waiting_shapes, labels)
            changed += changed_boxes(self._shapes, self._waiting_shapes)
            self._shapes = self._waiting_shapes
            self._waiting_shapes = None
        if changed and (areas := joined(changed, self.image.get_rect())):
            repaint_areas(self.image, self._blank, self._shapes + labels, areas)
            self.note_changes(areas)

    def show_over(self, display: Display, box: Rect, alpha: int = 255, part: Rect | None = None) -> None:
        super().show_over(display, box, alpha, part)
        self._lines.show(display, box.topleft, box.width / self.image.width, alpha)

    def _plot_thin(
        self, box: Box, points: Sequence[Point], color: Color, x_range: Point, y_range: Point
    ) -> None:
        pairs = cast(list[Point], [*map(tuple, points)])
        x0, x1 = x_range
        y0, y1 = y_range
        axes = Axes(Rect([round(side) for side in box]), (x0, x1), (y0, y1))
        make_mark = partial(self._graph_mark, box, pairs, color, axes.x_range, axes.y_range)
        fits = self.image.get_rect().contains(axes.box.inflate(2, 4))
        if not (fits and self._lines.add(pairs, pygame.Color(color), axes, len(self._new_shapes), make_mark)):
            self._draw(make_mark())

    def _draw(self, mark: Mark) -> None:
        self._new_shapes.append(mark)

    def reuse(self, paint: Callable[[Self, *Arguments], None], *arguments: *Arguments) -> None:
        if known := self._reused.get((paint, arguments)):
            shapes, labels = known
            self._new_shapes += shapes
            self._new_labels += labels
            return
        first_shape = len(self._new_shapes)
        first_label = len(self._new_labels)
        # The text is remembered even if it is not wanted in this frame.
        takes_text = self.takes_text
        self.takes_text = True
        paint(self, *arguments)
        self.takes_text = takes_text
        if len(self._reused) >= MAX_REUSED:
            self._reused.clear()
        self._reused[paint, arguments] = self._new_shapes[first_shape:], self._new_labels[first_label:]

    def text(
        self, at: Point, text: str, color: Color = Palette.TEXT, size: float = 13.0, align: Align = "left"
    ) -> None:
        if self.takes_text:
            label = Panel.text, (tuple(at), str(text), tuple(color), size, align)
            if self.is_for_plugin:
                self.labels.render_one(label)
            self._new_labels.append(label)

    def symbol(self, points: Sequence[Point], color: Color) -> None:
        if self.takes_text:
            self._new_labels.append((Panel.symbol, (tuple(points), color)))

    def chip(self, box: Box, text: str, color: Color, lit: bool = True) -> None:
        # A chip's colour says the same thing as its word, so the two are held together.
        if self.takes_text:
            self._new_labels.append((Panel.chip, (tuple(box), text, color, lit)))


class HeldWorldText:
    """Holds the labels of one overlay that draws on the ground. The labels still follow what they mark."""

    def __init__(self) -> None:
        self._held: list[tuple[Any, ...]] = []
        self._waiting: list[tuple[Any, ...]] | None = None

    def draw(
        self, canvas: Canvas, renew_text: bool, stage: TextStage, draw: Callable[[Canvas], object]
    ) -> None:
        """Call `draw` on `canvas`. Its wording is taken only if `renew_text`, and shown at the last stage."""
        collector = _LabelCollector(canvas)
        draw(cast(Canvas, collector))
        labels = collector.labels
        if renew_text:
            self._waiting = labels
        if self._waiting is not None and stage is TextStage.SHOWN:
            self._held = self._waiting
            self._waiting = None
        if len(labels) == len(self._held):
            self._held = [(new[0], *old[1:]) for new, old in zip(labels, self._held, strict=True)]
        for label in self._held:
            canvas.text(*label)


class _LabelCollector:
    """A stand-in for a canvas, which passes shapes on to it and collects text in `labels`."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self.labels: list[tuple[Any, ...]] = []

    def __getattr__(self, name: str) -> Any:
        # Storing the method saves this slow look-up for each later shape.
        method = getattr(self._canvas, name)
        setattr(self, name, method)
        return method

    def text(
        self, at: Point, text: str, color: Color = Palette.TEXT, size: float = 13.0, align: Align = "left"
    ) -> None:
        self.labels.append((at, text, color, size, align))

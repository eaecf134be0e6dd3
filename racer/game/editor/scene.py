"""The map, layer on layer."""

import pygame

from racer.api import Point
from racer.game.display import Display, Picture
from racer.game.editor.desk import Desk
from racer.game.editor.diagram import ground_color, paint_diagram
from racer.game.editor.marks import Marks
from racer.game.editor.scenic import Scenic


class Scene:
    """The diagram is always right. The baked ground covers it wherever that has caught up."""

    def __init__(self, display: Display, desk: Desk) -> None:
        self._display, self._desk = display, desk
        self.scenic, self._marks = Scenic(display), Marks(display, desk)
        self.baked = True
        """The player wants the baked ground."""
        self._sheet: tuple[pygame.Surface, Picture] | None = None
        self._painted: object = None

    def draw(self, mouse: Point | None) -> None:
        """Cover the window."""
        display, view = self._display, self._desk.view
        if not (self.baked and self.scenic.covers(view)):
            display.fill((0, 0, *view.size), ground_color(self._desk.sketch))
            if self.baked:
                self.scenic.draw(view, fresh=False)
            display.draw(self._diagram(), (0, 0, *view.size))
            self._marks.draw_props(loose=False)
        if self.baked:
            self.scenic.draw(view, fresh=True)
        self._marks.draw(mouse)

    def _diagram(self) -> Picture:
        sketch, view = self._desk.sketch, self._desk.view
        if self._sheet is None or self._sheet[0].size != view.size:
            image = pygame.Surface(view.size, pygame.SRCALPHA)
            self._sheet = image, self._display.picture(image)
        image, picture = self._sheet
        if self._painted != (sketch, view.state):
            self._painted = sketch, view.state
            paint_diagram(image, sketch, view)
            self._display.refresh(picture, image)
        return picture

"""The map, layer on layer."""

import pygame

from racer.api import Point
from racer.game.editor.model.state import EditorState
from racer.game.editor.view.baked_preview import BakedPreview
from racer.game.editor.view.handles import Handles
from racer.game.editor.view.schematic import ground_color, paint_diagram
from racer.game.gfx.display import Display, Picture


class MapView:
    """The diagram is always right. The baked ground covers it wherever that has caught up."""

    def __init__(self, display: Display, desk: EditorState) -> None:
        self._display, self._desk = display, desk
        self.scenic, self._marks = BakedPreview(display), Handles(display, desk)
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

"""The editor's map view."""

import pygame

from racer.api import Point
from racer.game.editor.model.editor_state import EditorState
from racer.game.editor.view.baked_preview import BakedPreview
from racer.game.editor.view.handles import Handles
from racer.game.editor.view.schematic import ground_color, paint_schematic
from racer.game.gfx.display import Display, Picture


class MapView:
    """Draws the editor's map in layers: a simple schematic, a realistic preview, and the handles.

    The schematic is always up to date. The preview covers it wherever the preview's tiles have been rendered.
    """

    def __init__(self, display: Display, state: EditorState) -> None:
        self._display = display
        self._state = state
        self.preview = BakedPreview(display)
        self._handles = Handles(display, state)
        self.baked = True
        """Whether to show the level as it looks in a race, over the simple schematic map."""
        self._schematic_buffer: tuple[pygame.Surface, Picture] | None = None
        self._painted: object = None

    def draw(self, mouse: Point | None) -> None:
        """Draw the map over the whole window. `mouse` is the mouse's pixel, or None if not over the map."""
        display = self._display
        view = self._state.view
        if not (self.baked and self.preview.covers(view)):
            display.fill((0, 0, *view.size), ground_color(self._state.geometry))
            if self.baked:
                self.preview.draw(view, fresh=False)
            display.draw(self._schematic(), (0, 0, *view.size))
            self._handles.draw_props(loose=False)
        if self.baked:
            self.preview.draw(view, fresh=True)
        self._handles.draw(mouse)

    def _schematic(self) -> Picture:
        geometry = self._state.geometry
        view = self._state.view
        if self._schematic_buffer is None or self._schematic_buffer[0].size != view.size:
            image = pygame.Surface(view.size, pygame.SRCALPHA)
            self._schematic_buffer = image, self._display.picture(image)
        image, picture = self._schematic_buffer
        if self._painted != (geometry, view.cache_key):
            self._painted = geometry, view.cache_key
            paint_schematic(image, geometry, view)
            self._display.refresh(picture, image)
        return picture

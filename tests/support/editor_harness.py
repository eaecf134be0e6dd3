"""A harness that drives the level editor with mouse and key events, as a player does."""

import pygame

from racer.catalog.catalog import Catalog
from racer.game.editor.model.level_data import POINTS, get, position_of
from racer.game.editor.open_page import OpenLevelPage
from racer.game.editor.screen import EditorScreen

from support.game_harness import GameHarness

CTRL, SHIFT = pygame.KMOD_LCTRL, pygame.KMOD_LSHIFT
LOOP = [(-60, -40), (0, -45), (60, -40), (70, 20), (0, 50), (-70, 20)]
WRITTEN = """format = 1
# Mind the pond.
Name = "By Hand"
look = { woods = 0.1 }
areas = [{ kind = "water", center = [0, 0], radius_m = 9 }]
props = [{ kind = "bale", at_m = 300, to_m = 310, count = 6, offset_m = -8 }]
[route]
points = [[-60, -40], [0, -45], { X = 60, y = -40, surface = "Gravel" }, [70, 20], [0, 50], [-70, 20]]
"""


class EditorHarness(GameHarness):
    """The game with its editor open. Positions are in metres."""

    def __init__(self, path=None, new=True, display=None):
        super().__init__(Catalog())
        self.app.display = display or self.app.display
        self.editor = EditorScreen(self.app, path)
        self.app.open(self.editor)
        if isinstance(self.screen, OpenLevelPage) and new:
            self.tap("RETURN")
        if self.editor.controller:
            self.editor.controller.map_view.baked = False
            self.wait(0.4)
            self.app.draw()

    @property
    def state(self):
        return self.editor.controller.state

    @property
    def data(self):
        return self.state.draft.data

    @property
    def positions(self):
        return [position_of(point) for point in get(self.data, POINTS)]

    def drag_pixels(self, *pixels, button=pygame.BUTTON_LEFT):
        self.post(pygame.MOUSEMOTION, pos=pixels[0])
        self.post(pygame.MOUSEBUTTONDOWN, pos=pixels[0], button=button)
        for pixel in pixels[1:]:
            self.post(pygame.MOUSEMOTION, pos=pixel)
            self.app.update(0.0)
        self.post(pygame.MOUSEBUTTONUP, pos=pixels[-1], button=button)

    def drag(self, *positions, button=pygame.BUTTON_LEFT):
        self.drag_pixels(*map(self.state.view.pixel, positions), button=button)

    def click_at(self, *positions):
        for position in positions:
            self.drag(position)

    def on_card(self, name, box, share=0.5):
        card, unit = self.editor.controller.toolbars.cards[name], self.state.view.unit
        return (card.box.x + box.x + share * box.width) * unit, (card.box.y + box.centery) * unit

    def button(self, name, action):
        self.app.draw()
        self.drag_pixels(self.on_card(name, self.editor.controller.toolbars.cards[name].buttons[action]))

    def row(self, label, *shares, section=1):
        """Click or drag on a row of the side panel: the level's section is 0, and the selection's 1."""
        self.app.draw()
        menu = self.editor.controller.sidebar.menus[section]
        box = menu.boxes[[item.label for item in menu.items].index(label)]
        self.drag_pixels(*(self.on_card("side", box, share) for share in shares or [0.1]))

    def enter(self, label, text, section=1):
        self.row(label, section=section)
        self.post(pygame.TEXTINPUT, text=text)
        self.tap("RETURN")

"""The game in a race, with the garage open."""

import pygame

from support.game_harness import RaceHarness


class Tuner(RaceHarness):
    """A player with the garage open."""

    def __init__(self, **config):
        super().__init__(**config)
        self.tap("TAB")
        self.screen.draw()
        self.garage, self.tuning = self.screen.garage, self.screen.running.tuning

    def values(self, position):
        return self.screen.player.vehicle.hosts[position].configured.values

    def go_to(self, tab, label):
        while self.garage.tab != tab:
            self.tap("PAGEDOWN")
        while self.garage.focus < 0 or self.garage.rows[self.garage.focus].label != label:
            self.tap("DOWN")
        return self.garage.rows[self.garage.focus]

    def mouse(self, row, *points, button=pygame.BUTTON_LEFT):
        """Press at the first point of a row, and drag through the rest."""
        left, top = self.garage.origin[0], self.garage.origin[1] + (self.garage.row_top(row) if row else 0)
        places = [(left + x, top + y) for x, y in points]
        self.app.handle(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=places[0], button=button))
        for place in places[1:]:
            self.app.handle(pygame.event.Event(pygame.MOUSEMOTION, pos=place))
        self.app.handle(pygame.event.Event(pygame.MOUSEBUTTONUP, pos=places[-1], button=button))

    def save(self, name):
        self.go_to("setups", "Save as")
        self.tap("RETURN", *["BACKSPACE"] * 40)
        self.app.handle(pygame.event.Event(pygame.TEXTINPUT, text=name))
        self.tap("RETURN")

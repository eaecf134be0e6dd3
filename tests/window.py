"""A race on an unseen display, worked by key events."""

from functools import cache

import pygame

from racer.catalog.setup import flags_setup
from racer.game.display import Display
from racer.game.race_screen import RaceScreen
from racer.race.plan import RacePlan
from racer.race.rules import FREE_DRIVE
from racer.vehicle.vehicle import DT

from scenes import catalog, plain


@cache
def display():
    return Display(visible=False)


class Player:
    def __init__(self, level=None, rules=FREE_DRIVE, opponents=0, fits=(), car="wrc", autopilot=False):
        plan = RacePlan(catalog(), level or plain(), car, rules, opponents, [flags_setup(fits)])
        self.screen = RaceScreen(display(), plan, autopilot)

    def send(self, kind, *keys):
        for key in keys:
            self.screen.handle(pygame.event.Event(kind, scancode=getattr(pygame, f"KSCAN_{key}")))

    def tap(self, *keys):
        for key in keys:
            self.send(pygame.KEYDOWN, key)
            self.send(pygame.KEYUP, key)

    def hold(self, seconds, *keys):
        """Hold keys, then let go. Returns the frame after each tick."""
        self.send(pygame.KEYDOWN, *keys)
        frames = []
        for _ in range(round(seconds / DT)):
            self.screen.update(DT)
            frames.append(self.screen.view.hud.readings.frame)
        self.send(pygame.KEYUP, *keys)
        return frames

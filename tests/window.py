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
    def __init__(self, level=None, rules=FREE_DRIVE, opponents=0, fits=(), car="wrc", **more):
        setups = [*more.get("setups", ()), flags_setup(fits)]
        plan = RacePlan(
            more.get("catalog") or catalog(),
            level or plain(),
            car,
            rules,
            opponents,
            setups,
            assists=more.get("assists", "sport"),
        )
        self.screen = RaceScreen(display(), plan, more.get("autopilot", False))

    def send(self, kind, *keys, mod=0):
        for key in keys:
            self.screen.handle(pygame.event.Event(kind, scancode=getattr(pygame, f"KSCAN_{key}"), mod=mod))

    def tap(self, *keys, mod=0):
        for key in keys:
            self.send(pygame.KEYDOWN, key, mod=mod)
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

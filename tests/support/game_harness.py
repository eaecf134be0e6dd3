"""The game on an unseen display, worked by events."""

from functools import cache

import pygame

from racer.catalog.setup_file import flags_setup
from racer.game.app import App
from racer.game.gfx.chores import Chores
from racer.game.gfx.display import Display
from racer.game.race.hold_guard import HOLD_S
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.title_menu import Title
from racer.race.rules import FREE_DRIVE
from racer.session.race_config import RaceConfig
from racer.vehicle.constants import DT
from tools.scripted_user import ScriptedUser

from support.builders import catalog, plain


@cache
def display():
    return Display(visible=False)


def reset_display():
    """Make the shared display like a new one, if it has been opened."""
    if display.cache_info().currsize:
        shared = display()
        shared.clock_s = 0.0
        shared.chores = Chores()
        shared.fill(shared.begin(), (0, 0, 0))
        pygame.event.clear()


class GameHarness(ScriptedUser):
    """The game at its title, with the settings and saves of the test's own folder."""

    def __init__(self, content=None):
        super().__init__(App(display(), content or catalog()))
        self.app.random.seed(0)
        self.app.load_settings()
        self.app.open(Title(self.app))

    def hold(self, seconds, *keys):
        """Hold keys in a race, then let go. Returns the frame after each tick."""
        self.send(pygame.KEYDOWN, *keys)
        frames = []
        for _ in range(round(seconds / DT)):
            self.app.update(DT)
            frames.append(self.screen.run.hud.readings.frame)
        self.send(pygame.KEYUP, *keys)
        return frames

    def hold_to_confirm(self, key):
        """Hold a key that costs something until it acts."""
        self.hold(HOLD_S + 2 * DT, key)

    def confirm(self, label):
        """Choose an item that costs something, and then the same in the dialog that asks."""
        self.choose(label)
        self.wait(0.8)
        self.go_to(self.screen.menu.items[1].label)
        self.tap("RETURN")

    def race_to_results(self):
        """Flat out, until the results will take a key."""
        self.send(pygame.KEYDOWN, "UP")
        while self.screen.menu is None:
            self.app.update(0.1)
        self.send(pygame.KEYUP, "UP")
        self.wait(1)

    def start(self, mode, level="sprint", car="wrc", **last):
        """From the title, by way of a mode's page."""
        self.app.close(keep=1)
        self.app.change_settings(last={"level": level, "car": car, "opponents": 0, **last})
        self.choose(mode, "Start")
        return self.screen

    def click(self, box, share=0.5):
        """On a box of a page or a sheet, `share` of the way along it."""
        left, top = getattr(self.screen, "modal", self.screen).origin
        at = (left + box.x + share * box.width, top + box.centery)
        self.post(pygame.MOUSEMOTION, pos=at, buttons=(0, 0, 0))
        self.post(pygame.MOUSEBUTTONDOWN, pos=at, button=pygame.BUTTON_LEFT)
        self.post(pygame.MOUSEBUTTONUP, pos=at, button=pygame.BUTTON_LEFT)
        self.app.draw()


class RaceHarness(GameHarness):
    """The game in a race."""

    def __init__(self, level=None, rules=FREE_DRIVE, opponents=0, fits=(), car="wrc", **more):
        super().__init__(more.get("catalog"))
        setups = [*more.get("setups", ()), flags_setup(fits)]
        config = RaceConfig(
            catalog=self.app.catalog,
            level=level or plain(),
            car=car,
            rules=rules,
            opponents=opponents,
            setups=setups,
        )
        config.assists, config.mode = more.get("assists", "sport"), more.get("mode")
        config.other_players = [more["second_car"]] if more.get("second_car") else more.get("others", ())
        self.app.open(RaceScreen(self.app, config, more.get("activity"), more.get("autopilot", False)))

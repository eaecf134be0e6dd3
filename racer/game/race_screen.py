"""A race in the window, with its menus and its workbench."""

from collections import deque
from collections.abc import Callable
from time import perf_counter

import pygame

from racer.api import Overlay
from racer.files.errors import InputError
from racer.files.faults import Fault
from racer.game.camera import ui_scale
from racer.game.display import Display
from racer.game.garage.garage import Garage
from racer.game.hud.comparison import Comparison
from racer.game.hud.inspectors import Course, Timings
from racer.game.hud.overlays import Overlays
from racer.game.keyboard import KeyboardDriver
from racer.game.keys import ACTIONS
from racer.game.menu import Item, Menu
from racer.game.race_clock import RaceClock
from racer.game.race_menus import plan_items
from racer.game.sheets import Sheet
from racer.game.stage import Stage
from racer.game.tiles import Tiles
from racer.game.view import View
from racer.race.ai import AiDriver
from racer.race.plan import RacePlan
from racer.race.race import Race
from racer.race.workbench import Workbench

RESULTS_AFTER_S = 1.2
DEAF_S = 0.8
"""The results ignore keys this long, since the player may still be steering."""
POLL_S = 0.25
"""How often it looks for saved files."""
TOAST_S = 2.5
FRAMES_TIMED = 90


class RaceScreen:
    """`watch` is called after every tick, and ends the game by returning True."""

    def __init__(
        self,
        display: Display,
        plan: RacePlan,
        autopilot: bool = False,
        watch: Callable[[Race], bool] | None = None,
    ) -> None:
        self._display, self._watch = display, watch
        self._keyboard = None if autopilot else KeyboardDriver()
        self.done = self.helping = self.muted = False
        self.reloading = True
        self.clock = RaceClock()
        self.overlays = Overlays(lambda fault: self.race.report(fault))
        self.garage: Garage | None = None
        self.frame_ms: deque[float] = deque(maxlen=FRAMES_TIMED)
        self._sheet = Sheet(display)
        self._tiles: Tiles | None = None
        self._since_poll_s = self._toast_s = self._results_at = 0.0
        self._toast = ""
        self._start(Workbench(plan), plan)

    def _start(self, bench: Workbench, plan: RacePlan) -> None:
        self.race = bench.start(self._keyboard, plan)
        self.bench, self.player = bench, self.race.racers[-1]
        if self._keyboard:
            self._keyboard.reset(plan.assists)
        self.view = View(self._display, self.race, self.player, self._display.begin(), self.overlays)
        self.view.hud.show_keys = self._keyboard is not None
        self.stage = Stage(self._display, self.race, self.view.camera, self._tiles)
        self._tiles = self.stage.tiles
        self._load_overlays(afresh=True)
        self.garage = self.garage and Garage(self._display, bench, self.view.hud)
        self.menu: Menu | None = None
        self.paused = self.clock.frozen = False
        self.ticking_s = 0.0
        self.view.advance(self.stage, 1.0, 0.0)

    def _load_overlays(self, afresh: bool) -> None:
        race, hooks = self.race, self.bench.plan.catalog.hooks
        own = [
            Comparison(self.bench),
            Course(race, self.player, self.view.camera),
            Timings(race, self.overlays, hooks, self.frame_ms),
        ]
        self.overlays.load([*own, *hooks.gather("racer_overlays", Overlay, race.report)], afresh)

    def _try(self, act: Callable[[], object]) -> None:
        """If a file has gone bad since the game began, say so and carry on as before."""
        try:
            act()
        except InputError as error:
            self.race.report(Fault.caught(error.file.name if error.file else "loading", error))

    def _restart(self) -> None:
        self._try(lambda: self._start(self.bench, self.bench.plan))

    def _change_plan(self, make: Callable[[], RacePlan]) -> None:
        chosen = self.menu.items[self.menu.chosen].label if self.menu else ""

        def start() -> None:
            plan = make()
            self._start(self.bench if plan.car == self.bench.plan.car else Workbench(plan), plan)
            self._pause(chosen)

        self._try(start)

    def _menu(self, *first: Item) -> Menu:
        choices = plan_items(self.bench.plan, self.bench.build.name, self._change_plan)
        return Menu([*first, *choices, Item("Quit", lambda _: setattr(self, "done", True))])

    def _pause(self, chosen: str = "Drive") -> None:
        self.paused = True
        self.menu = self._menu(
            Item("Drive", lambda _: self._resume()),
            Item("Restart", lambda _: self._restart()),
            Item("Garage", lambda _: self.toggle_garage()),
        )
        self.menu.chosen = [item.label for item in self.menu.items].index(chosen)

    def _resume(self) -> None:
        self.paused, self.menu = False, None

    def toggle_garage(self) -> None:
        """Open or close the garage."""
        self.garage = None if self.garage else Garage(self._display, self.bench, self.view.hud)

    def _say(self, words: str) -> None:
        self._toast, self._toast_s = words, TOAST_S

    def handle(self, event: pygame.event.Event) -> None:
        """Take one event from the window."""
        if event.type == pygame.QUIT:
            self.done = True
        elif self.garage and self.garage.handle(event):
            return
        elif event.type == pygame.KEYDOWN:
            if self._keyboard and not self.paused:
                self._keyboard.press(event.scancode)
            self._toggle_overlay(event.scancode)
            self._act(ACTIONS.get(event.scancode, ""))
            if self.garage:
                self.garage.refresh()
        elif event.type == pygame.KEYUP and self._keyboard:
            self._keyboard.release(event.scancode)
        elif event.type == pygame.WINDOWFOCUSLOST and self._keyboard:
            self._keyboard.release_all()
            if self.menu is None:
                self._pause()
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN) and self.menu and self._shows_menu:
            self._sheet.point(self.menu, event.pos, getattr(event, "button", 0) == pygame.BUTTON_LEFT)

    @property
    def _shows_menu(self) -> bool:
        return self.menu is not None and self.garage is None and not self.helping

    def _toggle_overlay(self, scancode: int) -> None:
        slot = self.overlays.toggle(scancode)
        if slot and not self.overlays.applies(slot, self.view.hud.readings.frame):
            self._say(f"{slot.title} has nothing to show now")

    def _act(self, action: str) -> None:
        anywhere: dict[str, Callable[[], object]] = {
            "fullscreen": self._display.toggle_fullscreen,
            "restart": self._restart,
            "garage": self.toggle_garage,
            "help": lambda: setattr(self, "helping", not self.helping),
            "mute": self._mute,
            "flip": lambda: self._try(self.bench.flip),
            "freeze": lambda: setattr(self.clock, "frozen", not self.clock.frozen),
            "step": self.clock.step,
            "slow": self.clock.slow_down,
            "pause": self._escape,
        }
        if action in anywhere:
            anywhere[action]()
        elif self.menu and self._shows_menu:
            if self.paused or self.race.time > self._results_at + DEAF_S:
                self.menu.handle(action)
        elif action == "rescue" and self._keyboard and self.player.finish_time is None:
            self.race.rescue(self.player)

    def _mute(self) -> None:
        self.muted = not self.muted
        self._say("Sound off" if self.muted else "Sound on")

    @property
    def running(self) -> bool:
        """Time is passing in the race."""
        return not (self.paused or self.helping or self.clock.frozen)

    def _escape(self) -> None:
        """Close whatever is on top, or else pause."""
        if self.helping:
            self.helping = False
        elif self.garage:
            self.garage = None
        elif self.paused:
            self._resume()
        elif self.menu is None:
            self._pause()

    def update(self, seconds: float) -> None:
        """Run the ticks that `seconds` of real time are worth, and take up any saved files."""
        self._toast_s -= seconds
        self._since_poll_s += seconds
        if self.reloading and self._since_poll_s >= POLL_S:
            self._since_poll_s = 0.0
            self._reload()
        if self.garage:
            self.garage.update(seconds)
        ticks, elapsed = (0, 0.0) if self.paused or self.helping else self.clock.advance(seconds)
        for _ in range(ticks):
            if not self.done:
                self._tick()
        self.view.resize(self._display.begin())
        self.view.advance(self.stage, self.clock.blend, elapsed)

    def _reload(self) -> None:
        if self.bench.poll():
            self._load_overlays(afresh=False)
            self.view.hud.keep_faults = True
            self._say("Reloaded")
            if self.garage:
                self.garage.refresh()

    def _tick(self) -> None:
        race, player = self.race, self.player
        began = perf_counter()
        race.tick()
        self.ticking_s += perf_counter() - began
        self.bench.after_tick()
        self.stage.after_tick(self.view.camera)
        if player.finish_time is not None and player.driver is self._keyboard:
            player.driver = AiDriver()
        ended = race.over if player.finish_time is None else race.time > player.finish_time + RESULTS_AFTER_S
        if ended and self.menu is None:
            self.menu = self._menu(Item("Race again", lambda _: self._restart()))
            self._results_at = race.time
        if self._watch and self._watch(race):
            self.done = True

    def draw(self) -> None:
        """Draw one frame."""
        window, hud, waiting = self._display.begin(), self.view.hud, self.bench.waiting
        status = (
            self._toast * (self._toast_s > 0 and not self.race.open_faults),
            self.clock.label,
            f"Waits for a restart (Backspace): {', '.join(waiting)}" * bool(waiting),
        )
        hud.status, hud.covered = "   ·   ".join(filter(None, status)), self.garage is not None
        self.view.draw(self.stage, self.clock.blend, quiet=self._shows_menu or self.helping)
        if self.garage:
            self.garage.draw(window.width, ui_scale(window.width, window.height))
        if self.helping:
            self._sheet.draw_help(window, self.overlays)
        elif self.menu and self._shows_menu:
            self._sheet.draw_menu(window, self.menu, self.race, self.paused)

"""A race in the window: its clock, its keys, and its pause and results menus."""

from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

import pygame

from racer.api import Overlay, Palette
from racer.files.errors import InputError
from racer.files.faults import Fault
from racer.game import results
from racer.game.camera import ui_scale
from racer.game.display import Display
from racer.game.keyboard import KeyboardDriver
from racer.game.keys import ACTIONS
from racer.game.menu import Item, Menu
from racer.game.panel import Panel
from racer.game.stage import Stage
from racer.game.view import View
from racer.race.ai import AiDriver
from racer.race.plan import RacePlan
from racer.race.race import Race
from racer.vehicle.vehicle import DT

LONGEST_FRAME_S = 0.1
"""After a longer stall the race runs slow, instead of leaping ahead."""
RESULTS_AFTER_S = 1.2
MOST_OPPONENTS_OFFERED = 11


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
        self.done = False
        self._stage: Stage | None = None
        self._sheet: tuple[Panel, float, float] | None = None
        self._start(plan)

    def _start(self, plan: RacePlan) -> None:
        self.race = plan.start(self._keyboard)
        self.plan = plan
        if self._keyboard:
            self._keyboard.reset()
        self.player = self.race.racers[-1]
        self.view = View(self._display, self.race, self.player, self._display.begin())
        self.view.hud.overlays.load(plan.catalog.hooks.gather("racer_overlays", Overlay, self.race.report))
        self.view.hud.show_keys = self._keyboard is not None
        self.stage = Stage(
            self._display, self.race, self.view.camera, self._stage.tiles if self._stage else None
        )
        self._stage = self.stage
        self.menu: Menu | None = None
        self.paused = False
        self._owed_s = self.ticking_s = 0.0
        self.view.advance(self.stage, 1.0, 0.0)

    def _try(self, make: Callable[[], RacePlan], keep_menu: bool = False) -> None:
        """Start afresh. If a file has gone bad since the game began, say so and carry on as before."""
        chosen = self.menu.chosen if self.menu and self.paused else 0
        try:
            self._start(make())
        except InputError as error:
            self.race.report(Fault.caught("loading", error))
            return
        if keep_menu:
            self._pause(chosen)

    def _pause(self, chosen: int = 0) -> None:
        self.paused = True
        self.menu = Menu([Item("Drive", lambda _: self._resume()), *self._choices("Restart")])
        self.menu.chosen = chosen

    def _resume(self) -> None:
        self.paused, self.menu = False, None

    def _choices(self, again: str) -> list[Item]:
        plan = self.plan

        def change(make: Callable[[int], RacePlan]) -> Callable[[int], None]:
            return lambda step: self._try(lambda: make(step), keep_menu=True)

        def opponents(step: int) -> RacePlan:
            return replace(plan, opponents=(plan.opponents + step) % (MOST_OPPONENTS_OFFERED + 1))

        def rivals(step: int) -> RacePlan:
            return replace(plan, rivals=() if plan.rivals else list(plan.catalog.cars))

        return [
            Item(again, lambda _: self._try(lambda: plan)),
            Item("Car", change(plan.with_next_car), lambda: self.player.entry.build.name),
            Item("Level", change(plan.with_next_level), lambda: plan.level.name),
            Item("Opponents", change(opponents), lambda: str(plan.opponents)),
            Item("Their cars", change(rivals), lambda: "Mixed" if plan.rivals else "Same as yours"),
            Item("Quit", lambda _: setattr(self, "done", True)),
        ]

    def handle(self, event: pygame.event.Event) -> None:
        """Take one event from the window."""
        if event.type == pygame.QUIT:
            self.done = True
        elif event.type == pygame.KEYDOWN:
            if self._keyboard and self.menu is None:
                self._keyboard.press(event.scancode)
            self.view.hud.overlays.toggle(event.scancode)
            self._act(ACTIONS.get(event.scancode, ""))
        elif event.type == pygame.KEYUP and self._keyboard:
            self._keyboard.release(event.scancode)
        elif event.type == pygame.WINDOWFOCUSLOST and self._keyboard:
            self._keyboard.release_all()
            if self.menu is None:
                self._pause()
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN) and self.menu and self._sheet:
            (panel, left, top), (x, y) = self._sheet, self._display.to_pixels(event.pos)
            click = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
            self.menu.point(panel, ((x - left) / panel.scale, (y - top) / panel.scale), click)

    def _act(self, action: str) -> None:
        if action == "fullscreen":
            self._display.toggle_fullscreen()
        elif action == "restart":
            self._try(lambda: self.plan)
        elif action == "pause" and self.paused:
            self._resume()
        elif self.menu:
            self.menu.handle(action)
        elif action == "pause":
            self._pause()
        elif action == "rescue" and self._keyboard and self.player.finish_time is None:
            self.race.rescue(self.player)

    def update(self, seconds: float) -> None:
        """Run the ticks that `seconds` of real time are worth."""
        seconds = 0.0 if self.paused else min(seconds, LONGEST_FRAME_S)
        self._owed_s += seconds
        while self._owed_s >= DT and not self.done:
            self._owed_s -= DT
            self._tick()
        self.view.resize(self._display.begin())
        self.view.advance(self.stage, min(1.0, self._owed_s / DT), seconds)

    def _tick(self) -> None:
        race, player = self.race, self.player
        began = perf_counter()
        race.tick()
        self.ticking_s += perf_counter() - began
        self.stage.after_tick(self.view.camera)
        if player.finish_time is not None and player.driver is self._keyboard:
            player.driver = AiDriver()
        ended = race.over if player.finish_time is None else race.time > player.finish_time + RESULTS_AFTER_S
        if ended and self.menu is None:
            self.menu = Menu(self._choices("Race again"))
        if self._watch and self._watch(race):
            self.done = True

    def draw(self) -> None:
        """Draw one frame."""
        window = self._display.begin()
        self.view.draw(self.stage, min(1.0, self._owed_s / DT), quiet=self.menu is not None)
        if self.menu is None:
            self._sheet = None
            return
        scale = ui_scale(window.width, window.height)
        size = (results.WIDTH, (64 if self.paused else results.table_height(self.race)) + self.menu.height)
        panel = self._sheet[0] if self._sheet else None
        if panel is None or (panel.width, panel.height, panel.scale) != (*size, scale):
            panel = Panel(*size, scale, 238)
        panel.clear()
        if self.paused:
            panel.text((26, 32), "Paused" if self.race.ticks else "Difflock", Palette.TEXT, 24)
        else:
            results.draw_results(panel, self.race, self.player)
        self.menu.draw(panel)
        self._sheet = (
            panel,
            (window.width - panel.image.width) // 2,
            (window.height - panel.image.height) // 2,
        )
        panel.show(self._display, *self._sheet[1:])

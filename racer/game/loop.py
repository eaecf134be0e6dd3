"""Runs a screen, in a window or unseen."""

import gc
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

import pygame

from racer.game.display import Display
from racer.game.race_screen import RaceScreen
from racer.game.sound.speaker import Speaker
from racer.race.plan import RacePlan
from racer.race.race import Race

MOST_FRAMES_PER_S = 144
"""vsync may not wait, so the loop has a limit of its own."""
UNSEEN_FRAME_S = 1 / 30


@dataclass(frozen=True)
class Showing:
    """How a race is to be shown."""

    size: tuple[int, int]
    unseen: bool
    autopilot: bool
    screenshot: Path | None
    overlays: Sequence[str]
    options: Sequence[tuple[str, str]]


def show(plan: RacePlan, watch: Callable[[Race], bool], how: Showing) -> tuple[Race, float]:
    """Run the game. Returns its last race, and the seconds spent on that race's ticks."""
    display = Display(how.size, visible=not how.unseen)
    screen = RaceScreen(display, plan, how.autopilot or how.unseen, watch)
    screen.overlays.request(how.overlays, how.options, screen.view.hud.readings.frame)
    if how.unseen:
        run_unseen(screen)
    else:
        run_window(display, screen)
    if how.screenshot:
        display.save(how.screenshot)
    return screen.race, screen.ticking_s


def run_window(display: Display, screen: RaceScreen) -> None:
    """Play until the screen is done. Its last frame is left drawn."""
    clock = pygame.time.Clock()
    pygame.key.stop_text_input()
    speaker = Speaker()
    if speaker.problem:
        print(f"racer: {speaker.problem}.", file=sys.stderr)
    screen.draw()
    # What was loaded lives to the end, and the collector's rounds of it would each drop a frame.
    gc.freeze()
    before = perf_counter()
    while not screen.done:
        display.present()
        screen.frame_ms.append(1e3 * (perf_counter() - before))
        clock.tick(MOST_FRAMES_PER_S)
        for event in pygame.event.get():
            screen.handle(event)
        now = perf_counter()
        screen.update(now - before)
        before = now
        speaker.muted = screen.muted
        speaker.update(screen.race, screen.player, screen.running)
        screen.draw()


def run_unseen(screen: RaceScreen) -> None:
    """Run as fast as possible until the screen is done, and draw only its last frame."""
    screen.reloading = False
    while not screen.done:
        screen.update(UNSEEN_FRAME_S)
    screen.draw()

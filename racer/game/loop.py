"""Runs a screen, in a window or unseen."""

import gc
from time import perf_counter

import pygame

from racer.game.display import Display
from racer.game.race_screen import RaceScreen

MOST_FRAMES_PER_S = 144
"""vsync may not wait, so the loop has a limit of its own."""
UNSEEN_FRAME_S = 1 / 30


def run_window(display: Display, screen: RaceScreen) -> None:
    """Play until the screen is done. Its last frame is left drawn."""
    clock = pygame.time.Clock()
    pygame.key.stop_text_input()
    screen.draw()
    # What was loaded lives to the end, and the collector's rounds of it would each drop a frame.
    gc.freeze()
    before = perf_counter()
    while not screen.done:
        display.present()
        clock.tick(MOST_FRAMES_PER_S)
        for event in pygame.event.get():
            screen.handle(event)
        now = perf_counter()
        screen.update(now - before)
        before = now
        screen.draw()


def run_unseen(screen: RaceScreen) -> None:
    """Run as fast as possible until the screen is done, and draw only its last frame."""
    while not screen.done:
        screen.update(UNSEEN_FRAME_S)
    screen.draw()

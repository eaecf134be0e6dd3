"""Run by test_real_window.py: the `racer` command in a real window, played with a virtual pad."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import pygame

from racer.cli import main
from racer.game.app import App

from support.virtual_pad import VirtualPad


def play(app):
    """Each `yield` lets the game's own loop run a frame."""
    pad = VirtualPad()

    def tap(*controls):
        for control in controls:
            for travel in (1, 0):
                pad.set(control, travel)
                yield from range(2)

    def until(holds):
        while not holds():
            yield

    def choose(label):
        while app.screens[-1].menu.item.label != label:
            yield from tap("dpad_down")
        yield from tap("a")

    pad.plug()
    yield from until(lambda: app.input.pads.slots)
    yield from tap("a")
    screen = app.screens[-1]
    pad.set("right_trigger", 0.5)
    yield from until(lambda: screen.player.vehicle.speed > 2)
    print("throttle", round(screen.player.vehicle.controls.throttle, 1), file=sys.__stdout__)
    pad.unplug()
    yield from until(lambda: screen.menus.paused)
    stopped = screen.race.ticks
    yield from range(10)
    print("paused", screen.race.ticks == stopped, screen.player.finish_time, file=sys.__stdout__)
    pad.plug()
    yield from until(lambda: app.input.pads.slots)
    yield from tap("start")
    pad.set("right_trigger", 1)
    yield from until(lambda: screen.menu and screen.race.time > screen.player.finish_time + 2.5)
    print("finished", len(screen.player.laps), screen.player.rescues, file=sys.__stdout__)
    yield from choose("Main menu")
    print(type(app.screens[-1]).__name__, file=sys.__stdout__)
    yield from choose("Quit")


def run():
    scripts, update = [], App.update

    def update_and_play(app, seconds):
        scripts[:] = scripts or [play(app)]
        update(app, seconds)
        next(scripts[0], None)

    App.update = update_and_play
    assert pygame.IS_CE
    main()


if __name__ == "__main__":
    run()

"""Scenes to draw both with and without a GPU. As a script, it saves each from a real window into a folder."""

import sys
from pathlib import Path

from racer.game.activities.single_race import FreeDrive
from racer.game.gfx.display import Display
from racer.game.hud.panel_set import REDRAW_FRAMES
from racer.race.rules import Rules

from support import game_harness
from support.builders import level, shipped_level
from support.game_harness import RaceHarness


def dusty_race():
    game = RaceHarness(shipped_level("millpond"), Rules(1, countdown_s=0.0), 3, autopilot=True)
    game.wait(4)
    assert len(game.screen.run.split_screen.renderer.particles.puffs.live(4).x) > 10
    return game


def workbench():
    game = RaceHarness(shipped_level("millpond"), activity=FreeDrive(), autopilot=True)
    game.tap("2", "3", "6")
    game.wait(2)
    return game


def snowy_night_for_two():
    road = {"closed": False, "width_m": 10, "points": [[0, 0], [300, 0]]}
    track = level(route=road, look={"time_of_day": "night", "snowfall": 1}, relief_m=0)
    return RaceHarness(track, second_car="rx")


SCENES = (dusty_race, workbench, snowy_night_for_two)


def save_scenes(folder):
    """Save a picture of each scene, after enough frames that its panels have been partly repainted."""
    folder.mkdir()
    for scene in SCENES:
        app = scene().app
        app.change_settings(effects="high")
        for _ in range(4 * REDRAW_FRAMES):
            app.update(1 / 30)
            app.draw()
        app.display.save(folder / f"{scene.__name__}.png")


if __name__ == "__main__":
    window = Display()
    assert not window.software, "OpenGL is not available; install Mesa"
    game_harness.display = lambda: window
    save_scenes(Path(sys.argv[1]))

"""Runs the game with no window, and takes pictures of it."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from racer.api import Frame
from racer.catalog.catalog import Catalog
from racer.catalog.setup_file import flags_setup
from racer.game.app import App
from racer.game.gfx.display import Display
from racer.game.hud.panel_set import REDRAW_FRAMES
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.title_menu import Title
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
from tools.scripted_user import ScriptedUser

import pygame  # isort: skip. racer.game sets SDL's environment first.

FRAME_S = 1 / 30
JPEG_QUALITY = 80


class HeadlessGame(ScriptedUser):
    """A game on an invisible display, with only the shipped content, opened at its title screen."""

    def __init__(self, size: tuple[int, int] = (1280, 720)) -> None:
        self.catalog = Catalog(shipped_only=True)
        super().__init__(App(Display(size, visible=False), self.catalog))
        self.app.random.seed(1)
        self.app.open(Title(self.app))

    def start_race(
        self, level: str, car: str, opponents: int = 0, fits: Sequence[str] = (), mixed: bool = False
    ) -> RaceScreen:
        """Open a race on autopilot, in place of any open screens, and return it with the cars on the grid.

        `fits` are parts to fit, as for `--fit`. If `mixed` is true, the opponents drive all the shipped cars.
        """
        track = self.app.catalog_cache.usable_level(level)
        rivals = list(self.catalog.cars) if mixed else []
        config = RaceConfig(
            catalog=self.catalog,
            level=track,
            car=car,
            rules=Rules(track.file.laps),
            opponents=opponents,
            setups=[flags_setup(fits)],
            seed=0,
            rivals=rivals,
        )
        config.skill = "hard"
        screen = RaceScreen(self.app, config, autopilot=True)
        screen.reloading = False
        self.app.close(keep=1)
        self.app.open(screen)
        return screen

    def run_until(self, screen: RaceScreen, race_time: float) -> Frame:
        """Advance the game until the race clock reads `race_time` seconds, and return the player's frame."""
        while screen.race.time < race_time:
            self.app.update(FRAME_S)
        return screen.run.hud.readings.frame

    def picture(self, draws: int = REDRAW_FRAMES) -> pygame.Surface:
        """Draw the window `draws` times and return its picture. The minimap is not redrawn by every draw."""
        for _ in range(draws):
            self.app.draw()
        return self.app.display.snapshot()


def save(image: pygame.Surface, path: Path) -> None:
    """Write a picture to `path`, creating its folder if necessary."""
    path.parent.mkdir(parents=True, exist_ok=True)
    picture = Image.frombytes("RGB", image.size, pygame.image.tobytes(image, "RGB"))
    picture.save(path, quality=JPEG_QUALITY, optimize=True)

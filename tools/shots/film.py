"""The README's animation: the game as it runs, driven by key presses from a script."""

from math import atan2, tau
from pathlib import Path

from PIL import Image

from racer.game.screens.race_screen import RaceScreen
from racer.race.ai.speed_profile import plan_speeds
from racer.race.rules import Rules
from racer.session.config import RaceConfig
from tools.shots.headless_game import HeadlessGame

import pygame  # isort: skip. racer.game sets SDL's environment first.

SIZE = (768, 432)
FRAME_MS = 50
CLIPS = (
    ("pine_hollow", "wrc", 15.2, 3.6),
    ("dockside", "rx", 14.6, 3.0),
    ("mirror_lake", "wrc", 15.5, 2.4),
)
"""Level, car, start and length in seconds."""
FLICK_RADIUS_M = 30.0
"""It pulls the handbrake into a corner tighter than this."""


class KeyPresser:
    """Follows the racing line with four keys and the handbrake, a little too fast."""

    def __init__(self, game: HeadlessGame, screen: RaceScreen) -> None:
        assert screen.race.level.route
        self._studio, self._competitor, self._road = game, screen.player, screen.race.level.route.road
        self._pace = plan_speeds(screen.race.level, self._road, screen.player.vehicle, 1.0)
        self._down: set[str] = set()

    def press(self, wanted: set[str]) -> None:
        """Hold just these keys."""
        for key in sorted(wanted ^ self._down):
            self._studio.key(key, down=key in wanted)
        self._down = wanted

    def drive(self) -> None:
        """Look, and work the keys."""
        car, road, here = self._competitor.vehicle, self._road, self._competitor.distance
        look = here + 7 + 0.55 * car.speed
        x, y, _ = road.pose(look, 0.7 * road.read(self._pace.offset, look))
        facing = car.heading + 0.75 * car.slip_angle + 0.12 * car.yaw_rate
        error = (atan2(y - car.y, x - car.x) - facing + tau / 2) % tau - tau / 2
        keys = {"LEFT"} if error > 0.03 else {"RIGHT"} if error < -0.03 else set()
        spare = road.read(self._pace.speed, here + 0.3 * car.speed) - car.speed
        tight = abs(road.curvature[road.index_at(here + 6)]) * FLICK_RADIUS_M > 1
        if tight and abs(error) > 0.25 and abs(car.slip_angle) < 0.3 and car.speed > 10:
            keys.add("SPACE")
        self.press(keys | ({"UP"} if spare > 0 else {"DOWN"} if spare < -1.5 else set()))


def film(path: Path) -> None:
    """Write it, as a WebP."""
    game, frames = HeadlessGame(), []
    game.app.change_settings(zoom=125)
    for name, car, start, seconds in CLIPS:
        level = game.app.catalog_cache.usable_level(name)
        screen = RaceScreen(
            game.app, RaceConfig(game.catalog, level, car, Rules(level.file.laps), 5, skill="hard")
        )
        game.app.close(keep=1)
        game.app.open(screen)
        presser = KeyPresser(game, screen)
        while screen.race.time < start + seconds:
            presser.drive()
            game.app.update(FRAME_MS / 1000)
            if screen.race.time > start:
                pixels = pygame.image.tobytes(pygame.transform.smoothscale(game.picture(), SIZE), "RGB")
                frames.append(Image.frombytes("RGB", SIZE, pixels))
        presser.press(set())
    frames[0].save(
        path, save_all=True, append_images=frames[1:], duration=FRAME_MS, loop=0, quality=42, method=5
    )

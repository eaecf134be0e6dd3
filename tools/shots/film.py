"""Records the README's animation of the game on autopilot."""

from pathlib import Path

from PIL import Image

from tools.shots.headless_game import HeadlessGame

import pygame  # isort: skip. racer.game sets SDL's environment first.

SIZE = (768, 432)
FRAME_MS = 50
CLIPS = (
    ("pine_hollow", "wrc", 0, 15.2, 3.6),
    ("dockside", "rx", 5, 14.6, 3.0),
    ("mirror_lake", "wrc", 5, 15.5, 2.4),
)
"""Each clip's level, car, number of opponents, start in seconds and length in seconds."""


def write_film(path: Path) -> None:
    """Record every clip, and write them to `path` as one animated WebP."""
    game = HeadlessGame()
    frames = []
    for level, car, opponents, start, seconds in CLIPS:
        screen = game.start_race(level, car, opponents)
        overlays = [] if opponents else ["shadows"]
        screen.running.overlays.request(overlays, [], screen.run.hud.readings.frame)
        game.run_until(screen, start)
        while screen.race.time < start + seconds:
            game.app.update(FRAME_MS / 1000)
            pixels = pygame.image.tobytes(pygame.transform.smoothscale(game.picture(), SIZE), "RGB")
            frames.append(Image.frombytes("RGB", SIZE, pixels))
    frames[0].save(
        path, save_all=True, append_images=frames[1:], duration=FRAME_MS, loop=0, quality=42, method=5
    )

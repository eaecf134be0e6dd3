"""Measures how much of the screen, the road ahead and the car the HUD covers, over a lap of each level."""

import argparse
import sys
from typing import get_args

from racer.catalog.catalog import defaults
from racer.session.hud_style import HudStyle
from tools.shots.headless_game import HeadlessGame
from tools.shots.hud_measure import MAX_ROAD_SHARE, MAX_SCREEN_SHARE, measure_lap


def main() -> int:
    """Print a row for each level. Return 1 if the HUD covers too much on any level, or else 0."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", help="by default, every shipped level with a route")
    parser.add_argument("--hud", choices=get_args(HudStyle), default="race")
    parser.add_argument("--camera", choices=("north", "heading"), default="north")
    parser.add_argument("--opponents", type=int, default=5)
    args = parser.parse_args()
    game = HeadlessGame()
    failed = False
    game.app.change_settings(camera=args.camera)
    print(f"{'level':18}{'screen':>8}{'at most':>9}{'road':>8}{'car':>8}")
    for name in args.levels or game.app.catalog_cache.level_names(any_ground=False):
        car = game.app.catalog_cache.usable_level(name).file.made_for or defaults().car
        screen = game.start_race(name, car, args.opponents)
        screen.view.hud_style = args.hud
        cover = measure_lap(screen)
        print(f"{name:18}{cover.mean_screen:8.1%}{cover.max_screen:9.1%}{cover.road:8.1%}{cover.car:8.1%}")
        if cover.max_screen > MAX_SCREEN_SHARE or cover.road >= MAX_ROAD_SHARE or cover.car > 0:
            failed = True
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

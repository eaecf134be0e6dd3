"""Runs the `racer` command as a display would pace it, and prints each frame's work in milliseconds, as JSON.

The arguments are the refresh rate, and then those of the command. This script uses only pygame and the
command's entry point, so it can time any version of the game.
"""

import json
import runpy
import sys
from time import perf_counter, sleep

from pygame._sdl2 import video

import pygame  # isort: skip


def main() -> None:
    """Run the command, and print the list of its frames' times as the last line of output."""
    rate = int(sys.argv[1])
    work_ms: list[float] = []
    began: list[float] = []

    class WaitingRenderer(video.Renderer):
        def present(self) -> None:
            super().present()
            if began:
                work_s = perf_counter() - began.pop()
                work_ms.append(1e3 * work_s)
                sleep(max(0.0, 1 / rate - work_s))
            began.append(perf_counter())

    vars(video)["Renderer"] = WaitingRenderer
    vars(pygame.display)["get_desktop_refresh_rates"] = lambda: [rate]
    sys.argv = ["racer", *sys.argv[2:]]
    try:
        runpy.run_module("racer", run_name="__main__")
    finally:
        print(json.dumps(work_ms), file=sys.__stdout__)


if __name__ == "__main__":
    main()

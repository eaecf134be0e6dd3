"""Measures start-up times: of quick commands, and in a real window, to the title and then to the grid."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import time

from racer.catalog.catalog import Catalog
from racer.game.gfx.display import has_display

ROUNDS = 5
ROOT = Path(__file__).parents[2]
QUICK_COMMANDS = (
    "--help",
    "list parts",
    "list cars",
    "list levels",
    "list challenges",
    "probe wrc_active",
    "new-plugin mine",
)
# This script runs the real command, and prints the times at which the title and the grid are first shown.
WATCHED_GAME = """
import os, sys, time
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
from racer.cli import main
from racer.game.gfx.display import Display
import pygame

present = Display.present
set_title = Display.set_title
shown = []
names = []

def watch(display):
    present(display)
    shown.append(time.time())
    if len(shown) == 1:
        print(shown[0], file=sys.__stdout__)
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.event.Event(kind, scancode=pygame.KSCAN_RETURN))
    elif "Race" in names:
        print(shown[-1], file=sys.__stdout__)
        pygame.event.post(pygame.event.Event(pygame.QUIT))

Display.present = watch
Display.set_title = lambda display, screen: (names.append(screen), set_title(display, screen))
main()
"""


def time_command(checkout: Path, arguments: str) -> float:
    """Run `racer` from `checkout` as a new player, and return its CPU time in seconds. Windows gives 0."""
    with TemporaryDirectory() as home:
        environment = {
            **os.environ,
            "RACER_HOME": home,
            "PYTHONPATH": str(checkout),
            "PYTHONDONTWRITEBYTECODE": "",
        }
        command = [sys.executable, "-P", "-m", "racer", *arguments.split()]
        before = os.times()
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
        after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def bench_commands(beside: Path | None) -> None:
    """Print the CPU time of each quick command, taking turns with the checkout `beside` if there is one."""
    for arguments in QUICK_COMMANDS:
        own = []
        other = []
        for _ in range(ROUNDS):
            own.append(time_command(ROOT, arguments))
            if beside:
                other.append(time_command(beside.resolve(), arguments))
        text = f"{median(own):.2f} s of CPU"
        if other and median(other):
            text += f"; beside {median(other):.2f} s; ratio {median(own) / median(other):.2f}"
        print(f"command, {arguments}: {text}", flush=True)


def time_waits(level: str | None) -> tuple[float, float]:
    """Start the game, and return the seconds to the title and the seconds from there to the grid.

    The race has 12 mixed cars on `level`. If `level` is None, it is a new player's first race.
    """
    with TemporaryDirectory() as home:
        if level:
            last = f'format = 1\n[last]\nlevel = "{level}"\nopponents = 11\nmixed = true\n'
            Path(home, "settings.toml").write_text(last, encoding="utf-8")
        # Python keeps its compiled modules, as it does for a player.
        environment = {**os.environ, "RACER_HOME": home, "PYTHONDONTWRITEBYTECODE": ""}
        command = [sys.executable, "-P", "-c", WATCHED_GAME]
        began = time()
        output = subprocess.run(command, env=environment, capture_output=True, check=True, timeout=60).stdout
    title, grid = map(float, output.split()[:2])
    return title - began, grid - title


def bench_waits() -> None:
    """Print the start-up times for a new player, and for the slowest level."""
    if not has_display():
        print("wait: not measured; it needs a screen, or xvfb-run")
        return
    first_starts = [time_waits(None) for _ in range(ROUNDS)]
    title = median(to_title for to_title, _ in first_starts)
    grid = median(to_grid for _, to_grid in first_starts)
    print(f"wait, first start: {title:.2f} s to the title, {grid:.2f} s to the grid")
    catalog = Catalog(shipped_only=True)
    waits = {level: time_waits(level) for level in catalog.levels if catalog.level(level).route}
    for index, end in enumerate(("title", "grid of 12 mixed cars")):
        # One start can be slow by chance, so the slowest level is timed again.
        _, level = max((both[index], level) for level, both in waits.items())
        seconds = median(time_waits(level)[index] for _ in range(ROUNDS))
        print(f"wait, longest to the {end}: {seconds:.2f} s, on {level}")

"""Runs the latest commit with Python for Windows, under Wine, from a folder with accents in its name.

With no arguments, it checks a headless race, the window and hot reload. Arguments after `--` go to
tools/run.py instead, as in `-- test tests/files`.
"""

import argparse
import csv
import re
import shutil
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from tools.wine_setup import PROGRAMS, WindowsPython
from tools.xvfb import x_server

PATIENCE_S = 90
"""How long to wait for the game to do something, in seconds."""
EDITED_LOCK = "0.125"
"""The lock that the edited plugin commands, as the telemetry spells it."""


def expect(happened: Callable[[], object], what: str) -> None:
    """Wait until `happened` returns a true value. If that takes too long, exit and name `what`."""
    deadline = time.monotonic() + PATIENCE_S
    while not happened():
        if time.monotonic() > deadline:
            sys.exit(f"It is not true that {what}.")
        time.sleep(0.2)
    print(f"  {what}", flush=True)


class WindowsPlayer:
    """Runs the game's commands and presses keys in its window. `home` is the user's folder."""

    def __init__(self, python: WindowsPython, home: Path) -> None:
        self.python = python
        self.home = home

    def run(self, *arguments: str) -> str:
        """Run a command to its end, and return its output. Exit if it fails."""
        process = self.python.start(*arguments, home=self.home)
        output, _ = process.communicate()
        if process.returncode:
            sys.exit(f"{output}`run.py {' '.join(arguments)}` ended with {process.returncode}.")
        return output

    @contextmanager
    def window(self, *arguments: str) -> Iterator[None]:
        """Open the window with a command. The context must end in a race, from which the game is quit."""
        game = self.python.start(*arguments, home=self.home)
        try:
            expect(self.title, "the window opens")
            self.xdotool("search", "--onlyvisible", "--name", "^Difflock", "windowfocus")
            yield
            self.press("Escape", "Paused")
            self.xdotool("key", "Up", "Return")
            expect(lambda: game.poll() == 0, "the game quits")
        finally:
            if game.poll():
                print(game.communicate()[0], file=sys.stderr)

    def xdotool(self, *words: str) -> str:
        """Run xdotool on the game's display, and return what it prints."""
        done = subprocess.run(["xdotool", *words], env=self.python.env, capture_output=True, encoding="utf-8")
        return done.stdout.strip()

    def title(self) -> str:
        """Return the window's title, which names its screen, or "" if there is no window."""
        return self.xdotool("search", "--onlyvisible", "--name", "^Difflock", "getwindowname")

    def press(self, key: str, screen: str) -> None:
        """Press a key, and wait for the screen that it should open."""
        self.xdotool("key", key)
        expect(lambda: self.title() == f"Difflock - {screen}", f"{key} opens {screen}")


def check_window(player: WindowsPlayer) -> None:
    """Open the game as the README says, switch full screen on and off, and start a race."""
    settings = player.home / "settings.toml"
    settings.write_text("format = 1\n", encoding="utf-8")

    def is_full_screen() -> bool:
        return bool(tomllib.loads(settings.read_text(encoding="utf-8")).get("fullscreen"))

    with player.window():
        player.xdotool("key", "alt+Return")
        expect(is_full_screen, "Alt+Enter fills the screen")
        player.xdotool("sleep", "2", "key", "alt+Return")
        expect(lambda: not is_full_screen() and player.title() == "Difflock", "Alt+Enter goes back")
        player.xdotool("sleep", "2")
        player.press("Return", "Race")


def check_hot_reload(player: WindowsPlayer) -> None:
    """Write a plugin as the README says, drive with it, and edit it while the game runs."""
    printed = player.run("new-plugin", "my_diff")
    source = player.home / "plugins" / "my_diff" / "diff.py"
    expect(lambda: player.python.windows_path(source) in printed, "new-plugin spells the path of its file")
    telemetry = player.home / "drive.csv"

    def column(channel: str) -> list[str]:
        lines = telemetry.read_text(encoding="utf-8").splitlines() if telemetry.exists() else []
        # The last line may be half written.
        return [row[channel] for row in csv.DictReader(lines[:-1])]

    flags = ["--free", "--level=proving_ground", "--fit=center=my_diff"]
    with player.window("race", *flags, "--telemetry", player.python.windows_path(telemetry)):
        expect(lambda: column("speed"), "the race runs")
        player.xdotool("keydown", "w")
        expect(lambda: any(float(speed) > 5 for speed in column("speed")), "W drives the car")
        player.xdotool("keyup", "w")
        law = f"return DiffCommand(lock={EDITED_LOCK}, capacity_nm=1000)"
        edited = re.sub(r"return DiffCommand\(.*", law, source.read_text(encoding="utf-8"))
        source.write_text(edited, encoding="utf-8", newline="\r\n")
        expect(lambda: set(column("center.lock")[-10:]) == {EDITED_LOCK}, "a saved plugin is reloaded")


def check(python: WindowsPython) -> None:
    """Run every check in an empty user's folder, and exit with a message if one fails."""
    with TemporaryDirectory(dir=python.checkout.parent, ignore_cleanup_errors=True) as home:
        player = WindowsPlayer(python, Path(home))
        player.run("race", "--headless", "--laps=1", "--opponents=0")
        print("  a headless race ends", flush=True)
        # Menus follow the mouse, so keep it away from them.
        player.xdotool("mousemove", "0", "0")
        check_window(player)
        check_hot_reload(player)


def relay(python: WindowsPython, arguments: list[str]) -> int:
    """Run `tools/run.py` with `arguments`, print its output as it comes, and return its exit status."""
    process = python.start(*arguments)
    for line in process.stdout or ():
        print(line, end="", flush=True)
    return process.wait()


def main() -> None:
    """Run the checks, or the given command, with each version of Python in turn."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", action="append", metavar="VERSION", help="default: 3.11 and 3.13")
    parser.add_argument(
        "--prefix", type=Path, default=user_cache_path("difflock") / "wine", help="default: %(default)s"
    )
    parser.add_argument("arguments", nargs="*", help="arguments for tools/run.py")
    options = parser.parse_args()
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        sys.exit(f"Install these programs first: {', '.join(missing)}.")
    with x_server("1600x900") as display:
        for version in options.python or ["3.11", "3.13"]:
            print(f"Python {version}:", flush=True)
            python = WindowsPython(options.prefix.resolve(), version, display)
            with python.running():
                if not options.arguments:
                    check(python)
                elif status := relay(python, options.arguments):
                    sys.exit(status)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)

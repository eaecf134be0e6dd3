"""Checks that an installed game races, speaks and runs a challenge. Run it with that installed Python."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


def racer(folder: Path, words: str) -> Any:
    """The JSON of a command that is run in `folder`, which is also the user's folder."""
    command = [sys.executable, "-P", "-m", "racer", *words.split(), "--headless", "--json"]
    return json.loads(
        subprocess.check_output(command, cwd=folder, env=os.environ | {"RACER_HOME": str(folder)})
    )


def main() -> None:
    """Exit with a message if anything is wrong."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiled", action="store_true", help="it should have the compiled tick")
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        race = racer(folder, "race --laps 1 --opponents 1 --screenshot shot.png")
        racer(folder, "race --at 12 --opponents 0 --sound spoken.wav")
        (folder / "settings.toml").write_text("format = 1\nco_driver_volume = 0", encoding="utf-8")
        racer(folder, "race --at 12 --opponents 0 --sound unspoken.wav")
        spoken, unspoken = ((folder / f"{kind}.wav").read_bytes() for kind in ("spoken", "unspoken"))
        checks = {
            "it races": not race["faults"] and all(car["finished"] for car in race["results"]),
            "it is the expected build": race["compiled"] == options.compiled,
            "the co-driver speaks": len(spoken) == len(unspoken) and spoken != unspoken,
            "a challenge is won": racer(folder, "challenge thin_ice --fit rear=spool")["medal"] is not None,
        }
    if failed := [what for what, holds in checks.items() if not holds]:
        sys.exit(f"It is not true that {' or that '.join(failed)}.")
    print(f"State {race['state_hash']}: {', '.join(checks)}.")


if __name__ == "__main__":
    main()

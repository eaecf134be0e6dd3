"""Checks that an installed game races, speaks, runs a challenge and has a workbench.

Run it with that installed Python.
"""

import argparse
import json
import os
import subprocess
import sys
import wave
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

SPOKEN = 0.5
"""Minimum correlation that shows a voice clip to be in a sound. Engine noise alone gives far less."""


def racer(folder: Path, words: str) -> Any:
    """Run a headless `racer` command, and return its JSON. `folder` is its working and user's folder."""
    command = [sys.executable, "-P", "-m", "racer", *words.split(), "--headless", "--json"]
    return json.loads(
        subprocess.check_output(command, cwd=folder, env=os.environ | {"RACER_HOME": str(folder)})
    )


def best_match(path: Path) -> float:
    """Return the highest correlation of any of the co-driver's clips with any stretch of a WAV file."""
    from racer.game.sound.voice_clips import all_phrases, clip, silent_mixer

    with wave.open(str(path)) as file:
        sound = np.frombuffer(file.readframes(file.getnframes()), "<i2")[::2].astype(float)
    spectrum = np.fft.rfft(sound)
    energy = np.cumsum(sound**2)
    best = 0.0
    with silent_mixer():
        for words in map(clip, all_phrases()):
            products = np.fft.irfft(spectrum * np.fft.rfft(words, len(sound)).conj(), len(sound))
            lengths = np.sqrt(1.0 + energy[len(words) :] - energy[: -len(words)]) * np.linalg.norm(words)
            best = max(best, float((products[: len(lengths)] / lengths).max()))
    return best


def main() -> None:
    """Run the checks, and exit with a message if any fails."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiled", action="store_true", help="it should have the compiled tick")
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        race = racer(folder, "race --laps 1 --opponents 1 --screenshot shot.png")
        racer(folder, "race --at 12 --opponents 0 --sound race.wav")
        workbench = racer(
            folder, "race --at 1 --hud engineer --overlays all --trace center --screenshot w.png"
        )
        checks = {
            "it races": not race["faults"] and all(car["finished"] for car in race["results"]),
            "it is the expected build": race["compiled"] == options.compiled,
            "the workbench opens": not workbench["faults"] and bool(workbench["trace"]),
            "the co-driver speaks": best_match(folder / "race.wav") > SPOKEN,
            "a challenge is won": racer(folder, "challenge thin_ice --fit rear=spool")["medal"] is not None,
        }
    if failed := [what for what, passed in checks.items() if not passed]:
        sys.exit(f"It is not true that {' or that '.join(failed)}.")
    print(f"State {race['state_hash']}: {', '.join(checks)}.")


if __name__ == "__main__":
    main()

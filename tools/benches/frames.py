"""Measures the work in each frame of the real command, in a window that is paced like a display."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
WARM_UP_FRAMES = 30
_WORKBENCH = "--free --hud engineer --overlays tyres,graphs,lock-map"
SCENES = {
    "race": "--size 1920x1080",
    "workbench": f"--size 1920x1080 {_WORKBENCH}",
    "workbench-4k": f"--size 3840x2160 {_WORKBENCH}",
    "code": f"--size 1920x1080 {_WORKBENCH} --trace center",
    "all-overlays": "--size 1920x1080 --opponents 11 --hud engineer --overlays all",
    "night": "--size 1920x1080 --opponents 11 --level loggers_run",
    "four-players": "--size 1920x1080 --opponents 8 --second-car wrc --third-car wrc --fourth-car wrc",
}
"""The flags of `racer race` for each scene."""
DRAWING = {
    "gpu": {},
    # With its thread, Mesa's no-op driver writes past the end of SDL's vertices, which can crash the game.
    "mesa": {
        "SDL_RENDER_DRIVER": "opengl",
        "GALLIUM_NOOP": "1",
        "GALLIUM_THREAD": "0",
        "SDL_RENDER_BATCHING": "1",
    },
    "software": {"SDL_RENDER_DRIVER": "software"},
}
"""The environment for each way of drawing. With `mesa`, the game takes its GPU path but nothing is drawn."""


@dataclass(frozen=True)
class FrameOptions:
    """How the scenes are run. `beside` is another checkout of the game, with which this one takes turns."""

    scenes: list[str]
    drawing: str
    rate: int
    rounds: int
    level: str
    beside: Path | None


def time_frames(checkout: Path, flags: str, options: FrameOptions) -> list[float]:
    """Race for 12 s on autopilot in a new process, and return the milliseconds of work in each frame."""
    script = Path(__file__).with_name("paced_command.py")
    level = ["--level", options.level] if options.level else []
    race = ["race", "--autopilot", "--at", "12", *flags.split(), *level]
    with TemporaryDirectory() as home:
        Path(home, "settings.toml").write_text('format = 1\neffects = "high"\n', encoding="utf-8")
        environment = {
            "SDL_AUDIODRIVER": "dummy",
            **os.environ,
            **DRAWING[options.drawing],
            "RACER_HOME": home,
            "PYTHONPATH": str(checkout),
            "PYTHONDONTWRITEBYTECODE": "",
        }
        command = [sys.executable, "-P", str(script), str(options.rate), *race]
        output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
    frames: list[float] = json.loads(output.splitlines()[-1])
    if not frames:
        raise SystemExit("frames are measured in a window, so this needs a screen, or xvfb-run")
    return frames[WARM_UP_FRAMES:]


def _summary(rounds: list[list[float]], rate: int) -> tuple[float, str]:
    """Return the 99th percentile, and a description. Each figure is the median of the rounds' own."""
    typical = median(map(median, rounds))
    slow = median(quantiles(frames, n=100)[-1] for frames in rounds)
    late = median(sum(1 for ms in frames if ms > 1e3 / rate) / len(frames) for frames in rounds)
    return slow, f"median {typical:.1f} ms, 99th percentile {slow:.1f}, {late:.0%} late"


def bench_frames(options: FrameOptions) -> None:
    """Print the frame times of each scene."""
    for scene in options.scenes:
        flags = SCENES[scene]
        own = []
        other = []
        for _ in range(options.rounds):
            own.append(time_frames(ROOT, flags, options))
            if options.beside:
                # The other checkout may have no code view, so that scene is set beside its workbench.
                other.append(time_frames(options.beside, flags.removesuffix(" --trace center"), options))
        slow, text = _summary(own, options.rate)
        if other:
            other_slow, other_text = _summary(other, options.rate)
            text += f"; beside {other_text}; ratio {slow / other_slow:.2f}"
        print(f"frame, {scene}: {text}", flush=True)

"""The game's GPU path, run on Mesa's OpenGL in a real window, draws what its software path does."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest

from tools.xvfb import x_server

from support.gpu_scenes import SCENES, save_scenes

TESTS = Path(__file__).parents[1]


def pixels(path):
    return pygame.surfarray.array3d(pygame.image.load(path)).astype(float)


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_the_picture_is_the_same_with_and_without_a_gpu(tmp_path):
    with x_server() as number:
        environment = os.environ | {
            "DISPLAY": f":{number}",
            "SDL_VIDEODRIVER": "x11",
            "SDL_RENDER_DRIVER": "opengl",
            "SDL_RENDER_BATCHING": "1",
            "LIBGL_ALWAYS_SOFTWARE": "1",
            "PYTHONPATH": os.pathsep.join(map(str, (TESTS, TESTS.parent))),
        }
        command = [sys.executable, "-m", "support.gpu_scenes", tmp_path / "gpu"]
        subprocess.run(command, env=environment, check=True, timeout=300)
    save_scenes(tmp_path / "software")
    for scene in SCENES:
        gpu, software = (pixels(tmp_path / path / f"{scene.__name__}.png") for path in ("gpu", "software"))
        # The two round positions differently, by a pixel, so each block's mean colour is compared.
        blocks = np.abs((gpu - software).reshape(80, 16, 45, 16, 3).mean(axis=(1, 3))).mean(axis=2)
        # Scaling the ground in software rounds down, which darkens it by about 2 levels of 255.
        assert blocks.mean() < 3 and blocks.max() < 25, scene.__name__

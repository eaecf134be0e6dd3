import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from racer.files import input_warnings

# As in the game: the arrays are small, and BLAS threads would only spin on the other workers' cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
# SDL ignores pads while no window has the focus, and an unseen one never has.
os.environ["SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS"] = "1"

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test out of the user's own folder."""
    monkeypatch.setenv("RACER_HOME", str(tmp_path / "home"))
    input_warnings.given.clear()
    input_warnings.unshown.clear()
    return tmp_path / "home"


def pytest_collection_finish():
    """As in the game, which collects garbage before each race, and would otherwise go through all of this."""
    gc.freeze()

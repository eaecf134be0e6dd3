import gc
import os

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from racer.files import input_warnings

from support.steady_clock import use_steady_clocks

# As in the game: the arrays are small, and BLAS threads would only spin on the other workers' cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
# SDL ignores pads while no window has the focus, and an unseen one never has.
os.environ["SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS"] = "1"
# Sets of strings have the same order in every run. The processes that a worker starts get another order
# than its own, so a test that compares their results with its own still notices if the order matters.
os.environ["PYTHONHASHSEED"] = "2" if "PYTEST_XDIST_WORKER" in os.environ else "1"
if "PYTEST_XDIST_WORKER" in os.environ:
    # A worker needed this only to start. The commands that it runs should get the system's own encoding.
    os.environ.pop("PYTHONIOENCODING", None)

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_configure(config):
    """Remove the chance from Hypothesis's examples and from the game's time budgets."""
    patch = pytest.MonkeyPatch()
    config.add_cleanup(patch.undo)
    # Even with `derandomize`, Hypothesis draws on the constants in whichever modules have been imported,
    # so its examples would depend on the tests that ran before. No setting turns that off.
    patch.setattr(providers, "is_local_module_file", lambda path: False, raising=False)
    use_steady_clocks(patch)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test out of the user's own folder."""
    monkeypatch.setenv("RACER_HOME", str(tmp_path / "home"))
    input_warnings.given.clear()
    input_warnings.unshown.clear()
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def fresh_display():
    """Keeps what a test leaves in the shared display from the next, since the order of tests varies."""
    from support.game_harness import reset_display

    reset_display()


def pytest_collection_finish():
    """As in the game, which collects garbage before each race, and would otherwise go through all of this."""
    gc.freeze()

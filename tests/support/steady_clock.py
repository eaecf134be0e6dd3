"""A clock for the game's time budgets, so that a frame does the same work however busy the machine is."""

from importlib.machinery import SourceFileLoader

STEP_S = 2**-13
"""The time that passes between two readings, in seconds. It is a power of two, so sums of it are exact."""
BUDGETED_MODULES = (
    "racer.career.medals",
    "racer.game.race.running_race",
    "racer.game.screens.challenges.brief_page",
    "racer.vehicle.parts.spare_instances",
)
"""The modules that read `perf_counter` to decide how much to do. The lock map's module is one too."""


class SteadyClock:
    """A replacement for `perf_counter` that advances by `STEP_S` each time it is read."""

    def __init__(self):
        self.now = 0.0

    def __call__(self):
        self.now += STEP_S
        return self.now


def use_steady_clocks(patch):
    """Give each module that has a time budget its own `SteadyClock`. `patch` is a `pytest.MonkeyPatch`."""
    for name in BUDGETED_MODULES:
        patch.setattr(f"{name}.perf_counter", SteadyClock())

    def exec_module(loader, module):
        SourceFileLoader.exec_module(loader, module)
        if module.__name__.endswith(".lock_map"):
            patch.setattr(module, "perf_counter", SteadyClock())

    # Each catalog loads a plugin's modules again.
    patch.setattr("racer.catalog.plugins.importer._PluginLoader.exec_module", exec_module)

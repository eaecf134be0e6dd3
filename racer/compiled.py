"""Optional compiled versions of the modules that run on every simulation tick.

This module lists the modules that mypyc compiles, and makes imports use the compiled versions. A build is
stored in a folder that is named by a digest of its source files. After any edit to those files no folder
matches, so the Python source runs instead. docs/performance.md explains how to compile.
"""

import hashlib
import os
import sys
from collections.abc import Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

PACKAGE = Path(__file__).parent
BUILDS = PACKAGE / "_compiled"
PYTHON_TAG = EXTENSION_SUFFIXES[0].split(".")[1]
"""The tag of this interpreter and platform, such as `cpython-311-x86_64-linux-gnu`."""
SWITCH = "RACER_COMPILED"
"""The name of the environment variable that disables the compiled build when set to 0."""
SOURCE_PACKAGES = ("api", "files", "track", "vehicle", "race")
"""The packages that the compiled modules import from. A build contains their types and constants, so an edit
to any of these packages makes the build out of date."""

_MODULES_BY_PACKAGE = {
    "track": "road scalar_math terrain.ground",
    "vehicle": (
        "brakes constants controller_chain driveline_solver drivetrain_channels hover_craft_physics"
        " hover_rays motors parts.fast_checks parts.part_runner plain_controls powertrain rigid_body"
        " state_saving tyre_slip_curve vehicle wheel wheeled_car_physics yaw_moment"
    ),
    "race": (
        "collision_response competitor driver_interface physics_world race referee"
        " route_progress stuck_detector wrong_way"
    ),
    "race.ai": (
        "aim_point driver lane_profiles traffic path_following pedals perception navigator stuck_recovery"
        " parking mistakes speed_profile"
    ),
}
MODULES = [f"racer.{top}.{name}" for top, names in _MODULES_BY_PACKAGE.items() for name in names.split()]


def build_folder() -> Path:
    """Return the build folder for the current source files and interpreter. The folder may not exist."""
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for package in SOURCE_PACKAGES:
        for path in sorted((PACKAGE / package).rglob("[!.]*.py")):
            digest.update(path.name.encode() + path.read_bytes())
    return BUILDS / f"{PYTHON_TAG}-{digest.hexdigest()[:16]}"


class ExtensionFinder:
    """An import finder for the compiled extensions in one folder.

    Each extension file is named after its module's full dotted name.
    """

    def __init__(self, folder: Path) -> None:
        suffix = EXTENSION_SUFFIXES[0]
        self._files = {file.name.removesuffix(suffix): file for file in folder.glob(f"*{suffix}")}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Return the import spec of the extension for module `name`, or None if the folder has none."""
        return spec_from_file_location(name, self._files[name]) if name in self._files else None


def use_build() -> None:
    """Make later imports use the simulation modules compiled by mypyc, in place of their Python source.

    This does nothing if there is no up-to-date build, or if the environment variable `RACER_COMPILED` is 0.
    """
    if os.environ.get(SWITCH) == "0" or not BUILDS.is_dir():
        return
    folder = build_folder()
    if folder.is_dir():
        sys.meta_path.insert(0, ExtensionFinder(folder))


def is_compiled() -> bool:
    """Return whether this process uses the simulation modules compiled by mypyc."""
    return any(isinstance(finder, ExtensionFinder) for finder in sys.meta_path)

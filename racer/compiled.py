"""The optional compiled tick: the modules that mypyc builds, and the import of their extensions.

A build lives in a folder that is named by a digest of its sources. After any edit to those there is no such
folder, so the source runs. docs/performance.md says how to build it.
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
"""Such as `cpython-311-x86_64-linux-gnu`."""
SWITCH = "RACER_COMPILED"
"""The environment variable that turns a build off, when it is 0."""
SOURCE_PACKAGES = ("api", "files", "track", "vehicle", "race")
"""All that the compiled modules import. Their types and constants are built in too."""

_MODULES_BY_PACKAGE = {
    "track": "road scalar_math terrain.ground",
    "vehicle": (
        "brakes constants controller_chain driveline_solver drivetrain_channels hover_craft_physics"
        " hover_rays motors parts.part_runner plain_controls powertrain rigid_body state_saving"
        " tyre_slip_curve vehicle wheel wheeled_car_physics yaw_moment"
    ),
    "race": (
        "collision_response competitor driver_interface physics_world race referee"
        " route_progress stuck_notice_timer wrong_way"
    ),
    "race.ai": (
        "aim_point driver lane_profiles traffic path_following pedals perception navigator stuck_recovery"
    ),
}
MODULES = [f"racer.{top}.{name}" for top, names in _MODULES_BY_PACKAGE.items() for name in names.split()]


def build_folder() -> Path:
    """The folder of the build for these sources and this Python, whether or not it exists."""
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for package in SOURCE_PACKAGES:
        for path in sorted((PACKAGE / package).rglob("[!.]*.py")):
            digest.update(path.name.encode() + path.read_bytes())
    return BUILDS / f"{PYTHON_TAG}-{digest.hexdigest()[:16]}"


class ExtensionFinder:
    """An import finder for the extensions in one folder, each of which is named by its module in full."""

    def __init__(self, folder: Path) -> None:
        suffix = EXTENSION_SUFFIXES[0]
        self._files = {file.name.removesuffix(suffix): file for file in folder.glob(f"*{suffix}")}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """The spec of a module's extension, if it has one."""
        return spec_from_file_location(name, self._files[name]) if name in self._files else None


def use_build() -> None:
    """Import the tick from its build from now on, if there is a current one."""
    if os.environ.get(SWITCH) != "0" and BUILDS.is_dir() and (folder := build_folder()).is_dir():
        sys.meta_path.insert(0, ExtensionFinder(folder))


def is_compiled() -> bool:
    """Whether this process runs the compiled tick."""
    return any(isinstance(finder, ExtensionFinder) for finder in sys.meta_path)

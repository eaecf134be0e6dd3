"""Drives a release's user-made cars with fixed controls, and reports the pose in which each ends."""

from racer.api import Controls
from racer.testing import DT, drive
from tools.releases.comparison import Json
from tools.releases.folder import ReleaseFolder

POSE = ("x", "y", "z", "heading", "pitch", "roll", "speed", "yaw_rate", "slip_angle")


def end_pose(release: ReleaseFolder, car: str, surface: str, changes: tuple[str, ...] = ()) -> Json:
    """Return the final pose of a release's car after its recorded controls. `changes` are as for `--set`."""
    ticks = [
        Controls(**phase["controls"])
        for phase in release.read("inputs")["handling"]["phases"]
        for _ in range(round(phase["seconds"] / DT))
    ]
    controls = iter(ticks)
    file = release.home / "cars" / f"{car}.toml"
    frames = drive(
        len(ticks) * DT, lambda frame: next(controls), car=str(file), set=changes, surface=surface, speed=0.0
    )
    return {name: frames[-1][name] for name in POSE}


def end_poses(release: ReleaseFolder) -> Json:
    """Return the final pose of each of the release's test cars on each of its test surfaces."""
    inputs = release.read("inputs")["handling"]
    return {
        car: {surface: end_pose(release, car, surface) for surface in inputs["surfaces"]}
        for car in inputs["cars"]
    }

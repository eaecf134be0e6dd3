"""The pose in which a user's car ends after fixed controls."""

from racer.api import Controls
from racer.testing import DT, drive
from tools.releases.comparison import Json
from tools.releases.folder import ReleaseFolder

POSE = ("x", "y", "z", "heading", "pitch", "roll", "speed", "yaw_rate", "slip_angle")


def end_pose(release: ReleaseFolder, car: str, surface: str, changes: tuple[str, ...] = ()) -> Json:
    """The pose of a car of the release's user's folder after its controls. `changes` are as for `--set`."""
    ticks = [
        Controls(**phase["controls"])
        for phase in release.read("inputs")["handling"]["phases"]
        for _ in range(round(phase["seconds"] / DT))
    ]
    controls, file = iter(ticks), release.home / "cars" / f"{car}.toml"
    frames = drive(
        len(ticks) * DT, lambda frame: next(controls), car=str(file), set=changes, surface=surface, speed=0.0
    )
    return {name: frames[-1][name] for name in POSE}


def end_poses(release: ReleaseFolder) -> Json:
    """The end pose of each of the release's handling cars, on each of its surfaces."""
    inputs = release.read("inputs")["handling"]
    return {
        car: {surface: end_pose(release, car, surface) for surface in inputs["surfaces"]}
        for car in inputs["cars"]
    }

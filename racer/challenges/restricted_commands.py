"""The commands, such as braking or steering, with which a part could take over the driving.

A challenge forbids each of them unless its file names that command in its `commands` list.
"""

from collections.abc import Collection

from racer.api import ControllerCommand, DiffCommand

RESTRICTED = {
    "brake_nm": "brake a wheel",
    "brake_release": "release a brake",
    "torque_cut": "cut the power",
    "rear_steer": "steer the rear wheels",
    "throttle": "work the throttle pedal",
    "brake": "work the brake pedal",
    "steer": "turn the steering wheel",
    "handbrake": "work the handbrake",
    "clutch": "work the clutch pedal",
    "shift": "change gear",
}
"""A description of each restricted command, by its name in a challenge's `commands` list."""
_CONTROLS = ("throttle", "brake", "steer", "handbrake", "clutch", "shift")


def _used(command: object) -> dict[str, object]:
    if isinstance(command, DiffCommand):
        return {
            "brake_nm": command.brake_first_nm or command.brake_second_nm,
            "torque_cut": command.torque_cut,
        }
    if isinstance(command, ControllerCommand):
        return {
            "brake_nm": any(command.brake_nm or ()),
            "brake_release": any(command.brake_release or ()),
            "torque_cut": command.torque_cut,
            "rear_steer": command.rear_steer,
        } | {name: getattr(command, name) is not None for name in _CONTROLS}
    return {}


def forbidden_action(command: object, allowed: Collection[str]) -> str:
    """Describe the first forbidden action in a part's `command`, such as "brake a wheel", or return "".

    An action is forbidden if its name is in `RESTRICTED` and not in `allowed`.
    """
    for name, used in _used(command).items():
        if used and name not in allowed:
            return RESTRICTED[name]
    return ""

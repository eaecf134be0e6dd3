"""Detects from its keys whether a TOML file is a car, a setup, a level or a challenge."""

from typing import Any

from racer.files.toml_document import TomlDocument
from racer.track.level_schema import LevelFile
from racer.vehicle.car_schema import CarFile
from racer.vehicle.parts.slots import is_hover, required_positions


def kind_of(document: TomlDocument) -> str:
    """Return what a document describes: "car", "setup", "level" or "challenge"."""
    data = {key.lower(): value for key, value in document.data.items()}
    keys = data.keys()
    if keys & {"medals", "brief"}:
        return "challenge"
    if "car" in keys:
        return "setup"
    level_only_keys = LevelFile.model_fields.keys() - CarFile.model_fields.keys()
    if keys & level_only_keys or not keys & {"parts", "body", "tyres", "look"}:
        return "level"
    if keys & {"look", "description"}:
        return "car"
    parts = data.get("parts")
    return "car" if isinstance(parts, dict) and _has_drivetrain(parts) else "setup"


def _has_drivetrain(parts: dict[str, Any]) -> bool:
    """Return whether a TOML file's `parts` table lists enough parts to describe a whole car.

    This tells a car's file from a setup, which lists only the parts that it changes.
    """
    positions = {str(name).lower() for name in parts}
    if is_hover(positions) or len(positions.intersection(required_positions(hover=False))) > 1:
        return True
    # A motor on an axle or a wheel drives a car by itself.
    for position, choice in parts.items():
        names_part = not isinstance(choice, dict) or "part" in choice
        if names_part and str(position).lower().startswith("motor_"):
            return True
    return False

"""Tells a car, a setup, a level and a challenge apart by their keys."""

from racer.files.toml_document import TomlDocument
from racer.track.level_schema import LevelFile
from racer.vehicle.car_schema import CarFile
from racer.vehicle.parts.slots import is_hover, required_positions


def kind_of(document: TomlDocument) -> str:
    """`car`, `setup`, `level` or `challenge`."""
    keys = {key.lower(): value for key, value in document.data.items()}
    if keys.keys() & {"medals", "brief"}:
        return "challenge"
    if "car" in keys:
        return "setup"
    if not keys.keys() & {"parts", "body", "tyres", "look"} or keys.keys() & (
        LevelFile.model_fields.keys() - CarFile.model_fields.keys()
    ):
        return "level"
    parts = keys["parts"] if isinstance(keys.get("parts"), dict) else {}
    fitted = {str(name).lower() for name in parts}
    whole = is_hover(fitted) or len(fitted.intersection(required_positions(hover=False))) > 1
    # A motor on an axle or a wheel drives a car by itself.
    whole |= any(
        str(name).lower().startswith("motor_") and (not isinstance(choice, dict) or "part" in choice)
        for name, choice in parts.items()
    )
    return "car" if whole or keys.keys() & {"look", "description"} else "setup"

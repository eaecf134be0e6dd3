"""The game modes that a player can choose for a single race, by id."""

from racer.catalog.catalog import Catalog
from racer.catalog.race_parts import parts_of_slot, race_part
from racer.files.errors import InputError
from racer.modes.standard import FreeDrive, QuickRace, SplitScreenRace
from racer.modes.time_trial import TimeTrial
from racer.race.mode_runner import mode_title
from racer.session.observer import GameMode

MODES: dict[str, type[GameMode]] = {
    "race": QuickRace,
    "trial": TimeTrial,
    "split": SplitScreenRace,
    "free": FreeDrive,
}


def choose_mode(catalog: Catalog, choice: str) -> tuple[GameMode, str | None]:
    """The built-in mode that `ID[:PRESET]` names; or for a plugin's mode, a quick race and that choice."""
    name, _, preset = choice.lower().partition(":")
    if built_in := MODES.get(name.strip()):
        if preset.strip():
            raise InputError(f"the mode '{name.strip()}' has no presets")
        return built_in(), None
    configured = race_part(catalog, "mode", choice, list(MODES))
    return QuickRace(), ":".join(filter(None, (configured.spec.id, configured.preset)))


def mode_rows(catalog: Catalog) -> list[dict[str, str]]:
    """The `id`, `name` and `description` of each built-in mode, and then of each plugin's."""
    plugins = parts_of_slot(catalog, "mode").values()
    return [
        *({"id": name, "name": mode.title, "description": mode.description} for name, mode in MODES.items()),
        *({"id": spec.id, "name": mode_title(spec), "description": spec.description} for spec in plugins),
    ]

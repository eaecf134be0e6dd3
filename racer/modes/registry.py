"""The game modes that a player can choose for a single race, by id."""

from racer.modes.standard import FreeDrive, QuickRace, TwoPlayerRace
from racer.modes.time_trial import TimeTrial
from racer.session.game_mode import GameMode

MODES: dict[str, type[GameMode]] = {
    "race": QuickRace,
    "trial": TimeTrial,
    "split": TwoPlayerRace,
    "free": FreeDrive,
}

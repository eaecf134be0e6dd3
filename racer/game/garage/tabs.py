"""Decides which tabs the garage has."""

from racer.catalog.setup_file import CAR_KEYS
from racer.game.garage import offers
from racer.session.live_tuning import LiveTuning
from racer.vehicle.parts.slots import SLOTS

SLOT_TABS = {"motors": "motor", "control": "controller"}
"""The garage tabs that show a whole kind of part, mapped to the slot name of that kind.

For example, every motor position shares the "motors" tab. Other positions get a tab each.
"""
_TAB_ORDER = [
    position for slot in SLOTS.values() if slot.name not in SLOT_TABS.values() for position in slot.positions
]


def garage_tabs(tuning: LiveTuning) -> list[str]:
    """Return the garage's tabs. A part or the car has one only if it has something to change."""
    positions = [*tuning.race_parts, *(name for name in _TAB_ORDER if name in tuning.spec.parts)]
    tabs = [position for position in positions if offers.offers_position(tuning, position)]
    tabs += [tab for tab, slot in SLOT_TABS.items() if offers.open_positions(tuning, slot)]
    if any(offers.offers_car_key(tuning, key) for key in CAR_KEYS):
        tabs.append("car")
    return [*tabs, "setups", "overlays"] if tabs else ["overlays"]

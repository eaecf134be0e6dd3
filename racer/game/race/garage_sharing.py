"""How a driver and an open garage share the keyboard and the pad."""

from racer.game.app import App
from racer.game.garage.garage import KEYS, Garage, is_garage_control
from racer.game.input.player_driver import PEDALS_AND_STEERING, PlayerDriver
from racer.game.preferences.bindings import SOLO_COLUMNS


def must_pause(garage: Garage, driver: PlayerDriver) -> bool:
    """Whether the race must pause because the open garage is using the player's driving controls.

    This is also true while the player types in a text field, which takes every key.
    """
    return garage.typed is not None or any(map(is_garage_control, driver.driving_with))


def controls_note(app: App, garage: Garage, driver: PlayerDriver) -> str:
    """Return a status line that says which controls the garage uses, and which still drive."""
    if garage.typed is not None:
        return "Paused while you type"
    rows = (app.settings.bindings.table[action][: len(SOLO_COLUMNS)] for action in PEDALS_AND_STEERING)
    free = [next((key for key in row if key and key not in KEYS), "") for row in rows]
    keys = ", ".join(map(app.input.labels.key, free)) if all(free) else ""
    if must_pause(garage, driver):
        note = f"Paused. Close the garage ({driver.label('garage')})"
        return f"{note}, or drive with {keys} and tune as you go" if keys else note
    if app.input.last_slot in app.input.devices.wheels:
        return "The garage has the menu buttons. The rest drive"
    if app.input.on_pad:
        return "The garage has the d-pad, A, X, Y, LB and RB. The rest drive"
    note = "The garage has the arrow keys"
    return f"{note}. Drive with {keys}" if keys else note

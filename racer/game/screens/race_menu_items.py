"""The menu items that the pages of a race, a cup and a rally share."""

from collections.abc import Callable

from racer.files.errors import InputError
from racer.game.app import App
from racer.game.ui.menu import MenuItem, cycle
from racer.game.ui.pickers import CarPicker
from racer.race.ai.difficulty_levels import SKILLS


def car_item(
    app: App, current: str, choose: Callable[[str], object], help: str, label: str = "Car"
) -> MenuItem:
    """Return a menu item that shows the `current` car and calls `choose` with the id of a new one.

    Picking a car that cannot be loaded raises its `InputError`, and does not call `choose`.
    """
    cache = app.catalog_cache

    def pick(name: str) -> None:
        spec = cache.car(name)
        if isinstance(spec, InputError):
            raise spec
        choose(name)

    return MenuItem(
        label,
        lambda: app.open(CarPicker(app, cache.car_names(), current, pick)),
        getattr(cache.car(current), "name", f"{current} is gone"),
        lambda step: pick(cycle(cache.loadable_cars(), current, step)),
        help,
    )


def skill_item(
    current: str, choose: Callable[[str], object], help: str = "Each skill has a trophy of its own."
) -> MenuItem:
    """Return a menu item that shows the rivals' `current` skill and calls `choose` with a new one."""
    return MenuItem(
        "Their skill",
        None,
        current.capitalize(),
        lambda step: choose(cycle(list(SKILLS), current, step)),
        help,
    )

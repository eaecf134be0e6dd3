"""The menu items that the pages of a race, a cup and a rally share."""

from collections.abc import Callable

from racer.files.errors import InputError
from racer.game.app import App
from racer.game.ui.menu import MenuItem, cycle
from racer.game.ui.pickers import CarPicker
from racer.race.ai.difficulty_levels import SKILLS


def car_item(app: App, now: str, choose: Callable[[str], object], help: str, label: str = "Car") -> MenuItem:
    """The choice of a car. One that cannot be loaded raises its error, and is not passed to `choose`."""
    cache = app.catalog_cache

    def pick(name: str) -> None:
        if isinstance(spec := cache.car(name), InputError):
            raise spec
        choose(name)

    return MenuItem(
        label,
        lambda: app.open(CarPicker(app, cache.car_names(), now, pick)),
        getattr(cache.car(now), "name", f"{now} is gone"),
        lambda step: pick(cycle(cache.loadable_cars(), now, step)),
        help,
    )


def skill_item(
    now: str, choose: Callable[[str], object], help: str = "Each skill has a trophy of its own."
) -> MenuItem:
    """The choice of the rivals' skill."""
    return MenuItem(
        "Their skill", None, now.capitalize(), lambda step: choose(cycle(list(SKILLS), now, step)), help
    )

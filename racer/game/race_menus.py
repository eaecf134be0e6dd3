"""The items of the pause and results menus."""

from collections.abc import Callable
from dataclasses import replace

from racer.game.menu import Item
from racer.race.plan import RacePlan

MOST_OPPONENTS_OFFERED = 11

Change = Callable[[Callable[[], RacePlan]], None]
"""Starts afresh by the plan that its argument makes."""


def plan_items(plan: RacePlan, car_name: str, change: Change) -> list[Item]:
    """An item for each thing about a race that can be chosen."""

    def item(label: str, value: str, make: Callable[[int], RacePlan]) -> Item:
        return Item(label, lambda step: change(lambda: make(step)), value)

    def opponents(step: int) -> RacePlan:
        return replace(plan, opponents=(plan.opponents + step) % (MOST_OPPONENTS_OFFERED + 1))

    def rivals(step: int) -> RacePlan:
        return replace(plan, rivals=() if plan.rivals else list(plan.catalog.cars))

    return [
        item("Car", car_name, plan.with_next_car),
        item("Level", plan.level.name, plan.with_next_level),
        item(
            "Mode", "Free drive" if plan.rules.laps is None else "Race", lambda step: plan.with_other_mode()
        ),
        item("Assists", plan.assists.capitalize(), plan.with_next_assists),
        item("Opponents", str(plan.opponents), opponents),
        item("Their cars", "Mixed" if plan.rivals else "Same as yours", rivals),
    ]

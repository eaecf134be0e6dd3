"""Regulations: the changes to a stock car that a class, an event or a challenge allows."""

from dataclasses import dataclass

from racer.catalog.setup_file import CAR_KEYS
from racer.files.errors import InputError
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.layout import driven_axles


def changes(stock: CarSpec, spec: CarSpec) -> list[str]:
    """Return the names of the differences between the car `spec` and the unmodified car `stock`.

    A name is `car.KEY` for a setting of the car itself, `POSITION` where a different part is fitted, or
    `POSITION.PARAM` for a changed parameter.
    """
    found = [
        f"car.{key}"
        for key, (table, field) in CAR_KEYS.items()
        if getattr(getattr(stock, table), field) != getattr(getattr(spec, table), field)
    ]
    for position in {**stock.parts, **spec.parts}:
        before = stock.parts.get(position)
        after = spec.parts.get(position)
        if before and after and before.spec.id == after.spec.id:
            found += [
                f"{position}.{key}" for key, value in after.values.items() if value != before.values[key]
            ]
        else:
            found.append(position)
    return found


@dataclass(frozen=True)
class Regulations:
    """The changes that may be made to a stock car. Changing which wheels are driven is never allowed."""

    name: str
    """What error messages call these regulations, such as "the stock class"."""
    free: tuple[str, ...] = ()
    """The changes that these regulations allow.

    `POSITION` allows any part at that position. `POSITION.*` allows any parameter of the stock part to
    change, and `POSITION.PARAM` allows one parameter. `car.KEY` allows one setting of the car itself.
    """
    commands: tuple[str, ...] | None = None
    """The restricted commands that a newly fitted part may give, or None if it may give any."""

    def allows(self, change: str) -> bool:
        """Return whether a change is allowed. `change` is a name that the function `changes` returns."""
        owner, dot, _ = change.partition(".")
        if change in self.free:
            return True
        return bool(dot) and (owner in self.free or f"{owner}.*" in self.free)

    def allows_changes_to(self, owner: str) -> bool:
        """Return whether any change is allowed to `owner`, which is a part position or "car"."""
        return any(name.partition(".")[0] == owner for name in self.free)

    def breach(self, stock: CarSpec, spec: CarSpec) -> str:
        """Return a message about the first forbidden change from `stock` to `spec`, or else ""."""
        banned = [change for change in changes(stock, spec) if not self.allows(change)]
        if not banned and driven_axles(spec.parts) != driven_axles(stock.parts):
            banned = ["the wheels that are driven"]
        if not banned:
            return ""
        others = f"; it allows {', '.join(self.free)}" if self.free else ""
        return f"{self.name} allows no change to {banned[0]}{others}"

    def enforce(self, stock: CarSpec, spec: CarSpec) -> None:
        """Raise `InputError` if `spec` differs from `stock` in a way that is not allowed."""
        if breach := self.breach(stock, spec):
            raise InputError(breach)


STOCK = "stock"
OPEN = "open"
CLASSES = {
    STOCK: Regulations("the stock class"),
    OPEN: Regulations("the open class", ("center", "front", "rear", "throttle")),
}
"""The car classes that have their own records and trophies, strictest first."""


def class_of(stock: CarSpec, spec: CarSpec) -> str:
    """Return the name of the strictest class that allows `spec`, or "" if no class does."""
    return next((name for name, rules in CLASSES.items() if not rules.breach(stock, spec)), "")

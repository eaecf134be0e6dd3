"""Regulations: the changes to a stock car that a class, an event or a challenge allows."""

from dataclasses import dataclass

from racer.catalog.setup_file import CAR_KEYS
from racer.files.errors import InputError
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.layout import driven_axles


def changes(stock: CarSpec, spec: CarSpec) -> list[str]:
    """What differs from `stock`: `car.KEY`, `POSITION` for another part, or `POSITION.PARAM`."""
    found = [
        f"car.{key}"
        for key, (table, field) in CAR_KEYS.items()
        if getattr(getattr(stock, table), field) != getattr(getattr(spec, table), field)
    ]
    for position in {**stock.parts, **spec.parts}:
        before, after = stock.parts.get(position), spec.parts.get(position)
        if before and after and before.spec.id == after.spec.id:
            found += [
                f"{position}.{key}" for key, value in after.values.items() if value != before.values[key]
            ]
        else:
            found.append(position)
    return found


@dataclass(frozen=True)
class Regulations:
    """A list of what may be changed. The wheels that are driven never may."""

    name: str
    """As the subject of a sentence, such as "the stock class"."""
    free: tuple[str, ...] = ()
    """`POSITION` for any part, `POSITION.*` for the stock part's values, `POSITION.PARAM`, or `car.KEY`."""

    def allows(self, change: str) -> bool:
        """Whether one of `changes` is allowed."""
        owner, dot, _ = change.partition(".")
        return change in self.free or (bool(dot) and (owner in self.free or f"{owner}.*" in self.free))

    def opens(self, owner: str) -> bool:
        """Whether anything of a position, or of `car`, may be changed."""
        return any(name.partition(".")[0] == owner for name in self.free)

    def breach(self, stock: CarSpec, spec: CarSpec) -> str:
        """A sentence on the first change that is not allowed, or "" if there is none."""
        banned = [change for change in changes(stock, spec) if not self.allows(change)]
        if not banned and driven_axles(spec.parts) != driven_axles(stock.parts):
            banned = ["the wheels that are driven"]
        if not banned:
            return ""
        others = f"; it allows {', '.join(self.free)}" if self.free else ""
        return f"{self.name} allows no change to {banned[0]}{others}"

    def enforce(self, stock: CarSpec, spec: CarSpec) -> None:
        """Raise `InputError` for a change that is not allowed."""
        if breach := self.breach(stock, spec):
            raise InputError(breach)


STOCK, OPEN = "stock", "open"
CLASSES = {
    STOCK: Regulations("the stock class"),
    OPEN: Regulations("the open class", ("center", "front", "rear", "throttle")),
}
"""The classes that keep records and trophies, the strictest first."""


def class_of(stock: CarSpec, spec: CarSpec) -> str:
    """The strictest class that a car may enter, or "" if there is none."""
    return next((name for name, rules in CLASSES.items() if not rules.breach(stock, spec)), "")

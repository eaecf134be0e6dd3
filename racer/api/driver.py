"""The base class for the `driver` slot."""

from racer.api.controls import Controls
from racer.api.frame import Frame
from racer.api.parts import Part
from racer.api.road import RoadView


class RaceDriver(Part):
    """The base class for the `driver` slot, whose part drives the player's car.

    If not subclassed, it drives as the built-in autopilot does.
    """

    in_menus: bool = True
    """Whether the race menus offer this driver. `--driver` and challenges can use it either way."""

    def update(self, frame: Frame, road: RoadView, dt: float) -> Controls:
        """Return the controls for the next `dt` seconds, given the car's `frame` and the `road`.

        Called 30 times a second, from the starting grid to the finish. The `shift` and `dial` fields of the
        returned controls take effect once per call.
        """
        return road.autopilot()

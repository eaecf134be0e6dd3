"""The base class for the `driver` slot."""

from racer.api.controls import Controls
from racer.api.frame import Frame
from racer.api.parts import Part
from racer.api.road import RoadView


class RaceDriver(Part):
    """The base class for the `driver` slot, which drives the player's car. By itself it is the autopilot."""

    in_menus: bool = True
    """Whether the race menus offer this driver. `--driver` and challenges can use it either way."""

    def update(self, frame: Frame, road: RoadView, dt: float) -> Controls:
        """Return the controls for the next `dt` seconds, given the car's `frame` and the `road`.

        Called 30 times a second, from the grid to the finish. `shift` and `dial` act once per call.
        """
        return road.autopilot()

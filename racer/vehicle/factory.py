"""The factory that makes a car or a hover craft from a spec."""

from collections.abc import Callable

from racer.files.faults import Fault
from racer.files.toml_document import TomlDocument
from racer.track.level import Level
from racer.track.terrain.ground import GroundQuery
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.hover_craft_physics import HoverVehicle
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheeled_car_physics import WheeledVehicle


def make_vehicle(
    spec: CarSpec, ground: GroundQuery, report: Callable[[Fault], None], seed: str = ""
) -> Vehicle:
    """Return a hover craft if `spec` has a chassis part, and otherwise a wheeled car.

    `report` is called with each fault of a part. `seed` seeds the parts' random number generators.
    """
    vehicle_class = HoverVehicle if spec.is_hover else WheeledVehicle
    return vehicle_class(spec, ground, report, seed)


def make_parked(spec: CarSpec) -> Vehicle:
    """Return a vehicle at rest on flat ground, outside any race.

    Use it to read a vehicle's properties without driving it, as menus do.
    """
    vehicle = make_vehicle(spec, Level(TomlDocument({})).ground, lambda fault: None)
    vehicle.place(0.0, 0.0, 0.0)
    return vehicle

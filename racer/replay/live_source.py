"""A running race, as a source of poses and frames."""

from math import hypot

from racer.api import Frame, clamp
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.race.rules import Rules
from racer.replay.car_wear import CarWear
from racer.replay.race_source import IN_THE_AIR, SAMPLE_TICKS, TELEPORT_M, Entrant, Pose, PropPose
from racer.vehicle.constants import DT
from racer.vehicle.rigid_body import Motion
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheel import Wheel
from racer.vehicle.wheeled_car_physics import WheeledVehicle

_NO_SCRAPE = (0.0, 0.0, 0.0)
_NO_SLIDES = (0.0, 0.0, 0.0, 0.0)
_MIN_MARK_SLIDE = 1.2
"""Minimum sliding speed at which a tyre leaves a mark, in m/s."""
_LOOSE_MARK_SLIP = 0.45
"""Fraction of a surface's `peak_slip` at which a tyre starts to leave marks on unpaved ground."""


class LiveSource:
    """Supplies the poses and frames of a running race to the graphics and sound code.

    It implements `RaceSource`. Call `interpolate` before drawing each picture.
    """

    def __init__(self, race: Race) -> None:
        self.race = race
        self.level = race.level
        self.entrants = [Entrant.of(competitor, race.player) for competitor in race.competitors]
        self._specs = [competitor.vehicle.spec for competitor in race.competitors]
        self._now = self._positions()
        self._before = self._now
        self._frames: dict[int, Frame] = {}
        self._scrapes: dict[int, tuple[float, float, float]] = {}
        """Each car's latest body contact since the last pose sample, as (x, y, speed), by car index."""
        self._interpolated_tick = -1
        self._motions: list[Motion] = []
        """The movable props' motions from which `_loose` was made."""
        self._loose: list[PropPose] = []
        self._wear = CarWear(self._vehicles)
        self.interpolate(1.0)

    @property
    def rules(self) -> Rules:
        """The rules of the race. A plugin's mode can change them during the race."""
        return self.race.rules

    @property
    def _vehicles(self) -> list[Vehicle]:
        return [competitor.vehicle for competitor in self.race.competitors]

    def _positions(self) -> list[tuple[float, float, float]]:
        return [
            (competitor.vehicle.x, competitor.vehicle.y, competitor.vehicle.heading)
            for competitor in self.race.competitors
        ]

    def resync(self) -> None:
        """Clear everything cached from the race. Call this after loading a saved state into the race."""
        self._now = self._positions()
        self._before = self._now
        self._frames.clear()
        self._scrapes.clear()
        self._wear.go_back(self.race.ticks, self._vehicles)
        self.interpolate(1.0)

    def after_tick(self) -> list[Pose] | None:
        """Catch up with the tick that the race has just run.

        Once every `SAMPLE_TICKS` ticks, return every car's exact pose. On other ticks, return None.
        """
        self._before = self._now
        self._now = self._positions()
        self._frames.clear()
        self._scrapes |= self.race.world.scrapes
        if self.race.ticks % SAMPLE_TICKS:
            return None
        self._wear.update(self.race.ticks, self._vehicles, self._scrapes)
        return self.sample()

    def sample(self) -> list[Pose]:
        """Return every car's current pose, not interpolated, with its tyre marks and body contacts."""
        poses = []
        for competitor, place in zip(self.race.competitors, self._now, strict=True):
            vehicle = competitor.vehicle
            slides = [0.0] * 4
            if isinstance(vehicle, WheeledVehicle):
                speed = hypot(vehicle.vx, vehicle.vy)
                slides = [_slide(wheel, speed) for wheel in vehicle.wheels]
            x, y, scrape = self._scrapes.pop(competitor.index, _NO_SCRAPE)
            motion = _motion(self.race, competitor)
            poses.append(Pose._make((*place, *motion, *slides, scrape, x, y, *self._looks(competitor))))
        return poses

    def interpolate(self, blend: float) -> None:
        """Set `time` and `poses` to a moment in the last tick. `blend` is 0 at its start, 1 at its end."""
        self.time = self.race.time - (1 - blend) * DT
        self.poses = []
        # A car can be refitted while the race is paused, which makes its cached frame stale.
        if self.race.ticks == self._interpolated_tick:
            self._frames.clear()
        self._interpolated_tick = self.race.ticks
        for competitor, before, now in zip(self.race.competitors, self._before, self._now, strict=True):
            x0, y0, heading0 = before
            x, y, heading = now
            if hypot(x - x0, y - y0) <= TELEPORT_M / 2:
                x, y = x0 + (x - x0) * blend, y0 + (y - y0) * blend
                heading = heading0 + (heading - heading0) * blend
            motion = _motion(self.race, competitor)
            self.poses.append(
                Pose._make((x, y, heading, *motion, *_NO_SLIDES, *_NO_SCRAPE, *self._looks(competitor)))
            )
            if competitor.vehicle.spec is not self._specs[competitor.index]:
                self._specs[competitor.index] = competitor.vehicle.spec
                self.entrants[competitor.index] = Entrant.of(competitor, self.race.player)

    def _looks(self, competitor: Competitor) -> tuple[float, ...]:
        """Return a car's rear steering angle, dirt, dents and jolt, which are the last fields of a `Pose`."""
        vehicle = competitor.vehicle
        rear_steer = vehicle.rear_steer_angle if isinstance(vehicle, WheeledVehicle) else 0.0
        return rear_steer, *self._wear.now[competitor.index]

    def loose(self) -> list[PropPose]:
        """Return the current position of each movable prop, such as a cone or a bale."""
        collisions = self.race.world.collisions
        motions = collisions.prop_motions()
        if motions is not self._motions:
            self._motions = motions
            props = zip(collisions.loose, motions, strict=True)
            self._loose = [PropPose(kind, x, y, angle) for (kind, _), (x, y, angle, *_) in props]
        return self._loose

    def frame(self, car: int) -> Frame:
        """Return a car's frame after the last tick. The frame is built once and then cached."""
        if car not in self._frames:
            self._frames[car] = self.race.frame(self.race.competitors[car])
        return self._frames[car]


def pose_of(vehicle: Vehicle) -> Pose:
    """Return the pose of a vehicle that is not in a race."""
    return Pose(vehicle.x, vehicle.y, vehicle.heading, *_vehicle_motion(vehicle))


def _motion(race: Race, competitor: Competitor) -> tuple[float, ...]:
    """Return the values of the `Pose` fields from `vx` to `position`."""
    solid = race.mode_rules is None or race.mode_rules.collisions or competitor.entry.player
    faded = float(competitor.no_collide_until is not None or not solid)
    return *_vehicle_motion(competitor.vehicle), faded, competitor.distance, competitor.position


def _vehicle_motion(vehicle: Vehicle) -> tuple[float, ...]:
    controls = vehicle.controls
    tilt = vehicle.tilt_over_ground if isinstance(vehicle, WheeledVehicle) else (vehicle.pitch, vehicle.roll)
    return (
        vehicle.vx,
        vehicle.vy,
        vehicle.height_above_ground,
        *tilt,
        vehicle.steer_angle,
        0.0 if controls.reverse else controls.throttle,
        controls.brake,
    )


def _slide(wheel: Wheel, speed: float) -> float:
    """Return the darkness of a tyre's skid mark, from 0 to 1, or `IN_THE_AIR` if it is off the ground.

    `speed` is the car's speed, in m/s. Tarmac is marked only beyond the tyre's peak slip. Loose ground is
    marked at much less slip.
    """
    surface = wheel.surface
    onset = max(_MIN_MARK_SLIDE, speed * surface.peak_slip * (1.0 if surface.paved else _LOOSE_MARK_SLIP))
    return clamp((wheel.sliding / onset - 1) / 2) if wheel.load else IN_THE_AIR

"""A running race, as a source of poses and frames."""

from math import hypot

from racer.api import Frame, clamp
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.race.rules import Rules
from racer.replay.car_wear import CarWear
from racer.replay.race_source import IN_THE_AIR, SAMPLE_TICKS, TELEPORT_M, Entrant, Pose, PropPose
from racer.vehicle.constants import DT
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheel import Wheel
from racer.vehicle.wheeled_car_physics import WheeledVehicle

_NO_SCRAPE = (0.0, 0.0, 0.0)
_NO_SLIDES = (0.0, 0.0, 0.0, 0.0)


class LiveSource:
    """The `RaceSource` of a running race. Call `interpolate` before each picture."""

    def __init__(self, race: Race) -> None:
        self.race, self.level = race, race.level
        self.entrants = [Entrant.of(competitor, race.player) for competitor in race.competitors]
        self._specs = [competitor.vehicle.spec for competitor in race.competitors]
        self._before = self._now = self._positions()
        self._frames: dict[int, Frame] = {}
        self._scrapes: dict[int, tuple[float, float, float]] = {}
        """Each car's latest since the last sample."""
        self._resting: dict[int, PropPose | None] = {}
        self._looked_at = self._loose_read = -1
        self._wear = CarWear(self._vehicles)
        self.interpolate(1.0)

    @property
    def rules(self) -> Rules:
        """The race's rules, which a plugin's mode can change as it runs."""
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
        """Forget all that was read from the race, after a state has been loaded into it."""
        self._before = self._now = self._positions()
        for cache in (self._frames, self._scrapes, self._resting):
            cache.clear()
        self._wear.go_back(self.race.ticks, self._vehicles)
        self.interpolate(1.0)

    def after_tick(self) -> list[Pose] | None:
        """Every car's exact pose, if this is a tick to sample."""
        self._before, self._now = self._now, self._positions()
        self._frames.clear()
        self._scrapes |= self.race.world.scrapes
        if self.race.ticks % SAMPLE_TICKS:
            return None
        self._wear.update(self.race.ticks, self._vehicles, self._scrapes)
        return self.sample()

    def sample(self) -> list[Pose]:
        """Every car's exact pose, with what its tyres and its body are rubbing on."""
        poses = []
        for competitor, place in zip(self.race.competitors, self._now, strict=True):
            vehicle, slides = competitor.vehicle, [0.0] * 4
            if isinstance(vehicle, WheeledVehicle):
                speed = hypot(vehicle.vx, vehicle.vy)
                slides = [_slide(wheel, speed) for wheel in vehicle.wheels]
            x, y, scrape = self._scrapes.pop(competitor.index, _NO_SCRAPE)
            poses.append(
                Pose._make(
                    (*place, *_motion(self.race, competitor), *slides, scrape, x, y, *self._looks(competitor))
                )
            )
        return poses

    def interpolate(self, blend: float) -> None:
        """Show the moment `blend` of the way through the last tick."""
        self.time = self.race.time - (1 - blend) * DT
        self.poses = []
        # Between ticks, a car can still be refitted.
        if self.race.ticks == self._looked_at:
            self._frames.clear()
        self._looked_at = self.race.ticks
        for competitor, before, now in zip(self.race.competitors, self._before, self._now, strict=True):
            jumped = hypot(now[0] - before[0], now[1] - before[1]) > TELEPORT_M / 2
            place = now if jumped else [a + (b - a) * blend for a, b in zip(before, now, strict=True)]
            self.poses.append(
                Pose._make(
                    (
                        *place,
                        *_motion(self.race, competitor),
                        *_NO_SLIDES,
                        *_NO_SCRAPE,
                        *self._looks(competitor),
                    )
                )
            )
            if competitor.vehicle.spec is not self._specs[competitor.index]:
                self._specs[competitor.index], self.entrants[competitor.index] = (
                    competitor.vehicle.spec,
                    Entrant.of(competitor, self.race.player),
                )

    def _looks(self, competitor: Competitor) -> tuple[float, ...]:
        """The fields of a pose from `rear_steer_angle` on."""
        vehicle = competitor.vehicle
        rear_steer = vehicle.rear_steer_angle if isinstance(vehicle, WheeledVehicle) else 0.0
        return rear_steer, *self._wear.now[competitor.index]

    def loose(self) -> list[PropPose]:
        """See `RaceSource.loose`."""
        # One that slept when it was last read, and sleeps now, could have moved only over a long gap.
        recent, self._loose_read = self.race.ticks - self._loose_read <= SAMPLE_TICKS, self.race.ticks
        places = []
        for index, (kind, body) in enumerate(self.race.world.collisions.loose):
            asleep = body.is_sleeping
            place = self._resting.get(index) if asleep and recent else None
            places.append(place or PropPose(kind, *body.position, body.angle))
            self._resting[index] = places[-1] if asleep else None
        return places

    def frame(self, car: int) -> Frame:
        """A car's channels after the last tick. They are gathered once, however many ask."""
        if car not in self._frames:
            self._frames[car] = self.race.frame(self.race.competitors[car])
        return self._frames[car]


def pose_of(vehicle: Vehicle) -> Pose:
    """The pose of a vehicle that is in no race."""
    return Pose(vehicle.x, vehicle.y, vehicle.heading, *_vehicle_motion(vehicle))


def _motion(race: Race, competitor: Competitor) -> tuple[float, ...]:
    """The fields of a pose from `vx` to `position`."""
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
    """How much a tyre marks the ground. Tarmac marks only past its peak, and loose ground with any work."""
    surface = wheel.surface
    onset = max(1.2, speed * surface.peak_slip * (1.0 if surface.paved else 0.45))
    return clamp((wheel.sliding / onset - 1) / 2) if wheel.load else IN_THE_AIR

"""A running race, as a spectacle."""

from math import hypot

from racer.api import Frame, clamp
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.replay.source import IN_THE_AIR, SAMPLE_TICKS, TELEPORT_M, Entrant, Pose, PropPose
from racer.vehicle.vehicle import DT
from racer.vehicle.wheel import Wheel
from racer.vehicle.wheeled import WheeledVehicle

_NO_SCRAPE = (0.0, 0.0, 0.0)


class LiveSource:
    """Call `after_tick` after each tick, and `look` before each picture."""

    def __init__(self, race: Race) -> None:
        self.race, self.level, self.rules = race, race.level, race.rules
        self.entrants = [Entrant.of(racer, race.racers[-1]) for racer in race.racers]
        self._builds = [racer.vehicle.build for racer in race.racers]
        self._before = self._now = self._places()
        self._frames: dict[int, Frame] = {}
        self._resting: dict[int, PropPose | None] = {}
        self._looked_at = self._loose_read = -1
        self.look(1.0)

    def _places(self) -> list[tuple[float, float, float]]:
        return [(racer.vehicle.x, racer.vehicle.y, racer.vehicle.heading) for racer in self.race.racers]

    def after_tick(self) -> list[Pose] | None:
        """Every car's exact pose, if this is a tick to sample."""
        self._before, self._now = self._now, self._places()
        self._frames.clear()
        return None if self.race.ticks % SAMPLE_TICKS else self.sample()

    def sample(self) -> list[Pose]:
        """Every car's exact pose, with what its tyres and its body are rubbing on."""
        poses = []
        for racer, place in zip(self.race.racers, self._now, strict=True):
            vehicle, slides = racer.vehicle, [0.0] * 4
            if isinstance(vehicle, WheeledVehicle):
                speed = hypot(vehicle.vx, vehicle.vy)
                slides = [_slide(wheel, speed) for wheel in vehicle.wheels]
            x, y, scrape = self.race.world.scrapes.pop(racer.index, _NO_SCRAPE)
            poses.append(Pose._make((*place, *_motion(racer), *slides, scrape, x, y)))
        return poses

    def look(self, blend: float) -> None:
        """Show the moment `blend` of the way through the last tick."""
        self.time = self.race.time - (1 - blend) * DT
        self.poses = []
        # Between ticks, a car can still be refitted or rescued.
        if self.race.ticks == self._looked_at:
            self._frames.clear()
        self._looked_at = self.race.ticks
        for racer, before, now in zip(self.race.racers, self._before, self._now, strict=True):
            jumped = hypot(now[0] - before[0], now[1] - before[1]) > TELEPORT_M / 2
            place = now if jumped else [a + (b - a) * blend for a, b in zip(before, now, strict=True)]
            self.poses.append(Pose(*place, *_motion(racer)))
            if racer.vehicle.build is not self._builds[racer.index]:
                self._builds[racer.index], self.entrants[racer.index] = (
                    racer.vehicle.build,
                    Entrant.of(racer, self.race.racers[-1]),
                )

    def loose(self) -> list[PropPose]:
        """See `Spectacle.loose`."""
        # One that slept when it was last read, and sleeps now, could have moved only over a long gap.
        recent, self._loose_read = self.race.ticks - self._loose_read <= SAMPLE_TICKS, self.race.ticks
        places = []
        for index, (kind, body) in enumerate(self.race.world.loose):
            asleep = body.is_sleeping
            place = self._resting.get(index) if asleep and recent else None
            places.append(place or PropPose(kind, *body.position, body.angle))
            self._resting[index] = places[-1] if asleep else None
        return places

    def frame(self, car: int) -> Frame:
        """A car's channels after the last tick. They are gathered once, however many ask."""
        if car not in self._frames:
            self._frames[car] = self.race.frame(self.race.racers[car])
        return self._frames[car]


def _motion(racer: Competitor) -> tuple[float, ...]:
    """The fields of a pose from `vx` to `position`."""
    vehicle, controls = racer.vehicle, racer.vehicle.controls
    tilt = vehicle.tilt_over_ground if isinstance(vehicle, WheeledVehicle) else (vehicle.pitch, vehicle.roll)
    return (
        vehicle.vx,
        vehicle.vy,
        vehicle.height_above_ground,
        *tilt,
        vehicle.steer_angle,
        0.0 if controls.reverse else controls.throttle,
        controls.brake,
        float(racer.ghost_until is not None),
        racer.distance,
        racer.position,
    )


def _slide(wheel: Wheel, speed: float) -> float:
    """Tarmac marks only past the tyre's peak. Loose ground shows any hard work."""
    surface = wheel.surface
    onset = max(1.2, speed * surface.peak_slip * (1.0 if surface.paved else 0.45))
    return clamp((wheel.sliding / onset - 1) / 2) if wheel.load else IN_THE_AIR

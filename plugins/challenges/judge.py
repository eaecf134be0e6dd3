"""The judge of a challenge's run: it measures the car, and ends the run when the car passes or fails."""

from math import cos, degrees, hypot, sin

from racer.api import Canvas, Frame, ModeRules, Palette, RaceCar, RaceFacts, RaceMode, RaceView

from .measures import WHEEL_NAMES, clutch_power_w, off_line_m, wheelspin, wind_up_nm

STUCK_S = 2.0
STUCK_M = 1.0
"""A car that gains less than this many metres in `STUCK_S` seconds is stuck."""
STOPPED_SPEED = 0.3
"""Speed below which the car counts as stopped, in m/s."""
MIN_SLIDE_SPEED = 3.0
"""Speed below which the slip angle is not measured, in m/s."""
SPINNING = 3.0
"""A wheel counts as spinning when its tread is this much faster than the car, in m/s."""
TAIL_SLIDE = 0.35
"""Slip angle in radians above which a car that leaves the road is reported to have slid off.

At a smaller angle, the failure message says that the car ran wide.
"""
TRAIL_STEP_M = 0.7


class ChallengeJudge(RaceMode):
    """The race mode that measures the car in a challenge, and decides whether it passes.

    Each measurement, such as time or wheelspin, is published as a channel. For all of them, lower is better.
    """

    title = "Challenge"
    in_menus = False

    def reset(self) -> None:
        self.totals = dict.fromkeys(
            ("time", "distance", "wide", "slide", "wheelspin", "wind_up", "heat", "tilt", "heave"), 0.0
        )
        self.best_m = -1e9
        self.best_at = 0.0
        self.climb: tuple[float, float] | None = None
        """The body's height (m) and upward speed (m/s) at the last update."""
        self.trail: list[tuple[float, float, bool]] = []
        """Points on the car's path: x, y, and whether a wheel was spinning there."""

    def rules(self, race: RaceFacts) -> ModeRules:
        return ModeRules(laps=1, countdown_s=2.0, opponents=False)

    def update(self, race: RaceView, dt: float) -> None:
        car = race.player
        if self.mode:
            return
        frame = car.frame
        self.measure(car, frame, dt)
        if failure := self.failure(race, frame):
            car.retire(failure)
        elif self.params.finish == "stop" and car.speed < STOPPED_SPEED and car.distance > self.params.from_m:
            car.finish("stopped")
        if car.retired:
            self.mode = "failed"
        elif car.finished:
            self.mode = "passed"

    def measure(self, car: RaceCar, frame: Frame, dt: float) -> None:
        totals = self.totals
        spin = max(0.0, *wheelspin(frame).values())
        totals["time"] = car.time
        totals["wheelspin"] += spin * dt
        totals["heat"] += clutch_power_w(frame) * dt / 1000
        if car.distance > self.params.from_m:
            totals["distance"] = car.distance - self.params.from_m
            totals["wind_up"] += wind_up_nm(frame) * dt
            peaks = {
                "wide": abs(off_line_m(frame, car.road_ahead(0))),
                "slide": degrees(abs(car.slip_angle)) if car.speed > MIN_SLIDE_SPEED else 0.0,
                "tilt": degrees(hypot(frame["pitch"], frame["roll"])),
                "heave": self.heave_g(frame["z"], dt),
            }
            totals |= {name: max(totals[name], value) for name, value in peaks.items()}
        self.publish(**totals)
        x, y = frame["x"], frame["y"]
        if not self.trail or hypot(x - self.trail[-1][0], y - self.trail[-1][1]) > TRAIL_STEP_M:
            self.trail.append((x, y, spin > SPINNING))

    def heave_g(self, z: float, dt: float) -> float:
        """Record the body's height `z`, and return the size of its vertical acceleration in g."""
        if self.climb is None:
            self.climb = (z, 0.0)
            return 0.0
        last_z, last_speed = self.climb
        speed = (z - last_z) / dt
        self.climb = (z, speed)
        return abs(speed - last_speed) / dt / 9.81 if last_speed else 0.0

    def failure(self, race: RaceView, frame: Frame) -> str:
        """Return the reason why the run has failed, or "" if it has not."""
        p = self.params
        car = race.player
        kinds = {event.kind for event in race.events}
        if car.distance > self.best_m + STUCK_M:
            self.best_m = car.distance
            self.best_at = car.time
        if "rescue" in kinds:
            return "it had to be rescued"
        if "wall_hit" in kinds:
            return "it hit the barrier"
        if self.totals["slide"] > p.spin_deg:
            return "it spun"
        if not car.on_road:
            if abs(car.slip_angle) > TAIL_SLIDE:
                return "the tail slid off the road"
            return "it ran wide, off the road"
        if p.max_heat_kj and self.totals["heat"] > p.max_heat_kj:
            return "the clutch overheated"
        if p.finish == "stop" and car.finished:
            return "it did not stop before the line"
        if car.time > self.best_at + STUCK_S:
            wheel, spin = max(wheelspin(frame).items(), key=lambda item: item[1])
            return f"stuck, {WHEEL_NAMES[wheel]} wheel spinning" if spin > SPINNING else "it came to a halt"
        return "it ran out of time" if car.time > p.time_limit_s else ""

    def draw_world(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        """Draw the centre line ahead as dashes, and the car's trail, in red where a wheel was spinning."""
        # The dashes are 3 m apart, and stay fixed on the road as the car moves.
        for metres in range(-(round(car.distance) % 3) + 3, 45, 3):
            at = car.road_ahead(metres + round(car.distance) - car.distance)
            canvas.line((at.x, at.y), (at.x + cos(at.heading), at.y + sin(at.heading)), Palette.TEXT, 2)
        for (x, y, _), (to_x, to_y, spinning) in zip(self.trail, self.trail[1:-3], strict=False):
            canvas.line((x, y), (to_x, to_y), Palette.BAD if spinning else Palette.LOCK, 3)

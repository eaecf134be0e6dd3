"""A race in which the last car drops out each time that the clock runs down."""

from math import ceil

from racer.api import Canvas, ModeRules, Palette, RaceCar, RaceFacts, RaceMode, RaceView


class Elimination(RaceMode):
    """Each car scores a point for each that it outlasts. With no rival, it is a plain race."""

    size = (236, 62)

    def rules(self, race: RaceFacts) -> ModeRules:
        laps = None if race.cars > 1 else race.laps
        return ModeRules(laps=laps, jokers=False, ranking="high", score_label="Outlasted")

    def seconds_left(self, race: RaceView) -> float:
        out = sum(car.retired for car in race.cars)
        return float(self.params.first_s + out * self.params.interval_s - race.time)

    def update(self, race: RaceView, dt: float) -> None:
        *safe, last = (car for car in race.standings if not car.retired)
        if safe and last.racing and self.seconds_left(race) <= 0:
            last.retire("eliminated")
            for car in safe:
                car.score += 1
            if len(safe) == 1:
                race.end("last car running")
        self.publish(next_s=max(0.0, self.seconds_left(race)) if safe else 0.0)

    def draw(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        *safe, last = (each for each in race.standings if not each.retired)
        if not (safe and last.racing):
            canvas.text((14, 31), "Nobody left to drop out", Palette.DIM, 14)
            return
        left, color = self.seconds_left(race), Palette.BAD if car is last else Palette.GOOD
        canvas.text((14, 16), "You are last" if car is last else f"{last.name} is last", color, 15)
        gap = safe[-1].distance - car.distance if car is last else car.distance - last.distance
        words = f"{gap:.0f} m from safety" if car is last else f"You are {gap:.0f} m clear"
        canvas.text((14, 35), "You are out" if car.retired else words, Palette.DIM, 12)
        canvas.text((222, 24), f"{ceil(left)}", color, 30, "right")
        canvas.bar((14, 48, 208, 6), left / self.params.interval_s, color)

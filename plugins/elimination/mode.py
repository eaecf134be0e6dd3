"""The elimination mode: whenever a countdown ends, the car in last place is put out of the race."""

from math import ceil

from racer.api import Canvas, ModeRules, Palette, RaceCar, RaceFacts, RaceMode, RaceView


class Elimination(RaceMode):
    """Each car scores a point for every car that it outlasts. With no opponents, this is a plain race."""

    size = (236, 62)

    def rules(self, race: RaceFacts) -> ModeRules:
        laps = None if race.cars > 1 else race.laps
        return ModeRules(laps=laps, jokers=False, ranking="high", score_label="Outlasted")

    def seconds_left(self, race: RaceView) -> float:
        """Return the seconds until the next car is eliminated."""
        retired = [car for car in race.cars if car.retired]
        return float(self.params.first_s + len(retired) * self.params.interval_s - race.time)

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
        left = self.seconds_left(race)
        if car is last:
            color = Palette.BAD
            heading = "You are last"
            gap = f"{safe[-1].distance - car.distance:.0f} m from safety"
        else:
            color = Palette.GOOD
            heading = f"{last.name} is last"
            gap = f"You are {car.distance - last.distance:.0f} m clear"
        canvas.text((14, 16), heading, color, 15)
        canvas.text((14, 35), "You are out" if car.retired else gap, Palette.DIM, 12)
        canvas.text((222, 24), f"{ceil(left)}", color, 30, "right")
        canvas.bar((14, 48, 208, 6), left / self.params.interval_s, color)

"""A rally stage: interval starts, and split times against the cars that have gone before."""

from math import cos, sin

from racer.api import Canvas, ModeRules, Palette, RaceCar, RaceFacts, RaceMode, RaceView

ROWS, ROW_HEIGHT = 4, 19
BOARD_SEEN_M = 120.0
OPEN_GROUND_S = 60.0


def clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


class RallyStage(RaceMode):
    """The player starts last, so any car that has yet to reach a split is slower to it, but for penalties."""

    title = "Rally stage"

    def reset(self) -> None:
        self.times: dict[int, list[float]] = {}
        """Each car's time at each split so far, with the penalties that it then had."""
        self.before: dict[int, float] = {}
        """Each car's distance at the last update."""
        self.size = (236, 62)

    def rules(self, race: RaceFacts) -> ModeRules:
        return ModeRules(
            laps=race.laps if race.length_m else None,
            time_limit_s=None if race.length_m else OPEN_GROUND_S,
            start_interval_s=self.params.interval_s,
            jokers=False,
            collisions=False,
            rescue_cost=f"+{self.params.rescue_s:g} s" if self.params.rescue_s else "",
        )

    def marks(self, race: RaceView) -> list[float]:
        """The distance of each split."""
        total, count = race.facts.length_m * race.facts.laps, self.params.splits
        return [total * (n + 1) / (count + 1) for n in range(count)] if total else []

    def update(self, race: RaceView, dt: float) -> None:
        for event in race.events:
            if event.kind == "rescue" and event.car is not None and race.cars[event.car].racing:
                race.cars[event.car].add_penalty(self.params.rescue_s, "rescue")
        marks = self.marks(race)
        for car in race.cars:
            times, before = self.times.setdefault(car.index, []), self.before.get(car.index, car.distance)
            self.before[car.index] = car.distance
            if car.racing and len(times) < len(marks) and before < marks[len(times)] <= car.distance:
                late = dt * (car.distance - marks[len(times)]) / (car.distance - before)
                times.append(car.time - late + car.penalty)
        rows = max(len(self.table(race, car)) for car in race.cars if car.player or car is race.player)
        self.size = (236, 62 + (ROW_HEIGHT * min(ROWS, rows) + 8 if rows else 0))

    def table(self, race: RaceView, car: RaceCar, split: int | None = None) -> list[tuple[float, RaceCar]]:
        """The times at a split, by default the last that `car` has passed, from the quickest."""
        split = len(self.times.get(car.index, ())) - 1 if split is None else split
        passed = [(times[split], race.cars[n]) for n, times in self.times.items() if 0 <= split < len(times)]
        return sorted(passed, key=lambda row: row[0])

    def gap(self, race: RaceView, car: RaceCar, split: int) -> float | None:
        """Seconds behind the quickest other car at a split that `car` has passed."""
        best = next((time for time, other in self.table(race, car, split) if other is not car), None)
        return None if best is None else self.times[car.index][split] - best

    def draw(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        own, count = self.times.get(car.index, []), self.params.splits
        words = f"SPLIT {len(own)} OF {count}" if own else "GAP TO THE QUICKEST"
        canvas.text((14, 15), words, Palette.DIM, 11)
        if car.penalty:
            canvas.text((222, 15), f"+{car.penalty:g} s", Palette.BAD, 13, "right")
        width, size = 216 / count, 17 if count < 4 else 10
        for split in range(count):
            gap, middle = self.gap(race, car, split) if split < len(own) else None, 10 + (split + 0.5) * width
            fill = (34, 41, 54) if gap is None else Palette.BAD if gap > 0 else Palette.GOOD
            canvas.rect((12 + split * width, 27, width - 4, 26), fill, 5)
            if gap is None:
                words = clock(own[split])[:-1] if split < len(own) else f"S{split + 1}"
                canvas.text((middle, 40), words, Palette.DIM, min(size, 13), "center")
            else:
                canvas.text((middle, 40), f"{gap:+.1f}", Palette.PANEL, size, "center")
        rows = list(enumerate(self.table(race, car), 1))
        place = next((place for place, (_, other) in rows if other is car), 1)
        first = max(1, min(place - 2, len(rows) - ROWS + 1))
        for line, (number, (time, other)) in enumerate(rows[:1] + rows[first : first + ROWS - 1]):
            y, color = 71 + ROW_HEIGHT * line, Palette.TORQUE if other is car else Palette.TEXT
            canvas.text((30, y), str(number), color, 14, "right")
            canvas.text((40, y), other.name, color, 14)
            canvas.text((222, y), f"+{time - rows[0][1][0]:.2f}" if line else clock(time), color, 14, "right")

    def draw_world(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        passed = len(self.times.get(car.index, ()))
        for split, mark in enumerate(self.marks(race)):
            if abs(mark - car.distance) < BOARD_SEEN_M:
                road = race.road_at(mark)
                left, right, board = (
                    (road.x - side * sin(road.heading), road.y + side * cos(road.heading))
                    for side in (road.left_m, -road.right_m, road.left_m + 4)
                )
                canvas.line(left, right, Palette.TORQUE, 3)
                gap = self.gap(race, car, split) if split < passed else None
                if gap is None:
                    canvas.text(board, f"SPLIT {split + 1}", Palette.TORQUE, 15, "center")
                else:
                    canvas.text(board, f"{gap:+.2f}", Palette.BAD if gap > 0 else Palette.GOOD, 24, "center")

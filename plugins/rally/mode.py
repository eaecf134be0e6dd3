"""The rally stage mode: cars start one at a time, and are compared at timing points (splits)."""

from math import cos, sin

from racer.api import (
    Canvas,
    Color,
    ModeRules,
    Palette,
    Point,
    RaceCar,
    RaceFacts,
    RaceMode,
    RaceView,
    RoadPoint,
)

ROWS = 4
ROW_HEIGHT = 19
EMPTY_BOX = (34, 41, 54)
BOARD_SEEN_M = 120.0
"""A timing point's line and label are drawn on the road when the car is within this many metres."""
OPEN_GROUND_S = 60.0
"""Time limit on a level with no route, in seconds."""


def gap_color(gap: float) -> Color:
    return Palette.BAD if gap > 0 else Palette.GOOD


def beside(road: RoadPoint, left_m: float) -> Point:
    """Return the point `left_m` metres to the left of a point on the centre line."""
    return road.x - left_m * sin(road.heading), road.y + left_m * cos(road.heading)


def clock(seconds: float) -> str:
    """Format a time as M:SS.hh."""
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


class RallyStage(RaceMode):
    """A race mode in which cars start one at a time, and are timed at points along the road (splits).

    The player starts last. So, penalties aside, any car that reaches a split after the player has a slower
    time there.
    """

    title = "Rally stage"

    def reset(self) -> None:
        self.times: dict[int, list[float]] = {}
        """Each car's time at each split so far, including the penalties that it had by then."""
        self.before: dict[int, float] = {}
        """Each car's distance along the route at the last update, in metres, by car index."""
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
        """Return the distance of each timing point (split) from the start, in metres."""
        total = race.facts.length_m * race.facts.laps
        count = self.params.splits
        return [total * (n + 1) / (count + 1) for n in range(count)] if total else []

    def update(self, race: RaceView, dt: float) -> None:
        for event in race.events:
            if event.kind == "rescue" and event.car is not None and race.cars[event.car].racing:
                race.cars[event.car].add_penalty(self.params.rescue_s, "rescue")
        marks = self.marks(race)
        for car in race.cars:
            times = self.times.setdefault(car.index, [])
            before = self.before.get(car.index, car.distance)
            self.before[car.index] = car.distance
            if not car.racing or len(times) >= len(marks):
                continue
            mark = marks[len(times)]
            if before < mark <= car.distance:
                since_mark = dt * (car.distance - mark) / (car.distance - before)
                # Gaps are differences of rounded times, so that the figures on screen add up.
                times.append(round(car.time - since_mark + car.penalty, 2))
        rows = max(len(self.table(race, car)) for car in race.cars if car.player or car is race.player)
        table_height = ROW_HEIGHT * min(ROWS, rows) + 8 if rows else 0
        self.size = (236, 62 + table_height)

    def table(self, race: RaceView, car: RaceCar, split: int | None = None) -> list[tuple[float, RaceCar]]:
        """Return a `(time, car)` row for each car that has passed a timing point, quickest first.

        `split` is the index of the timing point. It defaults to the last one that `car` passed.
        """
        if split is None:
            split = len(self.times.get(car.index, ())) - 1
        passed = [(times[split], race.cars[n]) for n, times in self.times.items() if 0 <= split < len(times)]
        return sorted(passed, key=lambda row: row[0])

    def gap(self, race: RaceView, car: RaceCar, split: int) -> float | None:
        """Return how many seconds `car` was behind the quickest other car at a split that it has passed.

        Returns None if no other car has passed that split.
        """
        best = next((time for time, other in self.table(race, car, split) if other is not car), None)
        return None if best is None else self.times[car.index][split] - best

    def draw(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        self.draw_splits(canvas, race, car)
        self.draw_table(canvas, race, car)

    def draw_splits(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        """Draw a heading, and a row of boxes with one box for each timing point (split).

        Once `car` has passed a split, the box shows its gap to the quickest other car, or its own time if no
        other car has passed.
        """
        times = self.times.get(car.index, [])
        count = self.params.splits
        heading = f"SPLIT {len(times)} OF {count}" if times else "GAP TO THE QUICKEST"
        canvas.text((14, 15), heading, Palette.DIM, 11)
        if car.penalty:
            canvas.text((222, 15), f"+{car.penalty:g} s", Palette.BAD, 13, "right")
        width = 216 / count
        size = min(17, round(width / 4.4))
        for split in range(count):
            is_passed = split < len(times)
            gap = self.gap(race, car, split) if is_passed else None
            box = (12 + split * width, 27, width - 4, 26)
            middle = 10 + (split + 0.5) * width
            if gap is None:
                label = clock(times[split]) if is_passed else f"S{split + 1}"
                canvas.rect(box, EMPTY_BOX, 5)
                canvas.text((middle, 40), label, Palette.DIM, min(size, 13), "center")
            else:
                canvas.rect(box, gap_color(gap), 5)
                canvas.text((middle, 40), f"{gap:+.2f}", Palette.PANEL, size, "center")

    def draw_table(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        """Draw a leaderboard for the last timing point (split) that `car` passed.

        It lists the quickest car, and then the cars that are placed around `car`.
        """
        table = self.table(race, car)
        rows = list(enumerate(table, 1))
        place = next((place for place, (_, other) in rows if other is car), 1)
        first = max(1, min(place - 2, len(rows) - ROWS + 1))
        shown = rows[:1] + rows[first : first + ROWS - 1]
        for line, (number, (time, other)) in enumerate(shown):
            y = 71 + ROW_HEIGHT * line
            color = Palette.TORQUE if other is car else Palette.TEXT
            best_time, _ = table[0]
            result = clock(time) if line == 0 else f"+{time - best_time:.2f}"
            canvas.text((30, y), str(number), color, 14, "right")
            canvas.text((40, y), other.name, color, 14)
            canvas.text((222, y), result, color, 14, "right")

    def draw_world(self, canvas: Canvas, race: RaceView, car: RaceCar) -> None:
        passed = len(self.times.get(car.index, ()))
        for split, mark in enumerate(self.marks(race)):
            if abs(mark - car.distance) < BOARD_SEEN_M:
                road = race.road_at(mark)
                canvas.line(beside(road, road.left_m), beside(road, -road.right_m), Palette.TORQUE, 3)
                board = beside(road, road.left_m + 4)
                gap = self.gap(race, car, split) if split < passed else None
                if gap is None:
                    canvas.text(board, f"SPLIT {split + 1}", Palette.TORQUE, 15, "center")
                else:
                    canvas.text(board, f"{gap:+.2f}", gap_color(gap), 24, "center")

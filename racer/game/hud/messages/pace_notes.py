"""The next pace notes, as signs at the top of the view."""

from bisect import bisect_left
from functools import lru_cache
from math import cos, radians, sin

from racer.api import Color, Frame, Palette, Point
from racer.game.art.brush import Brush, mix
from racer.game.art.level_poster import JOKER
from racer.game.gfx.panel import Panel
from racer.track.level import Level
from racer.track.pace_notes import Note, pace_notes

AHEAD_M = 35.0
"""How far ahead a pace note comes into view when the car is stationary, in metres.

The distance grows with speed: see `AHEAD_S`.
"""
AHEAD_S = 2.2
"""Seconds of travel at the car's speed that are added to the look-ahead distance `AHEAD_M`."""
INTO_M = 45.0
"""Maximum gap between two pace notes for both to be shown together, in metres."""
SIGN_HEIGHT = 56
_TURNS_DEG = (180, 120, 95, 75, 55, 38, 22)
"""Bend of the arrow on a sign in degrees: first for a hairpin, and then for corner grades 1 to 6."""
_GRADE_COLORS = (Palette.BAD, (255, 120, 70), Palette.TORQUE, (250, 214, 84), (184, 224, 96), Palette.GOOD)


class PaceNotes:
    """Finds the pace notes ahead of a car.

    It needs only the car's `Frame` and not the live race, so it also works in a replay.
    """

    def __init__(self, level: Level) -> None:
        self._route = level.route
        self._notes = pace_notes(level)
        # A long corner's note expires once the car is well into the corner, to make way for the next note.
        self._notes.sort(key=_expiry)
        self._expiries = [_expiry(note) for note in self._notes]

    def _along_lap(self, frame: Frame) -> float:
        route = self._route
        return frame["distance"] % route.length if route and route.closed else frame["distance"]

    def next_notes(self, frame: Frame, count: int) -> list[Note]:
        """Return the next `count` notes, however far away they are. The first note follows the last."""
        first = bisect_left(self._expiries, self._along_lap(frame))
        return [*self._notes[first : first + count], *self._notes[:count]][:count]

    def coming(self, frame: Frame) -> list[Note]:
        """Return the next pace note if it is near, and also the note after that if it follows closely."""
        route = self._route
        notes = self._notes
        if route is None or frame["finished"] or frame["off_route"] or frame["wrong_way"]:
            return []
        here = self._along_lap(frame)
        first = bisect_left(self._expiries, here)
        stop = first + len(notes) if route.closed else len(notes)
        found: list[Note] = []
        reach = here + AHEAD_M + AHEAD_S * frame["ground_speed"]
        for index in range(first, stop):
            laps = index // len(notes)
            note = notes[index % len(notes)]
            if note.start_m + laps * route.length > reach or len(found) == 2:
                break
            if note.kind != "joker" or frame["jokers_due"]:
                found.append(note)
                reach = max(reach, note.end_m + laps * route.length + INTO_M)
        return found


def _expiry(note: Note) -> float:
    """Return the distance along the route at which a note stops being shown, in metres."""
    return min(note.end_m, note.start_m + 12)


@lru_cache(maxsize=64)
def pace_note_panel(note: Note, scale: float) -> Panel:
    """Return the sign for a pace note."""
    ruler = Panel(1, 1, scale)
    panel = Panel(74 + max(ruler.measure(note.words, 21), ruler.measure(note.detail, 13)), SIGN_HEIGHT, scale)
    if note.grade:
        color = _GRADE_COLORS[note.grade - 1]
    elif note.kind == "joker":
        color = JOKER
    else:
        color = Palette.LOCK
    brush = Brush(44, 44, scale, color)
    brush.rect(0, 0, 44, 44, color, 7)
    _draw_symbol(brush, note, mix(Palette.PANEL, color, 0.05))
    panel.image.blit(brush.finish(), (round(6 * scale), round(6 * scale)))
    panel.text((60, 20 if note.detail else 28), note.words, size=21)
    panel.text((60, 41), note.detail, Palette.DIM, 13)
    return panel


def _draw_symbol(brush: Brush, note: Note, ink: Color) -> None:
    if note.side:
        grade = note.grade or 5
        turn = _TURNS_DEG[0 if note.kind == "hairpin" else grade]
        _draw_arrow(brush, radians(turn), note.side, ink)
    elif note.kind == "jump":
        brush.polygon([(-16, -12), (4, -12), (4, -1)], ink)
        brush.polygon([(-12, -2), (6, 8), (4, 12), (17, 11), (11, 0), (8.5, 4), (-10, -5.5)], ink)
    elif note.kind == "surface":
        brush.polygon([(-3, 14), (3, 14), (2, -4), (-2, -4)], ink)
        brush.disc(0, -11, 3.2, ink)
    else:
        humps, height = (1, 17) if note.kind == "crest" else (3, 8)
        top = [(x - 16.0, height * sin(humps * radians(180) * x / 32) ** 2 - 5) for x in range(33)]
        brush.polygon([*top, (16, -10), (-16, -10)], ink)


def _draw_arrow(brush: Brush, turn: float, side: int, ink: Color) -> None:
    """Draw a pace note's corner arrow, which points up and then bends by `turn` radians.

    It bends left if `side` is 1, and right if `side` is -1.
    """
    x, y = 0.0, 0.0
    heading = 0.0
    spine: list[Point] = []
    for step in range(44):
        if 13 <= step < 41:
            heading += turn / 28
        x, y = x - side * 0.75 * sin(heading), y + 0.75 * cos(heading)
        spine.append((x, y))
    dx, dy = -side * sin(heading), cos(heading)
    head = [(x + 10 * dx, y + 10 * dy), (x - 7.5 * dy, y + 7.5 * dx), (x + 7.5 * dy, y - 7.5 * dx)]
    xs, ys = zip(*spine, *head, strict=True)
    middle = ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2)
    fit = min(1.0, 32 / max(max(xs) - min(xs), max(ys) - min(ys)))
    for px, py in spine:
        brush.disc((px - middle[0]) * fit, (py - middle[1]) * fit, 2.9, ink)
    brush.polygon([((px - middle[0]) * fit, (py - middle[1]) * fit) for px, py in head], ink)

"""The table at the end of a race."""

from racer.api import Palette
from racer.game.car_sprite import look_of
from racer.game.panel import Panel
from racer.race.race import Race
from racer.race.racer import Racer
from racer.race.rules import clock
from racer.track.surfaces import rgb

WIDTH = 480
MOST_ROWS = 12
_TOP, _ROW_HEIGHT = 84, 24


def table_height(race: Race) -> int:
    """The room that the table needs, with its title."""
    return _TOP + _ROW_HEIGHT * min(MOST_ROWS, len(race.racers))


def ordinal(number: int) -> str:
    """1st, 2nd, 11th."""
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def draw_results(panel: Panel, race: Race, own: Racer) -> None:
    """Draw the standings. A car that has not finished gets no time."""
    title = "Out of time" if own.finish_time is None else f"You finished {ordinal(own.position)}"
    panel.text(
        (26, 30), "You won" if own.finish_time and own.position == 1 < len(race.racers) else title, size=24
    )
    panel.text((WIDTH - 26, 33), panel.fit(race.level.name, 13, 190), Palette.DIM, 13, "right")
    panel.text((350, 62), "TIME", Palette.DIM, 11, "right")
    panel.text((WIDTH - 26, 62), "BEST LAP", Palette.DIM, 11, "right")
    shown = race.standings[:MOST_ROWS]
    if own not in shown:
        shown[-1] = own
    for row, racer in enumerate(shown):
        y = _TOP + row * _ROW_HEIGHT
        color = Palette.TORQUE if racer is own else Palette.TEXT
        panel.text((44, y), str(racer.position), color, 15, "right")
        panel.rect((56, y - 7, 6, 14), rgb(look_of(racer).color), 2)
        panel.text((72, y), racer.entry.name, color, 15)
        if racer.finish_time is None:
            panel.text((350, y), "did not finish" if race.over else "racing", Palette.DIM, 13, "right")
        else:
            panel.text((350, y), clock(racer.finish_time), color, 15, "right")
        panel.text((WIDTH - 26, y), clock(min(racer.laps)) if racer.laps else "-", color, 15, "right")

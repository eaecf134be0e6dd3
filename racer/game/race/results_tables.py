"""The table of results at the end of a race."""

from collections.abc import Sequence

from racer.api import Palette, Point
from racer.career.championship import points_for
from racer.game.gfx.panel import Panel
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.race.results import format_score, penalty_text, sentence
from racer.race.time_format import format_gap, format_time, ordinal, time_gap
from racer.replay.race_source import Entrant
from racer.track.surfaces import rgb
from racer.vehicle.car_schema import CarAppearance

WIDTH = 560
MAX_ROWS = 12
TOP = 88
ROW_HEIGHT = 25


def table_height(race: Race) -> int:
    """Return the height of the results table with its title, in panel units."""
    return TOP + ROW_HEIGHT * min(MAX_ROWS, len(race.competitors))


def draw_colors(panel: Panel, at: Point, look: CarAppearance) -> None:
    """Draw a small swatch of a car's two colours, centred on `at`."""
    panel.rect((at[0] - 5, at[1] - 7, 10, 14), rgb(look.color), 2)
    panel.rect((at[0] - 1, at[1] - 7, 3, 14), rgb(look.accent))


def draw_heading(panel: Panel, title: str, level: str) -> None:
    """Draw the title of a results table, with the level's name at the right."""
    title = panel.fit(title, 26, WIDTH - 140)
    panel.text((26, 32), title, size=26)
    room = min(200, WIDTH - 64 - panel.measure(title, 26))
    panel.text((WIDTH - 26, 35), panel.fit(level, 14, room), Palette.DIM, 14, "right")


def _title(race: Race) -> str:
    players = [competitor for competitor in race.standings if competitor.entry.player]
    best = players[0]
    if best.finish_time is None:
        return "Out of time"
    if best.retired and len(players) == 1:
        return sentence(best.reason)
    if len(players) > 1:
        return (
            f"{best.entry.name} wins"
            if best.position == 1
            else f"{best.entry.name} is {ordinal(best.position)}"
        )
    if len(race.competitors) == 1:
        return sentence(best.reason) or "Finished"
    return "You won" if best.position == 1 else f"You finished {ordinal(best.position)}"


def _no_time_text(race: Race, competitor: Competitor) -> str:
    return competitor.reason or ("did not finish" if race.over else "racing")


def result_text(race: Race, competitor: Competitor) -> str:
    """Return a car's score or time as text, or the reason that it has none."""
    if race.scored:
        return format_score(competitor.score)
    time = competitor.race_time
    return _no_time_text(race, competitor) if time is None else format_time(time)


def draw_table(
    panel: Panel,
    race: Race,
    entrants: Sequence[Entrant],
    with_points: bool,
    rewound: Competitor | None = None,
) -> None:
    """Draw the results table of a race. A car that has not finished gets no time and no points.

    `with_points` adds a column of championship points. `rewound` is the car, if any, of a player who used the
    rewind control. That car is listed last with no place, and the cars that it beat move up.
    """
    draw_heading(panel, "No points: you rewound" if rewound else _title(race), race.level.name)
    standings = sorted(race.standings, key=lambda competitor: competitor is rewound)
    lapped = race.rules.laps != 1
    winning = race.standings[0].race_time
    time_x = 430
    last_x = WIDTH - 26
    panel.text((time_x, 66), "TIME", Palette.DIM, 11, "right")
    heading = "BEST LAP" if lapped else "GAP"
    if with_points:
        heading = "POINTS"
    if race.mode_rules and race.scored:
        heading = panel.fit(race.mode_rules.score_label.upper(), 11, last_x - time_x - 10)
    panel.text((last_x, 66), heading, Palette.DIM, 11, "right")
    shown = standings[:MAX_ROWS]
    hidden_players = [car for car in reversed(race.standings) if car.entry.player and car not in shown]
    for index, competitor in enumerate(hidden_players):
        shown[-1 - index] = competitor
    for row, competitor in enumerate(shown):
        y = TOP + row * ROW_HEIGHT
        entrant = entrants[competitor.index]
        color = Palette.TORQUE if entrant.player else Palette.TEXT
        place = standings.index(competitor) + 1
        panel.text((44, y), "-" if competitor is rewound else str(place), color, 15, "right")
        draw_colors(panel, (59, y), entrant.look)
        panel.text((72, y), entrant.name, color, 15)
        if competitor.penalty_s:
            penalty = penalty_text(competitor.penalty_s, competitor.penalty_reason)
            panel.text((170, y), panel.fit(penalty, 13, 170), Palette.BAD, 13)
        else:
            panel.text((170, y), panel.fit(entrant.car_label, 13, 160), Palette.DIM, 13)
        if competitor.race_time is None:
            words = _no_time_text(race, competitor)
            panel.text((time_x, y), panel.fit(words, 13, 94), Palette.DIM, 13, "right")
        else:
            panel.text((time_x, y), format_time(competitor.race_time), color, 15, "right")
        if with_points:
            last = "-" if competitor.race_time is None or competitor is rewound else f"+{points_for(place)}"
        elif race.scored:
            last = format_score(competitor.score)
        elif not lapped:
            time = competitor.race_time
            last = format_gap(time_gap(time, winning)) if time and winning and row else "-"
        else:
            last = format_time(min(competitor.laps)) if competitor.laps else "-"
        panel.text((last_x, y), last, color, 15, "right")

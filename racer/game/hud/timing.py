"""Position, lap and times."""

from racer.api import Frame, Palette
from racer.game.panel import Panel
from racer.race.race import Race
from racer.race.racer import Racer
from racer.race.rules import clock

SIZE = (236, 104)


def draw_timing(panel: Panel, frame: Frame, race: Race, racer: Racer) -> None:
    """Draw the timing panel."""
    route, laps = race.level.route, race.rules.laps
    if laps is None:
        panel.text((14, 22), "FREE DRIVE", size=18)
        panel.text((14, 44), panel.fit(race.level.name, 12, 208), Palette.DIM, 12)
    else:
        _count(panel, 14, "POSITION", str(racer.position), f"/{len(race.racers)}")
        if route and not route.closed:
            _count(panel, 124, "TO GO", f"{max(0.0, route.length - racer.distance) / 1000:.1f}", " km")
        else:
            _count(panel, 124, "LAP", f"{frame['lap']:.0f}", f"/{laps}")
    panel.text((14, 82), clock(frame["lap_time"]), size=22)
    last, best = (clock(racer.laps[-1]), clock(min(racer.laps))) if racer.laps else ("-", "-")
    for y, label, value in ((74, "LAST", last), (90, "BEST", best)) if route and route.closed else ():
        panel.text((124, y), label, Palette.DIM, 11)
        panel.text((222, y), value, size=13, align="right")


def _count(panel: Panel, x: float, label: str, value: str, rest: str) -> None:
    panel.text((x, 16), label, Palette.DIM, 11)
    panel.text((x, 43), value, size=34)
    panel.text((x + panel.measure(value, 34) + 2, 49), rest, Palette.DIM, 18)

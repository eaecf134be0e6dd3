"""The opponents' team names and colours."""

from math import dist

from racer.track.surfaces import rgb
from racer.vehicle.car_schema_and_defaults import CarAppearance

MAX_PLAYERS = 4
YOU = "You"
PLAYER_NAMES = tuple(f"Player {number + 1}" for number in range(MAX_PLAYERS))
_COLORS = {
    "Comet": ("#1f6fd6", "#ffd23c"),
    "Badger": ("#f7c325", "#22252b"),
    "Tundra": ("#1faa6b", "#f4f4f0"),
    "Ember": ("#ff7a1c", "#1d2b4f"),
    "Viper": ("#8a4fd8", "#7cf0d0"),
    "Magpie": ("#2a2e38", "#ff4f8b"),
    "Sirocco": ("#c81f3c", "#f5d76e"),
    "Lynx": ("#a6d934", "#24303a"),
    "Quartz": ("#f27cb4", "#ffffff"),
    "Glacier": ("#1b3478", "#ff8a30"),
    "Bison": ("#8a5a34", "#f3e2b8"),
    PLAYER_NAMES[1]: ("#2cd4e8", "#143050"),
    PLAYER_NAMES[2]: ("#f030d0", "#fff06a"),
    PLAYER_NAMES[3]: ("#38f858", "#10301c"),
}
_SPARES = (("#f4f4f0", "#22252b"), ("#c9a0f0", "#3a1d66"), ("#7a1020", "#ffffff"))
TOO_ALIKE = 85
"""Between two colours, as a distance in red, green and blue."""
_TEAMS = [name for name in _COLORS if name not in PLAYER_NAMES]
_LIVERIES = ("stripes", "flash", "arrow")


def team_name(number: int) -> str:
    """The name of an opponent, counted from 0. Teams enter more cars once each has one."""
    entry, team = divmod(number, len(_TEAMS))
    return f"{_TEAMS[team]} {entry + 1}" if entry else _TEAMS[team]


def team_livery(name: str, look: CarAppearance, players_color: str) -> CarAppearance:
    """A car's `look` in its driver's colours. The first player keeps its own, and nobody looks alike."""
    team = name if name in _COLORS else name.partition(" ")[0]
    if team not in _COLORS:
        return look
    number = list(_COLORS).index(team)
    choices = (_COLORS[team], *_SPARES[number % 2 :], _SPARES[0])
    color, accent = next(pair for pair in choices if dist(rgb(pair[0]), rgb(players_color)) > TOO_ALIKE)
    return look.model_copy(
        update={"color": color, "accent": accent, "livery": _LIVERIES[number % len(_LIVERIES)]}
    )

"""The opponents' team names and colours."""

from math import dist

from racer.track.surfaces import rgb
from racer.vehicle.car_schema import CarAppearance

MAX_PLAYERS = 4
YOU = "You"
PLAYER_NAMES = tuple(f"Player {number + 1}" for number in range(MAX_PLAYERS))
_PAINT = {
    "Comet": ("#1f6fd6", "#ffd23c", "band"),
    "Badger": ("#f7c325", "#22252b", "hoops"),
    "Tundra": ("#1faa6b", "#f4f4f0", "nose"),
    "Ember": ("#ff7a1c", "#1d2b4f", "tail"),
    "Viper": ("#8a4fd8", "#7cf0d0", "halves"),
    "Magpie": ("#2a2e38", "#f4f4f0", "checks"),
    "Sirocco": ("#c81f3c", "#ffffff", "cross"),
    "Lynx": ("#a6d934", "#24303a", "spots"),
    "Quartz": ("#f27cb4", "#3a1030", "sides"),
    "Glacier": ("#1b3478", "#ff8a30", "quarters"),
    "Bison": ("#7a4420", "#f3e2b8", "ends"),
    PLAYER_NAMES[1]: ("#2cd4e8", "#143050", "arrow"),
    PLAYER_NAMES[2]: ("#f030d0", "#fff06a", "flash"),
    PLAYER_NAMES[3]: ("#38f858", "#10301c", "stripes"),
}
"""Each team's (main colour, accent colour, livery pattern), by team name.

Every team has its own pattern, in one dark and one light colour, for players who cannot tell hues apart.
"""
_SPARES = (("#0c7078", "#ffe9a0"), ("#c9a0f0", "#3a1d66"), ("#f4f4f0", "#22252b"), ("#8c98a8", "#101820"))
TOO_ALIKE = 85
"""Distance in RGB space (0 to 255 on each axis) within which two car colours look too alike.

A team whose colour is this close to the player's is given other colours.
"""
_TEAMS = [name for name in _PAINT if name not in PLAYER_NAMES]


def team_name(number: int) -> str:
    """Return the team name of opponent `number`, counted from 0.

    With more opponents than teams, the names repeat with a suffix, such as "Comet 2".
    """
    entry, team = divmod(number, len(_TEAMS))
    return f"{_TEAMS[team]} {entry + 1}" if entry else _TEAMS[team]


def team_livery(name: str, look: CarAppearance, players_color: str) -> CarAppearance:
    """Return `look` repainted in the team colours of the driver called `name`.

    If the driver has no team, as with the first player, `look` is returned unchanged. If the team's colour is
    too like `players_color`, the colour of the player's car, substitute colours are used.
    """
    team = name if name in _PAINT else name.partition(" ")[0]
    if team not in _PAINT:
        return look

    def clashes(color: str) -> bool:
        return dist(rgb(color), rgb(players_color)) <= TOO_ALIKE

    color, accent, livery = _PAINT[team]
    if clashes(color):
        spares = [pair for pair in _SPARES if not clashes(pair[0])]
        displaced = [other for other, paint in _PAINT.items() if clashes(paint[0])]
        color, accent = spares[displaced.index(team) % len(spares)]
    return look.model_copy(update={"color": color, "accent": accent, "livery": livery})

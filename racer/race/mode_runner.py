"""The runner of a plugin's game mode in one race."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any, get_args, get_type_hints

from racer.api import Canvas, CarFacts, ModeRules, RaceEvent, RaceFacts, RaceMode
from racer.files.faults import PLUGIN_ERRORS, Fault
from racer.race.mode_access import SCORE_RANGE, LiveRaceView, ModeAccess
from racer.race.race import Race
from racer.race.race_part_host import UPDATE_S, RacePartHost
from racer.race.road_ahead import road_at
from racer.race.rules import REFEREE_TICKS, UNLIMITED_LAPS, Rules
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec, ConfiguredPart
from racer.vehicle.parts.command_check import in_range
from racer.vehicle.parts.part_titles import mode_title, short_text
from racer.vehicle.parts.slots import SLOTS
from racer.vehicle.state_saving import State, Stateful
from racer.vehicle.vehicle import Vehicle

MIN_PANEL = (20, 20)
MAX_PANEL = (640, 400)
_RANKINGS = get_args(get_type_hints(ModeRules)["ranking"])


def _checked_rules(given: object) -> ModeRules:
    rules: ModeRules = SLOTS["mode"].check.copy_of(given, "rules")
    if not (isinstance(rules.ranking, str) and rules.ranking in _RANKINGS):
        raise ValueError(f"ModeRules.ranking is {rules.ranking!r}, and must be one of {', '.join(_RANKINGS)}")
    return replace(
        rules,
        score_label=short_text("ModeRules.score_label", rules.score_label),
        rescue_cost=short_text("ModeRules.rescue_cost", rules.rescue_cost),
    )


class ModeRunner(Stateful):
    """Runs a plugin's game mode in one race, and applies the mode's rules to that race.

    `plain` has the rules that the player asked for, which apply if the mode fails. If `plain` has no
    countdown, the mode gets none either. Create the race with this runner's `rules` and `mode_rules`, and
    then call `attach`.
    """

    STATE = ("host", "_events")

    def __init__(
        self,
        configured: ConfiguredPart,
        level: Level,
        plain: Rules,
        cars: int,
        car: CarSpec | None,
        seed: int,
    ) -> None:
        route = level.route
        self._facts = RaceFacts(
            level=level.id,
            length_m=route.length if route else 0.0,
            circuit=bool(route and route.closed),
            laps=(plain.laps or level.file.laps) if route and route.closed else 1,
            cars=cars,
            hover=bool(car and car.is_hover),
        )
        self._level = level
        self._plain = plain
        self._events: list[RaceEvent] = []
        self._race: Race | None = None
        self.early_faults: list[Fault] = []
        """Errors that the game mode raised before there was a race. `attach` reports them."""
        self._undrawable: object = None
        """The instance of the game mode whose drawing code raised an error, or None.

        That instance is not asked to draw again.
        """
        self.host = RacePartHost(
            "mode", configured, car.facts if car else CarFacts(), self._report, seed=str(seed)
        )
        self._ask_rules()

    def _report(self, fault: Fault) -> None:
        if self._race:
            self._race.report(fault)
        else:
            self.early_faults.append(fault)

    def _ask_rules(self) -> None:
        asked: ModeRules = self.host.call("rules", self._facts, check=_checked_rules, counts=False)
        self._asked = self.host.part
        self.mode_rules = None if self.host.configured.spec.cls is RaceMode else asked
        """The rules that the mode returned, or None if the mode has failed and a plain race replaces it."""
        countdown_s = asked.countdown_s if self._plain.countdown_s else 0.0
        endless_circuit = self._facts.circuit and asked.laps is None
        jokers = asked.jokers and not endless_circuit
        own = Rules(asked.laps or UNLIMITED_LAPS, countdown_s, jokers)
        self.rules = own if self.mode_rules else self._plain

    def medals(self, vehicle: Vehicle) -> list[float]:
        """Return the mode's gold, silver and bronze scores for `vehicle`, or an empty list if it has none."""
        lowest_wins = self.mode_rules is not None and self.mode_rules.ranking == "low"

        def checked(given: Iterable[float]) -> list[float]:
            scores = [in_range("a medal's score", score, SCORE_RANGE) for score in given or ()]
            if len(scores) not in (0, 3) or scores != sorted(scores, reverse=not lowest_wins):
                raise ValueError(f"medals() must return three scores, from gold to bronze, not {scores}")
            return scores

        road = partial(road_at, self._level, vehicle)
        scores: list[float] = self.host.call("medals", self._facts, road, check=checked, counts=False)
        return scores

    def attach(self, race: Race) -> None:
        """Connect the mode to `race`, which must have been created with `rules` and `mode_rules`."""
        self._race = race
        self._access = ModeAccess(race)
        self._view = LiveRaceView(self._access, self._facts)
        self.host.views = [self._view, *self._view.cars]
        race.hosts["mode"] = self.host
        race.mode_title = mode_title(self.host.wanted.spec)
        for fault in self.early_faults:
            race.report(fault)

    def follow_part(self) -> None:
        """Update the race's rules if the game mode's instance has been replaced.

        That happens when the mode is retuned, is reloaded, or fails.
        """
        if self.host.part is not self._asked:
            race = self._access.race
            self._ask_rules()
            race.mode_title = mode_title(self.host.wanted.spec)
            race.change_rules(self.rules, self.mode_rules)

    @property
    def start_changed(self) -> bool:
        """Whether the mode now asks for a different gap between cars' starts than the race began with."""
        rules = self.mode_rules
        return rules is not None and rules.start_interval_s != self._access.race.start_interval_s

    def after_tick(self, events: list[RaceEvent]) -> list[RaceEvent]:
        """Collect a tick's `events`, run the mode's update if one is due, and return the events it caused."""
        access = self._access
        race = self._access.race
        if race.over:
            return []
        self._events += events
        if race.ticks % REFEREE_TICKS or race.time <= 0:
            return []
        access.events = tuple(self._events)
        access.frames = {}
        access.updating = True
        self.host.call("update", self._view, UPDATE_S)
        access.updating = False
        self.follow_part()
        race.referee.classify()
        self._events = race.referee.take_events()
        return list(self._events)

    def _draws(self, method: str) -> bool:
        """Return whether the mode defines the named drawing method, and its drawing has not failed."""
        part = self.host.part
        return part is not self._undrawable and getattr(type(part), method) is not getattr(RaceMode, method)

    def _drawing_failed(self, error: BaseException, called: object) -> None:
        """Report an error in the mode's drawing, and stop drawing the mode.

        The mode itself keeps running, so that a race has the same result with and without a window.
        """
        self._undrawable = self.host.part
        self._report(Fault.caught(self.host.configured.spec.id, error, called))

    def panel_size(self) -> tuple[int, int] | None:
        """Return the (width, height) of the mode's HUD panel, or None if the mode draws no panel."""
        if not self._draws("draw"):
            return None
        part: Any = self.host.part
        try:
            width, height = part.size
            if not (MIN_PANEL[0] <= width <= MAX_PANEL[0] and MIN_PANEL[1] <= height <= MAX_PANEL[1]):
                raise ValueError(f"a mode's size must be from {MIN_PANEL} to {MAX_PANEL}, not {part.size}")
            return int(width), int(height)
        except PLUGIN_ERRORS as error:
            self._drawing_failed(error, part.draw)
            return None

    def draw(self, canvas: Canvas, car: int, in_world: bool = False) -> None:
        """Call the game mode's drawing code for the player in car number `car`.

        The mode draws its HUD panel, or draws on the ground if `in_world` is true.
        """
        name = "draw_world" if in_world else "draw"
        if self._draws(name):
            method = getattr(self.host.part, name)
            try:
                method(canvas, self._view, self._view.cars[car])
            except PLUGIN_ERRORS as error:
                self._drawing_failed(error, method)

    def load_state(self, state: State) -> None:
        super().load_state(state)
        self.follow_part()

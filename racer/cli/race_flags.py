"""The flags of `racer race` that choose the race: its level, cars, drivers and mode."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import click

from racer.career.shared_lap import SharedLap
from racer.catalog.catalog import Catalog
from racer.cli.car_flags import car_options, chosen_car
from racer.cli.common_flags import FILE, option_group
from racer.files.errors import InputError, quote
from racer.files.input_warnings import warn_once
from racer.race.ai.difficulty_levels import SKILLS
from racer.race.assists import presets
from racer.session.race_config import MAX_OPPONENTS, RaceConfig
from racer.session.race_request import RaceRequest
from racer.session.race_types import FREE, SPLIT, TRIAL, RaceType
from racer.track.level_schema import MAX_LAPS

race_options = option_group(
    car_options,
    click.option("--level", metavar="ID|FILE", help="Where to race."),
    click.option("--reverse", is_flag=True, help="Race the level backwards."),
    click.option("--opponents", type=click.IntRange(0, MAX_OPPONENTS), help="How many AI cars there are."),
    click.option(
        "--rival",
        "rivals",
        multiple=True,
        metavar="VARIANT|all",
        help="A car, setup or variant for the opponents, such as wrc+center=viscous. Several take turns.",
    ),
    click.option(
        "--skill", type=click.Choice(list(SKILLS), case_sensitive=False), help="The opponents' skill."
    ),
    click.option(
        "--laps", type=click.IntRange(1, MAX_LAPS), help="Laps of a circuit. By default, the level's own."
    ),
    click.option("--mode", metavar="ID[:PRESET]", help="A game mode. `racer list modes` names them."),
    click.option("--driver", metavar="ID[:PRESET]", help="Let a plugin's driver drive the player's car."),
    click.option("--autopilot", is_flag=True, help="Let the AI drive the player's car."),
    click.option(
        "--assists",
        type=click.Choice(list(presets()), case_sensitive=False),
        help="The preset of driving assists.",
    ),
    click.option("--free", is_flag=True, help="Drive freely, with no countdown and no finish."),
    click.option("--trial", is_flag=True, help="A time trial, with your ghost."),
    click.option(
        "--ghost", type=FILE, metavar="F", help="With --trial, race the best lap of a replay or ghost."
    ),
    click.option(
        "--second-car", metavar="ID|FILE", help="Split the screen, with a second player in this car."
    ),
    click.option("--third-car", metavar="ID|FILE", help="With --second-car, a third player."),
    click.option("--fourth-car", metavar="ID|FILE", help="With --third-car, a fourth player."),
)
seed_option = click.option("--seed", type=int, default=0, help="The same seed gives the same race.")


@dataclass(frozen=True)
class RaceFlags:
    """The values of the flags in `race_options`, and of `--seed`."""

    car: str | None
    fits: tuple[str, ...]
    sets: tuple[str, ...]
    setup: str | None
    level: str | None
    reverse: bool
    opponents: int | None
    rivals: tuple[str, ...]
    skill: str | None
    laps: int | None
    mode: str | None
    driver: str | None
    autopilot: bool
    assists: str | None
    free: bool
    trial: bool
    ghost: Path | None
    second_car: str | None
    third_car: str | None
    fourth_car: str | None
    seed: int

    def check(self) -> None:
        """Raise `InputError` if the flags contradict each other."""
        race_types = [flag for flag in (self.free, self.trial, self.second_car) if flag]
        if len(race_types) > 1:
            raise InputError("choose one of --free, --trial and --second-car")
        if self.mode and (self.free or self.trial):
            raise InputError("choose one of --mode, --free and --trial")
        if self.ghost and not self.trial and (self.mode or "").lower() != TRIAL.id:
            raise InputError("a ghost is raced in a time trial; add --trial", key="--ghost")
        if self.driver and self.autopilot:
            raise InputError("choose one of --driver and --autopilot")
        if (self.third_car and not self.second_car) or (self.fourth_car and not self.third_car):
            raise InputError("--third-car needs --second-car, and --fourth-car needs both")

    @cached_property
    def shared_lap(self) -> SharedLap | None:
        """The lap that `--ghost` names, if any."""
        return SharedLap(self.ghost.expanduser()) if self.ghost else None

    def resolve(self, catalog: Catalog) -> tuple[RaceType, RaceConfig]:
        """Return the type and the configuration of the race. Raise `InputError` if it cannot be run."""
        race_type, config = self._request(catalog).resolve(catalog, reverse_key="--reverse")
        if self.shared_lap:
            self.shared_lap.check_level(config.level)
        if race_type is TRIAL and self.opponents:
            raise InputError("a time trial has no opponents", key="--opponents")
        if self.second_car and not race_type.has_opponents:
            raise InputError(f"{race_type.title.lower()} is for one player", key="--second-car")
        if self.driver and config.other_players:
            raise InputError("a plugin's driver cannot share the screen with a second player", key="--driver")
        if not config.allows_opponents:
            if self.opponents:
                raise InputError("this mode has no opponents", key="--opponents")
            config.opponents = 0
        self._warn_of_rivals_left_out(config)
        if config.level.route is None and not config.mode:
            race_type = FREE
            config.rules = FREE.rules(config.level)
        if config.other_players:
            race_type = SPLIT
        return race_type, config

    def _warn_of_rivals_left_out(self, config: RaceConfig) -> None:
        """Warn of each named rival that gets no opponent. The cars that "all" stands for are not named."""
        racing = config.rivals[: config.opponents]
        left_out = [quote(rival) for rival in self.rivals if rival in config.rivals and rival not in racing]
        if left_out:
            names = ", ".join(left_out)
            warn_once("--rival", f"there are more rivals than --opponents, so {names} will not race")

    def _request(self, catalog: Catalog) -> RaceRequest:
        lap = self.shared_lap
        car = self.car
        if lap and not car and not self.setup:
            car = lap.car(catalog)
        car, setups = chosen_car(catalog, car, self.setup, self.fits, self.sets)
        mode = self.mode
        if self.free:
            mode = FREE.id
        elif self.trial:
            mode = TRIAL.id
        request = RaceRequest(
            level=self.level,
            reverse=self.reverse,
            car=car,
            setups=setups,
            mode=mode,
            driver=self.driver,
            laps=self.laps,
            opponents=self.opponents,
            rivals=self.rivals,
            skill=self.skill,
            other_players=[name for name in (self.second_car, self.third_car, self.fourth_car) if name],
            seed=self.seed,
        )
        if lap and not self.level:
            level = lap.level(catalog)
            return replace(request, level=level, reverse=self.reverse or level.is_reversed)
        return request

"""`Experiment`, which runs one car in one test manoeuvre, and the table of all manoeuvres."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from racer.api import Controls
from racer.catalog.catalog import Catalog
from racer.catalog.race_parts import race_part, resolve_race_parts, split_race_parts, with_race_parts
from racer.files.errors import InputError, look_up
from racer.files.faults import Fault
from racer.files.toml_document import TomlDocument
from racer.lab.car_under_test import CarUnderTest
from racer.lab.channel_metrics import ChannelUnits, channel_metric_values, channel_units, channels_of
from racer.lab.manoeuvres import cornering, lap, straight_line
from racer.lab.manoeuvres.base import Manoeuvre, Metric, MetricValues, Run
from racer.lab.manoeuvres.conditions import DRIVERS, Conditions
from racer.lab.manoeuvres.rig import Rig, open_ground
from racer.lab.trace import Trace
from racer.track.level import Level
from racer.track.reversed_level import in_direction
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.parts.channel_names import channels_in_code

MANOEUVRES = {
    manoeuvre.name: manoeuvre
    for manoeuvre in (
        straight_line.LAUNCH,
        straight_line.SPLIT_MU,
        straight_line.BRAKING,
        cornering.SKIDPAD,
        cornering.STEP_STEER,
        cornering.POWER_EXIT,
        cornering.HANDBRAKE_TURN,
        lap.LAP,
    )
}
_TITLE_FORMATS = {
    "speed_kmh": "{:g} km/h",
    "pedal": "pedal {:g}",
    "steer_deg": "{:g}° of steering",
    "radius_m": "radius {:g} m",
    "low_surface": "{} on the left",
    "assists": "{} assists",
    "driver": "{} driver",
    "mode": "{} mode",
}
"""The format of each test condition in an experiment's title."""


@lru_cache(maxsize=4)
def _level(catalog: Catalog, name: str) -> Level:
    return catalog.level(name)


@dataclass(frozen=True)
class Outcome:
    """The summary of a run that a worker process sends back."""

    metrics: MetricValues
    faults: tuple[Fault, ...]
    trace: Trace | None


@dataclass(frozen=True)
class Experiment:
    """One car in one manoeuvre under given conditions. The same experiment always gives the same metrics."""

    name: str
    test_car: CarUnderTest
    conditions: Conditions
    traced: bool = False
    added: tuple[Metric, ...] = ()
    """Metrics that summarise channels, which are reported after the manoeuvre's own metrics."""
    plotted: tuple[str, ...] = ()
    """Names of extra channels to record for plotting, in addition to the usual channels."""

    @classmethod
    def of(cls, name: str, test_car: CarUnderTest, given: Mapping[str, object]) -> "Experiment":
        """Create an experiment from a manoeuvre's name and the `given` conditions, as a user typed them.

        Raise `InputError` if the name, a condition, the car or the level is invalid.
        """
        manoeuvre = look_up("manoeuvre", name.replace("_", "-").replace(" ", "-"), MANOEUVRES)
        driver = test_car.driver or given.get("driver")
        experiment = cls(manoeuvre.name, test_car, manoeuvre.conditions({**given, "driver": driver}))
        experiment.resolve_spec()
        return experiment

    @property
    def manoeuvre(self) -> Manoeuvre:
        """The manoeuvre that is driven."""
        return MANOEUVRES[self.name]

    @property
    def race_part_ids(self) -> dict[str, str]:
        """The ids of the plugin driver and mode that the conditions name, keyed "driver" and "mode".

        A built-in driver is left out.
        """
        ids = {}
        if self.conditions.driver and self.conditions.driver not in DRIVERS:
            ids["driver"] = self.conditions.driver
        if self.conditions.mode:
            ids["mode"] = self.conditions.mode
        return ids

    @cached_property
    def own_metrics(self) -> list[Metric]:
        """The manoeuvre's metrics, without the `added` metrics.

        If the conditions name a game mode that keeps a score, a metric for that score comes first.
        """
        score = lap.score_metric(self.resolve_spec(), self.ground()) if self.conditions.mode else None
        metrics = list(self.manoeuvre.metrics)
        return [score, *metrics] if score else metrics

    @property
    def metrics(self) -> list[Metric]:
        """Every metric that the experiment reports: the manoeuvre's, and then the `added` metrics."""
        return [*self.own_metrics, *self.added]

    def channels(self) -> ChannelUnits:
        """Return the unit of each channel of the car, its driver and its mode, by the channel's name."""
        car, parts = split_race_parts(self.resolve_spec())
        rig = Rig(car, open_ground(self.ground().main_surface))
        # A hover chassis has no rays until it has run for a tick.
        rig.drive(Controls())
        units = dict(channel_units(rig.frames[-1]))
        for slot, part in parts.items():
            for name, channel in part.spec.channels.items():
                units[f"{slot}.{name}"] = channel.unit
        specs = {position: part.spec for position, part in (*car.parts.items(), *parts.items())}
        return dict.fromkeys(channels_in_code(specs), "") | units

    def measuring(self, metrics: Iterable[Metric], plotted: Iterable[str] = ()) -> "Experiment":
        """Return a copy of the experiment that also reports `metrics` and records the `plotted` channels."""
        added = tuple(dict.fromkeys(metric for metric in metrics if metric.channel))
        return replace(self, added=added, plotted=tuple(plotted))

    def ground(self) -> Level:
        """Return the level on which the experiment is driven."""
        given = self.conditions
        if "level" not in self.manoeuvre.takes:
            return open_ground(str(given.surface), given.low_surface)
        level = _level(self.test_car.catalog, given.level or self.test_car.catalog.default_level)
        if level.route is None:
            raise InputError(f"{level.name} has no route to lap", key="level")
        if given.surface:
            level = lap.repaved(level, given.surface)
        return in_direction(level, bool(given.reverse), "reverse")

    def resolve_spec(self) -> CarSpec:
        """Return the car's spec for the experiment's surface, with any driver and mode among its parts."""
        catalog = self.test_car.catalog
        chosen = self.race_part_ids
        if "driver" in chosen:
            try:
                race_part(catalog, "driver", chosen["driver"], DRIVERS)
            except InputError as error:
                raise InputError(error.problem, error.file, key=error.key or "driver") from None
        parts = resolve_race_parts(catalog, chosen, self.test_car.setups)
        return with_race_parts(self.test_car.resolve_spec(self.ground().main_surface), parts)

    @property
    def title(self) -> str:
        """A heading that names the manoeuvre, the car and the conditions."""
        given = self.conditions
        ground = self.ground()
        where = given.surface
        if self.name == "lap":
            level = given.level or self.test_car.catalog.default_level
            direction = " reversed" if ground.is_reversed else ""
            where = f"{level}{direction}, {ground.main_surface}"
        phrases = [f"{self.name}: {self.resolve_spec().name} on {where}"]
        for condition, template in _TITLE_FORMATS.items():
            value = getattr(given, condition)
            if value is not None:
                phrases.append(template.format(value))
        return ", ".join(phrases)

    def with_setup(self, setup: TomlDocument) -> "Experiment":
        """Return a copy of the experiment with `setup` applied after the car's other setups."""
        return replace(self, test_car=self.test_car.with_setup(setup))

    def seeded(self, seed: int) -> "Experiment":
        """Return a copy of the experiment that uses `seed`."""
        return replace(self, conditions=self.conditions.model_copy(update={"seed": seed}))

    def run(self) -> Run:
        """Drive the manoeuvre, and return its metrics, frames and faults."""
        spec = self.resolve_spec()
        grips = {key: self.conditions.grip * getattr(spec.tyres, key) for key in ("front_grip", "rear_grip")}
        spec = replace(spec, tyres=spec.tyres.model_copy(update=grips))
        driven, values = self.manoeuvre.drive(spec, self.ground(), self.conditions)
        metrics = {metric.name: values.get(metric.name) for metric in self.own_metrics}
        if self.added:
            metrics |= channel_metric_values(self.added, Trace.of(driven.frames, (), channels_of(self.added)))
        return Run(metrics, driven.frames, driven.race.faults)

    def outcome(self) -> Outcome:
        """Drive the manoeuvre, and return a summary that is small enough to send between processes."""
        run = self.run()
        trace = Trace.of(run.frames, chosen=self.plotted) if self.traced else None
        return Outcome(run.metrics, tuple(run.faults), trace)

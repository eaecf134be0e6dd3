"""The table of manoeuvres, and the experiment that runs one."""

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

MANOEUVRES = {
    manoeuvre.name: manoeuvre
    for manoeuvre in (
        *(straight_line.LAUNCH, straight_line.SPLIT_MU, straight_line.BRAKING),
        *(cornering.SKIDPAD, cornering.STEP_STEER, cornering.POWER_EXIT, cornering.HANDBRAKE_TURN),
        lap.LAP,
    )
}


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
    """Metrics of channels, which it reports after the manoeuvre's own."""
    plotted: tuple[str, ...] = ()
    """Channels that its trace keeps beside the usual ones."""

    @classmethod
    def of(cls, name: str, test_car: CarUnderTest, given: Mapping[str, object]) -> "Experiment":
        """Make one from a name and conditions as a person typed them. The car and the level are validated."""
        manoeuvre = look_up("manoeuvre", name.replace("_", "-").replace(" ", "-"), MANOEUVRES)
        experiment = cls(
            manoeuvre.name,
            test_car,
            manoeuvre.conditions({**given, "driver": test_car.driver or given.get("driver")}),
        )
        experiment.resolve_spec()
        return experiment

    @property
    def manoeuvre(self) -> Manoeuvre:
        """The manoeuvre that is driven."""
        return MANOEUVRES[self.name]

    @property
    def race_part_ids(self) -> dict[str, str]:
        """The plugins' driver and mode that the conditions name, by slot."""
        chosen = {"driver": self.conditions.driver, "mode": self.conditions.mode}
        return {
            slot: name for slot, name in chosen.items() if name and (slot == "mode" or name not in DRIVERS)
        }

    @cached_property
    def own_metrics(self) -> list[Metric]:
        """The manoeuvre's metrics, after the score of a mode that has one."""
        score = lap.score_metric(self.resolve_spec(), self.ground()) if self.conditions.mode else None
        return [*filter(None, [score]), *self.manoeuvre.metrics]

    @property
    def metrics(self) -> list[Metric]:
        """Every metric that it reports."""
        return [*self.own_metrics, *self.added]

    def channels(self) -> ChannelUnits:
        """The car's channels. It is driven for one tick, since a chassis has no rays before that."""
        car, parts = split_race_parts(self.resolve_spec())
        rig = Rig(car, open_ground(self.ground().main_surface))
        rig.drive(Controls())
        declared = {
            f"{slot}.{name}": c.unit for slot, p in parts.items() for name, c in p.spec.channels.items()
        }
        return {**channel_units(rig.frames[-1]), **declared}

    def measuring(self, metrics: Iterable[Metric], plotted: Iterable[str] = ()) -> "Experiment":
        """A copy that also reports these metrics, and traces these channels."""
        added = tuple(dict.fromkeys(metric for metric in metrics if metric.channel))
        return replace(self, added=added, plotted=tuple(plotted))

    def ground(self) -> Level:
        """The level that it is driven on."""
        given = self.conditions
        if "level" not in self.manoeuvre.takes:
            return open_ground(str(given.surface), given.low_surface)
        level = _level(self.test_car.catalog, given.level or self.test_car.catalog.default_level)
        if level.route is None:
            raise InputError(f"{level.name} has no route to lap", key="level")
        level = lap.repaved(level, given.surface) if given.surface else level
        return in_direction(level, bool(given.reverse), "reverse")

    def resolve_spec(self) -> CarSpec:
        """The car, with the presets of this surface, and with any driver and mode among its parts."""
        catalog, chosen = self.test_car.catalog, self.race_part_ids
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
        given, ground = self.conditions, self.ground()
        where = given.surface
        if self.name == "lap":
            level = given.level or self.test_car.catalog.default_level
            direction = " reversed" if ground.is_reversed else ""
            where = f"{level}{direction}, {ground.main_surface}"
        formats = {
            "speed_kmh": "{:g} km/h",
            "pedal": "pedal {:g}",
            "steer_deg": "{:g}° of steering",
            "radius_m": "radius {:g} m",
            "low_surface": "{} on the left",
            "assists": "{} assists",
            "driver": "{} driver",
            "mode": "{} mode",
        }
        more = (
            form.format(value) for key, form in formats.items() if (value := getattr(given, key)) is not None
        )
        return ", ".join([f"{self.name}: {self.resolve_spec().name} on {where}", *more])

    def with_setup(self, setup: TomlDocument) -> "Experiment":
        """A copy with one more setup on the car."""
        return replace(self, test_car=self.test_car.with_setup(setup))

    def seeded(self, seed: int) -> "Experiment":
        """A copy with another seed."""
        return replace(self, conditions=self.conditions.model_copy(update={"seed": seed}))

    def run(self) -> Run:
        """Drive it."""
        spec, grip = self.resolve_spec(), self.conditions.grip
        worn = {key: grip * getattr(spec.tyres, key) for key in ("front_grip", "rear_grip")}
        driven, values = self.manoeuvre.drive(
            replace(spec, tyres=spec.tyres.model_copy(update=worn)), self.ground(), self.conditions
        )
        metrics = {metric.name: values.get(metric.name) for metric in self.own_metrics}
        if self.added:
            metrics |= channel_metric_values(self.added, Trace.of(driven.frames, (), channels_of(self.added)))
        return Run(metrics, driven.frames, driven.race.faults)

    def outcome(self) -> Outcome:
        """Drive it, and keep only what is quick to send."""
        run = self.run()
        return Outcome(
            run.metrics, tuple(run.faults), Trace.of(run.frames, chosen=self.plotted) if self.traced else None
        )

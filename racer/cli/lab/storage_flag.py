"""The `--storage` flag of `racer lab tune`, which stores a search so that it can be continued later."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from pathlib import Path

import click

from racer.career import format1
from racer.catalog.fingerprint import HANDLING_VERSION, car_fingerprint, digest_of, level_fingerprint
from racer.catalog.shipped_ids import is_shipped
from racer.cli.output_paths import is_same_file
from racer.files.errors import InputError, printable
from racer.lab.experiment import Experiment
from racer.lab.manoeuvres.base import Metric
from racer.lab.optuna_storage import FLAG, StorageLocation
from racer.lab.stored_search import StoredSearch
from racer.lab.tunables import Tunable, setup_for


def study_name(experiment: Experiment, tunables: Sequence[Tunable], metric: Metric) -> str:
    """Return the name under which a tuning search is kept in its Optuna storage.

    The name changes with anything that could change a trial's score, so only an equivalent search is
    continued. Moving a file does not change the name.
    """
    spec = experiment.resolve_spec()
    cars = [car_fingerprint(spec)]
    # A search among kinds of tyre also depends on the tyres that are not fitted at the start.
    for tunable in tunables:
        if tunable.name == "car.tyres":
            for kind in tunable.choices:
                setup = setup_for(spec, [tunable], {tunable.name: kind})
                cars.append(car_fingerprint(experiment.with_setup(setup).resolve_spec()))
    return _name_with(digest_of(cars, HANDLING_VERSION), experiment, tunables, metric)


def _format1_name(experiment: Experiment, tunables: Sequence[Tunable], metric: Metric) -> str | None:
    """Return the name that version 1 of the storage format gave to this tuning search.

    Return None if a search stored under that name cannot be continued. That is so if the handling model has
    changed since, or if the search depends on a user's code or tyres.
    """
    spec = experiment.resolve_spec()
    sources = [part.spec.source for part in spec.parts.values()]
    for tunable in tunables:
        if tunable.name == "car.tyres":
            sources += [experiment.test_car.catalog.tyre(kind).source for kind in tunable.choices]
    if HANDLING_VERSION != format1.LAST_HANDLING or not all(map(is_shipped, sources)):
        return None
    return _name_with(format1.marked_car_digest(spec), experiment, tunables, metric)


def _name_with(car_digest: str, experiment: Experiment, tunables: Sequence[Tunable], metric: Metric) -> str:
    ground = experiment.ground()
    digest = digest_of(
        car_digest,
        level_fingerprint(ground),
        ground.is_reversed,
        experiment.conditions.model_dump(exclude={"level", "reverse"}, exclude_none=True),
        sorted(repr(astuple(tunable)) for tunable in tunables),
        metric.better,
    )
    return f"{experiment.name}-{metric.name}-{digest}"


def open_search(
    text: str,
    experiment: Experiment,
    tunables: Sequence[Tunable],
    metric: Metric,
    outputs: Mapping[str, Path | None],
) -> StoredSearch:
    """Start or continue a stored tuning search, and say on standard error which of the two happened.

    `text` is the value of `--storage`. `outputs` maps each of the command's output flags to its file.
    `InputError` is raised if one of those files is the storage itself.
    """
    location = StorageLocation(text)
    for flag, path in outputs.items():
        if path and location.file and is_same_file(path, location.file):
            raise InputError(f"{FLAG} and {flag} name the same file", path)
    name = study_name(experiment, tunables, metric)
    search = StoredSearch(
        location, name, metric.better == "less", _format1_name(experiment, tunables, metric)
    )
    message = f"{'starting' if search.is_new else 'continuing'} the search {search.name}"
    if search.is_new and search.other_studies:
        message += f". The storage has {search.other_studies} with other settings, whose trials are not used"
    click.echo(printable(f"racer: {message}."), err=True)
    return search

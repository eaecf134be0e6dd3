"""The `--storage` flag of `racer lab tune`: names the search, and opens it in the storage."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from pathlib import Path

import click

from racer.career.records import digest_of, layout_of, spec_of
from racer.cli.output_paths import is_same_file
from racer.files.errors import InputError, printable
from racer.lab.experiment import Experiment
from racer.lab.manoeuvres.base import Metric
from racer.lab.optuna_storage import FLAG, StorageLocation
from racer.lab.stored_search import StoredSearch
from racer.lab.tunables import Tunable


def study_name(experiment: Experiment, tunables: Sequence[Tunable], metric: Metric) -> str:
    """A name that changes with anything that could change a trial's score, but not with a file's path."""
    ground = experiment.ground()
    digest = digest_of(
        spec_of(experiment.resolve_spec()),
        layout_of(ground),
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
    """Start or join the search in a storage, and say which. `outputs` has the command's files, by flag."""
    location = StorageLocation(text)
    for flag, path in outputs.items():
        if path and location.file and is_same_file(path, location.file):
            raise InputError(f"{FLAG} and {flag} name the same file", path)
    search = StoredSearch(location, study_name(experiment, tunables, metric), metric.better == "less")
    news = f"{'starting' if search.is_new else 'continuing'} the search {search.name}"
    if search.is_new and search.other_studies:
        news += f". The storage has {search.other_studies} with other settings, whose trials are not used"
    click.echo(printable(f"racer: {news}."), err=True)
    return search

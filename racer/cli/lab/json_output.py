"""The pieces of JSON that several of the lab's commands print."""

from collections.abc import Mapping
from typing import Any

from racer.lab.experiment import Experiment
from racer.lab.stats import SampleStats


def stats_json(stats: SampleStats | None) -> dict[str, Any] | None:
    """Return the statistics of a sample as JSON data, or None if there are none."""
    return stats._asdict() if stats else None


def metrics_json(stats_by_metric: Mapping[str, SampleStats | None]) -> dict[str, Any]:
    """Return JSON data with each metric's mean under `metrics`, and its full statistics under `spread`."""
    return {
        "metrics": {name: stats.mean if stats else None for name, stats in stats_by_metric.items()},
        "spread": {name: stats_json(stats) for name, stats in stats_by_metric.items()},
    }


def experiment_json(experiment: Experiment) -> dict[str, Any]:
    """Return the JSON fields that begin a lab command's output: manoeuvre, car, conditions and units."""
    return {
        "manoeuvre": experiment.name,
        "car": experiment.resolve_spec().id,
        "conditions": experiment.conditions.model_dump(exclude_none=True),
        "units": {metric.name: metric.unit for metric in experiment.metrics},
    }

"""Metrics that summarise a channel over a run, such as `center.heat:max`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeAlias

import numpy as np

from racer.api import Frame
from racer.files.errors import look_up, match_name
from racer.lab.manoeuvres.base import Metric, MetricValues
from racer.lab.trace import Trace, has_part_for
from racer.track.spline import Floats

STATISTICS: dict[str, Callable[[Floats], Any]] = {
    "mean": np.mean,
    "max": np.max,
    "min": np.min,
    "last": lambda values: values[-1],
}
_OTHER_SPELLINGS = {"maximum": "max", "minimum": "min"}

ChannelUnits: TypeAlias = Mapping[str, str]
"""The channels on offer, each with its declared unit or with ""."""


def channel_units(frame: Frame) -> ChannelUnits:
    """The channels of a frame's car."""
    own = {
        f"{at}.{name}": spec.unit for at, part in frame.parts.items() for name, spec in part.channels.items()
    }
    return {name: own.get(name, "") for name in frame if has_part_for(frame, name)}


def channel_named(name: str, known: Iterable[str]) -> str:
    """The known channel that `name` spells."""
    return match_name("channel", re.sub(r"(?i)^centre\.", "center.", name), known)


def metric_named(text: str, own: Sequence[Metric], channels: ChannelUnits) -> Metric:
    """One of a manoeuvre's `own` metrics, or CHANNEL[:STATISTIC]. The default statistic is the mean."""
    name, colon, statistic = (piece.strip() for piece in text.partition(":"))
    metrics = {metric.name: metric for metric in own}
    nearest = get_close_matches(name.lower(), [*metrics, *channels], 1)
    if not colon and (nearest[0] in metrics if nearest else "." not in name):
        return look_up("metric", name, metrics)
    channel, statistic = channel_named(name, channels), statistic.lower() if colon else "mean"
    statistic = match_name("statistic", _OTHER_SPELLINGS.get(statistic, statistic), STATISTICS)
    key = f"{channel}:{statistic}" if colon else channel
    return Metric(key, f"{channel} ({statistic})", channels[channel], "", channel, statistic)


def channels_of(metrics: Iterable[Metric]) -> list[str]:
    """The channels that some metrics summarise."""
    return list(dict.fromkeys(metric.channel for metric in metrics if metric.channel))


def channel_metric_values(metrics: Iterable[Metric], trace: Trace) -> MetricValues:
    """The values of those metrics that summarise a channel. One that the run never had is None."""
    values: MetricValues = {}
    for metric in metrics:
        if metric.channel:
            column = trace.columns.get(metric.channel, np.empty(0))
            known = column[~np.isnan(column)]
            values[metric.name] = float(STATISTICS[metric.statistic](known)) if len(known) else None
    return values

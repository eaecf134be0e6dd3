"""Metrics that summarise a channel over a run, such as `center.heat:max`."""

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
"""The declared unit of each available channel, by the channel's name. It is "" if none is declared."""


def channel_units(frame: Frame) -> ChannelUnits:
    """Return the declared unit of each channel in `frame`, by name, with "" if none is declared.

    The channels of a position that has no part fitted are left out.
    """
    units = {}
    for position, part in frame.parts.items():
        for name, channel in part.channels.items():
            units[f"{position}.{name}"] = channel.unit
    return {name: units.get(name, "") for name in frame if has_part_for(frame, name)}


def metric_named(text: str, own: Sequence[Metric], channels: ChannelUnits) -> Metric:
    """Return the metric that `text` names, which is a metric in `own` or `CHANNEL[:STATISTIC]`.

    `own` has the manoeuvre's own metrics. The second form, such as `center.heat:max`, summarises one of
    `channels` over a run. The default statistic is the mean.
    """
    name, colon, statistic = map(str.strip, text.partition(":"))
    if not colon:
        metrics = {metric.name: metric for metric in own}
        nearest = get_close_matches(name.lower(), [*metrics, *channels], 1)
        is_own_metric = nearest[0] in metrics if nearest else "." not in name
        if is_own_metric:
            return look_up("metric", name, metrics)
        statistic = "mean"
    channel = match_name("channel", name, channels)
    statistic = statistic.lower()
    statistic = match_name("statistic", _OTHER_SPELLINGS.get(statistic, statistic), STATISTICS)
    key = f"{channel}:{statistic}" if colon else channel
    return Metric(key, f"{channel} ({statistic})", channels[channel], "", channel, statistic)


def channels_of(metrics: Iterable[Metric]) -> list[str]:
    """Return the names of the channels that `metrics` summarise, without duplicates."""
    return list(dict.fromkeys(metric.channel for metric in metrics if metric.channel))


def channel_metric_values(metrics: Iterable[Metric], trace: Trace) -> MetricValues:
    """Compute each of `metrics` that summarises a channel, and return the values by metric name.

    A value is None if `trace` has no data for that channel. Other metrics are left out.
    """
    values: MetricValues = {}
    for metric in metrics:
        if metric.channel:
            column = trace.columns.get(metric.channel, np.empty(0))
            known = column[~np.isnan(column)]
            values[metric.name] = float(STATISTICS[metric.statistic](known)) if len(known) else None
    return values

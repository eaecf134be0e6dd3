"""The flags that choose what the lab measures and plots."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import click

from racer.cli.common_flags import option_group
from racer.files.errors import InputError, match_name
from racer.lab.channel_metrics import STATISTICS, ChannelUnits, metric_named
from racer.lab.experiment import Experiment
from racer.lab.manoeuvres.base import Metric

MAX_CHARTS = 6
_CHANNEL_FORM = f"CHANNEL[:{'|'.join(STATISTICS)}]"

goal_options = option_group(
    click.option(
        "--metric",
        metavar="NAME",
        help=f"A metric, or {_CHANNEL_FORM}. By default, the manoeuvre's first metric.",
    ),
    click.option(
        "--goal",
        type=click.Choice(("less", "more"), case_sensitive=False),
        help="Whether less or more is better. By default, the metric decides.",
    ),
)
channel_options = option_group(
    click.option("--metric", "metrics", multiple=True, metavar="NAME", help=f"Also report {_CHANNEL_FORM}."),
    click.option(
        "--channel",
        "channels",
        multiple=True,
        metavar="NAME",
        help="Plot this channel instead of the usual ones.",
    ),
)


class ChosenChannels(NamedTuple):
    """The telemetry channels that the user chose with `--metric` and `--channel`.

    `metrics` has the extra metrics, computed from channels, to add to the report. `plotted` maps the name of
    each channel to plot to its unit.
    """

    metrics: list[Metric]
    plotted: ChannelUnits


def chosen_channels(
    metrics: Sequence[str],
    channels: Sequence[str],
    plot: Path | None,
    own_metrics: Sequence[Metric],
    channel_sources: Sequence[Callable[[], ChannelUnits]],
) -> ChosenChannels:
    """Look up the values of `--metric` and `--channel`. An unknown name raises `InputError`.

    `own_metrics` are the manoeuvre's metrics. Each function in `channel_sources` returns the channels of one
    variant or file. A channel is accepted if any of the sources has it.
    """
    if channels and not plot:
        raise InputError("it needs --plot", key="--channel")
    if len(channels) > MAX_CHARTS:
        raise InputError(f"up to {MAX_CHARTS} channels fit in a plot", key="--channel")
    if not metrics and not channels:
        return ChosenChannels([], {})
    units: dict[str, str] = {}
    for source in channel_sources:
        units.update(source())
    unique_metrics = dict.fromkeys(metric_named(text, own_metrics, units) for text in metrics)
    channel_metrics = [metric for metric in unique_metrics if metric.channel]
    plotted = [match_name("channel", name, units) for name in channels]
    return ChosenChannels(channel_metrics, {name: units[name] for name in plotted})


def chosen_goal(
    experiment: Experiment, name: str | None, goal: Literal["less", "more"] | None
) -> tuple[Experiment, Metric]:
    """Choose the metric to optimise. Return a copy of `experiment` that reports it, and the metric.

    `name` is the metric's name, and defaults to the manoeuvre's first metric. `goal` overrides whether less
    or more is better.
    """
    own = experiment.own_metrics
    metric = own[0] if name is None else metric_named(name, own, experiment.channels())
    metric = metric._replace(better=goal or metric.better)
    return experiment.measuring([metric]), metric

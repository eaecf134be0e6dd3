"""The flags that choose what the lab measures and plots."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import click

from racer.cli.common_flags import option_group
from racer.files.errors import InputError
from racer.lab.channel_metrics import STATISTICS, ChannelUnits, channel_named, metric_named
from racer.lab.experiment import Experiment
from racer.lab.manoeuvres.base import Metric

MAX_CHARTS = 6
_CHANNEL_FORM = f"CHANNEL[:{'|'.join(STATISTICS)}]"

goal_options = option_group(
    click.option("--metric", metavar="NAME", help=f"By default, the manoeuvre's first. Or {_CHANNEL_FORM}."),
    click.option(
        "--goal",
        type=click.Choice(("less", "more"), case_sensitive=False),
        help="By default, the metric's own.",
    ),
)
channel_options = option_group(
    click.option("--metric", "metrics", multiple=True, metavar="NAME", help=f"Also report {_CHANNEL_FORM}."),
    click.option(
        "--channel", "channels", multiple=True, metavar="NAME", help="Plot this, in place of the usual ones."
    ),
)


class ChosenChannels(NamedTuple):
    """The metrics of channels that `--metric` adds, and the channels that `--channel` plots."""

    metrics: list[Metric]
    plotted: ChannelUnits


def chosen_channels(
    metrics: Sequence[str],
    channels: Sequence[str],
    plot: Path | None,
    own: Sequence[Metric],
    offers: Sequence[Callable[[], ChannelUnits]],
) -> ChosenChannels:
    """What `channel_options` ask for. Each of `offers` gives one variant's channels, and any may have one."""
    if channels and not plot:
        raise InputError("it chooses what is plotted, so give --plot too", key="--channel")
    if len(channels) > MAX_CHARTS:
        raise InputError(f"up to {MAX_CHARTS} fit in a plot", key="--channel")
    if not metrics and not channels:
        return ChosenChannels([], {})
    known = {name: unit for offer in offers for name, unit in offer().items()}
    found = dict.fromkeys(metric_named(text, own, known) for text in metrics)
    plotted = (channel_named(name, known) for name in channels)
    return ChosenChannels(
        [metric for metric in found if metric.channel], {name: known[name] for name in plotted}
    )


def chosen_goal(
    experiment: Experiment, name: str | None, goal: Literal["less", "more"] | None
) -> tuple[Experiment, Metric]:
    """The metric that `goal_options` ask for, and a copy of the experiment that reports it."""
    own = experiment.own_metrics
    metric = own[0] if name is None else metric_named(name, own, experiment.channels())
    metric = metric._replace(better=goal or metric.better)
    return experiment.measuring([metric]), metric

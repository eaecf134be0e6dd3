"""`racer show`: prints a part's declaration."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from racer.api import ChannelSpec, DataFile, ParamSpec, PartSpec, Value
from racer.catalog.param_display import param_label, param_unit
from racer.catalog.param_validation import plain
from racer.cli.common_flags import json_option, plugins_option
from racer.cli.plugin_loading import using_catalog
from racer.cli.printing import print_json, print_lines, shown
from racer.cli.subcommand import subcommand
from racer.cli.tables import print_table


@subcommand("show")
@click.argument("part")
@plugins_option
@json_option
def command(part: str, plugins: tuple[Path, ...], as_json: bool) -> None:
    with using_catalog(plugins) as catalog:
        spec = catalog.part(part)
    if as_json:
        print_json(_as_json(spec))
        return
    print_lines(
        f"{spec.id} ({spec.slot}; fits {', '.join(spec.fits)})",
        spec.description,
        f"Declared in {spec.source or 'a hook'}",
    )
    params = [
        (name, _label(name, param), shown_value(param.default), allowed(param), meaning(param))
        for name, param in spec.params.items()
    ]
    _print_section(("Parameter", "Label", "Default", "Range", "Meaning"), params)
    _print_section(("Preset", "Values"), [_preset_row(name, values) for name, values in spec.presets.items()])
    channels = [_channel_row(name, channel) for name, channel in spec.channels.items()]
    _print_section(("Channel", "Range", "Meaning"), channels)


def _print_section(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if rows:
        click.echo()
        print_table(columns, rows)


def shown_value(value: Value) -> str:
    """Format a parameter's value as a person would type it."""
    return value.name if isinstance(value, DataFile) else shown(plain(value))


def allowed(param: ParamSpec) -> str:
    """Describe the values that a parameter accepts: its range, its choices or its kind."""
    if param.kind in ("text", "file"):
        return param.kind
    if param.kind in ("switch", "choice"):
        return ", ".join(param.choices or ("true", "false"))
    limits = f"{param.min:g} to {param.max:g}"
    return limits if param.kind == "number" else f"{limits} ({param.kind})"


def meaning(param: ParamSpec) -> str:
    """Return a parameter's help text, followed by notes on how the parameter is shown and changed."""
    text = param.help
    if param.value_labels:
        text += f" Shown as {', '.join(param.value_labels)}."
    if not param.live:
        text += " Needs a restart."
    if param.dial:
        text += " A dial."
    if param.positions:
        text += f" Only in {', '.join(param.positions)}."
    if param.needs:
        text += f" Needs `{param.needs}`."
    return text


def _label(name: str, param: ParamSpec) -> str:
    return ", ".join(text for text in (param_label(name, param), param_unit(name, param)) if text)


def _preset_row(name: str, values: Mapping[str, Value]) -> tuple[str, str]:
    return name, ", ".join(f"{key} = {shown_value(value)}" for key, value in values.items())


def _channel_row(name: str, channel: ChannelSpec) -> tuple[str, str, str]:
    limits = "off or on" if channel.flag else f"{channel.min:g} to {channel.max:g} {channel.unit}"
    text = channel.help
    if channel.warn_above is not None:
        text += f" Warns above {channel.warn_above:g}."
    if channel.warn_below is not None:
        text += f" Warns below {channel.warn_below:g}."
    return name, limits, text


def _as_json(spec: PartSpec) -> dict[str, Any]:
    params = {name: asdict(param) | {"default": plain(param.default)} for name, param in spec.params.items()}
    presets = {}
    for name, values in spec.presets.items():
        presets[name] = {key: plain(value) for key, value in values.items()}
    return {
        "id": spec.id,
        "slot": spec.slot,
        "positions": list(spec.fits),
        "description": spec.description,
        "source": str(spec.source or ""),
        "params": params,
        "presets": presets,
        "channels": {name: asdict(channel) for name, channel in spec.channels.items()},
    }

"""`racer show`: prints a part's declaration."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from racer.api import ChannelSpec, DataFile, ParamSpec, PartSpec, Value
from racer.catalog.param_display import param_label, param_unit
from racer.catalog.param_validation import plain
from racer.cli.common_flags import json_option, plugins_option
from racer.cli.output_paths import GuardedCommand
from racer.cli.plugin_loading import using_catalog
from racer.cli.printing import print_json, print_table, shown
from racer.files.errors import printable


@click.command("show", cls=GuardedCommand)
@click.argument("part")
@plugins_option
@json_option
def command(part: str, plugins: tuple[Path, ...], as_json: bool) -> None:
    """Show a part's parameters, ranges, presets and channels."""
    with using_catalog(plugins) as catalog:
        spec = catalog.part(part)
    if as_json:
        print_json(_describe(spec))
        return
    click.echo(printable(f"{spec.id} ({spec.slot}; fits {', '.join(spec.fits)})"))
    click.echo(printable(spec.description))
    click.echo(printable(f"Declared in {spec.source or 'a hook'}"))
    sections: dict[tuple[str, ...], list[tuple[str, ...]]] = {
        ("Parameter", "Label", "Default", "Range", "Meaning"): [
            (name, _label(name, param), shown_value(param.default), allowed(param), meaning(param))
            for name, param in spec.params.items()
        ],
        ("Preset", "Values"): [
            (name, ", ".join(f"{key} = {shown_value(value)}" for key, value in values.items()))
            for name, values in spec.presets.items()
        ],
        ("Channel", "Range", "Meaning"): [
            (name, "off or on" if c.flag else f"{c.min:g} to {c.max:g} {c.unit}", c.help + _warnings(c))
            for name, c in spec.channels.items()
        ],
    }
    for columns, rows in sections.items():
        if rows:
            click.echo()
            print_table(columns, rows)


def shown_value(value: Value) -> str:
    """A parameter's value as a person would type it."""
    return value.name if isinstance(value, DataFile) else shown(plain(value))


def allowed(param: ParamSpec) -> str:
    """A parameter's range or choices, as text."""
    if param.kind in ("text", "file"):
        return param.kind
    if param.kind in ("switch", "choice"):
        return ", ".join(param.choices or ("true", "false"))
    return f"{param.min:g} to {param.max:g}" + ("" if param.kind == "number" else f" ({param.kind})")


def meaning(param: ParamSpec) -> str:
    """A parameter's help, and how it may be changed."""
    labels = f" Shown as {', '.join(param.value_labels)}." if param.value_labels else ""
    return (
        param.help + labels + ("" if param.live else " Needs a restart.") + (" A dial." if param.dial else "")
    )


def _label(name: str, param: ParamSpec) -> str:
    return ", ".join(filter(None, (param_label(name, param), param_unit(name, param))))


def _warnings(channel: ChannelSpec) -> str:
    levels = {"above": channel.warn_above, "below": channel.warn_below}
    return "".join(f" Warns {side} {level:g}." for side, level in levels.items() if level is not None)


def _describe(spec: PartSpec) -> dict[str, Any]:
    return {
        "id": spec.id,
        "slot": spec.slot,
        "positions": list(spec.fits),
        "description": spec.description,
        "source": str(spec.source or ""),
        "params": {name: asdict(p) | {"default": plain(p.default)} for name, p in spec.params.items()},
        "presets": {name: {k: plain(v) for k, v in values.items()} for name, values in spec.presets.items()},
        "channels": {name: asdict(channel) for name, channel in spec.channels.items()},
    }

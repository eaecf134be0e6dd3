"""`racer list`: lists parts, tyres, cars, levels, game modes, challenges, plugins or saved setups."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from racer.career.challenge_progress import ChallengeProgress
from racer.catalog.catalog import Catalog
from racer.catalog.plugins.found_plugins import active_plugins, overriding
from racer.catalog.resolve_car import resolve_car
from racer.catalog.saved_setups import saved_setups
from racer.challenges.challenge import all_challenges
from racer.cli.common_flags import json_option, plugins_option
from racer.cli.output_paths import GuardedCommand
from racer.cli.plugin_loading import using_catalog
from racer.cli.plugin_output import plugin_row, provided_ids
from racer.cli.printing import print_json, print_table, report_problem, warn
from racer.files.errors import InputError, normalize_filename
from racer.files.faults import Fault
from racer.session.race_types import mode_rows
from racer.track.level import Level
from racer.track.reversed_level import why_not_reversible
from racer.track.surfaces import surfaces

Row = dict[str, Any]

_COLUMNS = {
    "parts": ("id", "slot", "description"),
    "tyres": ("id", "model", "plugin", "description"),
    "cars": ("id", "name", "description"),
    "levels": ("id", "name", "kind", ">length_m", "surface", "description"),
    "modes": ("id", "name", "description"),
    "challenges": ("id", "name", "lesson", "medal", "free"),
    "setups": ("id", "name", "car"),
    "plugins": ("id", "version", "author", "origin", "status", "description"),
}


@click.command("list", cls=GuardedCommand)
@click.argument("kind", type=click.Choice(list(_COLUMNS), case_sensitive=False))
@plugins_option
@json_option
def command(kind: str, plugins: tuple[Path, ...], as_json: bool) -> None:
    """List the parts, tyres, cars, levels, game modes, challenges, plugins or your saved setups."""
    with using_catalog(plugins) as catalog:
        if kind == "parts":
            rows = _parts(catalog)
        elif kind == "cars":
            rows = list(_readable(catalog.cars, lambda path: _car(catalog, path)))
        elif kind == "tyres":
            rows = _tyres(catalog)
        elif kind == "plugins":
            rows = _plugins(catalog)
        elif kind == "modes":
            rows = mode_rows(catalog)
        elif kind == "challenges":
            rows = _challenges(catalog)
        elif kind == "setups":
            rows = _setups()
        else:
            rows = list(_readable(catalog.levels, _level))
    if as_json:
        print_json(rows)
    else:
        columns = _COLUMNS[kind]
        keys = [column.lstrip(">") for column in columns]
        print_table(columns, ([_cell(row[key]) for key in keys] for row in rows))


def _cell(value: object) -> object:
    if value is None:
        return ""
    return ", ".join(value) if isinstance(value, tuple) else value


def _setups() -> list[Row]:
    saved, errors = saved_setups()
    warn(Fault.caught("a setup", error) for error in errors)
    return [
        {"id": normalize_filename(path.stem), "name": setup.name, "car": setup.car or "", "path": str(path)}
        for path, setup in saved.items()
    ]


def _challenges(catalog: Catalog) -> list[Row]:
    found, errors = all_challenges(catalog)
    warn(Fault.caught("a challenge", error) for error in errors)
    progress = ChallengeProgress(report_problem, catalog.found)
    return [
        {
            "id": challenge.id,
            "name": challenge.name,
            "lesson": challenge.file.lesson,
            "description": challenge.file.brief,
            "car": challenge.car,
            "medal": progress.medal(challenge) or None,
            "positions": challenge.positions,
            "free": challenge.regulations.free,
        }
        for challenge in found
    ]


def _parts(catalog: Catalog) -> list[Row]:
    specs = sorted(catalog.parts.values(), key=lambda spec: (spec.slot, spec.id))
    return [
        {"id": spec.id, "slot": spec.slot, "positions": list(spec.fits), "description": spec.description}
        for spec in specs
    ]


def _tyres(catalog: Catalog) -> list[Row]:
    owners = {plugin.folder: plugin.id for plugin in catalog.found}
    return [
        {
            "id": tyre.id,
            "model": tyre.table.model,
            "plugin": owners.get(tyre.source.parent, ""),
            "description": tyre.table.description,
            "peak": {name: grip.peak for name, grip in zip(surfaces(), tyre.grips(), strict=True)},
        }
        for tyre in catalog.tyres.values()
    ]


def _plugins(catalog: Catalog) -> list[Row]:
    """Return a listing row for each plugin that is not overridden, including plugins that fail to load.

    A row's `overrides` lists the folders of the other copies of the plugin, which this copy replaces.
    """
    plugins = sorted(
        active_plugins(catalog.found), key=lambda plugin: (plugin.origin != "shipped", plugin.id)
    )
    rows = []
    for plugin in plugins:
        fault = catalog.failures.get(plugin.folder)
        hidden = [str(other.folder) for other in catalog.found if overriding(other, catalog.found) is plugin]
        state = {
            "status": "broken" if fault else "loaded",
            "fault": str(fault) if fault else None,
            "overrides": hidden,
        }
        rows.append(plugin_row(plugin) | {"origin": plugin.origin} | state | provided_ids(plugin))
    return rows


def _readable(paths: Mapping[str, Path], describe: Callable[[Path], Row]) -> Iterator[Row]:
    """Yield a listing row for each file in `paths`, which maps ids to files, in order of id.

    `describe` reads a file and returns its row. A file that cannot be read is skipped with a warning.
    """
    for name, path in sorted(paths.items()):
        try:
            yield {"id": name, **describe(path)}
        except InputError as error:
            warn([Fault.caught(name, error)])


def _car(catalog: Catalog, path: Path) -> Row:
    spec = resolve_car(catalog, path, "")
    parts = {position: configured.spec.id for position, configured in spec.parts.items()}
    return {"name": spec.name, "description": spec.description, "parts": parts}


def _level(path: Path) -> Row:
    level = Level.read(path)
    route = level.route
    kind = "open"
    if route:
        kind = "circuit" if route.closed else "stage"
    return {
        "name": level.name,
        "description": level.file.description,
        "kind": kind,
        "closed": kind == "circuit",
        "reversible": not why_not_reversible(level),
        "length_m": round(route.length, 1) if route else 0,
        "surface": level.main_surface,
    }

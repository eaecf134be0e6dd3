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
            saved, errors = saved_setups()
            warn(Fault.caught("a setup", error) for error in errors)
            rows = [
                {"id": normalize_filename(p.stem), "name": s.name, "car": s.car or "", "path": str(p)}
                for p, s in saved.items()
            ]
        else:
            rows = list(_readable(catalog.levels, _level))
    if as_json:
        print_json(rows)
    else:
        print_table(
            _COLUMNS[kind], ([_cell(row[name.lstrip(">")]) for name in _COLUMNS[kind]] for row in rows)
        )


def _cell(value: object) -> object:
    return ", ".join(value) if isinstance(value, tuple) else "" if value is None else value


def _challenges(catalog: Catalog) -> list[Row]:
    found, errors = all_challenges(catalog)
    warn(Fault.caught("a challenge", error) for error in errors)
    progress = ChallengeProgress(report_problem, catalog.found)
    return [
        {
            "id": each.id,
            "name": each.name,
            "lesson": each.file.lesson,
            "description": each.file.brief,
            "car": each.car,
            "medal": progress.medal(each) or None,
            "positions": each.positions,
            "free": each.regulations.free,
        }
        for each in found
    ]


def _parts(catalog: Catalog) -> list[Row]:
    specs = sorted(catalog.parts.values(), key=lambda spec: (spec.slot, spec.id))
    return [
        {"id": s.id, "slot": s.slot, "positions": list(s.fits), "description": s.description} for s in specs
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
    """A row for each plugin, broken or not. A copy that another overrides is named in that one's row."""
    rows = []
    for plugin in sorted(
        active_plugins(catalog.found), key=lambda plugin: (plugin.origin != "shipped", plugin.id)
    ):
        fault = catalog.failures.get(plugin.folder)
        hidden = [str(other.folder) for other in catalog.found if overriding(other, catalog.found) is plugin]
        state = {
            "status": "broken" if fault else "loaded",
            "fault": fault and str(fault),
            "overrides": hidden,
        }
        rows.append(plugin_row(plugin) | {"origin": plugin.origin} | state | provided_ids(plugin))
    return rows


def _readable(paths: Mapping[str, Path], describe: Callable[[Path], Row]) -> Iterator[Row]:
    """A row for each readable file. A bad one is reported, and does not hide the others."""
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
    return {
        "name": level.name,
        "description": level.file.description,
        "kind": "open" if route is None else "circuit" if route.closed else "stage",
        "closed": bool(route and route.closed),
        "reversible": not why_not_reversible(level),
        "length_m": round(route.length, 1) if route else 0,
        "surface": level.main_surface,
    }

"""What `install`, `uninstall` and `list plugins` print about a plugin."""

from typing import Any

from racer.catalog.plugins.discovery import content_files
from racer.catalog.plugins.found_plugins import FoundPlugin
from racer.catalog.plugins.installer import InstallOutcome
from racer.catalog.plugins.manifest import Manifest
from racer.files.errors import normalize_filename


def provided_ids(plugin: FoundPlugin) -> dict[str, list[str]]:
    """Return the ids that a plugin provides, under the keys parts, tyres, cars, levels and challenges."""
    declared = plugin.manifest.ids if isinstance(plugin.manifest, Manifest) else {}
    ids = {"parts": declared.get("part", []), "tyres": declared.get("tyre", [])}
    for kind in ("cars", "levels", "challenges"):
        ids[kind] = [normalize_filename(path.stem).lower() for path in content_files(plugin.folder, kind)]
    return ids


def plugin_row(plugin: FoundPlugin) -> dict[str, Any]:
    """Return a plugin's identity, description and folder as JSON data."""
    manifest = plugin.manifest if isinstance(plugin.manifest, Manifest) else None
    return {
        "id": plugin.id,
        "name": plugin.name,
        "version": plugin.version,
        "author": manifest.author if manifest else "",
        "description": manifest.description if manifest else "",
        "requires": manifest.requires if manifest else [],
        "folder": str(plugin.folder),
    }


def outcome_row(outcome: InstallOutcome) -> dict[str, Any]:
    """Return the outcome of installing or uninstalling a plugin as JSON data."""
    kept = str(outcome.kept) if outcome.kept else None
    return plugin_row(outcome.plugin) | {"kept": kept, "notes": outcome.notes}


def outcome_lines(outcome: InstallOutcome) -> list[str]:
    """Return the lines to print after an install or uninstall: where edited files were kept, and notes."""
    if not outcome.kept:
        return outcome.notes
    kept = f"You wrote or changed the files that were there, so they are kept in {outcome.kept}"
    return [kept, *outcome.notes]

"""What `install`, `uninstall` and `list plugins` print about a plugin."""

from typing import TYPE_CHECKING, Any

from racer.career.challenge_progress import ChallengeProgress
from racer.catalog.plugins.discovery import content_files
from racer.catalog.plugins.found_plugins import FoundPlugin
from racer.catalog.plugins.installer import found_plugins
from racer.catalog.plugins.manifest import Manifest
from racer.cli.printing import report_problem
from racer.files.errors import normalize_filename

if TYPE_CHECKING:
    from racer.catalog.plugins.installer import InstallOutcome


def provided_ids(plugin: FoundPlugin) -> dict[str, list[str]]:
    """The ids in a plugin's manifest and folders, by the plural of their kind."""
    declared = plugin.manifest.ids if isinstance(plugin.manifest, Manifest) else {}
    return {f"{kind}s": declared.get(kind, []) for kind in ("part", "tyre")} | {
        kind: [normalize_filename(path.stem).lower() for path in content_files(plugin.folder, kind)]
        for kind in ("cars", "levels", "challenges")
    }


def plugin_row(plugin: FoundPlugin) -> dict[str, Any]:
    """A plugin as JSON."""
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


def outcome_row(outcome: "InstallOutcome") -> dict[str, Any]:
    """What installing or uninstalling did, as JSON."""
    return plugin_row(outcome.plugin) | {"kept": outcome.kept and str(outcome.kept), "notes": outcome.notes}


def outcome_lines(outcome: "InstallOutcome") -> list[str]:
    """Where the user's work went, and any other notes."""
    kept = f"You wrote or changed the files that were there, so they are kept in {outcome.kept}"
    return [kept, *outcome.notes] if outcome.kept else outcome.notes


def keep_challenge_medals() -> None:
    """Move medals that are stored under a plugin's folder to its name, before that folder goes away."""
    ChallengeProgress(report_problem, found_plugins())

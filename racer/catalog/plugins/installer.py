"""Installs and uninstalls plugins in the user's folder, without running their code or deleting user edits."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath

from racer.catalog.plugins.discovery import content_files, manifest_in
from racer.catalog.plugins.found_plugins import (
    STAGING_PREFIX,
    FoundPlugin,
    PluginSearch,
    active_plugins,
    read_plugin,
    staging_folders,
    user_plugin_folder,
)
from racer.catalog.plugins.install_receipt import is_as_installed, write_receipt
from racer.catalog.plugins.manifest import MANIFEST, Manifest, plugin_id
from racer.catalog.plugins.plugin_files import PluginFiles, read_plugin_files
from racer.catalog.plugins.requirements import plugin_key
from racer.catalog.shipped_ids import SHIPPED_PREFIX, is_shipped
from racer.files.errors import InputError, name_key, normalize_filename, quote, unknown_name_message
from racer.files.folders import entries, home_folder, shipped_folder, toml_files
from racer.files.locks import locked
from racer.track.level_writer import DEVICE_NAMES
from racer.vehicle.tyre_kind import shipped_tyres

KEPT = ".removed"
"""Name of the backup folder inside the user's plugin folder.

A plugin that the user wrote or edited is moved there, and not deleted, when it is uninstalled or replaced.
"""
MAX_ID = 60


@dataclass(frozen=True)
class InstallOutcome:
    """The result of installing or uninstalling a plugin."""

    plugin: FoundPlugin
    replaced: FoundPlugin | None
    kept: Path | None
    """The new location of the replaced or removed folder, if it was kept because the user had edited it."""
    notes: list[str]


def folder_name(manifest: Manifest) -> str:
    """Return the name of the folder that a plugin is installed in."""
    name = plugin_id(manifest.name)
    if not name or len(name) > MAX_ID or DEVICE_NAMES.fullmatch(name):
        problem = f"{quote(manifest.name)} cannot name a folder; use 1 to {MAX_ID} letters, digits, _ and -"
        raise manifest.document.error(("name",), f"{problem}, and not a device's name")
    return name


def install(source: Path, replace: bool) -> InstallOutcome:
    """Copy the plugin in a zip or a folder into the user's plugins. On failure, nothing is changed.

    If a copy of the plugin is already installed, `replace` must be true.
    """
    files = read_plugin_files(source)
    parent = user_plugin_folder()
    clear_killed_installs()
    manifest = files.manifest
    target = parent / folder_name(manifest)
    if stray := manifest_in(parent):
        raise InputError(
            f"this {MANIFEST} hides every plugin beside it; move it into a folder of its own", stray
        )
    old = _copy_to_replace(manifest, target)
    if old and old.folder.resolve() == source.resolve():
        raise InputError("this is the installed plugin itself, so there is nothing to install", source)
    if old and not replace:
        installed = f"{old.id} {old.version}".strip()
        raise InputError(f"{installed} is already installed; add --replace to replace it", old.folder)
    before = found_plugins()
    others = [
        p for p in active_plugins(before) if p.origin == "shipped" or p.key != plugin_key(manifest.name)
    ]
    manifest.check_requirements({plugin.key: plugin.version for plugin in others})
    id_notes = _check_ids(files, others, source)

    with _staging(parent) as staging:
        files.write_into(staging / "new")
        write_receipt(staging / "new", files.contents)
        aside = _move_aside(old.folder, staging) if old else None
        try:
            (staging / "new").rename(target)
        except BaseException:
            if old and aside:
                aside.rename(old.folder)
            raise
    plugin = read_plugin(target, "user")
    notes = [
        f"It overrides the copy in {p.folder}." for p in before if (p.origin, p.key) == ("pip", plugin.key)
    ]
    return InstallOutcome(plugin, old, _if_kept(aside), notes + id_notes + _broken_dependents(plugin))


def uninstall(name: str) -> InstallOutcome:
    """Remove a plugin from the user's plugins. `name` is the name of the plugin or of its folder."""
    clear_killed_installs()
    own = _own_plugins()
    matches = [plugin for plugin in own if name_key(plugin.folder.name) == name_key(name)]
    if not matches and Path(name).name == name:
        matches = [plugin for plugin in own if plugin.key == plugin_key(name)]
    if not matches:
        raise _not_installed(name, own)
    plugin = _single_copy(matches)
    with _staging(user_plugin_folder()) as staging:
        link_target = plugin.folder.resolve() if plugin.folder.is_symlink() else None
        aside = _move_aside(plugin.folder, staging)
    notes = [f"Only the link was removed, and {link_target} is untouched."] if link_target else []
    return InstallOutcome(plugin, None, _if_kept(aside), notes + _broken_dependents(plugin))


def found_plugins() -> list[FoundPlugin]:
    """Return every plugin that the game would find, without running any plugin's code."""
    return [read_plugin(folder, origin) for folder, origin in PluginSearch().folders().items()]


def _own_plugins() -> list[FoundPlugin]:
    """Return the plugins in the user's folder. Symbolic links, even broken ones, are listed unresolved."""
    paths = entries(user_plugin_folder())
    return [read_plugin(path, "user") for path in paths if manifest_in(path) or not path.exists()]


def _single_copy(copies: list[FoundPlugin]) -> FoundPlugin:
    if len(copies) > 1:
        names = " and ".join(quote(copy.folder.name) for copy in copies)
        problem = f"the folders {names} hold plugins of the same name; uninstall one by its folder's name"
        raise InputError(problem, user_plugin_folder())
    return copies[0]


def _not_installed(name: str, own: list[FoundPlugin]) -> InputError:
    for plugin in found_plugins():
        if plugin.key == plugin_key(name) and plugin.origin == "shipped":
            return InputError(f"{plugin.id} comes with the game, and cannot be uninstalled")
        if plugin.key == plugin_key(name) and plugin.origin == "pip":
            return InputError(
                f"{plugin.id} was installed by pip; remove it with 'pip uninstall'", plugin.folder
            )
    return InputError(unknown_name_message("installed plugin", name, {plugin.id for plugin in own}))


def _copy_to_replace(manifest: Manifest, target: Path) -> FoundPlugin | None:
    copies = [plugin for plugin in _own_plugins() if plugin.key == plugin_key(manifest.name)]
    old = _single_copy(copies) if copies else None
    target_is_old_copy = old is not None and name_key(old.folder.name) == name_key(target.name)
    if os.path.lexists(target) and not target_is_old_copy:
        raise InputError(
            f"this is in the way, and is not the plugin {target.name}; rename or move it", target
        )
    return old


def _check_ids(files: PluginFiles, others: list[FoundPlugin], source: Path) -> list[str]:
    """Check the ids of a plugin that is about to be installed from `source` against the ids in use.

    Raise `InputError` if an id belongs to a user's file, or to a user's plugin among `others`. The plugin may
    take an id from the game's own content, and a note for the user is returned for each such id.
    """
    new_ids = _ids_in(files)
    notes = []
    for kind, name, owner in _taken_ids(others):
        if (kind, name) not in new_ids:
            continue
        if not is_shipped(owner):
            raise InputError(f"the {kind} id '{name}' is already taken by {owner}; rename one", source)
        notes.append(
            f"The id '{name}' now means this plugin's {kind}. The shipped one is '{SHIPPED_PREFIX}{name}'."
        )
    return notes


def _ids_in(files: PluginFiles) -> set[tuple[str, str]]:
    """Return the kind and the id of each part, tyre, car and level in a plugin's files."""
    ids = {(kind, name) for kind, names in files.manifest.ids.items() for name in names}
    for name in files.contents:
        path = PurePosixPath(name.lower())
        if str(path.parent) in ("cars", "levels") and path.suffix == ".toml":
            ids.add((path.parent.name.removesuffix("s"), path.stem))
    return ids


def _taken_ids(plugins: list[FoundPlugin]) -> Iterator[tuple[str, str, Path]]:
    """Yield (kind, id, path) for each part, tyre, car and level whose id is already in use.

    This covers the game's own content, the user's cars and levels, and everything in `plugins`.
    """
    for tyre in shipped_tyres():
        yield "tyre", tyre.id, tyre.source
    for plugin in plugins:
        if isinstance(plugin.manifest, Manifest):
            for kind, names in plugin.manifest.ids.items():
                for name in names:
                    yield kind, name, plugin.folder
    for kind, folder in (("car", "cars"), ("level", "levels")):
        paths = [path for plugin in plugins for path in content_files(plugin.folder, folder)]
        paths += toml_files(home_folder() / folder) + toml_files(shipped_folder(folder))
        for path in paths:
            yield kind, normalize_filename(path.stem).lower(), path


@contextmanager
def _staging(parent: Path) -> Iterator[Path]:
    """Lock the plugin folder `parent` against other installs, and yield a temporary folder inside it."""
    staging = None
    with locked(parent) as has_lock:
        if not has_lock:
            raise InputError("another install is changing it; try again", parent)
        try:
            parent.mkdir(parents=True, exist_ok=True)
            staging = Path(tempfile.mkdtemp(prefix=STAGING_PREFIX, dir=parent))
            yield staging
        except (OSError, UnicodeError) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"cannot write it: {reason}. No plugin was changed", parent) from None
        finally:
            if staging:
                shutil.rmtree(staging, ignore_errors=True)


def clear_killed_installs() -> None:
    """Delete the temporary folders left by plugin installs that were killed part-way.

    If such an install had written all its files and no copy of the plugin is installed, it is completed
    first.
    """
    leftovers = staging_folders()
    if not leftovers:
        return
    with locked(user_plugin_folder()) as has_lock:
        if not has_lock:
            return
        for staging in leftovers:
            with suppress(OSError, InputError):
                _finish_install(staging)
                shutil.rmtree(staging)


def _finish_install(staging: Path) -> None:
    """Complete an interrupted install by moving its plugin out of the temporary folder `staging`.

    Nothing is moved if the plugin was only partly written, or if a copy is already installed.
    """
    new = staging / "new"
    # The receipt is written last, so a folder that matches its receipt is complete.
    if not is_as_installed(new):
        return
    manifest = read_plugin(new, "user").manifest
    if isinstance(manifest, Manifest):
        has_copy = any(plugin.key == plugin_key(manifest.name) for plugin in _own_plugins())
        target = staging.with_name(folder_name(manifest))
        if not has_copy and not os.path.lexists(target):
            new.rename(target)


def _move_aside(folder: Path, staging: Path) -> Path:
    """Move an installed plugin's folder out of the way, and return its new path.

    A symbolic link or an unedited plugin goes into the temporary folder `staging`, which is deleted later.
    Anything else goes into the backup folder that `KEPT` names.
    """
    if folder.is_symlink() or is_as_installed(folder):
        return folder.rename(staging / "old")
    kept = folder.with_name(KEPT)
    kept.mkdir(exist_ok=True)
    paths = (kept / f"{folder.name}-{number}" for number in count(1))
    return folder.rename(next(path for path in paths if not os.path.lexists(path)))


def _if_kept(aside: Path | None) -> Path | None:
    return aside if aside and aside.parent.name == KEPT else None


def _broken_dependents(changed: FoundPlugin) -> list[str]:
    """Return a message for each plugin that requires the plugin `changed` and now cannot load.

    `changed` has just been installed, replaced or removed. Only unmet requirements are detected.
    """
    plugins = active_plugins(found_plugins())
    notes = []
    for plugin in plugins:
        if changed.key in plugin.required_keys and isinstance(plugin.manifest, Manifest):
            try:
                plugin.manifest.check_requirements({other.key: other.version for other in plugins})
            except InputError as error:
                notes.append(f"{plugin.id} will not load now: {error.problem}")
    return notes

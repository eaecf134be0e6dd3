"""Checks that a plugin loads, and packs its folder as a zip."""

import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from racer.catalog.catalog import Catalog
from racer.catalog.plugins.installer import folder_name
from racer.catalog.plugins.manifest import MANIFEST
from racer.catalog.plugins.plugin_files import MAX_BYTES, PluginFiles, read_plugin_files
from racer.catalog.resolve_car import resolve_car
from racer.files.errors import InputError
from racer.files.text import check_writable, saving
from racer.track.level import Level

_FILE_MODE = 0o100644 << 16
"""The `external_attr` of a zip entry for a regular file that anyone may read."""


def pack_plugin(source: Path, output: Path | None) -> tuple[Path, PluginFiles]:
    """Pack the plugin at `source` as a zip, and return the zip's path and the packed files.

    If `output` is None, the zip is ID-VERSION.zip in the working directory.
    """
    if source.is_file() and source.name.lower() != MANIFEST:
        raise InputError("this is a file; give the plugin's folder", source)
    if output and output.suffix.lower() != ".zip":
        raise InputError("the name of the output must end in .zip", output)
    if output:
        check_writable(output)

    def leave_out(path: Path) -> bool:
        if path.suffix.lower() != ".zip":
            return False
        return _is_packed_plugin(path) or (output is not None and path.resolve() == output.resolve())

    files = read_plugin_files(source, leave_out)
    name = folder_name(files.manifest)
    if output is None:
        version = files.manifest.version
        output = Path(f"{name}-{version}.zip" if version else f"{name}.zip")
    if output.is_file() and output.stat().st_size and not _is_packed_plugin(output):
        raise InputError("this exists, and is not a packed plugin; choose another name with -o", output)
    _check_copy_loads(files, (files.manifest.document.path or source).parent)
    with saving(output) as draft:
        # The entries have no dates, so the same files always give the same zip.
        with zipfile.ZipFile(draft, "w") as archive:
            for path, data in files.contents.items():
                entry = zipfile.ZipInfo(f"{name}/{path}")
                entry.external_attr = _FILE_MODE
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
        if draft.stat().st_size > MAX_BYTES:
            raise InputError(f"its zip would be over the limit of {MAX_BYTES // 1_000_000} MB", source)
    return output, files


def _is_packed_plugin(path: Path) -> bool:
    with suppress(OSError, ValueError, zipfile.BadZipFile, NotImplementedError):
        if path.is_file():
            with zipfile.ZipFile(path) as archive:
                return any(name.lower().rpartition("/")[2] == MANIFEST for name in archive.namelist())
    return False


def _check_copy_loads(files: PluginFiles, original: Path) -> None:
    """Copy a plugin's `files` to a temporary folder, and raise `InputError` if that copy does not load.

    `original` is the plugin's real folder, which the message names in place of the temporary one.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        copy = Path(temporary).resolve() / folder_name(files.manifest)
        try:
            files.write_into(copy)
            _check_loads(copy)
        except (InputError, OSError) as error:
            problem = str(error).replace(str(copy), str(original))
            raise InputError(f"it does not load, so it was not packed: {problem}") from None


def _check_loads(folder: Path) -> None:
    # Whoever installs this plugin will not have the author's other plugins, so only required ones are loaded.
    catalog = Catalog([folder], shipped_only=True)
    if catalog.faults:
        raise InputError(str(catalog.faults[-1]))
    for path in catalog.plugins[folder].racer_cars():
        resolve_car(catalog, path, "")
    for path in catalog.plugins[folder].racer_levels():
        Level.read(path)

"""Reads a plugin's files from a folder or a zip, and checks that they are safe to write on any system."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from racer.catalog.plugins.manifest import MANIFEST, Manifest
from racer.files.errors import InputError, name_key, normalize_filename, quote
from racer.files.input_warnings import warn_once
from racer.files.text import MAX_FILE_BYTES, read_bytes, require_text
from racer.files.toml_document import TomlDocument
from racer.track.level_writer import DEVICE_NAMES

MAX_BYTES = 50_000_000
"""Maximum size of a plugin's zip, and of all its files together, in bytes."""
MAX_FILES = 2_000
MAX_ENTRIES = 20_000
"""Maximum number of files and folders to examine when looking for a plugin in a folder or a zip."""
MAX_PATH = 200
"""Maximum length of a file's path within a plugin, in bytes."""
_IGNORED_NAMES = re.compile(
    r"\..+|__macosx|__pycache__|.+\.py[co]|.+\.egg-info|.+~|thumbs\.db|desktop\.ini|cvs|venv|node_modules"
    r"|icon[\r\uf00d]|.+[:\uf03a](zone\.identifier|com\.[\w.:\uf03a#-]+)(:\$data)?"
)
"""Pattern for the files and folders that tools and operating systems add, which are not packed.

WSL and Samba write `:` as U+F03A, and a carriage return as U+F00D.
"""
_BUILD_FOLDERS = ("build", "dist")
_UNPORTABLE = re.compile(r'[<>:"|?*\\\x00-\x1f\x7f]|[. ]$')
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
    OverflowError,
)
_ENCRYPTED = 0x1
"""The bit in a zip entry's flags that marks it as encrypted."""
_UTF8_NAME = 0x800
"""The bit in a zip entry's flags that marks its name as UTF-8."""

Steps = tuple[str, ...]
"""A relative path, split into its folder names and its file name."""


@dataclass(frozen=True)
class _SourceFile:
    steps: Steps
    size: int
    is_regular: bool
    read: Callable[[], bytes]


@dataclass(frozen=True)
class PluginFiles:
    """A plugin's manifest, and the contents of its files by relative path, with / between folders."""

    manifest: Manifest
    contents: dict[str, bytes]

    def write_into(self, folder: Path) -> None:
        """Write the plugin's files into a new folder."""
        for name, data in self.contents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())


def read_plugin_files(source: Path, leave_out: Callable[[Path], bool] = lambda path: False) -> PluginFiles:
    """Read the single plugin found at any depth in a folder or a zip, without caches and hidden files.

    In a folder, paths for which `leave_out` returns true are skipped too.
    """
    if source.name.lower() == MANIFEST and source.is_file():
        source = source.parent
    if not source.exists():
        raise InputError("no such file or folder", source)
    files = list(_folder_files(source, leave_out) if source.is_dir() else _zip_files(source))
    root = _plugin_root(files, source)
    inside = {}
    for file in files:
        steps = file.steps[len(root) :]
        is_built = len(steps) > 1 and steps[0].lower() in _BUILD_FOLDERS
        if steps and file.steps[: len(root)] == root and not is_built:
            inside[steps] = file
    _check(inside, source)
    for *folders, file_name in inside:
        if folders and file_name.lower() == MANIFEST:
            nested = quote("/".join(folders))
            warn_once(
                (source, nested),
                f"{nested} is a second plugin inside this one. To use it, install its folder too",
            )
    contents = {"/".join(steps): inside[steps].read() for steps in sorted(inside)}
    name = next(name for name in contents if name.lower() == MANIFEST)
    path = source.joinpath(*root, name)
    if len(contents[name]) > MAX_FILE_BYTES:
        raise InputError(f"the file is over the limit of {MAX_FILE_BYTES // 1_000_000} MB", path)
    text = require_text(contents[name], path)
    return PluginFiles(Manifest(TomlDocument.from_text(text, path)), contents)


def _is_ignored(name: str) -> bool:
    return bool(_IGNORED_NAMES.fullmatch(name.lower()))


def _too_many(source: Path) -> InputError:
    return InputError(f"it holds more than the limit of {MAX_FILES:,} files for a plugin", source)


def _folder_files(source: Path, leave_out: Callable[[Path], bool]) -> Iterator[_SourceFile]:
    folders = [source]
    seen = 0
    try:
        for folder in folders:
            for path in folder.iterdir():
                seen += 1
                if seen > MAX_ENTRIES:
                    raise _too_many(source)
                if _is_ignored(path.name) or leave_out(path):
                    continue
                status = path.lstat()
                if not stat.S_ISDIR(status.st_mode):
                    steps = tuple(map(normalize_filename, path.relative_to(source).parts))
                    read = partial(read_bytes, path, MAX_BYTES)
                    yield _SourceFile(steps, status.st_size, stat.S_ISREG(status.st_mode), read)
                elif not (path / "pyvenv.cfg").exists():
                    folders.append(path)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", Path(error.filename or source)) from None


def _zip_files(source: Path) -> Iterator[_SourceFile]:
    raw = read_bytes(source, MAX_BYTES)
    if _has_too_many_entries(raw):
        raise _too_many(source)
    try:
        archive = zipfile.ZipFile(io.BytesIO(raw))
    except _ZIP_ERRORS:
        raise InputError(
            "this is not a zip, or only part of one; give a plugin's zip or folder", source
        ) from None
    if len(archive.infolist()) > MAX_ENTRIES:
        raise _too_many(source)
    seen: set[Steps] = set()
    for entry in archive.infolist():
        name = _entry_name(entry)
        steps = tuple(step for step in name.split("/") if step not in ("", "."))
        if re.match(r"/|[A-Za-z]:", name) or ".." in steps:
            raise InputError(f"{quote(name)} in it leads outside the plugin's folder", source)
        if name.endswith("/") or not steps or any(map(_is_ignored, steps)):
            continue
        if steps in seen:
            raise InputError(f"it holds {quote(name)} twice", source)
        seen.add(steps)
        is_regular = stat.S_IFMT(entry.external_attr >> 16) in (0, stat.S_IFREG)
        yield _SourceFile(steps, entry.file_size, is_regular, partial(_unpack, archive, entry, source))


def _has_too_many_entries(raw: bytes) -> bool:
    """Return whether the zip `raw` is clearly over `MAX_ENTRIES`. Listing such a zip would take seconds.

    The count in its end record and the number of entry signatures must both say so. The first is a
    placeholder in some zip64 files, and the second includes the entries of any zip that is stored inside.
    """
    end_record = raw.rfind(b"PK\5\6")
    declared = int.from_bytes(raw[end_record + 10 : end_record + 12], "little")
    return declared > MAX_ENTRIES and raw.count(b"PK\1\2") > MAX_ENTRIES


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """Return the path of a zip's entry, with / between folders.

    macOS writes names in UTF-8 without setting the flag, and old PowerShell writes backslashes.
    """
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return normalize_filename(name).replace("\\", "/")


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, source: Path) -> bytes:
    # Only these two methods stop at the size that the entry states, which is the size that was checked.
    if entry.flag_bits & _ENCRYPTED or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("it has a password or an unusual compression; unzip it, and give the folder", source)
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except _ZIP_ERRORS:
        raise InputError(f"the zip is damaged at {quote(entry.filename)}; get it again", source) from None


def _plugin_root(files: list[_SourceFile], source: Path) -> Steps:
    """Return the folder that holds the plugin's `plugin.toml`, given all the `files` of a zip or folder.

    Raise `InputError` unless there is exactly one plugin. Another `plugin.toml` nested inside the plugin's
    folder does not count as a second plugin.
    """
    manifests = {file.steps[:-1] for file in files if file.steps[-1].lower() == MANIFEST}
    if not manifests:
        raise InputError(f"there is no {MANIFEST} in it, so it is not a plugin", source)
    roots = [
        folder for folder in manifests if not any(folder[:depth] in manifests for depth in range(len(folder)))
    ]
    # A build leaves a copy of the plugin in `build/lib`.
    originals = [root for root in roots if not any(step.lower() in _BUILD_FOLDERS for step in root[:-1])]
    first, *others = sorted(originals or roots)
    if others:
        names = f"{quote('/'.join(first))} and {quote('/'.join(others[0]))}"
        how = "give" if source.is_dir() else "unzip it, and give"
        raise InputError(f"it holds {len(others) + 1} plugins, such as {names}; {how} one's folder", source)
    return first


def _check(files: dict[Steps, _SourceFile], source: Path) -> None:
    """Raise `InputError` if a plugin's files are too many, too large, or not portable to every system."""
    if len(files) > MAX_FILES:
        raise _too_many(source)
    if sum(file.size for file in files.values()) > MAX_BYTES:
        raise InputError(f"its files are over the limit of {MAX_BYTES // 1_000_000} MB for a plugin", source)
    spellings: dict[str, tuple[str, bool]] = {}
    for steps, file in files.items():
        name = "/".join(steps)
        if not file.is_regular:
            raise InputError(f"{quote(name)} in it is a link or a device; put a real file there", source)
        if len(name.encode()) > MAX_PATH:
            raise InputError(f"the path {quote(name)} is over the limit of {MAX_PATH} bytes", source)
        for depth, step in enumerate(steps, 1):
            if _UNPORTABLE.search(step) or DEVICE_NAMES.fullmatch(step.partition(".")[0].strip().lower()):
                raise InputError(f"{quote(name)} in it is not a name that every system allows", source)
            path = "/".join(steps[:depth])
            is_file = depth == len(steps)
            first_path, first_is_file = spellings.setdefault(name_key(path), (path, is_file))
            if path != first_path or is_file != first_is_file:
                names = f"{quote(first_path)} and {quote(path)}"
                raise InputError(f"{names} in it would be the same file on Windows and macOS", source)

"""Autosave: a copy of unsaved work on the disk, in case the game crashes or is killed."""

import os
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote_to_bytes

from racer.files.errors import InputError
from racer.files.folders import home_folder, toml_files
from racer.files.schema import Schema
from racer.files.text import MAX_FILE_BYTES
from racer.files.toml_document import TomlDocument
from racer.files.toml_size import ListLimit, ListLimits
from racer.files.user_store import Report, set_aside
from racer.game.editor.model.level_data import Data, editable
from racer.game.editor.saving.source_file import SourceFile
from racer.track.level_writer import save_level

_DRAFT_LISTS: ListLimits = {("level", "points"): ListLimit(MAX_FILE_BYTES, MAX_FILE_BYTES)}
"""A draft's points are limited only by the size of its file, so that no work is lost."""


class _AutosaveFile(Schema):
    source: str = ""
    """The level file's path, percent-encoded as in a URI, because a path need not be valid text."""
    digest: str = ""
    protected: bool = False
    level: dict[str, Any]


class RecoveredDraft(NamedTuple):
    """An autosaved draft that was left behind when an editor stopped without saving."""

    file: Path
    data: Data
    source_file: SourceFile
    written: float
    """The modification time of the autosave file, as a Unix timestamp."""


def find_recovered_drafts(report: Report) -> list[RecoveredDraft]:
    """Return the autosaved drafts on the disk, newest first."""
    found = []
    for file in toml_files(home_folder() / "drafts"):
        try:
            kept = TomlDocument.read(file, _DRAFT_LISTS).parse(_AutosaveFile)
            source = Path(os.fsdecode(unquote_to_bytes(kept.source))) if kept.source else None
            data = editable(TomlDocument(kept.level, file))
            source_file = SourceFile(source, kept.digest, kept.protected)
            with suppress(OSError):
                found.append(RecoveredDraft(file, data, source_file, file.stat().st_mtime))
        except InputError as error:
            set_aside(file, error, report)
    return sorted(found, key=lambda recovered: -recovered.written)


def delete_autosave(file: Path) -> None:
    """Delete an autosave file, if possible."""
    with suppress(OSError):
        file.unlink()


class Autosave:
    """One editor's autosave file. The name is unique, so two editors never overwrite each other's work."""

    def __init__(self, report: Report) -> None:
        self.file = home_folder() / "drafts" / f"{uuid.uuid4().hex[:12]}.toml"
        self._report = report
        self._written: Data | None = None
        self._failing = False

    def write(self, data: Data, source_file: SourceFile) -> bool:
        """Write the level `data` to the autosave file, and return whether it is now on the disk.

        Unchanged data is not written again. Of several failures in a row, only the first is reported.
        """
        if data is not self._written or not self.file.exists():
            source = quote(os.fsencode(source_file.path or ""))
            about = {"source": source, "digest": source_file.digest, "protected": source_file.protected}
            try:
                save_level(self.file, {**about, "level": data})
            except InputError as error:
                if not self._failing:
                    self._report(f"no recovery draft is being kept: {error}")
                self._failing = True
                return False
        self._written = data
        self._failing = False
        return True

    def discard(self) -> None:
        """Delete the autosave file, for when there is no unsaved work left to recover."""
        if self._written is not None:
            delete_autosave(self.file)
        self._written = None

"""A copy of unsaved work, kept on the disk in case the game is stopped without asking."""

import os
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote_to_bytes

from racer.files.errors import InputError
from racer.files.folders import home_folder, toml_files
from racer.files.schema import Schema
from racer.files.toml_document import TomlDocument
from racer.files.user_store import Report, set_aside
from racer.game.editor.model.draft import Data, editable
from racer.game.editor.saving.source_file import SourceFile
from racer.track.level_writer import save_level


class _AutosaveFile(Schema):
    source: str = ""
    """As a URI would spell it, since a path need not be valid text."""
    digest: str = ""
    protected: bool = False
    level: dict[str, Any]


class RecoveredDraft(NamedTuple):
    """The draft of an editor that never saved it."""

    file: Path
    data: Data
    origin: SourceFile
    written: float


def leftovers(report: Report) -> list[RecoveredDraft]:
    """The newest first."""
    found = []
    for file in toml_files(home_folder() / "drafts"):
        try:
            kept = TomlDocument.read(file).parse(_AutosaveFile)
            source = Path(os.fsdecode(unquote_to_bytes(kept.source))) if kept.source else None
            data, origin = (
                editable(TomlDocument(kept.level, file)),
                SourceFile(source, kept.digest, kept.protected),
            )
            with suppress(OSError):
                found.append(RecoveredDraft(file, data, origin, file.stat().st_mtime))
        except InputError as error:
            set_aside(file, error, report)
    return sorted(found, key=lambda leftover: -leftover.written)


def forget(file: Path) -> None:
    """Delete a draft."""
    with suppress(OSError):
        file.unlink()


class Autosave:
    """Each editor has a file of its own, so two of them never write over each other's."""

    def __init__(self, report: Report) -> None:
        self.file = home_folder() / "drafts" / f"{uuid.uuid4().hex[:12]}.toml"
        self._report = report
        self._kept: Data | None = None
        self._failing = False

    def keep(self, data: Data, origin: SourceFile) -> bool:
        """Write the draft unless it is there already, and say whether it is. A failure is reported once."""
        if data is not self._kept or not self.file.exists():
            source = quote(os.fsencode(origin.path or ""))
            about = {"source": source, "digest": origin.digest, "protected": origin.protected}
            try:
                save_level(self.file, {**about, "level": data})
            except InputError as error:
                if not self._failing:
                    self._report(f"no recovery draft is being kept: {error}")
                self._failing = True
                return False
        self._kept, self._failing = data, False
        return True

    def drop(self) -> None:
        """There is nothing to recover any more."""
        if self._kept is not None:
            forget(self.file)
        self._kept = None

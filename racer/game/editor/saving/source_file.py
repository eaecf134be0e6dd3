"""The file that a draft came from, and what would be lost by saving over that file."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from racer.catalog.catalog import Catalog
from racer.files.errors import InputError, normalize_filename, printable
from racer.files.folders import home_folder, shipped_folder
from racer.files.text import check_writable, read_text
from racer.files.toml_document import TomlDocument
from racer.files.toml_lines import has_comments
from racer.game.editor.model.level_data import Data, blank, editable
from racer.track.level_schema import LEVEL_LISTS


@dataclass(frozen=True)
class SourceFile:
    """The file that a draft was opened from. A new level has no `path` until it is saved."""

    path: Path | None = None
    digest: str = ""
    """The hash of the file's text when it was read or last saved. Empty if the file did not exist."""
    protected: bool = False
    """Whether the file belongs to the game or to a plugin, and so must not be overwritten."""
    commented: bool = False
    """Whether the file had comments when it was opened."""

    def risk(self) -> str:
        """Return a phrase that says what saving over the file would lose, or "" if nothing would be lost."""
        if self.path is None or not self.path.is_file():
            return ""
        with suppress(InputError):
            text = read_text(self.path)
            if digest_of(text) == self.digest:
                return "has comments, which the editor cannot keep" if has_comments(text) else ""
        return "has been changed by something else since it was opened"


def digest_of(text: str) -> str:
    """Return a hash of a file's text, which is used to detect changes to the file."""
    return hashlib.sha256(text.encode()).hexdigest()


def open_level(path: Path, catalog: Catalog) -> tuple[Data, SourceFile]:
    """Return the level data in a file and its `SourceFile`. If there is no such file, the level is blank."""
    path = path.absolute()
    if not os.path.lexists(path):
        if path.suffix.lower() != ".toml":
            raise InputError("there is no such file, and a new level's must end in .toml", path)
        check_writable(path)
        name = printable(normalize_filename(path.stem)).replace("_", " ").strip().title()
        return blank(name), SourceFile(path)
    document = TomlDocument.read(path, LEVEL_LISTS)
    source_file = SourceFile(
        path, digest_of(document.text), is_protected(path, catalog), has_comments(document.text)
    )
    return editable(document), source_file


def is_protected(path: Path, catalog: Catalog) -> bool:
    """Return whether a file came with the game or with a plugin, even a plugin that is not loaded."""
    real = path.resolve()
    user_folder = (home_folder() / "levels").resolve()
    protected_folders = (shipped_folder("levels"), *catalog.folders())
    if any(real.is_relative_to(folder.resolve()) for folder in protected_folders):
        return True
    if user_folder in (real.parent, path.parent.resolve()):
        return False
    listed = any(level.resolve() == real for level in catalog.levels.values())
    return listed or (real.parent.name == "levels" and (real.parent.parent / "plugin.toml").is_file())

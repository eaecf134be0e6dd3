"""The file that a draft came from, and what saving over it would lose."""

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


@dataclass(frozen=True)
class SourceFile:
    """The file that a draft was opened from. A new level has no `path` until it is saved."""

    path: Path | None = None
    digest: str = ""
    """The hash of the file as it was read or last saved. It is empty if there was none."""
    protected: bool = False
    """It belongs to the game or to a plugin."""
    commented: bool = False

    def risk(self) -> str:
        """What saving over the file would lose, if anything."""
        if self.path is None or not self.path.is_file():
            return ""
        with suppress(InputError):
            if digest_of(text := read_text(self.path)) == self.digest:
                return "has comments, which the editor cannot keep" if has_comments(text) else ""
        return "has been changed by something else since it was opened"


def digest_of(text: str) -> str:
    """The hash that tells one version of a file from another."""
    return hashlib.sha256(text.encode()).hexdigest()


def open_level(path: Path, catalog: Catalog) -> tuple[Data, SourceFile]:
    """A file's level, or a new one if there is no such file yet."""
    path = path.absolute()
    if not os.path.lexists(path):
        if path.suffix.lower() != ".toml":
            raise InputError("there is no such file, and a new level's must end in .toml", path)
        check_writable(path)
        return blank(printable(normalize_filename(path.stem)).replace("_", " ").strip().title()), SourceFile(
            path
        )
    document = TomlDocument.read(path)
    source_file = SourceFile(
        path, digest_of(document.text), is_protected(path, catalog), has_comments(document.text)
    )
    return editable(document), source_file


def is_protected(path: Path, catalog: Catalog) -> bool:
    """Whether a file came with the game or with a plugin, even one that is not loaded."""
    real, own = path.resolve(), (home_folder() / "levels").resolve()
    if any(
        real.is_relative_to(folder.resolve()) for folder in (shipped_folder("levels"), *catalog.folders())
    ):
        return True
    if own in (real.parent, path.parent.resolve()):
        return False
    listed = any(level.resolve() == real for level in catalog.levels.values())
    return listed or (real.parent.name == "levels" and (real.parent.parent / "plugin.toml").is_file())

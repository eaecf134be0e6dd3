"""The file that a draft came from, and the ways to write one without losing anything."""

import hashlib
import os
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from racer.catalog.catalog import Catalog
from racer.files.document import Document
from racer.files.errors import InputError, legible, printable
from racer.files.folders import home_folder, shipped_folder
from racer.files.text import check_writable, read_text, saving
from racer.game.editor.draft import Data, blank, editable

LONGEST_STEM = 48
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
"""Windows will not make a file with one of these names."""
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|(#)''', re.S
)


@dataclass(frozen=True)
class Origin:
    """A new level has no `path` until it is saved."""

    path: Path | None = None
    digest: str = ""
    """Of the file as it was read or last saved. It is empty if there was none."""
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
    """What tells one version of a file from another."""
    return hashlib.sha256(text.encode()).hexdigest()


def has_comments(text: str) -> bool:
    """Whether valid TOML has a `#` outside its strings."""
    return any(match[1] for match in _STRING_OR_COMMENT.finditer(text))


def open_level(path: Path, catalog: Catalog) -> tuple[Data, Origin]:
    """A file's level, or a new one if there is no such file yet."""
    path = path.absolute()
    if not os.path.lexists(path):
        if path.suffix.lower() != ".toml":
            raise InputError("there is no such file, and a new level's must end in .toml", path)
        check_writable(path)
        return blank(printable(legible(path.stem)).replace("_", " ").strip().title()), Origin(path)
    document = Document.read(path)
    origin = Origin(path, digest_of(document.text), is_protected(path, catalog), has_comments(document.text))
    return editable(document), origin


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


def free_path(name: str, catalog: Catalog) -> Path:
    """A new file in the user's folder, with an id that is free. It is ASCII, which any system can store."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = re.sub("[^a-z0-9]+", "_", letters.replace("'", ""))[:LONGEST_STEM].strip("_") or "level"
    stem += "_level" * bool(_DEVICE.fullmatch(stem))
    paths = (home_folder() / "levels" / f"{stem}{f'_{n}' * (n > 1)}.toml" for n in count(1))
    return next(path for path in paths if path.stem not in catalog.levels and not os.path.lexists(path))


def back_up(path: Path) -> Path:
    """Copy a file, byte for byte, to a new name beside it."""
    names = (path.with_name(f"{path.name}.bak{f'-{n}' * (n > 1)}") for n in count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    with saving(backup) as draft:
        draft.write_bytes(path.read_bytes())
    return backup

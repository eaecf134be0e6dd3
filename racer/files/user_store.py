"""Persistent TOML storage for the user's data, which recovers from damaged files."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import chain, count
from pathlib import Path
from typing import Any, Generic

import tomli_w

from racer.files.errors import InputError, NewerFormatError, printable
from racer.files.locks import locked
from racer.files.schema import Model, SchemaError, validate
from racer.files.text import back_up, read_bytes, require_text, saving
from racer.files.toml_document import FORMAT, TomlDocument
from racer.files.toml_lines import KeyPath, has_comments

MAX_DROPPED = 50

Report = Callable[[str], None]
"""A callback that tells the user of a problem that does not stop the game."""
Upgrade = Callable[[dict[str, Any]], dict[str, Any]]
"""A function that converts a file's data from one format version to the next."""


def set_aside(path: Path, error: InputError, report: Report, rest_kept: bool = False) -> bool:
    """Rename the damaged file `path` to `NAME.unreadable`, and return whether it was renamed.

    A file from a newer Difflock, or one without read permission, is left alone. In both cases `report` is
    called with a message that gives the `error` and says what was done. Pass `rest_kept` if the file's valid
    values were recovered, so that the message says so.
    """
    if not isinstance(error, NewerFormatError) and os.access(path, os.R_OK) and path.is_file():
        numbered = (path.with_name(f"{path.name}.unreadable-{number}") for number in count(2))
        names = chain([path.with_name(f"{path.name}.unreadable")], numbered)
        aside = next(name for name in names if not os.path.lexists(name))
        try:
            path.rename(aside)
        except OSError:
            pass
        else:
            subject = "The rest is kept, and the file" if rest_kept else "It"
            report(printable(f"{error}. {subject} is set aside as {aside.name}"))
            return True
    report(f"{error}. It is left alone, and nothing is saved over it")
    return False


def _without_bad_values(model: type[Model], data: dict[str, Any]) -> Model | None:
    """Delete invalid values from `data` until it fits `model`, and return the validated instance.

    If that leaves a table without a required value, the whole table is deleted too. Returns None if `data`
    cannot be made to fit.
    """
    for _ in range(MAX_DROPPED):
        try:
            return validate(model, data)
        except SchemaError as error:
            if not _delete_deepest(data, error.path):
                return None
    return None


def _delete_deepest(data: dict[str, Any], path: KeyPath) -> bool:
    """Delete the deepest value that exists along `path`, ignoring case. Return whether there was one."""
    value: Any = data
    deepest = None
    for step in path:
        if not isinstance(value, list | dict):
            break
        keys = range(len(value)) if isinstance(value, list) else value
        key = next((key for key in keys if str(key).lower() == str(step).lower()), None)
        if key is None:
            break
        deepest = (value, key)
        value = value[key]
    if deepest is None:
        return False
    container, key = deepest
    del container[key]
    return True


def _digest_of(contents: bytes | InputError | None) -> bytes | None:
    if isinstance(contents, InputError):
        return b"unreadable"
    return None if contents is None else sha256(contents).digest()


class Store(Generic[Model]):
    """An instance of the pydantic `model`, kept in a TOML file that other processes may also change.

    Values that equal their defaults are not saved. `upgrades` holds the functions that convert old files:
    from format 1 to 2, from 2 to 3, and so on.

    No method raises. If a save fails, the old file stays intact, and the change is saved along with the next
    change.
    """

    def __init__(
        self, path: Path, model: type[Model], report: Report, upgrades: Sequence[Upgrade] = ()
    ) -> None:
        self.path = path
        self.is_old_format = False
        """Whether the file on disk has yet to be saved in the newest format."""
        self._model = model
        self._report = report
        self._upgrades = upgrades
        self._format = FORMAT + len(upgrades)
        self._value = model()
        self._unsaved: list[Callable[[Model], Model]] = []
        self._stamp: tuple[int, int, int] | None = None
        self._digest: bytes | None = None
        self._writable = True
        self._has_comments = False
        self._reload()

    @property
    def value(self) -> Model:
        """The stored value, read again if the file has changed."""
        if self._file_stamp() != self._stamp:
            self._reload()
        return self._value

    def _file_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino

    def _read(self) -> bytes | InputError | None:
        """Return the file's contents, or why they cannot be read, or None if there is no file."""
        try:
            return read_bytes(self.path)
        except InputError as error:
            return error if os.path.lexists(self.path) else None

    def _reload(self) -> None:
        """Read the file, and use it if its contents have changed."""
        self._stamp = self._file_stamp()
        contents = self._read()
        digest = _digest_of(contents)
        if digest == self._digest:
            return
        self._digest = digest
        self._writable = True
        if contents is None:
            return
        document = None
        was_set_aside = False
        try:
            if isinstance(contents, InputError):
                raise contents
            document = self._upgraded(require_text(contents, self.path))
            value: Model | None = document.parse(self._model)
        except InputError as error:
            value = _without_bad_values(self._model, document.data) if document else None
            was_set_aside = set_aside(self.path, error, self._report, rest_kept=value is not None)
            self._writable = was_set_aside
        if value is not None:
            for change in self._unsaved:
                value = change(value)
            self._value = value
            if was_set_aside:
                self._save()

    def _upgraded(self, text: str) -> TomlDocument:
        document = TomlDocument.from_text(text, self.path, self._format)
        self._has_comments = has_comments(text)
        self.is_old_format = document.format < self._format
        for upgrade in self._upgrades[document.format - FORMAT :]:
            document = replace(document, data=upgrade(document.data))
        return document

    def change(self, change: Callable[[Model], Model]) -> bool:
        """Apply the function `change` to the latest value and save. Return whether the save succeeded."""
        self._value = change(self._value)
        self._unsaved.append(change)
        return self.save_pending()

    def save_pending(self) -> bool:
        """Save any changes that are not on disk yet. Return whether all changes are now saved."""
        if not self._unsaved:
            return True
        with locked(self.path) as has_lock:
            if not has_lock:
                problem = "another game is saving it. This change will be saved with the next one"
                self._report(printable(f"{self.path}: {problem}"))
                return False
            # Two quick saves can have the same time and size, so the stamp is not trusted here.
            self._reload()
            return self._writable and self._save()

    def _save(self) -> bool:
        data = self._value.model_dump(exclude_defaults=True, exclude_none=True)
        try:
            if self._has_comments and self.path.exists():
                backup = back_up(self.path)
                self._report(printable(f"{self.path} had comments, so it is kept as it was in {backup.name}"))
            self._has_comments = False
            with saving(self.path) as draft:
                contents = tomli_w.dumps({"format": self._format, **data}).encode()
                draft.write_bytes(contents)
        except InputError as error:
            self._report(f"{error}. What was saved before is safe")
            return False
        self._digest = _digest_of(contents)
        self._unsaved = []
        self.is_old_format = False
        return True

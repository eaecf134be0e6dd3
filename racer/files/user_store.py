"""Persistent TOML storage for the user's data, which recovers from damaged files."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from functools import reduce
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any, Generic

import tomli_w

from racer.files.errors import InputError, NewerFormatError, printable
from racer.files.schema import Model, SchemaError, validate
from racer.files.text import read_bytes, require_text, saving
from racer.files.toml_document import FORMAT, TomlDocument

MAX_DROPPED = 50
LOCK_WAIT_S = 2.0

Report = Callable[[str], None]
"""A callback that tells the user of a problem that does not stop the game."""


def set_aside(path: Path, error: InputError, report: Report, rest_kept: bool = False) -> bool:
    """Move a file that cannot be read out of the way, and say whether its path is now free.

    One from a newer Difflock, or one that the system would not let be read, is left alone.
    """
    if not isinstance(error, NewerFormatError) and os.access(path, os.R_OK) and path.is_file():
        names = (path.with_name(f"{path.name}.unreadable{f'-{n}' if n > 1 else ''}") for n in count(1))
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
    """What is left once each bad value is dropped, with any entry that cannot do without it."""
    for _ in range(MAX_DROPPED):
        try:
            return validate(model, data)
        except SchemaError as error:
            box: Any = data
            last = None
            for step in error.path:
                keys = range(len(box)) if isinstance(box, list) else box if isinstance(box, dict) else ()
                key = next((key for key in keys if str(key).lower() == str(step).lower()), None)
                if key is None:
                    break
                last, box = (box, key), box[key]
            if last is None:
                return None
            del last[0][last[1]]
    return None


def _stamp_of(contents: bytes | InputError | None) -> bytes | None:
    """A digest of the file, since two quick saves can have the same time and size."""
    if isinstance(contents, InputError):
        return b"unreadable"
    return None if contents is None else sha256(contents).digest()


class Store(Generic[Model]):
    """A `model` kept in a TOML file. Only what differs from the defaults is saved.

    Nothing here raises. If a save fails, the old file stays whole, and the change goes out with the next.
    """

    def __init__(self, path: Path, model: type[Model], report: Report) -> None:
        self.path, self._model, self._report = path, model, report
        self.value = model()
        self._unsaved: list[Callable[[Model], Model]] = []
        self._stamp: bytes | None = None
        self._writable = True
        self._refresh()

    def _read(self) -> bytes | InputError | None:
        """The file's contents, or why they cannot be read, or None if there is no file."""
        try:
            return read_bytes(self.path)
        except InputError as error:
            return error if os.path.lexists(self.path) else None

    def _refresh(self) -> None:
        """Reload the file if an editor, or a second copy of the game, has saved it."""
        contents = self._read()
        before, self._stamp = self._stamp, _stamp_of(contents)
        if self._stamp == before:
            return
        self._writable = True
        if contents is None:
            return
        document, value, damaged = None, None, False
        try:
            if isinstance(contents, InputError):
                raise contents
            document = TomlDocument.from_text(require_text(contents, self.path), self.path)
            value = document.parse(self._model)
        except InputError as error:
            value = _without_bad_values(self._model, document.data) if document else None
            self._writable = damaged = set_aside(self.path, error, self._report, rest_kept=value is not None)
        if value is not None:
            self.value = reduce(lambda value, change: change(value), self._unsaved, value)
            if damaged:
                self._save()

    def change(self, change: Callable[[Model], Model]) -> bool:
        """Make a change and save it. Says whether it reached the disk."""
        from filelock import FileLock, Timeout

        self.value = change(self.value)
        self._unsaved.append(change)
        with ExitStack() as held:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(self.path.with_name(f".{self.path.name}.lock"), LOCK_WAIT_S))
            except Timeout:
                self._report(
                    printable(f"{self.path}: another game is saving it. This change goes out with the next")
                )
                return False
            except OSError:
                pass  # Where no lock can be made the save fails too, and says why.
            self._refresh()
            return self._writable and self._save()

    def _save(self) -> bool:
        data = self.value.model_dump(exclude_defaults=True, exclude_none=True)
        try:
            with saving(self.path) as draft:
                contents = tomli_w.dumps({"format": FORMAT, **data}).encode()
                draft.write_bytes(contents)
        except InputError as error:
            self._report(f"{error}. What was saved before is safe")
            return False
        self._stamp, self._unsaved = _stamp_of(contents), []
        return True

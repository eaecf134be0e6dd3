"""The steps of saving a draft, with a dialog before anything could be lost."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from racer.files.errors import InputError, normalize_filename, printable
from racer.files.text import back_up
from racer.game.app import App
from racer.game.editor.model.level_data import NEW_NAME, put
from racer.game.editor.model.undo_history import Draft
from racer.game.editor.model.validation import load_level
from racer.game.editor.saving.autosave import Autosave, RecoveredDraft, delete_autosave, find_recovered_drafts
from racer.game.editor.saving.source_file import SourceFile, digest_of
from racer.game.ui.dialog import Dialog, DialogButton
from racer.track.level_writer import level_text, save_level, save_new_level

AUTOSAVE_S = 2.0

Then = Callable[[], object]


def _nothing() -> None:
    pass


class SaveFlow:
    """Saves and autosaves one draft, and asks before overwriting or discarding work.

    Several methods take a callback, `then`, which is called only once the work is saved or discarded.
    """

    def __init__(self, app: App, draft: Draft, source_file: SourceFile) -> None:
        self._app = app
        self._draft = draft
        self.source_file = source_file
        self.autosaver = Autosave(app.report)
        self._since_s = AUTOSAVE_S

    @property
    def name(self) -> str:
        """The level's name, or else a name made from its file name."""
        if name := self._draft.data.get("name"):
            return printable(name)
        path = self.source_file.path
        return printable(normalize_filename(path.stem) if path else NEW_NAME)

    @property
    def status(self) -> str:
        """A short text that says whether the work is saved, and where."""
        path = self.source_file.path
        if self._draft.unsaved:
            return "Unsaved changes"
        if self.source_file.protected:
            return "Saves as a copy"
        return printable(path.name) if path and self.source_file.digest else "Not saved yet"

    def update(self, seconds: float, busy: bool) -> None:
        """Advance the autosave timer by `seconds`, and autosave when due, unless `busy` with a drag."""
        self._since_s += seconds
        if self._since_s >= AUTOSAVE_S and not busy:
            self._since_s = 0.0
            self.autosave()

    def autosave(self) -> bool:
        """Autosave now, and return whether the work would survive a crash."""
        if self._draft.unsaved:
            return self.autosaver.write(self._draft.data, self.source_file)
        self.autosaver.discard()
        return True

    def save(self, then: Then = _nothing) -> None:
        """Save the level to its own file, and then call `then`. Ask first if anything would be lost.

        A new level, or one that came with the game or a plugin, is saved to a new file in the user's levels
        folder instead.
        """
        path = self.source_file.path
        if path is None or self.source_file.protected:
            self.save_copy(then)
        elif risk := self.source_file.risk():
            buttons = [
                DialogButton(
                    "Save, and keep the old file as a backup", lambda: self._write(path, then, True)
                ),
                DialogButton("Save as a copy in your levels folder", lambda: self.save_copy(then)),
                DialogButton("Cancel"),
            ]
            self._app.open(Dialog(self._app, "Save over it?", printable(f"{path.name} {risk}."), buttons))
        else:
            self._write(path, then)

    def save_copy(self, then: Then = _nothing) -> None:
        """Save to a new file in the user's levels folder, and continue editing the new file."""
        app = self._app
        app.catalog.reload()
        # The pickers show levels by name, so the copy needs a name that no other level has.
        taken = {getattr(app.catalog_cache.level(level), "name", "") for level in app.catalog.levels}
        stem = f"{self.name} copy" if self.source_file.digest and self.name in taken else self.name
        name = stem
        number = 1
        while name in taken:
            number += 1
            name = f"{stem} {number}"
        self._write(None, then, name=name)

    def _write(self, path: Path | None, then: Then, backup: bool = False, name: str = "") -> None:
        """Save to `path`, or if `path` is None, to a new file in the user's levels folder.

        `backup` keeps a copy of the old file, and `name` renames the level. `then` is called if the save
        succeeds.
        """
        app = self._app
        draft = self._draft
        data = put(draft.data, ("name",), name) if name else draft.data
        try:
            backup_file = back_up(path) if backup and path and path.is_file() else None
            if path:
                save_level(path, data)
            else:
                path = save_new_level(name, data, app.catalog.levels)
        except InputError as error:
            app.report(f"{error}. Your work is still here, unsaved")
            return
        is_new_file = path != self.source_file.path
        message = f"Saved as {path.name}"
        if is_new_file:
            message += " in your levels folder"
        if backup_file:
            message += f". The old file is {backup_file.name}"
        if is_new_file and self.source_file.commented:
            message += ", without the original's comments"
        draft.change(data)
        draft.saved = draft.data
        self.source_file = SourceFile(path, digest_of(level_text(data)))
        self.autosaver.discard()
        app.catalog.reload()
        try:
            load_level(data)
        except InputError:
            app.toasts.say(printable(f"{message}. It cannot be raced until it is fixed"), warning=True)
        else:
            app.toasts.say(printable(message))
        then()

    def confirm_close(self, then: Then) -> None:
        """Ask the user about any unsaved changes, then call `then`, unless the user cancels.

        `then` is the callback that closes the level.
        """
        if not self._draft.unsaved:
            then()
            return

        def discard() -> None:
            self._draft.saved = self._draft.data
            self.autosaver.discard()
            then()

        buttons = [
            DialogButton("Save", lambda: self.save(then)),
            DialogButton("Keep editing"),
            DialogButton("Discard the changes", discard, destructive=True),
        ]
        message = f"{self.name} has changes that are not saved."
        self._app.open(Dialog(self._app, "Save your changes?", message, buttons))


def offer_recovery(app: App, path: Path | None, recover: Callable[[RecoveredDraft], object]) -> None:
    """Open a dialog that offers to recover autosaved work, if there is any.

    The autosave of the level file `path` is preferred, or else the newest. `recover` is called if the user
    accepts.
    """
    found = find_recovered_drafts(app.report)
    if not found:
        return
    draft = next((one for one in found if path and one.source_file.path == path), found[0])
    name = printable(draft.data.get("name") or "A level")
    when = datetime.fromtimestamp(draft.written)
    buttons = [
        DialogButton("Recover it", lambda: recover(draft)),
        DialogButton("Ask me next time"),
        DialogButton("Discard it", lambda: delete_autosave(draft.file), destructive=True),
    ]
    message = f"{name} had unsaved changes when the editor stopped, on {when:%d %B at %H:%M}."
    app.open(Dialog(app, "Recover your work?", message, buttons))

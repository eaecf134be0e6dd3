"""Saves a draft, and asks before anything could be lost."""

from collections.abc import Callable
from datetime import datetime
from itertools import count
from pathlib import Path

from racer.files.errors import InputError, normalize_filename, printable
from racer.game.app import App
from racer.game.editor.model.draft import NEW_NAME, Draft, put
from racer.game.editor.model.validation import build
from racer.game.editor.saving.autosave import Autosave, RecoveredDraft, forget, leftovers
from racer.game.editor.saving.source_file import SourceFile, digest_of
from racer.game.ui.dialog import Dialog, DialogButton
from racer.track.level_writer import back_up, free_level_path, level_text, save_level

AUTOSAVE_S = 2.0

Then = Callable[[], object]


def _nothing() -> None:
    pass


class SaveFlow:
    """`then` is called only once the work is safe, or has been given up."""

    def __init__(self, app: App, draft: Draft, origin: SourceFile) -> None:
        self._app, self._draft, self.origin = app, draft, origin
        self.recovery = Autosave(app.report)
        self._since_s = AUTOSAVE_S

    @property
    def name(self) -> str:
        """The level's."""
        path = self.origin.path
        return printable(
            self._draft.data.get("name") or (normalize_filename(path.stem) if path else NEW_NAME)
        )

    @property
    def status(self) -> str:
        """A few words on where the work is."""
        path = self.origin.path
        if self._draft.unsaved:
            return "Unsaved changes"
        if self.origin.protected:
            return "Saves as a copy"
        return printable(path.name) if path and self.origin.digest else "Not saved yet"

    def update(self, seconds: float, busy: bool) -> None:
        """Keep the recovery draft fresh, but never in the middle of a drag."""
        self._since_s += seconds
        if self._since_s >= AUTOSAVE_S and not busy:
            self._since_s = 0.0
            self.autosave()

    def autosave(self) -> bool:
        """Say whether the work would now outlive a crash."""
        if self._draft.unsaved:
            return self.recovery.keep(self._draft.data, self.origin)
        self.recovery.drop()
        return True

    def save(self, then: Then = _nothing) -> None:
        """Save to the level's own file, if that is allowed and loses nothing."""
        path = self.origin.path
        if path is None or self.origin.protected:
            self.save_copy(then)
        elif risk := self.origin.risk():
            answers = [
                DialogButton(
                    "Save, and keep the old file as a backup", lambda: self._write(path, then, True)
                ),
                DialogButton("Save as a copy in your levels folder", lambda: self.save_copy(then)),
                DialogButton("Cancel"),
            ]
            self._app.open(Dialog(self._app, "Save over it?", printable(f"{path.name} {risk}."), answers))
        else:
            self._write(path, then)

    def save_copy(self, then: Then = _nothing) -> None:
        """Save to a new file in the user's folder, and go on editing that."""
        app = self._app
        app.catalog.reload()
        # The pickers show names, so it needs one that no other level has.
        taken = {getattr(app.catalog_cache.level(level), "name", "") for level in app.catalog.levels}
        stem = f"{self.name} copy" if self.origin.digest and self.name in taken else self.name
        name = next(name for n in count(1) if (name := stem + f" {n}" * (n > 1)) not in taken)
        self._write(free_level_path(name, app.catalog.levels), then, name=name)

    def _write(self, path: Path, then: Then, backup: bool = False, name: str = "") -> None:
        app, draft = self._app, self._draft
        data = put(draft.data, ("name",), name) if name else draft.data
        try:
            kept = back_up(path) if backup and path.is_file() else None
            save_level(path, data)
        except InputError as error:
            app.report(f"{error}. Your work is still here, unsaved")
            return
        words = f"Saved as {path.name}" + " in your levels folder" * (path != self.origin.path)
        words += f". The old file is {kept.name}" if kept else ""
        words += ", without the original's comments" * (path != self.origin.path and self.origin.commented)
        draft.change(data)
        draft.saved, self.origin = draft.data, SourceFile(path, digest_of(level_text(data)))
        self.recovery.drop()
        app.catalog.reload()
        try:
            build(data)
        except InputError:
            app.toasts.say(printable(f"{words}. It cannot be raced until it is mended"), warning=True)
        else:
            app.toasts.say(printable(words))
        then()

    def settle(self, then: Then) -> None:
        """The draft is about to be closed."""
        if not self._draft.unsaved:
            then()
            return

        def discard() -> None:
            self._draft.saved = self._draft.data
            self.recovery.drop()
            then()

        answers = [
            DialogButton("Save", lambda: self.save(then)),
            DialogButton("Keep editing"),
            DialogButton("Discard the changes", discard, loses=True),
        ]
        words = f"{self.name} has changes that are not saved."
        self._app.open(Dialog(self._app, "Save your changes?", words, answers))


def offer_recovery(app: App, path: Path | None, take: Callable[[RecoveredDraft], object]) -> None:
    """Ask about a draft that was left behind, if there is one. That of `path` comes first."""
    found = leftovers(app.report)
    if not found:
        return
    draft = next((one for one in found if path and one.origin.path == path), found[0])
    name, when = printable(draft.data.get("name") or "A level"), datetime.fromtimestamp(draft.written)
    answers = [
        DialogButton("Recover it", lambda: take(draft)),
        DialogButton("Ask me next time"),
        DialogButton("Discard it", lambda: forget(draft.file), loses=True),
    ]
    words = f"{name} had unsaved changes when the editor stopped, on {when:%d %B at %H:%M}."
    app.open(Dialog(app, "Recover your work?", words, answers))

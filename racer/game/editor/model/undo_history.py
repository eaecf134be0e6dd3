"""The level being edited, with its undo and redo stacks."""

from typing import NamedTuple

from racer.files.toml_lines import KeyPath
from racer.game.editor.model.level_data import Data

MAX_UNDO_STEPS = 1000


class UndoStep(NamedTuple):
    """A snapshot of the level's data and the selection. An empty path means that nothing is selected."""

    data: Data
    selected: KeyPath = ()


class Draft:
    """The level being edited: its data, its selection, and its undo and redo stacks."""

    def __init__(self, data: Data) -> None:
        self.data = data
        self.selected: KeyPath = ()
        self.saved: Data | None = data
        self.past: list[UndoStep] = []
        self.future: list[UndoStep] = []
        self._gesture: object = None

    @property
    def unsaved(self) -> bool:
        """Whether the level's data differs from what was opened or last saved."""
        return self.data is not self.saved and self.data != self.saved

    def change(self, data: Data, selected: KeyPath | None = None, gesture: object = None) -> None:
        """Replace the level's data, and the selection unless `selected` is None.

        Consecutive edits with the same `gesture`, such as the steps of one drag, are undone together.
        """
        if data != self.data:
            if gesture is None or gesture != self._gesture:
                self.past = [*self.past[1 - MAX_UNDO_STEPS :], UndoStep(self.data, self.selected)]
            self.data = data
            self.future = []
            self._gesture = gesture
        if selected is not None:
            self.selected = selected

    def undo(self) -> None:
        """Undo the last edit, if there is one."""
        self._move_step(self.past, self.future)

    def redo(self) -> None:
        """Redo the last undone edit, if there is one."""
        self._move_step(self.future, self.past)

    def _move_step(self, source: list[UndoStep], destination: list[UndoStep]) -> None:
        if source:
            destination.append(UndoStep(self.data, self.selected))
            self.data, self.selected = source.pop()
            self._gesture = None

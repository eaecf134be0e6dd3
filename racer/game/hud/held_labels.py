"""The text of one HUD panel, which is worded, rendered and shown in separate steps."""

from collections.abc import Callable
from typing import Any, TypeAlias

from racer.game.gfx.marks import Mark
from racer.game.gfx.panel import Panel

Label: TypeAlias = tuple[Callable[..., None], tuple[Any, ...]]
"""A method of `Panel` that draws words, and its hashable arguments."""


class _MarkRecorder(Panel):
    """A panel that returns the marks of a call, and draws nothing."""

    def __init__(self, scale: float, limit: float) -> None:
        super().__init__(1, 1, scale)
        self._limit = limit
        self._marks: list[Mark] = []

    def marks_of(self, label: Label) -> list[Mark]:
        method, arguments = label
        self._marks = []
        method(self, *arguments)
        return self._marks

    def _draw(self, mark: Mark) -> None:
        self._marks.append(mark)


class HeldLabels:
    """The labels that a panel shows, and any that are waiting to replace them.

    `scale` and `limit` are the panel's own.
    """

    def __init__(self, scale: float, limit: float) -> None:
        self.marks: list[Mark] = []
        """The marks that draw the labels that are shown."""
        self._recorder = _MarkRecorder(scale, limit)
        self._unrendered: list[Label] | None = None
        self._rendered: list[Mark] | None = None
        self._marks_by_label: dict[Label, list[Mark]] = {}

    def replace(self, labels: list[Label]) -> None:
        """Take the labels that the next call of `show` will show."""
        self._unrendered = labels
        self._rendered = None

    def render_one(self, label: Label) -> list[Mark]:
        """Return a label's marks, and keep them for the next call of `render`."""
        marks = self._marks_by_label.get(label) or self._recorder.marks_of(label)
        self._marks_by_label[label] = marks
        return marks

    def render_half(self) -> None:
        """Render every second waiting label now, so that `render` has less to do."""
        for label in (self._unrendered or [])[::2]:
            self.render_one(label)

    def render(self) -> None:
        """Render any waiting labels now, so that `show` has less to do. Most are the same as before."""
        labels = self._unrendered
        if labels is None:
            return
        self._unrendered = None
        groups = [self.render_one(label) for label in labels]
        self._marks_by_label = dict(zip(labels, groups, strict=True))
        self._rendered = [mark for group in groups for mark in group]

    def show(self) -> None:
        """Make any waiting labels the shown ones."""
        self.render()
        if self._rendered is not None:
            self.marks = self._rendered
            self._rendered = None

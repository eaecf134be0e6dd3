"""The editor's tools, and the state that its parts share."""

from typing import NamedTuple

import numpy as np

from racer.api import Point
from racer.files.toml_lines import KeyPath
from racer.game.editor.model.geometry import DraftGeometry, kind_of
from racer.game.editor.model.level_data import POINTS, Data, get
from racer.game.editor.model.undo_history import Draft, UndoStep
from racer.game.editor.model.validation import Problem, find_problems
from racer.game.editor.view.viewport import Viewport

REACH = 11.0
"""Panel units. A handle can be picked up from this far away."""
MIN_ITEM_ZOOM = 0.6
"""From further away, only the roads' points can be seen and picked up."""
QUICK_POINTS = 300
"""A longer road is not loaded as a level until a drag ends."""


class Tool(NamedTuple):
    """An editing tool, which decides what a click on the map does."""

    title: str
    click: str
    picks: tuple[str, ...] = ()
    """The kinds of handle that it picks up."""


TOOLS = {
    "select": Tool("Select", "Select or drag"),
    "road": Tool("Road", "Add a point", ("point", "branch")),
    "joker": Tool("Joker", "On the road, off it, then on it again"),
    "barrier": Tool("Barrier", "Add a post", ("barriers",)),
    "prop": Tool("Prop", "Place it", ("props",)),
    "patch": Tool("Patch", "Lay a patch", ("patches",)),
    "jump": Tool("Jump", "On the road, add a jump", ("heights",)),
}


class EditorState:
    """The state of one open level: its draft, geometry and problems, the viewport and the current tool."""

    def __init__(self, data: Data) -> None:
        self.draft, self.view = Draft(data), Viewport()
        self.tool = "road" if get(data, POINTS) == [] else "select"
        self.prop = "tree"
        """The kind that the prop tool places."""
        self.pending: list[Point] = []
        """The clicks of a barrier or a joker that is not in the draft yet."""
        self.dragging = False
        self._geometry = DraftGeometry(data)
        self._problems: tuple[DraftGeometry | None, bool, list[Problem]] = (None, False, [])

    @property
    def geometry(self) -> DraftGeometry:
        """The draft's geometry. It is lazy, so many mouse moves in a frame cost no more than one."""
        if self._geometry.data is not self.draft.data:
            self._geometry = DraftGeometry(self.draft.data, self._geometry)
        return self._geometry

    @property
    def problems(self) -> list[Problem]:
        """The problems of the current draft."""
        geometry = self.geometry
        thorough = not self.dragging or len(geometry.roads[0].positions) <= QUICK_POINTS
        if self._problems[0] is not geometry or (thorough and not self._problems[1]):
            self._problems = geometry, thorough, find_problems(geometry, thorough)
        return self._problems[2]

    @property
    def drawing(self) -> bool:
        """Whether the next click goes on from the selected point, which is the last of its line."""
        path, kind = self.draft.selected, {"road": "point", "barrier": "barriers"}.get(self.tool)
        return kind_of(path) == kind and path[-1] == len(get(self.draft.data, path[:-1])) - 1

    def apply(self, step: UndoStep, gesture: object = None) -> None:
        """Apply an edit to the draft."""
        self.draft.change(step.data, step.selected, gesture)

    def set_tool(self, tool: str) -> None:
        """Change the tool."""
        self.tool, self.pending = tool, []

    def handle_at(self, pixel: Point) -> tuple[KeyPath, Point] | None:
        """The nearest handle within reach that the tool picks up, and its position."""
        paths, positions = self.geometry.handles
        gaps = np.hypot(*(self.view.pixels(positions) - pixel).T)
        near = np.flatnonzero(gaps <= REACH * self.view.unit)
        for index in sorted(near.tolist(), key=gaps.__getitem__):
            kind = kind_of(paths[index])
            seen = kind in ("point", "branch", "arena") or self.view.zoom >= MIN_ITEM_ZOOM
            if kind in TOOLS[self.tool].picks or (self.tool == "select" and seen):
                return paths[index], (float(positions[index, 0]), float(positions[index, 1]))
        return None

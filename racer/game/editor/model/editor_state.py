"""The editor's tools, and the state that the editor's panels, map and mouse handling share."""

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
"""Maximum distance from the mouse at which a handle can be picked up, in panel units."""
MIN_ITEM_ZOOM = 0.6
"""Zoom, in panel units per metre, below which only road points and arena corners show as handles."""
QUICK_POINTS = 300
"""The most road points that a level can have and still be fully validated during a drag."""


class Tool(NamedTuple):
    """An editing tool, which decides what a click on the map does."""

    title: str
    click: str
    """The hint text that tells the user what a click does with this tool."""
    picks: tuple[str, ...] = ()
    """The kinds of handle that the tool can pick up, as returned by `kind_of`."""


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
        self.draft = Draft(data)
        self.view = Viewport()
        self.tool = "road" if get(data, POINTS) == [] else "select"
        self.prop = "tree"
        """The kind of prop that the prop tool places."""
        self.pending: list[Point] = []
        """The world positions clicked so far for a new barrier or joker (compulsory detour).

        The item is not added to the level until it is finished.
        """
        self.dragging = False
        self._geometry = DraftGeometry(data)
        self._problems: list[Problem] = []
        self._checked_geometry: DraftGeometry | None = None
        self._checked_thoroughly = False

    @property
    def geometry(self) -> DraftGeometry:
        """The roads, props and handles computed from the level being edited.

        They are computed on demand, so many edits in a frame cost no more than one.
        """
        if self._geometry.data is not self.draft.data:
            self._geometry = DraftGeometry(self.draft.data, self._geometry)
        return self._geometry

    @property
    def problems(self) -> list[Problem]:
        """The problems of the current draft."""
        geometry = self.geometry
        thorough = not self.dragging or len(geometry.roads[0].positions) <= QUICK_POINTS
        if self._checked_geometry is not geometry or (thorough and not self._checked_thoroughly):
            self._problems = find_problems(geometry, thorough)
            self._checked_geometry = geometry
            self._checked_thoroughly = thorough
        return self._problems

    @property
    def drawing(self) -> bool:
        """Whether the next click extends a road or barrier, because its last point is selected."""
        path = self.draft.selected
        kind = {"road": "point", "barrier": "barriers"}.get(self.tool)
        return kind_of(path) == kind and path[-1] == len(get(self.draft.data, path[:-1])) - 1

    def apply(self, step: UndoStep, gesture: object = None) -> None:
        """Apply an edit, by taking the level data and the selection from `step`.

        Consecutive edits with the same `gesture`, such as the moves of one drag, are undone together.
        """
        self.draft.change(step.data, step.selected, gesture)

    def set_tool(self, tool: str) -> None:
        """Change the tool, and cancel any barrier or joker (compulsory detour) still being placed."""
        self.tool = tool
        self.pending = []

    def handle_at(self, pixel: Point) -> tuple[KeyPath, Point] | None:
        """Return the path and position of the nearest handle to `pixel` that the tool can pick up, if any."""
        paths, positions = self.geometry.handles
        gaps = np.hypot(*(self.view.pixels(positions) - pixel).T)
        near = np.flatnonzero(gaps <= REACH * self.view.unit)
        for index in sorted(near.tolist(), key=gaps.__getitem__):
            kind = kind_of(paths[index])
            seen = kind in ("point", "branch", "arena") or self.view.zoom >= MIN_ITEM_ZOOM
            if kind in TOOLS[self.tool].picks or (self.tool == "select" and seen):
                return paths[index], (float(positions[index, 0]), float(positions[index, 1]))
        return None

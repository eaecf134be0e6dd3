"""The editor's controller, which maps keys, buttons and the mouse to edits of one open level."""

from collections.abc import Callable

import pygame

from racer.api import Point, clamp
from racer.game.app import App
from racer.game.editor.drive_draft import EditorTestDrive
from racer.game.editor.model import add_move_delete
from racer.game.editor.model.editor_state import EditorState
from racer.game.editor.model.geometry import locate_on_road
from racer.game.editor.model.level_data import POINTS, Data, get
from racer.game.editor.model.validation import load_level
from racer.game.editor.mouse import MouseTool
from racer.game.editor.panels.sidebar import Sidebar
from racer.game.editor.panels.toolbars import PickedItem, Toolbars
from racer.game.editor.saving.save_flow import SaveFlow
from racer.game.editor.saving.source_file import SourceFile
from racer.game.editor.shortcuts import NUDGES
from racer.game.editor.view.map import MapView

ZOOM_STEP = 1.2
MAX_NOTCHES = 10
CLOSE_ZOOM = 3.0
"""Minimum zoom when the view jumps to a problem, in panel units per metre."""


class EditorController:
    """Owns the state, panels and map of one open level, and routes input to them.

    `leave` is called to close the editor once the work is saved or discarded. `choose` is called to open
    the level picker.
    """

    def __init__(
        self,
        app: App,
        data: Data,
        source_file: SourceFile,
        leave: Callable[[], object],
        choose: Callable[[], object],
    ) -> None:
        self._app = app
        self._leave = leave
        self._choose = choose
        self.state = EditorState(data)
        self.save_flow = SaveFlow(app, self.state.draft, source_file)
        self.mouse_tool = MouseTool(self.state)
        self.sidebar = Sidebar(self.state)
        self.toolbars = Toolbars(app, self.state, self.save_flow, self.sidebar)
        self.map_view = MapView(app.display, self.state)
        self.mouse: Point | None = None
        """The mouse position in pixels, or None if the mouse is not over the map."""
        self._pixel: Point = (0.0, 0.0)
        self.state.view.size = app.display.begin().size
        self._fit()

    @property
    def busy(self) -> bool:
        """Whether a handle or a slider is being dragged."""
        return self.state.dragging or self.sidebar.sliding

    def end_drag(self) -> None:
        """End any drag of a handle or a slider.

        Call this when the release of the mouse button may never be reported.
        """
        self.mouse_tool.end_drag()
        self.sidebar.release()

    def act(self, action: str) -> None:
        """Run the action of a key or a button: a name and an optional argument, such as "tool road"."""
        state = self.state
        save_flow = self.save_flow
        name, _, argument = action.partition(" ")
        self.end_drag()
        handlers: dict[str, Callable[[], object]] = {
            "drive": lambda: self._drive(from_selection=False),
            "drive_here": lambda: self._drive(from_selection=True),
            "save": save_flow.save,
            "save_copy": save_flow.save_copy,
            "open": self._choose,
            "undo": self._undo,
            "redo": state.draft.redo,
            "delete": self._delete,
            "next": lambda: self._select_next_point(-1 if argument else 1),
            "fit": self._fit,
            "look": self._toggle_preview,
            "help": self._toggle_help,
            "back": self._back,
            "tool": lambda: state.set_tool(argument),
            "prop": lambda: setattr(state, "prop", argument),
            "problem": lambda: self._show_problem(int(argument)),
            "nudge": lambda: self._nudge(*NUDGES[argument]),
            "panel": lambda: self.sidebar.handle_action(argument),
            "zoom": lambda: self._zoom(int(argument)),
        }
        handlers[name]()

    def point(self, event: pygame.event.Event) -> None:
        """Handle a mouse event."""
        toolbars = self.toolbars
        sidebar = self.sidebar
        if event.type != pygame.MOUSEWHEEL:
            self._pixel = self._app.display.to_pixels(event.pos)
        pixel = self._pixel
        if sidebar.sliding:
            hit = PickedItem("side", "", toolbars.on_card("side", pixel))
        elif self.mouse_tool.pressed:
            hit = PickedItem("", "", pixel)
        else:
            hit = toolbars.under(pixel)
        card, action, at = hit
        self.mouse = None if card else pixel
        toolbars.hovered = action
        if event.type == pygame.MOUSEMOTION:
            self.mouse_tool.move(pixel)
            sidebar.point(at if card == "side" else (-1, -1), click=False)
        elif event.type == pygame.MOUSEBUTTONUP:
            sidebar.release()
            self.mouse_tool.release(event.button)
        elif event.type == pygame.MOUSEWHEEL:
            notches = clamp(getattr(event, "precise_y", event.y), -MAX_NOTCHES, MAX_NOTCHES)
            if not card:
                self.state.view.zoom_by(ZOOM_STEP**notches, pixel)
            elif card == "side" and event.y and not sidebar.typing:
                sidebar.handle_action("right" if event.y > 0 else "left")
        elif event.button in (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT):
            self._press(event.button, card, action, at)

    def _press(self, button: int, card: str, action: str, at: Point) -> None:
        was_typing = self.sidebar.typing is not None
        self.sidebar.end_typing(keep=True)
        if self.toolbars.help_open:
            self.toolbars.help_open = False
        elif not card and not was_typing:
            self.mouse_tool.press(self._pixel, button)
        elif button == pygame.BUTTON_LEFT and card == "side":
            self.sidebar.point(at, click=True)
        elif button == pygame.BUTTON_LEFT and action:
            self.act(action)

    def _undo(self) -> None:
        """Cancel any barrier or joker (compulsory detour) still being placed, or else undo the last edit."""
        if self.state.pending:
            self.state.pending = []
        else:
            self.state.draft.undo()

    def _toggle_preview(self) -> None:
        self.map_view.baked = not self.map_view.baked

    def _toggle_help(self) -> None:
        self.toolbars.help_open = not self.toolbars.help_open

    def _zoom(self, steps: int) -> None:
        self.state.view.zoom_by(ZOOM_STEP**steps, self.mouse or self.toolbars.room.center)

    def _delete(self) -> None:
        draft = self.state.draft
        if draft.selected:
            self.state.apply(add_move_delete.delete(draft.data, draft.selected))

    def _fit(self) -> None:
        self.state.view.fit(self.state.geometry.bounds(), self.toolbars.room)

    def _back(self) -> None:
        state = self.state
        if self.toolbars.help_open:
            self.toolbars.help_open = False
        elif state.pending or state.draft.selected:
            state.pending = []
            state.draft.selected = ()
        else:
            self.save_flow.confirm_close(self._leave)

    def _select_next_point(self, step: int) -> None:
        """Move the selection `step` points along the road or barrier that has the selected point.

        If no such point is selected, select the main road's first point.
        """
        state = self.state
        path = self.state.draft.selected
        if "points" in path:
            line = path[:-1]
            index = int(path[-1]) + step
        else:
            line = POINTS
            index = 0
        if points := get(state.draft.data, line):
            state.draft.selected = (*line, index % len(points))
            at = state.geometry.handle_position(state.draft.selected)
            room = self.toolbars.room
            if at and not room.collidepoint(state.view.pixel(at)):
                state.view.pan_to(at, room.center)

    def _nudge(self, east: float, north: float) -> None:
        state = self.state
        path = self.state.draft.selected
        if at := state.geometry.handle_position(path):
            state.draft.change(add_move_delete.move(state.geometry, path, at, (at[0] + east, at[1] + north)))

    def _show_problem(self, index: int) -> None:
        state = self.state
        if index >= len(state.problems):
            return
        problem = state.problems[index]
        if problem.at:
            state.draft.selected = problem.path
            state.view.zoom = max(state.view.zoom, CLOSE_ZOOM)
            state.view.pan_to(problem.at, self.toolbars.room.center)

    def _drive(self, from_selection: bool) -> None:
        app = self._app
        state = self.state
        if state.problems and state.problems[0].fatal:
            app.toasts.say(f"It cannot be driven yet. {state.problems[0].message}", warning=True)
            self._show_problem(0)
            return
        self.save_flow.autosave()
        road = state.geometry.road
        at = state.geometry.handle_position(state.draft.selected)
        from_m = None
        if from_selection and road and at:
            from_m = clamp(locate_on_road(road, at).s, 0, road.length)
        level = load_level(state.draft.data, self.save_flow.source_file.path)
        app.open(EditorTestDrive(app, level, from_m))

"""The editor's controller, which maps keys, buttons and the mouse to edits of one open level."""

from collections.abc import Callable

import pygame

from racer.api import Point, clamp
from racer.game.app import App
from racer.game.editor.drive_draft import EditorTestDrive
from racer.game.editor.model import add_move_delete
from racer.game.editor.model.editor_state import EditorState
from racer.game.editor.model.geometry import along
from racer.game.editor.model.level_data import POINTS, Data, get
from racer.game.editor.model.validation import load_level
from racer.game.editor.mouse import MouseTool
from racer.game.editor.panels.sidebar import Sidebar
from racer.game.editor.panels.toolbars import Toolbars
from racer.game.editor.saving.save_flow import SaveFlow
from racer.game.editor.saving.source_file import SourceFile
from racer.game.editor.shortcuts import NUDGES
from racer.game.editor.view.map import MapView

ZOOM_STEP = 1.2
MAX_NOTCHES = 10
CLOSE_ZOOM = 3.0
"""A problem is shown at least this close."""


class EditorController:
    """Owns the state, panels and map of one open level, and routes input to them.

    `leave` is called once the work is saved or discarded, and `choose` offers another level.
    """

    def __init__(
        self,
        app: App,
        data: Data,
        source_file: SourceFile,
        leave: Callable[[], object],
        choose: Callable[[], object],
    ) -> None:
        self._app, self._leave, self._choose = app, leave, choose
        self.state = state = EditorState(data)
        self.save_flow, self.mouse_tool, self.sidebar = (
            SaveFlow(app, state.draft, source_file),
            MouseTool(state),
            Sidebar(state),
        )
        self.toolbars, self.map_view = (
            Toolbars(app, state, self.save_flow, self.sidebar),
            MapView(app.display, state),
        )
        self.mouse: Point | None = None
        """The cursor's pixel, if it is over the map."""
        self._pixel: Point = (0.0, 0.0)
        state.view.size = app.display.begin().size
        self._fit()

    @property
    def busy(self) -> bool:
        """Whether a handle or a slider is being dragged."""
        return self.state.dragging or self.sidebar.sliding

    def end_drag(self) -> None:
        """End any drag, since the release may never be seen."""
        self.mouse_tool.end_drag()
        self.sidebar.release()

    def act(self, action: str) -> None:
        """Run the action of a key or a button."""
        state, save_flow, (name, _, argument) = self.state, self.save_flow, action.partition(" ")
        self.end_drag()
        acts: dict[str, Callable[[], object]] = {
            "drive": lambda: self._drive(from_selection=False),
            "drive_here": lambda: self._drive(from_selection=True),
            "save": save_flow.save,
            "save_copy": save_flow.save_copy,
            "open": self._choose,
            "undo": lambda: state.set_tool(state.tool) if state.pending else state.draft.undo(),
            "redo": state.draft.redo,
            "delete": self._delete,
            "next": lambda: self._next(-1 if argument else 1),
            "fit": self._fit,
            "look": lambda: setattr(self.map_view, "baked", not self.map_view.baked),
            "help": lambda: setattr(self.toolbars, "help_open", not self.toolbars.help_open),
            "back": self._back,
            "tool": lambda: state.set_tool(argument),
            "prop": lambda: setattr(state, "prop", argument),
            "problem": lambda: self._show_problem(int(argument)),
            "nudge": lambda: self._nudge(*NUDGES[argument]),
            "panel": lambda: self.sidebar.handle_action(argument),
            "zoom": lambda: state.view.zoom_by(
                ZOOM_STEP ** int(argument), self.mouse or self.toolbars.room.center
            ),
        }
        acts[name]()

    def point(self, event: pygame.event.Event) -> None:
        """Handle a mouse event."""
        toolbars, sidebar = self.toolbars, self.sidebar
        if event.type != pygame.MOUSEWHEEL:
            self._pixel = self._app.display.to_pixels(event.pos)
        pixel = self._pixel
        card, action, at = ("", "", pixel) if self.mouse_tool.pressed else toolbars.under(pixel)
        if sidebar.sliding:
            card, action, at = "side", "", toolbars.on_card("side", pixel)
        self.mouse, toolbars.hovered = None if card else pixel, action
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
            state.pending, state.draft.selected = [], ()
        else:
            self.save_flow.confirm_close(self._leave)

    def _next(self, step: int) -> None:
        state, path = self.state, self.state.draft.selected
        line, index = (path[:-1], int(path[-1]) + step) if "points" in path else (POINTS, 0)
        if points := get(state.draft.data, line):
            state.draft.selected = (*line, index % len(points))
            at, room = state.geometry.handle_position(state.draft.selected), self.toolbars.room
            if at and not room.collidepoint(state.view.pixel(at)):
                state.view.pan_to(at, room.center)

    def _nudge(self, east: float, north: float) -> None:
        state, path = self.state, self.state.draft.selected
        if at := state.geometry.handle_position(path):
            state.draft.change(add_move_delete.move(state.geometry, path, at, (at[0] + east, at[1] + north)))

    def _show_problem(self, index: int) -> None:
        state = self.state
        for problem in state.problems[index : index + 1]:
            if problem.at:
                state.draft.selected, state.view.zoom = problem.path, max(state.view.zoom, CLOSE_ZOOM)
                state.view.pan_to(problem.at, self.toolbars.room.center)

    def _drive(self, from_selection: bool) -> None:
        app, state = self._app, self.state
        if state.problems and state.problems[0].fatal:
            app.toasts.say(f"It cannot be driven yet. {state.problems[0].message}", warning=True)
            self._show_problem(0)
            return
        self.save_flow.autosave()
        road, at = state.geometry.road, state.geometry.handle_position(state.draft.selected)
        from_m = clamp(along(road, at)[0], 0, road.length) if from_selection and road and at else None
        app.open(EditorTestDrive(app, load_level(state.draft.data, self.save_flow.source_file.path), from_m))

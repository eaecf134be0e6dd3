"""One open level, and what each key and button does to it."""

from collections.abc import Callable

import pygame

from racer.api import Point, clamp
from racer.game.app import App
from racer.game.editor.drive_draft import EditorTestDrive
from racer.game.editor.keys import NUDGES
from racer.game.editor.model import edits
from racer.game.editor.model.draft import POINTS, Data, get
from racer.game.editor.model.geometry import along
from racer.game.editor.model.state import EditorState
from racer.game.editor.model.validation import build
from racer.game.editor.mouse import MouseTool
from racer.game.editor.panels.sidebar import Sidebar
from racer.game.editor.panels.toolbars import Toolbars
from racer.game.editor.saving.save_flow import SaveFlow
from racer.game.editor.saving.source_file import SourceFile
from racer.game.editor.view.map import MapView

ZOOM_STEP = 1.2
MAX_NOTCHES = 10
CLOSE_ZOOM = 3.0
"""A problem is shown at least this close."""


class EditorController:
    """`leave` is called once the work is safe, and `choose` offers another level."""

    def __init__(
        self,
        app: App,
        data: Data,
        origin: SourceFile,
        leave: Callable[[], object],
        choose: Callable[[], object],
    ) -> None:
        self._app, self._leave, self._choose = app, leave, choose
        self.desk = desk = EditorState(data)
        self.keeper, self.pointer, self.side = (
            SaveFlow(app, desk.draft, origin),
            MouseTool(desk),
            Sidebar(desk),
        )
        self.chrome, self.scene = Toolbars(app, desk, self.keeper, self.side), MapView(app.display, desk)
        self.mouse: Point | None = None
        """Where it is, if that is on the map."""
        self._pixel: Point = (0.0, 0.0)
        desk.view.size = app.display.begin().size
        self._fit()

    @property
    def busy(self) -> bool:
        """A handle or a slider is being dragged."""
        return self.desk.dragging or self.side.sliding

    def let_go(self) -> None:
        """End any drag, since the release may never be seen."""
        self.pointer.let_go()
        self.side.release()

    def act(self, action: str) -> None:
        """Do what a key or a button stands for."""
        desk, keeper, (name, _, argument) = self.desk, self.keeper, action.partition(" ")
        self.let_go()
        acts: dict[str, Callable[[], object]] = {
            "drive": lambda: self._drive(from_selection=False),
            "drive_here": lambda: self._drive(from_selection=True),
            "save": keeper.save,
            "save_copy": keeper.save_copy,
            "open": self._choose,
            "undo": lambda: desk.take(desk.tool) if desk.pending else desk.draft.undo(),
            "redo": desk.draft.redo,
            "delete": self._delete,
            "next": lambda: self._next(-1 if argument else 1),
            "fit": self._fit,
            "look": lambda: setattr(self.scene, "baked", not self.scene.baked),
            "help": lambda: setattr(self.chrome, "help_open", not self.chrome.help_open),
            "back": self._back,
            "tool": lambda: desk.take(argument),
            "prop": lambda: setattr(desk, "prop", argument),
            "problem": lambda: self._show_problem(int(argument)),
            "nudge": lambda: self._nudge(*NUDGES[argument]),
            "panel": lambda: self.side.handle_action(argument),
            "zoom": lambda: desk.view.magnify(
                ZOOM_STEP ** int(argument), self.mouse or self.chrome.room.center
            ),
        }
        acts[name]()

    def point(self, event: pygame.event.Event) -> None:
        """Take an event of the mouse."""
        chrome, side = self.chrome, self.side
        if event.type != pygame.MOUSEWHEEL:
            self._pixel = self._app.display.to_pixels(event.pos)
        pixel = self._pixel
        card, action, at = ("", "", pixel) if self.pointer.pressed else chrome.under(pixel)
        if side.sliding:
            card, action, at = "side", "", chrome.on_card("side", pixel)
        self.mouse, chrome.hovered = None if card else pixel, action
        if event.type == pygame.MOUSEMOTION:
            self.pointer.move(pixel)
            side.point(at if card == "side" else (-1, -1), click=False)
        elif event.type == pygame.MOUSEBUTTONUP:
            side.release()
            self.pointer.release(event.button)
        elif event.type == pygame.MOUSEWHEEL:
            notches = clamp(getattr(event, "precise_y", event.y), -MAX_NOTCHES, MAX_NOTCHES)
            if not card:
                self.desk.view.magnify(ZOOM_STEP**notches, pixel)
            elif card == "side" and event.y and not side.typing:
                side.handle_action("right" if event.y > 0 else "left")
        elif event.button in (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT):
            self._press(event.button, card, action, at)

    def _press(self, button: int, card: str, action: str, at: Point) -> None:
        was_typing = self.side.typing is not None
        self.side.end_typing(keep=True)
        if self.chrome.help_open:
            self.chrome.help_open = False
        elif not card and not was_typing:
            self.pointer.press(self._pixel, button)
        elif button == pygame.BUTTON_LEFT and card == "side":
            self.side.point(at, click=True)
        elif button == pygame.BUTTON_LEFT and action:
            self.act(action)

    def _delete(self) -> None:
        draft = self.desk.draft
        if draft.selected:
            self.desk.apply(edits.delete(draft.data, draft.selected))

    def _fit(self) -> None:
        self.desk.view.fit(self.desk.sketch.bounds(), self.chrome.room)

    def _back(self) -> None:
        desk = self.desk
        if self.chrome.help_open:
            self.chrome.help_open = False
        elif desk.pending or desk.draft.selected:
            desk.pending, desk.draft.selected = [], ()
        else:
            self.keeper.settle(self._leave)

    def _next(self, step: int) -> None:
        desk, path = self.desk, self.desk.draft.selected
        line, index = (path[:-1], int(path[-1]) + step) if "points" in path else (POINTS, 0)
        if points := get(desk.draft.data, line):
            desk.draft.selected = (*line, index % len(points))
            at, room = desk.sketch.place(desk.draft.selected), self.chrome.room
            if at and not room.collidepoint(desk.view.pixel(at)):
                desk.view.hold(at, room.center)

    def _nudge(self, east: float, north: float) -> None:
        desk, path = self.desk, self.desk.draft.selected
        if at := desk.sketch.place(path):
            desk.draft.change(edits.move(desk.sketch, path, at, (at[0] + east, at[1] + north)))

    def _show_problem(self, index: int) -> None:
        desk = self.desk
        for problem in desk.problems[index : index + 1]:
            if problem.at:
                desk.draft.selected, desk.view.zoom = problem.path, max(desk.view.zoom, CLOSE_ZOOM)
                desk.view.hold(problem.at, self.chrome.room.center)

    def _drive(self, from_selection: bool) -> None:
        app, desk = self._app, self.desk
        if desk.problems and desk.problems[0].fatal:
            app.toasts.say(f"It cannot be driven yet. {desk.problems[0].words}", warning=True)
            self._show_problem(0)
            return
        self.keeper.autosave()
        road, at = desk.sketch.road, desk.sketch.place(desk.draft.selected)
        from_m = clamp(along(road, at)[0], 0, road.length) if from_selection and road and at else None
        app.open(EditorTestDrive(app, build(desk.draft.data, self.keeper.origin.path), from_m))

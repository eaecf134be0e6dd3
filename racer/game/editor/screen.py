"""The editor as one of the game's screens."""

from collections.abc import Callable
from pathlib import Path

import pygame

from racer.files.errors import InputError
from racer.game.app import App, Screen
from racer.game.editor.controller import EditorController
from racer.game.editor.model.level_data import Data, blank
from racer.game.editor.open_page import OpenLevelPage
from racer.game.editor.saving.autosave import RecoveredDraft, delete_autosave
from racer.game.editor.saving.save_flow import offer_recovery
from racer.game.editor.saving.source_file import SourceFile, open_level
from racer.game.editor.shortcuts import NUDGES, PANS, action_of
from racer.game.input.presses import Press

PAN_PER_S = 700
"""Speed of panning with the keyboard, in panel units per second."""
IGNORE_INPUT_S = 0.35
"""Time for which clicks are ignored after a page closes, in seconds.

Otherwise, the second half of a double click on that page would add a point to the map.
"""
_MOUSE_EVENTS = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL)
_COMMAND_KEYS = frozenset(("lctrl", "rctrl", "lgui", "rgui"))


class EditorScreen(Screen):
    """The editor's screen, which passes events to the controller of the open level.

    With no `path`, the level picker opens first. A file that cannot be read raises `InputError`.
    """

    def __init__(self, app: App, path: Path | None) -> None:
        super().__init__(app)
        self.controller: EditorController | None = None
        self._entered = False
        self._ctrl = False
        self._ignore_input_s = 0.0
        self._motion: pygame.event.Event | None = None
        if path:
            self._open(path)

    def _open(self, path: Path | None) -> None:
        if path:
            data, source_file = open_level(path, self.app.catalog)
            self._begin(data, source_file)
        else:
            self._begin(blank(), SourceFile())

    def _begin(self, data: Data, source_file: SourceFile) -> EditorController:
        controller = EditorController(self.app, data, source_file, self.app.close, self._open_picker)
        if self.controller:
            self.controller.map_view.preview.close()
        self.controller = controller
        self.has_backdrop = True
        return controller

    def _open_picker(self) -> None:
        self.app.open(OpenLevelPage(self.app, self._on_level_picked, self._on_picker_cancelled))

    def _on_level_picked(self, path: Path | None) -> None:
        if self.controller:
            self.controller.save_flow.confirm_close(lambda: self._open(path))
        else:
            self._open(path)

    def _on_picker_cancelled(self) -> None:
        if self.controller is None:
            self.app.close()

    def _recover(self, recovered: RecoveredDraft) -> None:
        controller = self._begin(recovered.data, recovered.source_file)
        controller.state.draft.saved = None
        if controller.save_flow.autosave():
            delete_autosave(recovered.file)
        self.app.close(keep=self.app.screens.index(self) + 1)

    def enter(self) -> None:
        self.app.display.set_title("Editor")
        self._ignore_input_s = IGNORE_INPUT_S
        if not self._entered:
            self._entered = True
            if self.controller is None:
                self._open_picker()
            path = self.controller.save_flow.source_file.path if self.controller else None
            offer_recovery(self.app, path, self._recover)

    def leave(self) -> None:
        """Autosave any unsaved work as the editor closes, unless the user was already asked about it.

        The editor closes without asking after Ctrl+C or a crash.
        """
        if controller := self.controller:
            self._end_typing()
            if controller.save_flow.autosave() and controller.state.draft.unsaved:
                self.app.report("your unsaved level is kept, and the editor will offer it when it next opens")
            controller.map_view.preview.close()

    def has_unsaved_work(self) -> bool:
        self._end_typing()
        return self.controller is not None and self.controller.state.draft.unsaved

    def ask_to_leave(self, then: Callable[[], object]) -> None:
        assert self.controller is not None
        self.controller.end_drag()
        self.controller.save_flow.confirm_close(then)

    def interrupt(self) -> None:
        if self.controller:
            self.controller.end_drag()

    @property
    def takes_every_key(self) -> bool:
        return self.controller is not None and self.controller.sidebar.typing is not None

    def _try(self, act: Callable[[], object]) -> None:
        """Run an edit. If the edit raises `InputError`, show the message as a toast."""
        try:
            act()
        except InputError as error:
            text = str(error)
            self.app.toasts.say(text[:1].upper() + text[1:], warning=True)

    def _end_typing(self, keep: bool = True) -> None:
        if controller := self.controller:
            self._try(lambda: controller.sidebar.end_typing(keep))

    def _follow_mouse(self) -> None:
        """Handle only the latest mouse move, since a mouse can report a thousand moves a second."""
        motion = self._motion
        controller = self.controller
        if motion and controller:
            self._motion = None
            self._try(lambda: controller.point(motion))

    def handle(self, event: pygame.event.Event) -> None:
        if not (controller := self.controller):
            return
        if event.type == pygame.MOUSEMOTION:
            self._motion = event
            return
        self._follow_mouse()
        if event.type == pygame.KEYDOWN:
            self._ctrl = bool(getattr(event, "mod", 0) & (pygame.KMOD_CTRL | pygame.KMOD_GUI))
        elif event.type == pygame.TEXTINPUT:
            controller.sidebar.type(event.text)
        elif event.type == pygame.WINDOWLEAVE:
            controller.mouse = None
        elif event.type in _MOUSE_EVENTS:
            ignored = event.type == pygame.MOUSEBUTTONDOWN and self._ignore_input_s > 0
            if not ignored:
                self._try(lambda: controller.point(event))

    def handle_press(self, press: Press) -> None:
        if not (controller := self.controller):
            return
        # W, A, S and D repeat as the arrows do, but a held Ctrl+S must save only once.
        if press.repeat and press.control not in NUDGES:
            return
        if press.pad is None:
            action = action_of(press, self._ctrl)
        else:
            action = {"back": "back", "enter": "drive"}.get(press.menu_action, "")
        if not controller.sidebar.typing:
            if action:
                self._try(lambda: controller.act(action))
        elif press.control == "backspace":
            controller.sidebar.backspace()
        elif action in ("panel enter", "next", "back", "save"):
            self._end_typing(keep=action != "back")
            if action == "save":
                self._try(controller.save_flow.save)

    def update(self, seconds: float) -> None:
        if not (controller := self.controller):
            return
        self._follow_mouse()
        self._ignore_input_s -= min(seconds, 0.1)
        view = controller.state.view
        keys = self.app.input.keys
        if not (self.takes_every_key or self._ctrl or keys & _COMMAND_KEYS):
            step = PAN_PER_S * min(seconds, 0.1) / view.zoom
            for key in keys & PANS.keys():
                east, north = PANS[key]
                view.pan_to((view.x + east * step, view.y + north * step), view.pixel((view.x, view.y)))
        self.update_behind(seconds)

    def update_behind(self, seconds: float) -> None:
        if controller := self.controller:
            state = controller.state
            save_flow = controller.save_flow
            save_flow.update(seconds, controller.busy)
            if controller.map_view.baked:
                controller.map_view.preview.update(
                    seconds, state.draft.data, save_flow.source_file.path, state.view, controller.busy
                )

    def draw_behind(self) -> None:
        if controller := self.controller:
            controller.state.view.size = self.app.display.begin().size
            controller.map_view.draw(controller.mouse)

    def draw(self) -> None:
        self.draw_behind()
        if self.controller:
            self.controller.toolbars.draw()

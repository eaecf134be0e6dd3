"""The editor as one of the game's screens."""

from collections.abc import Callable
from pathlib import Path

import pygame

from racer.files.errors import InputError
from racer.game.app import App, Screen
from racer.game.editor.controller import EditorController
from racer.game.editor.keys import ACTIONS, NUDGES, PANS
from racer.game.editor.model.draft import Data, blank
from racer.game.editor.open_page import OpenLevelPage
from racer.game.editor.saving.autosave import RecoveredDraft, forget
from racer.game.editor.saving.save_flow import offer_recovery
from racer.game.editor.saving.source_file import SourceFile, open_level
from racer.game.input.presses import Press

PAN_PER_S = 700
"""Panel units."""
IGNORE_INPUT_S = 0.35
"""The map ignores clicks this long after a page closes, or a double click there would add a point here."""
_MOUSE_EVENTS = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL)
_COMMAND_KEYS = frozenset(("lctrl", "rctrl", "lgui", "rgui"))


class EditorScreen(Screen):
    """With no `path` it first offers a new level or any other. A file that cannot be read raises."""

    def __init__(self, app: App, path: Path | None) -> None:
        super().__init__(app)
        self.session: EditorController | None = None
        self._greeted = self._ctrl = False
        self._deaf_s = 0.0
        self._motion: pygame.event.Event | None = None
        if path:
            self._open(path)

    def _open(self, path: Path | None) -> None:
        self._begin(*(open_level(path, self.app.catalog) if path else (blank(), SourceFile())))

    def _begin(self, data: Data, origin: SourceFile) -> EditorController:
        session = EditorController(self.app, data, origin, self.app.close, self._choose)
        if self.session:
            self.session.scene.scenic.close()
        self.session, self.has_backdrop = session, True
        return session

    def _choose(self) -> None:
        self.app.open(OpenLevelPage(self.app, self._chose, self._chose_none))

    def _chose(self, path: Path | None) -> None:
        if self.session:
            self.session.keeper.settle(lambda: self._open(path))
        else:
            self._open(path)

    def _chose_none(self) -> None:
        if self.session is None:
            self.app.close()

    def _recover(self, leftover: RecoveredDraft) -> None:
        session = self._begin(leftover.data, leftover.origin)
        session.desk.draft.saved = None
        if session.keeper.autosave():
            forget(leftover.file)
        self.app.close(keep=self.app.screens.index(self) + 1)

    def enter(self) -> None:
        self.app.display.name("Editor")
        self._deaf_s = IGNORE_INPUT_S
        if not self._greeted:
            self._greeted = True
            if self.session is None:
                self._choose()
            offer_recovery(self.app, self.session.keeper.origin.path if self.session else None, self._recover)

    def leave(self) -> None:
        """Work that is still unsaved here was never asked about, as after Ctrl+C or a crash."""
        if session := self.session:
            self._end_typing()
            if session.keeper.autosave() and session.desk.draft.unsaved:
                self.app.report("your unsaved level is kept, and the editor will offer it when it next opens")
            session.scene.scenic.close()

    def holds_work(self) -> bool:
        self._end_typing()
        return self.session is not None and self.session.desk.draft.unsaved

    def ask_to_leave(self, then: Callable[[], object]) -> None:
        assert self.session is not None
        self.session.let_go()
        self.session.keeper.settle(then)

    def interrupt(self) -> None:
        if self.session:
            self.session.let_go()

    @property
    def takes_every_key(self) -> bool:
        return self.session is not None and self.session.side.typing is not None

    def _try(self, act: Callable[[], object]) -> None:
        """An edit that is refused is only worth a word in the window."""
        try:
            act()
        except InputError as error:
            words = str(error)
            self.app.toasts.say(words[:1].upper() + words[1:], warning=True)

    def _end_typing(self, keep: bool = True) -> None:
        if session := self.session:
            self._try(lambda: session.side.end_typing(keep))

    def _follow_mouse(self) -> None:
        """A mouse can report a thousand moves a second, and only the last before anything else matters."""
        if (motion := self._motion) and (session := self.session):
            self._motion = None
            self._try(lambda: session.point(motion))

    def handle(self, event: pygame.event.Event) -> None:
        if not (session := self.session):
            return
        if event.type == pygame.MOUSEMOTION:
            self._motion = event
            return
        self._follow_mouse()
        if event.type == pygame.KEYDOWN:
            self._ctrl = bool(getattr(event, "mod", 0) & (pygame.KMOD_CTRL | pygame.KMOD_GUI))
        elif event.type == pygame.TEXTINPUT:
            session.side.type(event.text)
        elif event.type == pygame.WINDOWLEAVE:
            session.mouse = None
        elif event.type in _MOUSE_EVENTS and not (event.type == pygame.MOUSEBUTTONDOWN and self._deaf_s > 0):
            self._try(lambda: session.point(event))

    def handle_press(self, press: Press) -> None:
        # W, A, S and D repeat as the arrows do, but a held Ctrl+S must save only once.
        if not (session := self.session) or (press.repeat and press.control not in NUDGES):
            return
        if press.pad is None:
            action = ACTIONS.get("ctrl+" * self._ctrl + "shift+" * press.shift + press.control, "")
        else:
            action = {"back": "back", "enter": "drive"}.get(press.word, "")
        if not session.side.typing:
            if action:
                self._try(lambda: session.act(action))
        elif press.control == "backspace":
            session.side.rub_out()
        elif action in ("panel enter", "next", "back", "save"):
            self._end_typing(keep=action != "back")
            if action == "save":
                self._try(session.keeper.save)

    def update(self, seconds: float) -> None:
        if not (session := self.session):
            return
        self._follow_mouse()
        self._deaf_s -= min(seconds, 0.1)
        view, keys = session.desk.view, self.app.input.keys
        if not (self.takes_every_key or self._ctrl or keys & _COMMAND_KEYS):
            step = PAN_PER_S * min(seconds, 0.1) / view.zoom
            for east, north in (PANS[key] for key in keys & PANS.keys()):
                view.hold((view.x + east * step, view.y + north * step), view.pixel((view.x, view.y)))
        self.update_behind(seconds)

    def update_behind(self, seconds: float) -> None:
        if session := self.session:
            desk, keeper = session.desk, session.keeper
            keeper.update(seconds, session.busy)
            if session.scene.baked:
                session.scene.scenic.update(
                    seconds, desk.draft.data, keeper.origin.path, desk.view, session.busy
                )

    def draw_behind(self) -> None:
        if session := self.session:
            session.desk.view.size = self.app.display.begin().size
            session.scene.draw(session.mouse)

    def draw(self) -> None:
        self.draw_behind()
        if self.session:
            self.session.chrome.draw()

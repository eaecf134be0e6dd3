"""Passes the player's clicks, wheel turns and typing to overlays."""

from collections.abc import Callable
from functools import partial

import pygame

from racer.api import Frame, Point
from racer.files.errors import printable
from racer.game.hud.overlays.overlay_host import Overlays, OverlayState
from racer.game.hud.panel_set import PanelSet
from racer.game.input.presses import Press

_EDITING_KEYS = {
    "return": "enter",
    "kp_enter": "enter",
    "backspace": "backspace",
    "up": "up",
    "down": "down",
}
_PAD_ACTIONS = ("enter", "up", "down")


class OverlayInput:
    """The input of one HUD's overlays. `frame` returns the frame that the HUD shows."""

    def __init__(self, overlays: Overlays, panels: PanelSet, frame: Callable[[], Frame]) -> None:
        self._overlays = overlays
        self._panels = panels
        self._frame = frame
        self._pointer: Point = (-1, -1)
        self._has_text_input = False

    @property
    def _typist(self) -> OverlayState | None:
        """The overlay that the player is typing into, if any."""
        shown = (state for state in self._overlays.slots if state.box and not state.failed)
        return next((state for state in shown if state.overlay.takes_keys), None)

    @property
    def is_typing(self) -> bool:
        """Whether an overlay has the keyboard, so that no key may drive or act as a shortcut."""
        return self._typist is not None

    def _send(self, state: OverlayState, call: Callable[[], object]) -> bool:
        used = self._overlays.send_input(state, self._frame(), call)
        self._panels.needs_text = True
        self._match_text_input()
        return used

    def _match_text_input(self) -> None:
        """Have the system send text events only while an overlay has the keyboard."""
        if self.is_typing and not self._has_text_input:
            pygame.key.start_text_input()
        elif self._has_text_input and not self.is_typing:
            pygame.key.stop_text_input()
        self._has_text_input = self.is_typing

    def _send_key(self, key: str) -> None:
        if state := self._typist:
            self._send(state, lambda: state.overlay.on_key(key))

    def stop_typing(self) -> None:
        """Take the keyboard back from any overlay that has it."""
        if state := self._typist:
            self._send_key("escape")
            state.overlay.takes_keys = False
        self._match_text_input()

    def choose_next(self) -> None:
        """Open a panel's list of channels. If one is open, close it and open the next panel's, if any."""
        shown = [state for state in reversed(self._overlays.slots) if state.box]
        first = next((number + 1 for number, state in enumerate(shown) if state is self._typist), 0)
        self.stop_typing()
        for state in shown[first:]:
            if self._send(state, partial(_offer_choice, state)):
                return

    def handle_press(self, press: Press) -> bool:
        """Pass a press to the overlay that has the keyboard, and return whether there is one."""
        if not self.is_typing:
            self._match_text_input()
            return False
        if press.menu_action == "back":
            self.stop_typing()
        elif press.pad is None and press.control in _EDITING_KEYS:
            self._send_key(_EDITING_KEYS[press.control])
        elif press.pad is not None and press.menu_action in _PAD_ACTIONS:
            self._send_key(press.menu_action)
        return True

    def handle(self, event: pygame.event.Event) -> bool:
        """Pass a mouse or text event to the overlay that it is meant for, and return whether it was used."""
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self._pointer = self._panels.display.to_pixels(event.pos)
        if event.type == pygame.TEXTINPUT and self.is_typing:
            for character in printable(event.text):
                self._send_key(character)
            return True
        if event.type not in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL):
            return False
        state, at = self.pointed_at()
        if event.type == pygame.MOUSEWHEEL:
            return state is not None and self._send(state, lambda: state.overlay.on_wheel(at, event.y))
        is_left = event.button == pygame.BUTTON_LEFT
        if event.button == pygame.BUTTON_RIGHT or (is_left and state is not self._typist):
            self.stop_typing()
        return is_left and state is not None and self._send(state, lambda: state.overlay.on_click(at))

    def pointed_at(self) -> tuple[OverlayState | None, Point]:
        """Return the overlay under the pointer, if any, and the pointer's place in its panel units."""
        x, y = self._pointer
        for state in reversed(self._overlays.slots):
            if state.box and state.panel and state.box.collidepoint(x, y):
                scale = state.panel.scale
                return state, ((x - state.box.left) / scale, (y - state.box.top) / scale)
        return None, (x, y)

    def show_channel(self, name: str) -> None:
        """Offer a channel whose gauge was clicked to each overlay, and turn on those that take it."""
        for state in self._overlays.slots:
            applies = self._overlays.applies(state, self._frame())
            if applies and self._send(state, partial(_offer_channel, state, name)):
                self._overlays.switch(state, True)


def _offer_choice(state: OverlayState) -> bool:
    return state.overlay.on_choose()


def _offer_channel(state: OverlayState, name: str) -> bool:
    return state.overlay.on_channel(name)

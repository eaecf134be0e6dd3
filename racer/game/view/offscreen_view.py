"""The game's view of a race as an array of pixels, for programs that have no window."""

import os
import sys
from functools import cache

import numpy as np
import pygame
from numpy.typing import NDArray

from racer.api import RaceEvent
from racer.game.gfx.display import MIN_WINDOW_SIZE, Display, has_display
from racer.game.hud.car_hud import Hud
from racer.game.hud.overlays.overlay_host import Overlays
from racer.game.preferences.settings import Settings
from racer.game.view.player_view import PlayerView
from racer.game.view.split_screen import SharedGround, SplitScreen
from racer.race.race import Race
from racer.session.observer import Observer
from racer.session.race_session import RaceSession

_SETTINGS = Settings(effects="high")
"""Fixed settings, so that a picture depends on neither the player's choices nor the machine's speed."""


@cache
def _hidden_window() -> Display:
    """Return the hidden window that all the views of this process draw in, one after another."""
    # A process has one video driver. If there is a screen, use its driver, so that other windows can open.
    # On Linux with no desktop, even looking for a screen prints an error.
    may_have_screen = (
        sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    )
    if may_have_screen and not pygame.display.get_init() and not has_display():
        pygame.display.quit()
    return Display(MIN_WINDOW_SIZE, visible=False)


def _open_display() -> Display:
    """Return the hidden window, or raise `RuntimeError` if other code has destroyed it."""
    display = _hidden_window()
    try:
        display.begin()
    except RuntimeError as error:
        raise RuntimeError(
            "cannot render after pygame.quit(), which closing another pygame environment may call; "
            "close that one last, or restart Python"
        ) from error
    return display


class OffscreenView(Observer):
    """The player's view of a session, with the racing HUD. It runs no plugin's drawing code.

    A view follows the race forwards, so it must be replaced after a state is loaded. Given the view that it
    replaces as `previous`, it reuses that view's images of the ground.
    """

    def __init__(self, session: RaceSession, previous: "OffscreenView | None" = None) -> None:
        race = session.race
        car = race.player.index
        self._session = session
        display = _open_display()
        self._ground: SharedGround = previous._ground if previous else SharedGround()
        self._source = session.watch()
        self._drawn_at = race.time
        self._image: pygame.Surface | None = None
        """The picture of the latest tick, or None if it has not been drawn."""
        hud = Hud(display, self._source, car, self._source.frame(car), Overlays(race.report))
        view = PlayerView(display, self._source, car, hud)
        self._screen = SplitScreen(display, _SETTINGS, self._ground, self._source, [view])
        session.observers.append(self)

    @property
    def is_attached(self) -> bool:
        """Whether the view still follows its session."""
        return self in self._session.observers

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        """Add the tick's tyre marks and dust."""
        self._image = None
        if poses := self._session.sample:
            self._screen.follow(poses, race.time)

    def pixels(self) -> NDArray[np.uint8]:
        """Return a new array of the latest tick's picture, by row, column and RGB component."""
        if self._image is None:
            time = self._session.race.time
            display = _open_display()
            display.clock_s = time
            self._source.interpolate(1.0)
            self._screen.advance(time - self._drawn_at, _SETTINGS)
            self._screen.draw()
            self._drawn_at = time
            self._image = display.snapshot()
        return np.ascontiguousarray(pygame.surfarray.array3d(self._image).swapaxes(0, 1))

    def detach(self) -> None:
        """Stop following the session, so that its ticks cost no more than they did before."""
        self._session.observers.remove(self)
        self._session.source = None

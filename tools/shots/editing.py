"""The picture of the level editor."""

from racer.game.editor.model.level_data import POINTS
from racer.game.editor.screen import EditorScreen
from tools.shots.headless_game import FRAME_S, HeadlessGame

import pygame  # isort: skip. racer.game sets SDL's environment first.

LEVEL = "thunder_bowl"
POINT = 4
"""Index of the road point that is selected."""


def editor_picture(game: HeadlessGame) -> pygame.Surface:
    """Return a picture of the editor on a shipped level, with a banked road point selected."""
    app = game.app
    screen = EditorScreen(app, game.catalog.levels[LEVEL])
    app.close(keep=1)
    app.open(screen)
    app.close(keep=2)  # The editor may have opened a dialog that offers a recovered draft.
    assert screen.controller is not None
    screen.controller.state.draft.selected = (*POINTS, POINT)
    app.update(FRAME_S)
    while screen.controller.map_view.preview.working:
        app.update(FRAME_S)
    picture = game.picture()
    app.close(keep=1)
    return picture

"""The picture of the level editor."""

from racer.game.editor.model.level_data import POINTS
from racer.game.editor.screen import EditorScreen
from tools.shots.headless_game import FRAME_S, HeadlessGame

import pygame  # isort: skip. racer.game sets SDL's environment first.

LEVEL, POINT = "thunder_bowl", 4


def editor_picture(game: HeadlessGame) -> pygame.Surface:
    """A shipped level with a banked point selected, once its ground has been baked."""
    app = game.app
    screen = EditorScreen(app, game.catalog.levels[LEVEL])
    app.close(keep=1)
    app.open(screen)
    app.close(keep=2)  # It may be offering one of the user's drafts.
    assert screen.controller is not None
    screen.controller.state.draft.selected = (*POINTS, POINT)
    app.update(FRAME_S)
    while screen.controller.map_view.preview.working:
        app.update(FRAME_S)
    picture = game.picture()
    app.close(keep=1)
    return picture

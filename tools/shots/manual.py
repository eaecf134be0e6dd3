"""The manual's pictures of the overlays, the garage, the editor and each part."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from racer.api import Controls, PartSpec
from racer.api.specs import RACE_SLOTS
from racer.catalog.catalog import defaults
from racer.game.hud.workbench.dock import BACKGROUND, COLUMN_WIDTH, GAP
from racer.game.playback.comparison_screen import ComparisonScreen
from racer.game.playback.lap_pair import NamedLap
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.challenges.list_page import ChallengeList
from racer.race.ai.driver import AiDriver
from racer.race.competitor import Competitor
from racer.race.driver_interface import ScriptedDriver
from racer.replay.lap_file import choose_lap
from tools.shots.editing import editor_picture
from tools.shots.headless_game import FRAME_S, HeadlessGame

import pygame  # isort: skip. racer.game sets SDL's environment first.

_HOSTS = {
    "rx_lsd": "rx",
    "generated_engine": "turbo",
    "split_shaft": "rally2",
    "table_engine": "rx",
    "electric_motor": "electric",
    "torque_vectoring": "electric",
    "hybrid_boost": "rally1",
}
"""For each part that is pictured in a car that has it as standard, that car's id."""
_ON_THE_REAR = ("vectoring", "clutch_lsd", "torsen")
_SCENES = {
    "chassis": ("kiln_ridge", 10.2),
    "throttle": ("col_des_aigles", 19.0),
    "vectoring": ("col_des_aigles", 9.0),
}
"""For some slots and parts, the level and the race time in seconds at which their parts are pictured."""
_PEDALS = {"abs": -1.0, "traction_control": 1.0, "hybrid_boost": 1.0, "throttle": 0.4}
"""The pedal position that makes a part work, by part id or slot. A negative value is the brake."""
COMPARED_CORNER = 3
CODE_S = 25.0
LOOP_END_S = 17.7


def _start_race(
    game: HeadlessGame, level: str, car: str, opponents: int = 0, fits: Sequence[str] = ()
) -> RaceScreen:
    """Open a race on autopilot with the engineer's HUD, and return it."""
    screen = game.start_race(level, car, opponents, fits)
    screen.view.hud_style = "engineer"
    return screen


def _slide(game: HeadlessGame, overlays: Sequence[str]) -> RaceScreen:
    """Return a race whose player is sliding out of the first hairpin after a handbrake turn."""
    screen = _start_race(game, defaults().level, defaults().car, 3)
    screen.running.overlays.request(overlays, [], screen.run.hud.readings.frame)
    game.app.draw()
    while screen.player.distance < 316:
        game.app.update(FRAME_S)
    began = screen.race.time
    ai = AiDriver()

    def flick(time: float, competitor: Competitor) -> Controls:
        if time < began + 0.75:
            return Controls(steer=1.0, handbrake=1.0, throttle=0.2)
        return replace(ai.drive(competitor, screen.race), throttle=0.85, brake=0.0)

    screen.run.session.drivers[screen.player.index] = ScriptedDriver(flick)
    game.run_until(screen, began + 1.9)
    return screen


def code_view(game: HeadlessGame) -> pygame.Surface:
    """Return a picture of the autopilot sliding on the throttle, beside its centre differential's code."""
    screen = _start_race(game, defaults().level, defaults().car)
    screen.running.overlays.request(["code", "graphs"], [], screen.run.hud.readings.frame)
    game.app.draw()
    game.run_until(screen, CODE_S)
    return game.picture()


def _loop(game: HeadlessGame) -> pygame.Surface:
    """Return a picture of the first hairpin being looped on the same inputs with an open centre."""
    screen = _start_race(game, defaults().level, defaults().car)
    game.run_until(screen, LOOP_END_S)
    game.tap("K")
    screen.running.tuning.fit("center", "open")
    loop = screen.run.rewind.loop
    while loop and (loop.result is None or len(loop.driven) < 0.95 * len(loop.original.ticks)):
        game.app.update(FRAME_S)
    return game.picture()


def _comparison(game: HeadlessGame) -> pygame.Surface:
    """Return a picture of a lap with the stock centre differential against one with an open centre."""
    laps = []
    for name, fits in (("Stock", []), ("Open centre", ["center=open"])):
        screen = _start_race(game, defaults().level, defaults().car, fits=fits)
        session = screen.run.session
        while len(screen.player.laps) < 2:
            session.step()
        laps.append(NamedLap(name, choose_lap(session.record().replay())))
    comparison = ComparisonScreen(game.app, laps[0], laps[1])
    comparison.go_to_corner(COMPARED_CORNER)
    game.app.open(comparison)
    while game.app.toasts.messages:
        game.app.toasts.update(FRAME_S)
    comparison.playing = True
    game.wait(2, FRAME_S)
    return game.picture()


def _challenge(game: HeadlessGame) -> pygame.Surface:
    """Return a picture of the second challenge, failed in its starting car."""
    app = game.app
    app.close(keep=1)
    page = ChallengeList(app)
    app.open(page)
    play = page.play(page.challenges[1])
    play.watch()
    while not (play.state.attempt and play.state.attempt.done):
        app.update(FRAME_S)
    game.wait(1, FRAME_S)
    return game.picture()


def _part(game: HeadlessGame, spec: PartSpec) -> pygame.Surface:
    """Return a picture of a part's HUD panels, taken as the car pulls out of a corner."""
    position = "rear" if spec.id in _ON_THE_REAR else spec.fits[0]
    car = _HOSTS.get(spec.id, defaults().car)
    if spec.slot == "chassis":
        car = "hover" if spec.id == "hover_cross" else "hover_mk1"
    level, moment = _SCENES.get(spec.id) or _SCENES.get(spec.slot, (defaults().level, 17.6))
    stock = spec.id in _HOSTS or spec.slot == "chassis"
    screen = _start_race(game, level, car, fits=[] if stock else [f"{position}={spec.id}"])
    overlays = {"differential": ["lock-map"], "chassis": ["hover-rays"]}.get(spec.slot, ["torque-curves"])
    picks = [("lock-map.of", position)] if spec.slot == "differential" else []
    screen.running.overlays.request(overlays, picks, screen.run.hud.readings.frame)
    game.run_until(screen, moment)
    if spec.slot != "chassis":
        pedal = _PEDALS.get(spec.id, _PEDALS.get(spec.slot, 0.7))
        screen.run.session.drivers[screen.player.index] = ScriptedDriver(
            lambda time, competitor: Controls(throttle=max(0, pedal), brake=max(0, -pedal), steer=0.5)
        )
        game.run_until(screen, moment + 0.4)
    whole = game.picture()
    boxes = screen.run.hud.workbench.boxes
    left = [boxes[name] for name in ("diagram", "gauges") if name in boxes]
    right = [box for name, box in boxes.items() if name.startswith("overlay")]
    if not right:
        view = screen.split_screen.views[0]
        right = [pygame.Rect(0, 0, 306, 260).move_to(center=view.car_box.center).clamp(view.race_box)]
    return _side_by_side(whole, [left, [*right, boxes["dash"]]])


def _side_by_side(picture: pygame.Surface, columns: list[list[pygame.Rect]]) -> pygame.Surface:
    """Return the rectangles of `picture` that `columns` lists, stacked in those columns."""
    height = max(sum(box.height + GAP for box in column) for column in columns)
    image = pygame.Surface((len(columns) * COLUMN_WIDTH, height + GAP))
    image.fill(BACKGROUND)
    for number, column in enumerate(columns):
        top = GAP
        for box in column:
            image.blit(picture, (number * COLUMN_WIDTH + (COLUMN_WIDTH - box.width) // 2, top), box)
            top += box.height + GAP
    return image


def manual_pictures(game: HeadlessGame) -> Iterator[tuple[str, pygame.Surface]]:
    """Yield the name and the image of each picture in the manual."""
    _slide(game, ["torque-curves", "tyres", "graphs", "lock-map"])
    yield "overlays", game.picture()
    yield "code", code_view(game)

    screen = _start_race(game, "col_des_aigles", "prototype", 5)
    screen.running.overlays.request(["lock-map"], [], screen.run.hud.readings.frame)
    screen.running.tuning.fit("center", "mapped_active", "agile")
    screen.toggle_garage()
    game.run_until(screen, 12)
    yield "garage", game.picture()
    yield "loop", _loop(game)
    yield "comparison", _comparison(game)
    yield "challenge", _challenge(game)
    yield "editor", editor_picture(game)
    for spec in game.catalog.parts.values():
        if spec.slot not in RACE_SLOTS:
            yield spec.id, _part(game, spec)

"""Takes the pictures in docs/images, with no window."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from racer.api import Controls, Frame, PartSpec
from racer.catalog.catalog import Catalog, defaults
from racer.catalog.setup import flags_setup
from racer.game.display import Display
from racer.game.race_screen import RaceScreen
from racer.race.ai import AiDriver
from racer.race.driver import Script
from racer.race.plan import RacePlan
from racer.race.racer import Racer
from racer.race.rules import Rules

import pygame  # isort: skip. racer.game sets SDL's environment first.

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
FRAME_S = 1 / 30
_LEFT, _RIGHT = pygame.Rect(4, 330, 352, 386), pygame.Rect(970, 330, 306, 386)
_HOSTS = {"rx_lsd": "rx", "generated_engine": "turbo", "split_shaft": "rally2", "table_engine": "rx"}
_ON_THE_REAR = ("vectoring", "clutch_lsd", "torsen")
_SCENES = {"chassis": ("kiln_ridge", 10.2), "throttle": ("col_des_aigles", 19.0)}
"""By slot, a level and a moment at which its parts have something to show."""


class Studio:
    """Runs a race up to a moment, and draws it."""

    def __init__(self, folder: Path) -> None:
        self.catalog, self.display, self.folder = Catalog(shipped_only=True), Display(visible=False), folder

    def stage(
        self, level: str, car: str, opponents: int = 0, fits: Sequence[str] = (), mixed: bool = False
    ) -> RaceScreen:
        """A race on the grid."""
        rivals = list(self.catalog.cars) if mixed else []
        plan = RacePlan(
            self.catalog, self.catalog.level(level), car, Rules(), opponents, [flags_setup(fits)], 0, rivals
        )
        return RaceScreen(self.display, plan, autopilot=True)

    def run(self, screen: RaceScreen, until: float) -> Frame:
        """Go on to a time, and draw twice, since half of the panels are redrawn in each frame."""
        while screen.race.time < until:
            screen.update(FRAME_S)
        screen.draw()
        screen.draw()
        return screen.view.hud.readings.frame

    def save(self, name: str, *crops: pygame.Rect) -> None:
        """Save what was last drawn, or some parts of it side by side."""
        image = whole = self.display.snapshot()
        if crops:
            image = pygame.Surface((sum(crop.width for crop in crops), crops[0].height))
            for index, crop in enumerate(crops):
                image.blit(whole, (sum(before.width for before in crops[:index]), 0), crop)
        self.folder.mkdir(parents=True, exist_ok=True)
        pygame.image.save(image, self.folder / name)

    def slide(self) -> RaceScreen:
        """Into the first hairpin on the handbrake, and out of it on the throttle."""
        screen = self.stage(defaults().level, defaults().car, 3)
        while screen.player.distance < 316:
            screen.update(FRAME_S)
        began, ai = screen.race.time, AiDriver()

        def flick(time: float, racer: Racer) -> Controls:
            if time < began + 0.75:
                return Controls(steer=1.0, handbrake=1.0, throttle=0.2)
            return replace(ai.drive(racer, screen.race), throttle=0.85, brake=0.0)

        screen.player.driver = Script(flick)
        self.run(screen, began + 1.9)
        return screen

    def part(self, spec: PartSpec) -> None:
        """A part's HUD, as the car pulls out of a corner."""
        position = "rear" if spec.id in _ON_THE_REAR else spec.fits[0]
        car = _HOSTS.get(spec.id, defaults().car)
        if spec.slot == "chassis":
            car = "hover" if spec.id == "hover_cross" else "hover_mk1"
        level, moment = _SCENES.get(spec.slot, (defaults().level, 17.6))
        stock = spec.id in _HOSTS or spec.slot == "chassis"
        screen = self.stage(level, car, fits=[] if stock else [f"{position}={spec.id}"])
        self.run(screen, moment)
        if spec.slot != "chassis":
            pedal = 0.4 if spec.slot == "throttle" else 0.7
            screen.player.driver = Script(lambda time, racer: Controls(throttle=pedal, steer=0.5))
            self.run(screen, moment + 0.4)
        x, y = screen.view.camera.project(screen.player.vehicle.x, screen.player.vehicle.y)
        near = pygame.Rect(0, 0, 306, 386).move_to(center=(max(510, x), min(y, 527)))
        self.save(f"{spec.id}.jpg", _LEFT, near if spec.slot == "chassis" else _RIGHT)


def main() -> None:
    """Take them all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=IMAGES, help="the folder to write to")
    studio = Studio(parser.parse_args().out)

    screen = studio.slide()
    studio.save("race.png")
    screen.overlays.request(
        ["torque-curves", "tyres", "graphs", "lock-map"], [], screen.view.hud.readings.frame
    )
    studio.run(screen, 0)
    studio.save("overlays.jpg")

    screen = studio.stage("col_des_aigles", "prototype", 5)
    screen.overlays.request(["lock-map"], [], screen.view.hud.readings.frame)
    screen.bench.fit("center", "mapped_active", "agile")
    screen.toggle_garage()
    studio.run(screen, 12)
    studio.save("garage.jpg")

    studio.run(studio.stage("kiln_ridge", "hover", 8, mixed=True), 7.0)
    studio.save("jump.jpg")
    for spec in studio.catalog.parts.values():
        studio.part(spec)


if __name__ == "__main__":
    main()

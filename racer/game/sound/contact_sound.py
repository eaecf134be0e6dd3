"""The sound of what one car touches: the road, stones, barriers, the ground after a jump, and the air."""

from collections import defaultdict
from math import hypot, tan
from random import Random

from racer.api import WHEELS, Frame, clamp
from racer.game.sound import waveforms
from racer.game.sound.mixer import CHUNK_S, Gains, LoopSettings, Mixer
from racer.game.sound.waveforms import Samples
from racer.replay.race_source import IN_THE_AIR, Entrant, Pose
from racer.track.level import Level
from racer.track.surfaces import Surface, surfaces

LANDING_M = 0.3
"""A flight lower than this lands silently."""
FULL_VOLUME_SCRAPE_SPEED = 18.0
STONES_PER_S = {"gravel": 16.0, "dirt": 7.0}
STONE_HZ = (900, 1300, 1750, 2400)


class ContactSound:
    """Turns one car's samples, and its wheels' channels if they are known, into loops and one-shot sounds."""

    def __init__(self, mixer: Mixer, random: Random, level: Level) -> None:
        self._mixer, self._random, self._level = mixer, random, level
        self._sample = Pose()
        self._highest = self._landed_from = self._scrape = 0.0

    def follow(self, sample: Pose) -> None:
        """Take a sample of the car. Only samples hold its slides and its scrapes."""
        self._sample, self._scrape = sample, max(self._scrape, sample.scrape)
        self._highest = max(self._highest, sample.height)
        if sample.height < LANDING_M / 3:
            self._landed_from, self._highest = max(self._landed_from, self._highest), 0.0

    def skip(self) -> None:
        """Let a chunk pass with the car out of earshot."""
        self._landed_from = self._scrape = 0.0

    def update(self, entrant: Entrant, frame: Frame | None, gains: Gains, pitch: float) -> None:
        """Request the next chunk's sounds. With a `frame` it is a player's car, which has wind noise too."""
        speed, mixer = hypot(self._sample.vx, self._sample.vy), self._mixer
        if self._landed_from > LANDING_M and not entrant.hovers:
            hard = gains.scaled(clamp(self._landed_from))
            mixer.play(waveforms.thump(0.3, 400), hard.scaled(0.55))
            mixer.play(waveforms.clank(0.15, 260), hard.scaled(0.2), 0.4)
        scrape = 0.12 * clamp(self._scrape / FULL_VOLUME_SCRAPE_SPEED) ** 0.5
        self._loop("scrape", waveforms.scrape(), pitch * (0.75 + speed / 90), gains.scaled(scrape))
        self._landed_from, self._scrape = 0.0, self._scrape / 3 * (self._scrape > 0.5)
        if frame:
            wind = 0.035 * clamp(speed / 55) ** 2
            self._loop("wind", waveforms.noise(400, 1.0), 0.8 + speed / 60, gains.scaled(wind))
        if not entrant.hovers:
            self._tyres(_slides(frame) if frame else self._sampled_slides(), speed, gains, pitch)

    def _loop(self, name: str, table: Samples, rate: float, gains: Gains) -> None:
        self._mixer.loop((self, name), LoopSettings(table, rate, gains))

    def _sampled_slides(self) -> list[tuple[Surface, float]]:
        pose = self._sample
        surface = self._level.ground.at(pose.x, pose.y)[3]
        slides = (pose.slide_fl, pose.slide_fr, pose.slide_rl, pose.slide_rr)
        return [(surface, slide) for slide in slides if slide != IN_THE_AIR]

    def _tyres(self, slides: list[tuple[Surface, float]], speed: float, gains: Gains, pitch: float) -> None:
        squeal, random = 0.0, self._random
        loose: defaultdict[str, float] = defaultdict(float)
        for surface, slide in slides:
            if surface.paved:
                squeal += slide * surface.peak**2 / 4
            else:
                loose[surface.id] += (0.4 * clamp(speed / 30) + 0.6 * slide) / 4
        self._loop("squeal", waveforms.squeal(), pitch * (0.9 + 0.15 * squeal), gains.scaled(0.055 * squeal))
        for name, amount in loose.items():
            # Soft ground drags more, and sounds duller.
            table = waveforms.crunch(clamp(50 / surfaces()[name].rolling, 500, 3500))
            self._loop(name, table, pitch * (0.75 + speed / 100), gains.scaled(0.05 * amount))
            if random.random() < STONES_PER_S.get(name, 0.0) * amount * CHUNK_S:
                stone = waveforms.clank(0.035, random.choice(STONE_HZ))
                scattered = Gains(*(side * random.uniform(0.03, 0.2) for side in gains))
                self._mixer.play(stone, scattered, random.random())


def _slides(frame: Frame) -> list[tuple[Surface, float]]:
    """The surface under each wheel that is on the ground, and how much it slides, 0..1."""
    slides = []
    for wheel in WHEELS:
        if frame[f"{wheel}.load_n"]:
            surface = surfaces()[frame.labels[f"{wheel}.surface"]]
            slip = hypot(frame[f"{wheel}.slip"], tan(clamp(frame[f"{wheel}.slip_angle"], -1.2, 1.2)))
            moving = clamp(max(frame["ground_speed"], abs(frame[f"{wheel}.speed"])) / 10)
            slides.append((surface, moving * clamp(slip / surface.peak_slip - 0.8)))
    return slides

"""The sounds of one car touching the road, stones, barriers, the ground after a jump, and the air."""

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
"""Minimum height of a jump whose landing makes a sound, in metres."""
FULL_VOLUME_SCRAPE_SPEED = 18.0
STONES_PER_S = {"gravel": 18.0, "dirt": 8.0}
STONE_HZ = (900, 1300, 1750, 2400, 3100)
CRUNCH_HZ = 75.0
"""Divided by a loose surface's rolling resistance, this gives the middle frequency of its crunch."""


class ContactSound:
    """Produces one car's tyre, scrape, landing and wind sounds.

    They are based on the car's poses, and on its telemetry `Frame` when one is given.
    """

    def __init__(self, mixer: Mixer, random: Random, level: Level) -> None:
        self._mixer = mixer
        self._random = random
        self._level = level
        self._sample = Pose()
        self._jump_height = 0.0
        self._landing_height = 0.0
        self._scrape = 0.0

    def follow(self, sample: Pose) -> None:
        """Record a pose of the car, from which its next tyre, scrape and landing sounds are made.

        Pass a pose sampled from the simulation. A pose interpolated for drawing lacks the slide and scrape
        values.
        """
        self._sample = sample
        self._scrape = max(self._scrape, sample.scrape)
        self._jump_height = max(self._jump_height, sample.height)
        if sample.height < LANDING_M / 3:
            self._landing_height = max(self._landing_height, self._jump_height)
            self._jump_height = 0.0

    def skip(self) -> None:
        """Discard any landing or scrape sound that is waiting to be played.

        Call this instead of `update` for each chunk of audio in which the car is not heard.
        """
        self._landing_height = 0.0
        self._scrape = 0.0

    def update(self, entrant: Entrant, frame: Frame | None, gains: Gains, pitch: float) -> None:
        """Add the car's tyre, scrape and landing sounds to the mixer, for the next chunk of audio.

        Pass a `frame` only for a player's car, which then also gets wind noise. `pitch` multiplies the
        frequency of the tyre and scrape sounds.
        """
        speed = hypot(self._sample.vx, self._sample.vy)
        mixer = self._mixer
        if self._landing_height > LANDING_M and not entrant.hovers:
            hard = gains.scaled(clamp(self._landing_height))
            mixer.play(waveforms.thump(0.3, 400), hard.scaled(0.55))
            mixer.play(waveforms.clank(0.15, 260), hard.scaled(0.2), 0.4)
        scrape = 0.12 * clamp(self._scrape / FULL_VOLUME_SCRAPE_SPEED) ** 0.5
        self._loop("scrape", waveforms.scrape(), pitch * (0.75 + speed / 90), gains.scaled(scrape))
        self._landing_height = 0.0
        self._scrape = self._scrape / 3 if self._scrape > 0.5 else 0.0
        if frame:
            wind = 0.035 * clamp(speed / 55) ** 2
            self._loop("wind", waveforms.wind(), 0.8 + speed / 60, gains.scaled(wind))
        if not entrant.hovers:
            slides = _slides(frame) if frame else self._sampled_slides()
            self._tyres(slides, speed, gains, pitch)

    def _loop(self, name: str, table: Samples, rate: float, gains: Gains) -> None:
        self._mixer.loop((self, name), LoopSettings(table, rate * waveforms.OVERSAMPLING, gains))

    def _sampled_slides(self) -> list[tuple[Surface, float]]:
        pose = self._sample
        surface = self._level.ground.at(pose.x, pose.y)[3]
        slides = (pose.slide_fl, pose.slide_fr, pose.slide_rl, pose.slide_rr)
        return [(surface, slide) for slide in slides if slide != IN_THE_AIR]

    def _tyres(self, slides: list[tuple[Surface, float]], speed: float, gains: Gains, pitch: float) -> None:
        squeal = 0.0
        random = self._random
        loose: defaultdict[str, float] = defaultdict(float)
        for surface, slide in slides:
            if surface.paved:
                squeal += slide * surface.peak**2 / 4
            else:
                loose[surface.id] += (0.3 * clamp(speed / 30) + 0.7 * slide) / 4
        self._loop("squeal", waveforms.squeal(), pitch * (0.9 + 0.15 * squeal), gains.scaled(0.055 * squeal))
        for name, amount in loose.items():
            table = rolling_sound(surfaces()[name])
            self._loop(name, table, pitch * (0.75 + speed / 100), gains.scaled(0.042 * amount))
            if random.random() < STONES_PER_S.get(name, 0.0) * amount * CHUNK_S:
                stone = waveforms.clank(0.035, random.choice(STONE_HZ))
                scattered = Gains(*(side * random.uniform(0.03, 0.2) for side in gains))
                self._mixer.play(stone, scattered, random.random())


def rolling_sound(surface: Surface) -> Samples:
    """Return the looping sound of a tyre on a loose surface."""
    # Soft ground drags more, and sounds duller.
    return waveforms.loose_ground(clamp(CRUNCH_HZ / surface.rolling, 600, 3500))


def _slides(frame: Frame) -> list[tuple[Surface, float]]:
    """Return the surface and the amount of sliding, from 0 to 1, for each wheel that is on the ground."""
    slides = []
    for wheel in WHEELS:
        if frame[f"{wheel}.load_n"]:
            surface = surfaces()[frame.labels[f"{wheel}.surface"]]
            slip = hypot(frame[f"{wheel}.slip"], tan(clamp(frame[f"{wheel}.slip_angle"], -1.2, 1.2)))
            moving = clamp(max(frame["ground_speed"], abs(frame[f"{wheel}.speed"])) / 10)
            slides.append((surface, moving * clamp(slip / surface.peak_slip - 0.8)))
    return slides

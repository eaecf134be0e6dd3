"""All the sounds of one race, live or recorded."""

from collections.abc import Iterable, Sequence
from math import ceil
from random import Random

from racer.api import Point, RaceEvent, clamp
from racer.game.preferences.settings import Settings
from racer.game.sound import waveforms
from racer.game.sound.co_driver import CoDriver
from racer.game.sound.contact_sound import ContactSound, rolling_sound
from racer.game.sound.crowd import CrowdSound, prepare_crowd
from racer.game.sound.listener import Listener, doppler, nearest_listener, rivals_heard
from racer.game.sound.mixer import CENTER, Mixer
from racer.game.sound.powertrain_sound import PowertrainSound
from racer.game.sound.voice_clips import all_phrases, clip
from racer.game.sound.waveforms import RATE
from racer.replay.race_source import Pose, RaceSource
from racer.track.surfaces import surfaces

RIVAL_GAIN = 0.85
FULL_VOLUME_HIT_SPEED = 14.0
"""Impact speed at which a crash reaches full volume, in m/s."""
COUNT_BEEP = (520, 0.16)
"""The pitch in Hz and the length in seconds of the countdown's beep. The next three are in the same form."""
GO_BEEP = (1040, 0.5)
LAP_BEEP = (880, 0.25)
FINISH_BEEPS = ((659, 0.7), (880, 0.7), (1319, 0.7))
CRASH_HZ = {"wall_hit": 2000, "car_hit": 1000}
"""The brightness of the sound of each kind of collision."""


def prepare_sounds() -> None:
    """Cache the sounds that are slow to make, so that no chunk is late. SDL's mixer must be open."""
    for surface in surfaces().values():
        if not surface.paved:
            rolling_sound(surface)
    for hz in CRASH_HZ.values():
        waveforms.crash(hz)
    for make in (waveforms.squeal, waveforms.scrape, waveforms.wind, waveforms.grit, waveforms.blow_off):
        make()
    for beep in (COUNT_BEEP, GO_BEEP, LAP_BEEP, *FINISH_BEEPS):
        waveforms.beep(*beep)
    prepare_crowd()
    for phrase in all_phrases():
        clip(phrase)


class RaceSound:
    """Adds a race's sounds to a mixer. SDL's mixer must be open, to decode the co-driver's clips.

    Pass every pose sample to `follow` and every event to `on_event`, and call `update` before each chunk.
    """

    def __init__(self, mixer: Mixer, source: RaceSource, spectators: Iterable[Point]) -> None:
        self._mixer = mixer
        self.source = source
        random = Random(0)
        self._powertrains = [PowertrainSound(mixer, random) for _ in source.entrants]
        self._contacts = [ContactSound(mixer, random, source.level) for _ in source.entrants]
        self._crowd = CrowdSound(mixer, random, spectators)
        self._co_driver = CoDriver(source.level, lambda phrase: len(clip(phrase)) / RATE)
        self._events: list[RaceEvent] = []
        self._countdown = 0
        self.follow(source.poses)

    def follow(self, poses: Sequence[Pose]) -> None:
        """Record one sampled pose for each car, for the tyre, scrape and landing sounds."""
        for contact, pose in zip(self._contacts, poses, strict=True):
            contact.follow(pose)

    def on_event(self, event: RaceEvent) -> None:
        """Queue a race event, such as a crash, to be heard in the next chunk of audio.

        If too many events pile up, the oldest are dropped.
        """
        self._events = [*self._events[-len(self._contacts) :], event]

    def update(self, listeners: Sequence[Listener], settings: Settings, speed: float = 1.0) -> None:
        """Add the next chunk's sounds to the mixer. The race is shown at `speed` times real time."""
        source = self.source
        poses = self.source.poses
        followed = [listener.car for listener in listeners]
        heard = [*followed, *rivals_heard(listeners, poses)]
        # Three or four players together are as loud as two.
        share = min(1.0, 2 / len(listeners)) ** 0.5
        for car, (entrant, pose) in enumerate(zip(source.entrants, poses, strict=True)):
            if car not in heard:
                self._contacts[car].skip()
                continue
            listener = nearest_listener(listeners, poses, car)
            frame = source.frame(car)
            is_followed = car in followed
            gains = listener.gains(poses, pose.x, pose.y).scaled(share * (1.0 if is_followed else RIVAL_GAIN))
            pitch = doppler(poses[listener.car], pose)
            engine_gains = gains.scaled(settings.engine_volume / 100)
            self._powertrains[car].update(entrant, pose, frame, engine_gains, pitch)
            self._contacts[car].update(entrant, frame if is_followed else None, gains, pitch)
        for event in self._events:
            if event.car is not None:
                self._play_event(event, event.car, nearest_listener(listeners, poses, event.car))
        self._events = []
        self._crowd.update(listeners, poses)
        self._count_down()
        # Several co-drivers would talk over each other, and calls are timed for normal speed only.
        if len(listeners) == 1 and speed == 1 and settings.pace_notes:
            self._call_pace_notes(listeners[0].car)

    def _call_pace_notes(self, car: int) -> None:
        frame = self.source.frame(car)
        if not frame:
            return
        call = self._co_driver.update(frame, self.source.rules.laps)
        if call:
            for phrase in call.phrases:
                self._mixer.say(clip(phrase))

    def _play_event(self, event: RaceEvent, car: int, listener: Listener) -> None:
        pose = self.source.poses[car]
        gains = listener.gains(self.source.poses, pose.x, pose.y)
        if event.kind in CRASH_HZ:
            sound = waveforms.crash(CRASH_HZ[event.kind])
            self._mixer.play(sound, gains.scaled(0.12 + 0.55 * clamp(event.value / FULL_VOLUME_HIT_SPEED)))
        elif event.kind == "lap" and car == listener.car:
            self._mixer.play(waveforms.beep(*LAP_BEEP), gains.scaled(0.15))
        elif event.kind == "finish" and car == listener.car:
            self._crowd.cheer()
            for beep in FINISH_BEEPS:
                self._mixer.play(waveforms.beep(*beep), gains.scaled(0.08))

    def _count_down(self) -> None:
        count = max(0, ceil(-self.source.time))
        if count and count != self._countdown:
            self._mixer.play(waveforms.beep(*COUNT_BEEP), CENTER.scaled(0.25))
        elif self._countdown == 1 and not count:
            self._mixer.play(waveforms.beep(*GO_BEEP), CENTER.scaled(0.25))
        self._countdown = count

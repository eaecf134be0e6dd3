"""Writes what the player would hear to a WAV file, with the default settings and no music."""

import sys
import wave
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from racer.api import RaceEvent
from racer.files.text import saving
from racer.game.render.camera import Camera
from racer.game.render.player_view import SETTLED_S
from racer.game.scenery import Scenery
from racer.game.settings import Settings
from racer.game.sound.listener import Listener, listeners_of
from racer.game.sound.mixer import CHUNK_S, Mixer, pcm
from racer.game.sound.race_sound import RaceSound
from racer.game.sound.voice_clips import silent_mixer
from racer.game.sound.waveforms import RATE
from racer.replay.frame_at_time import ReplaySource
from racer.replay.live_source import LiveSource
from racer.replay.race_source import SAMPLE_S, Pose, RaceSource
from racer.replay.replay import Replay

MAX_SOUND_S = 21_600.0
"""A WAV file holds at most 4 GB."""


class WavWriter:
    """Renders a race's sound as its time passes, through cameras like the window's."""

    def __init__(self, file: wave.Wave_write) -> None:
        self._file, self._mixer, self._settings = file, Mixer(), Settings()
        self._race: RaceSound | None = None
        self._listeners: list[Listener] = []
        self._began = 0.0
        self.seconds = 0.0
        """How much has been written."""

    def after_tick(
        self, source: LiveSource, sample: Sequence[Pose] | None, events: Sequence[RaceEvent]
    ) -> None:
        """Take a tick of a live race."""
        if sample or events or self._race is None:
            source.interpolate(1.0)
            self._advance(source, sample, events)

    def write_replay(self, replay: Replay, start: float) -> None:
        """Take a recording, from the time `start`."""
        source = ReplaySource(replay)
        source.seek(start)
        for index in range(source.index, len(replay.poses)):
            before = source.time
            source.seek(replay.begins + index * SAMPLE_S)
            self._advance(source, source.poses, source.events_since(before))

    def _advance(
        self, source: RaceSource, sample: Sequence[Pose] | None, events: Sequence[RaceEvent]
    ) -> None:
        if self._race is None:
            players = [car for car, entrant in enumerate(source.entrants) if entrant.player]
            self._listeners = listeners_of([(car, Camera()) for car in players or [0]])
            self._race = RaceSound(self._mixer, source, Scenery(source.level).spectators)
            self._began = source.time
        if sample:
            self._race.follow(sample)
        for event in events:
            self._race.on_event(event)
        while self.seconds <= min(source.time - self._began, MAX_SOUND_S):
            for car, camera, _ in self._listeners:
                pose = source.poses[car]
                camera.follow(pose[:2], (pose.vx, pose.vy), CHUNK_S if self.seconds else SETTLED_S)
            self._race.update(self._listeners, self._settings)
            self._file.writeframesraw(pcm(self._mixer.render(self._settings.co_driver_volume / 100)))
            self.seconds += CHUNK_S


@contextmanager
def sound_to(path: Path) -> Iterator[WavWriter]:
    """A writer whose file is saved at the end. Ctrl+C keeps the sound so far."""
    interrupt = None
    with saving(path) as draft, silent_mixer(), wave.open(str(draft), "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        try:
            yield (writer := WavWriter(file))
        except KeyboardInterrupt as caught:
            interrupt = caught
    if interrupt:
        raise interrupt
    if writer.seconds > MAX_SOUND_S:
        print(f"racer: warning: the sound stops after {MAX_SOUND_S / 3600:g} hours.", file=sys.stderr)

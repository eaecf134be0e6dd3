"""Writes what the player would hear to a WAV file, with the default settings and no music."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from struct import Struct

from racer.api import RaceEvent
from racer.files.errors import WriteError
from racer.files.live_file import LiveFile
from racer.files.output_failures import report_failure
from racer.game.preferences.settings import Settings
from racer.game.render.camera import Camera
from racer.game.scenery import Scenery
from racer.game.sound.listener import listeners_of
from racer.game.sound.mixer import CHUNK_S, Mixer, pcm
from racer.game.sound.race_sound import RaceSound
from racer.game.sound.voice_clips import silent_mixer
from racer.game.sound.waveforms import RATE
from racer.game.view.player_view import SETTLED_S
from racer.replay.frame_at_time import ReplaySource
from racer.replay.live_source import LiveSource
from racer.replay.race_source import SAMPLE_S, Pose, RaceSource
from racer.replay.replay import Replay

MAX_SOUND_S = 21_600.0
"""Maximum duration of an exported WAV file, in seconds. The format is limited to 4 GB."""
_HEADER = Struct("<4sI4s4sIHHIIHH4sI")


class WavWriter:
    """Writes a race's sound to a WAV file as the race runs, as heard from the players' default cameras."""

    def __init__(self, file: LiveFile) -> None:
        self._file = file
        self._mixer = Mixer()
        self._settings = Settings()
        self._race: RaceSound | None = None
        self._views: list[tuple[int, Camera]] = []
        self._began = 0.0
        self.seconds = 0.0
        """Duration of the sound written so far, in seconds."""

    def after_tick(
        self, source: LiveSource, sample: Sequence[Pose] | None, events: Sequence[RaceEvent]
    ) -> None:
        """Write the sound of a live race up to the tick that has just run."""
        if (sample or events or self._race is None) and not self._file.error:
            source.interpolate(1.0)
            self._advance(source, sample, events)

    def write_replay(self, replay: Replay, start: float) -> None:
        """Write the sound of a replay, from the race time `start` in seconds to the end."""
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
            self._views = [(car, Camera()) for car in players or [0]]
            self._race = RaceSound(self._mixer, source, Scenery(source.level).spectators)
            self._began = source.time
        if sample:
            self._race.follow(sample)
        for event in events:
            self._race.on_event(event)
        while self.seconds <= min(source.time - self._began, MAX_SOUND_S) and not self._file.error:
            for car, camera in self._views:
                pose = source.poses[car]
                camera.follow(pose[:2], (pose.vx, pose.vy), CHUNK_S if self.seconds else SETTLED_S)
            self._race.update(listeners_of(self._views), self._settings)
            self._write(pcm(self._mixer.render(self._settings.co_driver_volume / 100)))

    def _write(self, samples: bytes) -> None:
        """Append samples and update the header, so that the file plays even if the game is killed."""
        file = self._file
        if not file.size:
            file.append(_header(0))
        file.append(samples)
        file.write_at(0, _header(max(0, file.size - _HEADER.size)))
        if file.error:
            file.report_error(f"It keeps the first {self.seconds:.0f} s")
        else:
            self.seconds += CHUNK_S


def _header(data_bytes: int) -> bytes:
    """Return the header of a WAV file of 16-bit stereo samples."""
    riff = (b"RIFF", _HEADER.size - 8 + data_bytes, b"WAVE")
    pcm_format = (b"fmt ", 16, 1, 2, RATE, 4 * RATE, 4, 16)
    return _HEADER.pack(*riff, *pcm_format, b"data", data_bytes)


@contextmanager
def sound_to(path: Path) -> Iterator[WavWriter]:
    """Open a WAV file and yield its writer. The sound written so far is kept even if the block raises."""
    file = LiveFile(path)
    with silent_mixer():
        writer = WavWriter(file)
        try:
            yield writer
        finally:
            file.close()
            file.report_error(f"It keeps the first {writer.seconds:.0f} s")
            if not file.error:
                file.discard_previous()
    if writer.seconds > MAX_SOUND_S:
        too_long = WriteError(f"a WAV file holds only {MAX_SOUND_S / 3600:g} hours", path)
        report_failure(too_long, f"It keeps the first {MAX_SOUND_S / 3600:g} hours")

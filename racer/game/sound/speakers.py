"""Plays what the game asks for. SDL's mixer has no pitch control, so short chunks are made and queued."""

from collections.abc import Sequence

import pygame

from racer.api import Frame, Point, clamp
from racer.game.preferences.settings import Settings
from racer.game.sound import waveforms
from racer.game.sound.channel_stream import ChannelStream
from racer.game.sound.messages import Blip, RaceField, RaceGround, RaceMoment, SoundMessage, Wishes
from racer.game.sound.mixer import CEILING, CENTER, CHUNK_S, Mixer
from racer.game.sound.music_player import MUSIC_CEILING, MusicPlayer
from racer.game.sound.race_sound import RaceSound, prepare_sounds
from racer.game.sound.voice_clips import open_mixer
from racer.game.sound.waveforms import Samples
from racer.replay.race_source import Pose, PropPose
from racer.track.level import Level

MUSIC_FADE_S = 0.7
CHUNK_DELAY_S = CHUNK_S / 3
"""Time for which a chunk plays before the next is made, so that the next has later news of the race."""
STALE_S = 0.3
"""Time without news after which a race falls silent, as when a debugger has stopped the game."""


class _ReportedRace:
    """A `RaceSource` that holds what the game has said about a race."""

    def __init__(self, level: Level, field: RaceField) -> None:
        self.level = level
        self.entrants = field.entrants
        self.rules = field.rules
        self.time = 0.0
        self.poses = [*map(Pose._make, field.poses)]
        self.frames: dict[int, Frame] = {}

    def loose(self) -> Sequence[PropPose]:
        return ()

    def frame(self, car: int) -> Frame | None:
        return self.frames.get(car)


class Speakers:
    """Streams the sound effects and the music to the sound card. Raises `pygame.error` if there is none.

    Pass each of the game's messages to `take`, and call `feed` every few milliseconds.
    """

    def __init__(self) -> None:
        open_mixer()
        prepare_sounds()
        self._effects = ChannelStream(pygame.mixer.Channel(0))
        self._music_stream = ChannelStream(pygame.mixer.Channel(1))
        self._mixer = Mixer()
        self._music = MusicPlayer()
        self._wishes = Wishes(Settings(), is_muted=True, wants_music=False, wants_race=False)
        self._ground: tuple[Level, list[Point]] | None = None
        self._race: tuple[_ReportedRace, RaceSound] | None = None
        self._moment: RaceMoment | None = None
        self._since_moment_s = 0.0
        self._since_queued_s = 0.0
        """Time for which the effects have had no chunk waiting."""
        self._music_level = 0.0

    def take(self, message: SoundMessage) -> None:
        """Act on a message from the game."""
        match message:
            case Wishes():
                self._wishes = message
            case Blip(hz, seconds, gain):
                self._mixer.play(waveforms.beep(hz, seconds), CENTER.scaled(gain))
            case RaceGround(level, spectators):
                self._ground = level.unpacked(), spectators
            case RaceField():
                self._take_field(message)
            case RaceMoment():
                self._take_moment(message)

    def _take_field(self, field: RaceField) -> None:
        if self._race and not field.is_new:
            source, _ = self._race
            source.entrants = field.entrants
            source.rules = field.rules
            source.frames.clear()
            return
        assert self._ground
        level, spectators = self._ground
        source = _ReportedRace(level, field)
        self._race = source, RaceSound(self._mixer, source, spectators)
        self._moment = None

    def _take_moment(self, moment: RaceMoment) -> None:
        assert self._race
        source, sound = self._race
        source.time = moment.time
        source.frames |= {car: frame.unpacked() for car, frame in moment.frames.items()}
        for sample in moment.samples:
            source.poses = [*map(Pose._make, sample)]
            sound.follow(source.poses)
        for event in moment.events:
            sound.on_event(event)
        self._moment = moment
        self._since_moment_s = 0.0

    def feed(self, seconds: float) -> None:
        """Queue more sound on the sound card if there is room. `seconds` is the time since the last call."""
        settings, is_muted, wants_music, _ = self._wishes
        fade = seconds / MUSIC_FADE_S
        level = clamp(self._music_level + (fade if wants_music else -fade))
        self._music_level = level
        volume = 0.0 if is_muted else settings.volume / 100
        # SDL adds the two channels, so the effects leave room for the music.
        room = min(1.0, (1 - level * MUSIC_CEILING) / CEILING)
        self._since_queued_s = self._since_queued_s + seconds if self._effects.plays_its_last else 0.0
        if not 0 < self._since_queued_s < CHUNK_DELAY_S:
            self._effects.feed(self._render, volume * room)
            self._since_queued_s = 0.0
        self._since_moment_s += seconds
        if level and settings.music_volume:
            self._music_stream.feed(self._music.next_beat, volume * level * settings.music_volume / 100)
        else:
            self._music_stream.silence()

    def _render(self) -> Samples:
        settings = self._wishes.settings
        moment = self._moment
        if self._race and moment and self._wishes.wants_race and self._since_moment_s < STALE_S:
            _, sound = self._race
            sound.update(moment.listeners, settings, moment.speed)
        else:
            self._mixer.stop_speech()
        return self._mixer.render(settings.co_driver_volume / 100)

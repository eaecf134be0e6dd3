"""Audio output. SDL's mixer has no pitch control, so short chunks are synthesised and queued."""

from collections.abc import Sequence

import pygame

from racer.api import RaceEvent, clamp
from racer.game.preferences.settings import Settings
from racer.game.sound import waveforms
from racer.game.sound.channel_stream import ChannelStream
from racer.game.sound.listener import listeners_of
from racer.game.sound.mixer import CEILING, CENTER, CHUNK_S, Mixer
from racer.game.sound.music_player import MUSIC_CEILING, MusicPlayer
from racer.game.sound.race_sound import RaceSound, prepare_sounds
from racer.game.sound.voice_clips import open_mixer
from racer.game.sound.waveforms import Samples
from racer.game.view.split_screen import SplitScreen
from racer.replay.race_source import Pose

MUSIC_FADE_S = 0.7
SHORT_FRAME_S = CHUNK_S / 3
"""While frames are shorter than this, there is time to spread the making of a chunk over two of them."""
_BLIPS = {"move": (659, 0.035, 0.14), "choose": (880, 0.07, 0.22), "back": (440, 0.07, 0.2)}
"""The menu sounds, each as (pitch in Hz, seconds, gain). The pitches are in the key of the music."""


class AudioOutput:
    """Streams the sound effects and the music to the sound card.

    Nothing is heard until `open` is called. Then, in each frame, call `listen` during a race or `play_music`
    in a menu, followed by `feed`.
    """

    def __init__(self) -> None:
        self.muted = False
        self._mixer = Mixer()
        self._music = MusicPlayer()
        self._streams: tuple[ChannelStream, ChannelStream] | None = None
        self._race: RaceSound | None = None
        self._heard: tuple[SplitScreen, float] | None = None
        self._is_prepared = False
        """Whether the mixer has been told what the next chunk holds."""
        self._music_wanted = False
        self._music_level = 0.0

    def open(self) -> str:
        """Open the sound card. Return an error message, or "" on success."""
        try:
            open_mixer()
            self._streams = ChannelStream(pygame.mixer.Channel(0)), ChannelStream(pygame.mixer.Channel(1))
        except (pygame.error, NotImplementedError):
            return "there is no audio device, so the game is silent"
        return ""

    def listen(self, screen: SplitScreen, speed: float) -> None:
        """Play the sound of the race on `screen` in this frame. The race runs at `speed` times real time."""
        self._heard = screen, speed
        if self._streams and (self._race is None or self._race.source is not screen.source):
            prepare_sounds()
            self._race = RaceSound(self._mixer, screen.source, screen.renderer.tiles.scenery.spectators)

    def follow(self, poses: Sequence[Pose], events: Sequence[RaceEvent], screen: SplitScreen) -> None:
        """Pass a tick's race `events` and car `poses` to the sound effects of the race on `screen`.

        `poses` is empty if none were sampled in this tick. Nothing happens unless `listen` has been called
        for that race.
        """
        if self._race and self._race.source is screen.source:
            if poses:
                self._race.follow(poses)
            for event in events:
                self._race.on_event(event)

    def play_music(self) -> None:
        """Play the menu music in this frame. The music fades out when the calls stop."""
        self._music_wanted = True

    def blip(self, kind: str) -> None:
        """Play a menu sound. `kind` is "move", "choose" or "back"."""
        hz, seconds, gain = _BLIPS[kind]
        if self._streams:
            self._mixer.play(waveforms.beep(hz, seconds), CENTER.scaled(gain))

    def feed(self, settings: Settings, seconds: float) -> None:
        """Queue more sound on the sound card if there is room. `seconds` is the time since the last call."""
        if self._streams:
            effects, music = self._streams
            fade = seconds / MUSIC_FADE_S
            level = clamp(self._music_level + (fade if self._music_wanted else -fade))
            self._music_level = level
            volume = 0.0 if self.muted else settings.volume / 100
            # SDL adds the two channels, so the effects leave room for the music.
            room = min(1.0, (1 - level * MUSIC_CEILING) / CEILING)
            if self._heard and not self._is_prepared and seconds < SHORT_FRAME_S and effects.plays_its_last:
                self._prepare(settings)
            else:
                effects.feed(lambda: self._render(settings), volume * room)
            if level and settings.music_volume:
                music.feed(self._music.next_beat, volume * level * settings.music_volume / 100)
            else:
                music.silence()
        self._heard = None
        self._music_wanted = False

    def _prepare(self, settings: Settings) -> None:
        if self._heard and self._race:
            screen, speed = self._heard
            listeners = listeners_of([(view.car, view.camera) for view in screen.views])
            self._race.update(listeners, settings, speed)
        else:
            self._mixer.stop_speech()
        self._is_prepared = True

    def _render(self, settings: Settings) -> Samples:
        if not self._is_prepared:
            self._prepare(settings)
        self._is_prepared = False
        return self._mixer.render(settings.co_driver_volume / 100)

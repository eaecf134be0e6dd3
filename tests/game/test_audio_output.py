import pickle
from copy import copy
from random import Random

import numpy as np
import pygame
import pytest
from pytest import approx

from racer.game.preferences.settings import Settings
from racer.game.render.camera import Camera
from racer.game.sound import audio_output
from racer.game.sound.channel_stream import ChannelStream
from racer.game.sound.listener import Listener
from racer.game.sound.messages import HeardFrame
from racer.game.sound.mixer import CHUNK_S, CHUNK_SAMPLES, Mixer
from racer.game.sound.music_player import BEAT_SAMPLES, MUSIC_CEILING, MusicPlayer
from racer.game.sound.music_score import FORM, midi, score
from racer.game.sound.race_sound import RaceSound
from racer.game.sound.sound_process import FEED_EVERY_S
from racer.game.sound.speakers import Speakers
from racer.game.sound.voice_clips import open_mixer
from racer.game.sound.waveforms import RATE
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig

from support.builders import catalog, shipped_level
from support.game_harness import RaceHarness


class ModelChannel:
    """A channel as pygame's mixer.c runs it, in simulated time.

    When a sound ends, SDL's thread looks at the queue, and then waits for the interpreter's lock, which it
    gets in the next call to `run`. If the queue was empty it then forgets the sound, without looking again.
    """

    def __init__(self):
        self.sound = self.queued = self.ending = None
        self.left_s, self.started, self.restarts, self.volume = 0.0, [], 0, 1.0

    def run(self, seconds):
        while self.sound is not None:
            if self.ending == "next":
                self._start(self.queued)
            elif self.ending == "idle":
                self.sound = self.ending = None
            elif seconds < self.left_s:
                self.left_s -= seconds
                return
            else:
                seconds -= self.left_s
                self.ending = "idle" if self.queued is None else "next"
                if seconds < 0.005:
                    return

    def _start(self, sound):
        self.sound, self.queued, self.ending, self.left_s = sound, None, None, len(sound) / 4 / RATE
        self.started.append(sound)

    def play(self, sound):
        self.run(0.0)
        self.restarts += 1
        self._start(sound)

    def queue(self, sound):
        if self.sound is None:
            self._start(sound)
        else:
            self.queued = sound

    def get_queue(self):
        return self.queued

    def get_busy(self):
        return self.sound is not None and self.ending is None

    def set_volume(self, volume):
        self.volume = volume

    def heard(self):
        """What has begun to play since the last call, in the left speaker."""
        sounds, self.started = self.started, []
        return np.frombuffer(b"".join(sounds), np.int16)[::2] / 32768 * self.volume


@pytest.fixture
def channels(monkeypatch):
    """The effects' and the music's channels. A sound is its bytes, except when it is read from a file."""
    models, sound = [ModelChannel(), ModelChannel()], pygame.mixer.Sound
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr(pygame.mixer, "Channel", models.__getitem__)
    monkeypatch.setattr(pygame.mixer, "Sound", lambda *file, buffer=None: buffer or sound(*file))
    yield models
    pygame.mixer.quit()


class DirectLink:
    """The sound process's work, done in this one and in simulated time."""

    def __init__(self):
        self.speakers = Speakers()
        self.sizes = []

    def send(self, message):
        packed = pickle.dumps(message)
        self.sizes.append(len(packed))
        self.speakers.take(pickle.loads(packed))

    def problem(self):
        return ""


@pytest.fixture
def link(monkeypatch, channels):
    link = DirectLink()
    monkeypatch.setattr(audio_output, "SoundLink", lambda: link)
    return link


def steady_chunk():
    return np.full((2, CHUNK_SAMPLES), 0.5, np.float32)


def stalls_survived(channel, feed):
    random = Random(1)
    for stall in range(500):
        for seconds in [random.uniform(0.06, 0.2)] + [random.uniform(0.012, 0.02) for _ in range(8)]:
            channel.run(seconds)
            feed()
        if channel.sound is None:
            return stall
        channel.started.clear()
    return 500


def test_sound_survives_500_stalls_that_silence_a_plain_queue(channels):
    plain, mended = channels

    def feed_plainly():
        for _ in range(2):
            if plain.get_queue() is None:
                plain.queue(bytes(4 * CHUNK_SAMPLES))

    stream = ChannelStream(mended)
    assert stalls_survived(plain, feed_plainly) < 100
    assert stalls_survived(mended, lambda: stream.feed(steady_chunk, 1.0)) == 500 and mended.restarts > 5


def test_steady_frames_leave_no_gap_and_repeat_nothing(channels):
    channel = channels[0]
    stream = ChannelStream(channel)
    for _ in range(600):
        stream.feed(steady_chunk, 1.0)
        channel.run(1 / 60)
    assert channel.restarts == 0 and len(channel.started) == approx(10 / CHUNK_S, rel=0.02)
    heard = channel.heard()
    assert heard[0] == 0 and heard[200:].min() > 0.49, "it fades in once"


def play(game, link, channels, seconds):
    """The loudness of the effects and of the music, at the volume that they end with."""
    for _ in range(round(seconds * 20)):
        game.app.update(0.05)
        link.speakers.feed(0.05)
        for channel in channels:
            channel.run(0.05)
    return [float(np.abs(channel.heard()).max(initial=0)) for channel in channels]


def test_music_plays_in_the_menus_at_its_own_volume_and_gives_way_to_a_race(link, channels):
    game = RaceHarness()
    game.app.connect()
    effects, music = play(game, link, channels, 0.3)
    assert effects > 0.01 and music == 0
    race = game.app.screens.pop()
    play(game, link, channels, 0.3)
    effects, music = play(game, link, channels, 0.6)
    assert effects == 0 and music > 0.05
    game.app.change_settings(music_volume=0)
    assert play(game, link, channels, 0.05) == [0, 0] and channels[1].volume == 0
    game.app.change_settings(music_volume=100, volume=100)
    game.app.screens.append(race)
    for _ in range(15):
        play(game, link, channels, 0.05)
        assert 0.95 * channels[0].volume + MUSIC_CEILING * channels[1].volume <= 1 + 1e-9
    assert channels[1].volume == 0
    game.tap("M")
    assert play(game, link, channels, 0.1) == [0, 0]


@pytest.mark.parametrize(("settings", "speaks"), [({}, True), ({"pace_notes": False}, False)])
def test_the_co_driver_speaks_in_the_window(link, channels, monkeypatch, settings, speaks):
    said = []
    monkeypatch.setattr(Mixer, "say", lambda _, speech: said.append(speech))
    game = RaceHarness(shipped_level("mirror_lake"))
    game.app.change_settings(**settings)
    game.app.connect()
    play(game, link, channels, 0.2)
    assert bool(said) == speaks


def test_speech_has_its_own_volume_and_ducks_the_effects():
    def level(speech_gain, speech, effect):
        mixer = Mixer()
        mixer.say(np.full(RATE, speech, np.float32))
        mixer.play(np.full(RATE, effect, np.float32), (1.0, 1.0))
        return mixer.render(speech_gain)[0, -1]

    assert level(1.0, 0.5, 0) == approx(2 * level(0.5, 0.5, 0)) and level(0.0, 0.5, 0.3) == approx(0.3)
    assert level(1.0, 0.0, 0.3) == approx(0.09)


def test_every_melody_fills_its_bars():
    assert midi("A4") == 69 and midi("G#4") == 68 and midi("C5") == 72
    for section in FORM:
        bars = [len(bar.split()) for bar in section.melody.split("|")]
        assert not section.melody or bars == [8] * len(section.chords.split())


def test_the_music_plays_round_with_no_gap_and_has_headroom():
    player, beats = MusicPlayer(), len(score())
    rendered = [player.next_beat() for _ in range(beats + 1)]
    assert {beat.shape for beat in rendered} == {(2, BEAT_SAMPLES)}
    assert min(beat.std() for beat in rendered) > 0.015
    assert max(np.abs(beat).max() for beat in rendered) < 0.9 * MUSIC_CEILING
    first_bar = np.hstack(rendered[:4]).mean(axis=0)
    assert np.abs(np.fft.rfft(first_bar)).argmax() * RATE / len(first_bar) == approx(55, abs=1), "A1"


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_a_race_is_heard_with_no_gap_at_any_refresh_rate(link, channels, rate):
    game = RaceHarness()
    game.app.connect()
    effects = channels[0]
    for _ in range(rate):
        game.app.update(1 / rate)
        link.speakers.feed(1 / rate)
        effects.run(1 / rate)
        assert effects.sound is not None
    assert len(effects.started) == approx(1 / CHUNK_S, abs=2)


def test_a_report_that_a_heavy_frame_puts_off_is_sent_in_the_next(link, channels):
    game = RaceHarness()
    game.app.connect()
    play(game, link, channels, 0.1)
    sent = []
    for can_report, seconds in ((False, 0.05), (True, 0.001)):
        before = len(link.sizes)
        game.app.audio.listen(game.screen.run.split_screen, 1.0)
        game.app.audio.feed(game.app.settings, seconds, can_report)
        sent.append(len(link.sizes) - before)
    assert sent == [0, 1]


def test_a_race_is_heard_through_a_slow_frame_but_not_through_a_hang(link, channels):
    game = RaceHarness()
    game.app.connect()
    play(game, link, channels, 0.3)
    loudness = []
    for _ in range(5):
        for _ in range(round(0.15 / FEED_EVERY_S)):
            link.speakers.feed(FEED_EVERY_S)
            channels[0].run(FEED_EVERY_S)
        loudness.append(np.abs(channels[0].heard()[-CHUNK_SAMPLES:]).max())
    assert loudness[0] > 0.01 and loudness[-1] == 0 and channels[0].restarts == 0
    assert play(game, link, channels, 0.2)[0] > 0.01


def test_a_restarted_race_is_heard_without_sending_its_level_again(link, channels):
    game = RaceHarness(shipped_level("mirror_lake"))
    game.app.connect()
    play(game, link, channels, 0.1)
    level_bytes = max(link.sizes)
    link.sizes.clear()
    game.screen.running.start()
    play(game, link, channels, 0.2)
    assert play(game, link, channels, 0.2)[0] > 0.01 and max(link.sizes) < level_bytes


@pytest.mark.parametrize("car", ["wrc", "rx", "hover", "electric", "rally1"])
def test_the_channels_that_are_sent_sound_the_same_as_whole_frames(channels, car):
    open_mixer()
    track = shipped_level("pine_hollow")
    session = RaceConfig(catalog=catalog(), level=track, car=car, opponents=2, rules=Rules(1, 0)).start()
    live = session.watch()
    player = session.race.player.index
    reported = copy(live)
    reported.frame = lambda car: HeardFrame.of(live.frame(car), is_followed=car == player).unpacked()
    mixers = Mixer(), Mixer()
    sounds = [RaceSound(mixer, source, []) for mixer, source in zip(mixers, (live, reported), strict=True)]
    loudest = 0.0
    while session.race.time < 6:
        for _ in range(12):
            session.step()
        live.interpolate(1.0)
        reported.time = live.time
        reported.poses = live.poses
        for sound in sounds:
            sound.follow(session.sample)
            sound.update([Listener.of(player, Camera())], Settings())
        whole, sent = (mixer.render() for mixer in mixers)
        assert np.array_equal(whole, sent)
        loudest = max(loudest, whole.max())
    assert loudest > 0.1

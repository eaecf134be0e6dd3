"""The spectrum and the dynamics of a race's sound, which stand in for listening to it."""

import numpy as np
import pytest

from racer.game.sound import waveforms
from racer.game.sound.exhaust import exhaust_cycle
from racer.game.sound.mixer import CENTER, LoopSettings, Mixer
from racer.game.sound.voice_clips import all_phrases, clip, silent_mixer
from racer.game.sound.waveforms import RATE

from support.builders import build
from support.sound_scene import COASTING, PULLING, Scene, band, changed, entrant, spectrum


def decibels(ratio):
    return 20 * np.log10(ratio)


@pytest.fixture(scope="module")
def clips():
    with silent_mixer():
        return {phrase: clip(phrase) for phrase in all_phrases()}


@pytest.mark.parametrize("car", ["wrc", "classic", "rx"])
def test_an_engine_rasps_under_load_and_drops_away_without_it(car):
    coasting, pulling = (
        Scene(changed(rpm=5500, **load), car=entrant(car)).second() for load in (COASTING, PULLING)
    )
    assert 0.1 < (band(pulling, 2000, 10000) / band(pulling, 0, RATE)) ** 2 < 0.4
    assert decibels(pulling.std() / coasting.std()) > 12


def test_an_engine_has_little_sound_between_its_harmonics():
    mixer = Mixer()
    chunks = []
    table = exhaust_cycle(build(car="rx").sound, 120 * 47, 1.0)
    for _ in range(19):
        mixer.loop(
            "engine", LoopSettings(table, 47 * len(table) / RATE, CENTER.scaled(0.1), interpolated=True)
        )
        chunks.append(mixer.render())
    lines = spectrum(np.hstack(chunks[1:])[:, :RATE])
    between = (np.arange(len(lines)) + 3) % 47 > 6
    assert decibels(np.linalg.norm(lines[between]) / np.linalg.norm(lines)) < -50


def test_gravel_is_separate_grains_and_not_a_hiss():
    levels = waveforms.crunch(3000).reshape(-1, 128).std(axis=1)
    assert np.percentile(levels, 95) > 8 * np.percentile(levels, 20)


def test_no_sibilant_is_as_loud_as_its_phrases_vowels(clips):
    hz = np.fft.rfftfreq(512, 1 / RATE)
    for phrase, samples in clips.items():
        windows = np.lib.stride_tricks.sliding_window_view(samples, 512)[::256] * np.hanning(512)
        spectra = np.abs(np.fft.rfft(windows))
        hiss, vowel = (np.linalg.norm(spectra[:, part], axis=1).max() for part in (hz > 5000, hz < 3000))
        assert decibels(hiss / vowel) < -9, phrase


def test_the_co_driver_is_heard_over_an_engine_at_full_load(clips):
    def heard(speech):
        scene = Scene(changed(rpm=7000, **PULLING))
        scene.mixer.say(speech)
        return scene.second()

    speech = np.hstack([clips["left 4"], clips["into"], clips["right 2"]])
    engine = heard(0 * speech)
    assert decibels(band(heard(speech) - engine, 300, 4000) / band(engine, 300, 4000)) > 8

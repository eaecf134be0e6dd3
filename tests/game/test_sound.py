import numpy as np
import pygame
import pytest
from pytest import approx

from racer.api import Frame
from racer.game.sound import waveforms
from racer.game.sound.engine_and_tyre_synth import Synth
from racer.game.sound.mixer_output import CHUNK_SAMPLES
from racer.game.sound.waveforms import RATE
from racer.testing import drive

from support.game_harness import RaceHarness

IDLING = drive(0.5)[-1]


def heard(frame, **changes):
    """A steady second of a frame."""
    mix, frame = Synth(), Frame({**frame, **changes}, labels=frame.labels)
    mix.render(CHUNK_SAMPLES, frame)
    return mix.render(RATE, frame)


def band(samples, low, high):
    return np.linalg.norm(np.fft.rfft(samples)[low:high])


@pytest.mark.parametrize("rpm", [1200, 3000, 7500])
def test_the_engine_fires_twice_a_turn(rpm):
    assert np.abs(np.fft.rfft(heard(IDLING, rpm=rpm))).argmax() == approx(rpm / 30, abs=1)


def test_load_is_louder_and_brighter():
    coasting = heard(IDLING, rpm=5000, **{"engine.torque_nm": IDLING["engine.closed_torque_nm"]})
    pulling = heard(IDLING, rpm=5000, **{"engine.torque_nm": IDLING["engine.full_torque_nm"]})
    assert pulling.std() > 1.3 * coasting.std()
    assert band(pulling, 600, 3000) / pulling.std() > 1.5 * band(coasting, 600, 3000) / coasting.std()


def test_boost_whistles():
    assert band(heard(IDLING, **{"engine.boost": 1}), 4790, 4810) > 100 * band(heard(IDLING), 4790, 4810)


def test_a_slide_squeals_on_tarmac_and_hisses_on_gravel():
    tarmac, gravel = (
        heard(drive(0.6, speed=20, surface=s, handbrake=1, clutch=1)[-1]) for s in ("tarmac", "gravel")
    )
    rolling = heard(drive(0.6, speed=20, clutch=1)[-1])
    assert band(tarmac, 850, 1100) > 3 * max(band(gravel, 850, 1100), band(rolling, 850, 1100))
    assert band(gravel, 2000, 5000) > 5 * band(tarmac, 2000, 5000)


def test_a_hover_craft_hums_higher_under_thrust():
    idle, pushing = (heard(drive(0.2, car="hover", throttle=pedal)[-1]) for pedal in (0, 1))
    assert np.abs(np.fft.rfft(pushing)).argmax() > np.abs(np.fft.rfft(idle)).argmax() + 25


def test_stretches_join_without_a_click_and_fade_to_silence():
    mix = Synth()
    stretches = [mix.render(CHUNK_SAMPLES, frame) for frame in drive(3, car="rally2", throttle=0.5)[::7]]
    stretches += [mix.render(CHUNK_SAMPLES, None), mix.render(CHUNK_SAMPLES, None)]
    steps = np.abs(np.diff(np.concatenate(stretches)))
    assert (
        steps[CHUNK_SAMPLES - 1 :: CHUNK_SAMPLES].max()
        <= np.delete(steps, np.s_[CHUNK_SAMPLES - 1 :: CHUNK_SAMPLES]).max()
    )
    assert not stretches[-1].any()


def test_a_one_off_plays_through_once_across_stretches():
    mix, beep = Synth(), waveforms.beep(520, 0.16)
    mix.play(beep, 0.1)
    samples = np.concatenate([mix.render(CHUNK_SAMPLES, None) for _ in range(4)])
    assert samples[: len(beep)] == approx(np.tanh(0.1 * beep)) and not samples[len(beep) :].any()


@pytest.mark.parametrize(("driver", "works"), [("dummy", True), ("no-such-device", False)])
def test_the_speaker_fills_its_queue_or_says_why_not(monkeypatch, capsys, driver, works):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    player = RaceHarness()
    try:
        player.app.connect()
        player.hold(0.2, "UP")
        assert (pygame.mixer.get_init() is not None and pygame.mixer.Channel(0).get_busy()) == works
        assert (
            capsys.readouterr().err.count("no audio device") == len(player.app.toasts.messages) == (not works)
        )
    finally:
        pygame.mixer.quit()

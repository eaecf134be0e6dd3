from itertools import pairwise

import numpy as np
import pygame
import pytest

from racer.api import Frame
from racer.game.sound import voice_clips
from racer.game.sound.co_driver import CoDriver
from racer.game.sound.mixer import CHUNK_S
from racer.game.sound.voice_clips import FOLDER, all_phrases, clip, clip_path, phrases_of
from racer.game.sound.waveforms import RATE
from racer.track.pace_notes import pace_notes
from racer.track.reversed_level import ReversedLevel

from support.builders import catalog, shipped_level


@pytest.fixture(autouse=True)
def mixer(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    # Clips are kept once they are decoded, and opening the mixer takes a moment.
    if clip.cache_info().currsize < len(all_phrases()):
        voice_clips.open_mixer()
        for phrase in all_phrases():
            clip(phrase)
        pygame.mixer.quit()


def seconds(*phrases):
    return sum(len(clip(phrase)) for phrase in phrases) / RATE


def calls(level, distances, speed, laps=1, **channels):
    """Where the car was at each call, and the call."""
    co_driver, route, said = CoDriver(level, seconds), level.route, []
    for step, distance in enumerate(distances):
        x, y, _ = route.road.pose(distance % route.length)
        flags = dict.fromkeys(("finished", "off_route", "wrong_way", "jokers_due"), 0)
        motion = {"time": step * CHUNK_S, "distance": distance, "ground_speed": speed, "x": x, "y": y}
        if call := co_driver.update(Frame(flags | motion | channels), laps):
            said.append((distance, call))
    return said


def steady(level, speed, laps=1, **channels):
    distances = np.arange(-10, laps * level.route.length, speed * CHUNK_S).tolist()
    return calls(level, distances, speed, laps, **channels)


def test_every_phrase_has_a_short_clip_and_no_clip_is_unused():
    assert set(FOLDER.iterdir()) == {clip_path(phrase) for phrase in all_phrases()}
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 400_000
    assert all(
        0.2 < seconds(phrase) < 1.1 and 0.5 < np.abs(clip(phrase)).max() < 1 for phrase in all_phrases()
    )


def test_every_note_of_every_level_can_be_said():
    levels = [level for name in catalog().levels if (level := shipped_level(name)).route]
    notes = [note for level in levels for note in pace_notes(level)]
    assert {note.kind for note in notes} == {
        "corner",
        "hairpin",
        "jump",
        "crest",
        "bumps",
        "surface",
        "joker",
    }
    assert {phrase for note in notes for phrase in phrases_of(note)} <= set(all_phrases())


@pytest.mark.parametrize("speed", [8, 22, 40, 70])
@pytest.mark.parametrize("name", ["gasworks", "cloudburst", "turncoat_pass"])
def test_calls_end_before_their_places_and_never_overlap(name, speed):
    level = shipped_level(name)
    said = steady(level, speed)
    ends = [at + speed * seconds(*call.phrases) for at, call in said]
    assert said and all(end + 0.2 * speed < call.distance for end, (_, call) in zip(ends, said, strict=True))
    assert all(end <= at + 1e-6 for end, (at, _) in zip(ends, said[1:], strict=False))
    assert all(one.distance <= other.distance for (_, one), (_, other) in pairwise(said))
    if speed <= 40:
        corners = {note.start_m for note in pace_notes(level) if note.grade}
        assert corners <= {call.distance for _, call in said}


def test_close_corners_are_joined_and_each_lap_is_called_up_to_the_finish():
    level = shipped_level("pine_hollow")
    said = [call for _, call in steady(level, 25, laps=2)]
    assert len(said) == 2 * len(pace_notes(level))
    assert [call.phrases for call in said[:3]] == [["left 3"], ["into", "right 4"], ["hairpin left"]]


def test_a_level_backwards_has_the_other_hand():
    level = shipped_level("col_des_aigles")
    forwards, backwards = ([c.phrases for _, c in steady(way, 20)] for way in (level, ReversedLevel(level)))
    assert sum("hairpin left" in phrases for phrases in forwards) == 2
    assert sum("hairpin right" in phrases for phrases in backwards) == 2


def test_a_jump_leaves_out_what_was_passed_and_a_rewind_repeats_it():
    distances = [*range(300, 330), *range(720, 780), *range(280, 330)]
    said = calls(shipped_level("pine_hollow"), distances, 17)
    assert [round(call.distance) for _, call in said] == [332, 782, 332]


def test_a_call_that_would_be_late_is_left_out():
    assert calls(shipped_level("pine_hollow"), range(322, 340), 17) == []


def test_the_joker_is_called_only_while_it_is_due():
    level = shipped_level("dockside")
    due, done = ([call.phrases[0] for _, call in steady(level, 20, jokers_due=n)] for n in (1, 0))
    assert "joker" in due and "joker" not in done


@pytest.mark.parametrize("flag", ["finished", "off_route", "wrong_way"])
def test_nothing_is_called_off_the_course(flag):
    assert steady(shipped_level("millpond"), 40, **{flag: 1}) == []

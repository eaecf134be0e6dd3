"""The co-driver's phrases and their audio clips, which `tools/voice.py` generates."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import pygame

from racer.game.sound.de_esser import de_essed
from racer.game.sound.waveforms import RATE, Samples, as_samples
from racer.track.pace_notes import GRADE_RADII_M, Note
from racer.track.surfaces import surfaces

FOLDER = Path(__file__).with_name("clips")
LINK = "into"


def all_phrases() -> list[str]:
    """Return every phrase that the co-driver can say."""
    sides = ("left", "right")
    grades = range(1, len(GRADE_RADII_M) + 2)
    return [
        *(f"{side} {grade}" for side in sides for grade in grades),
        *(f"{word} {side}" for word in ("hairpin", "keep") for side in sides),
        *("long", "tightens", "opens", "jump", "crest", "bumps", "joker", "less grip", "more grip", LINK),
        *surfaces(),
    ]


def phrases_of(note: Note) -> list[str]:
    """Return the phrases for a pace note: the main call first, then any details."""
    return [note.words.lower(), *filter(None, note.detail.split(", "))]


def clip_path(phrase: str) -> Path:
    """Return the path of the Ogg file for a co-driver phrase."""
    return FOLDER / f"{phrase.replace(' ', '_')}.ogg"


def decode(path: Path) -> Samples:
    """Return the speech in a sound file as de-essed mono samples. SDL's mixer must be open."""
    stereo = np.frombuffer(pygame.mixer.Sound(path).get_raw(), np.int16)
    return de_essed(as_samples(stereo[::2] / 32768))


@cache
def clip(phrase: str) -> Samples:
    """Return the audio samples of a co-driver phrase. SDL's mixer must be open."""
    return decode(clip_path(phrase))


def open_mixer() -> None:
    """Open SDL's mixer for 16-bit stereo at `RATE`."""
    pygame.mixer.init(RATE, -16, 2, 512, allowedchanges=0)


@contextmanager
def silent_mixer() -> Iterator[None]:
    """Open SDL's mixer without a sound card for the duration of the block, so that clips can be decoded."""
    os.environ["SDL_AUDIODRIVER"] = "dummy"
    open_mixer()
    try:
        yield
    finally:
        pygame.mixer.quit()

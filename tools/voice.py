"""Makes the co-driver's clips with Piper, and checks every one with the Whisper speech recogniser.

It needs the `voice` extra, and downloads both models from Hugging Face.
"""

import argparse
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import soundfile
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from scipy import signal
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from racer.game.sound.voice_clips import FOLDER, all_phrases, clip_path, decode, silent_mixer
from racer.game.sound.waveforms import RATE
from racer.track.spline import Floats

VOICES = "rhasspy/piper-voices"
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
RECOGNISER = "openai/whisper-base"
RECOGNISER_RATE = 16_000
MAX_TAKES = 30
LENGTH_SCALES = (0.85, 0.95, 1.05)
"""Piper's duration factors, tried in order. A co-driver speaks quickly, so the fastest comes first."""
INTERCOM_HZ = (160, 7500)
"""The band of frequencies that a clip keeps, in Hz."""
SILENCE = 0.012
"""Level below which the ends of a clip are trimmed, as a share of its peak."""
WORDING = {"tightens": "tightening", "less grip": "slippery", "mud": "muddy", "grass": "on the grass"}
"""Other words to speak for phrases that are misheard alone, as "tightens" is heard as "titans"."""
_DIGITS = {word: str(digit) for digit, word in enumerate(("one", "two", "three", "four", "five", "six"), 1)}


@cache
def _voice() -> Any:
    return PiperVoice.load(hf_hub_download(VOICES, VOICE), hf_hub_download(VOICES, f"{VOICE}.json"))


def speak(phrase: str, take: int) -> tuple[Floats, int]:
    """Return the samples and sample rate of one take of a phrase, compressed to carry over an engine."""
    config = SynthesisConfig(length_scale=LENGTH_SCALES[take // 3 % len(LENGTH_SCALES)])
    punctuation = ".!,"[take % 3]
    (chunk,) = _voice().synthesize(phrase.capitalize() + punctuation, config)
    rate = chunk.sample_rate
    band = signal.butter(2, INTERCOM_HZ, "bandpass", fs=rate, output="sos")
    samples = signal.sosfilt(band, chunk.audio_float_array)
    samples /= np.abs(samples).max()
    loud = np.flatnonzero(np.abs(samples) > SILENCE)
    samples = np.tanh(1.8 * samples[max(0, loud[0] - rate // 100) : loud[-1] + rate // 100])
    from_end = np.minimum(np.arange(len(samples)), np.arange(len(samples))[::-1])
    return 0.85 * samples * np.minimum(1, from_end / (0.005 * rate)), rate


def load_recogniser() -> Callable[[Path], str]:
    """Return a function that transcribes a clip, decoded as the game decodes it. Whisper gets no prompt."""
    processor: Any = WhisperProcessor.from_pretrained(RECOGNISER)
    model: Any = WhisperForConditionalGeneration.from_pretrained(RECOGNISER)

    def recognise(path: Path) -> str:
        samples = np.pad(signal.resample_poly(decode(path), RECOGNISER_RATE, RATE), RECOGNISER_RATE // 4)
        features = processor(samples, sampling_rate=RECOGNISER_RATE, return_tensors="pt").input_features
        tokens = model.generate(features, language="en", task="transcribe", max_length=20)
        words = re.findall(r"\w+", processor.batch_decode(tokens, skip_special_tokens=True)[0].lower())
        return " ".join(_DIGITS.get(word, word) for word in words)

    return recognise


def make(phrase: str, recognise: Callable[[Path], str]) -> None:
    """Synthesise takes of a phrase, and save the first that is recognised. Piper's takes are random."""
    words = WORDING.get(phrase, phrase)
    with TemporaryDirectory() as folder:
        draft = Path(folder) / "take.ogg"
        for take in range(MAX_TAKES):
            soundfile.write(draft, *speak(words, take), subtype="VORBIS", compression_level=0.5)
            heard = recognise(draft)
            print(f"{phrase}, take {take + 1}: {heard}", flush=True)
            if heard == words:
                clip_path(phrase).write_bytes(draft.read_bytes())
                return


def main() -> int:
    """Make the missing clips, and check every clip. Return 1 if any is not recognised, or else 0."""
    argparse.ArgumentParser(description=__doc__, epilog="Delete a clip to have it made again.").parse_args()
    FOLDER.mkdir(exist_ok=True)
    recognise = load_recogniser()
    phrases = all_phrases()
    with silent_mixer():
        for phrase in phrases:
            if not clip_path(phrase).exists():
                make(phrase, recognise)
        heard = {p: recognise(clip_path(p)) if clip_path(p).exists() else "no clip" for p in phrases}
    wrong = [phrase for phrase in phrases if heard[phrase] != WORDING.get(phrase, phrase)]
    for phrase in wrong:
        print(f"WRONG {phrase}: {heard[phrase]}")
    print(f"{len(phrases) - len(wrong)} of {len(phrases)} clips are recognised.")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())

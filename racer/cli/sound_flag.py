"""The `--sound` flag that `race` and `replay` share."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from racer.cli.output_paths import OUTPUT
from racer.files.errors import InputError

if TYPE_CHECKING:
    from racer.game.sound.wav_export import WavWriter

sound_option = click.option(
    "--sound", type=OUTPUT, metavar="F.wav", help="With --headless, write what the player would hear."
)


def sound_writer(
    path: Path, headless: bool, end_s: float | None = None
) -> AbstractContextManager["WavWriter"]:
    """Return a context that yields a writer of the WAV file `path`. Calling this imports pygame.

    Raise `InputError` unless `headless` is true, or if the end time `end_s` is too late for a WAV file.
    """
    from racer.game.sound.wav_export import MAX_SOUND_S, sound_to

    if not headless:
        raise InputError("it needs --headless", key="--sound")
    if end_s is not None and end_s > MAX_SOUND_S:
        raise InputError(f"a WAV file holds at most {MAX_SOUND_S:g} s", key="--sound")
    return sound_to(path)

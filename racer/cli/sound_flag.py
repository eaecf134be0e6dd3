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
    """The writer that `--sound` asks for. This imports the game."""
    from racer.game.sound.wav_export import MAX_SOUND_S, sound_to

    if not headless:
        raise InputError("it needs --headless", key="--sound")
    if (end_s or 0) > MAX_SOUND_S:
        raise InputError(f"a WAV file holds at most {MAX_SOUND_S:g} s", key="--sound")
    return sound_to(path)

"""Reads text files in several encodings, and saves files atomically by way of a temporary file."""

import os
import re
import shutil
import stat
import time
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain, count
from math import inf
from pathlib import Path
from unicodedata import normalize

from racer.files.errors import InputError, WriteError
from racer.files.folders import home_folder
from racer.files.input_warnings import warn_once

MAX_NAME_LENGTH = 255
MAX_FILE_BYTES = 16_000_000
STALE_DRAFT_S = 7 * 24 * 3600
"""Age in seconds after which a save's temporary file is assumed to be left by a killed process."""
RETRY_DELAYS_S = (0.01, 0.03, 0.1, 0.2)
"""The delays between attempts to replace a file that is in use, in seconds."""
ZIP_SIGNATURE = (b"PK\3\4", b"PK\5\6")
"""The two ways that a zip file can begin: the first bytes of a normal zip, and of an empty one."""
_ENCODINGS = ["utf_16", "cp1252"]
_BAD_NAME = "its name has a character that this system does not allow"
_DRAFT = re.compile(r"\.(.+)\.\d+\.draft(\.[^.]+)?")


_outputs: dict[Path, str] = {}


def overwrites_input(path: Path, flag: str) -> InputError:
    """Return the error for an output file `path` that is also one of the command's input files.

    `flag` is the command-line option that named the output.
    """
    return InputError("this would overwrite an input; choose another name", path, key=flag)


@contextmanager
def refusing_reads(outputs: Mapping[Path, str]) -> Iterator[None]:
    """A context in which reading any file in `outputs` raises `InputError`.

    `outputs` maps each file that the command will overwrite to the flag that named it.
    """
    # Replays are exempt: an input replay is named explicitly, and menus may list the one being recorded.
    added = {path: flag for path, flag in outputs.items() if path.exists() and path.suffix != ".replay"}
    _outputs.update(added)
    try:
        yield
    finally:
        for path in added:
            _outputs.pop(path, None)


def read_bytes(path: Path, max_bytes: int = MAX_FILE_BYTES, head_bytes: int | None = None) -> bytes:
    """Return the bytes of a file, or only the first `head_bytes` of them if that is given.

    Raises `InputError` if the file is unreadable, is not a regular file, or is larger than `max_bytes`.
    """
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError("this is not a file", path)
        for output, flag in _outputs.items():
            if output.samefile(path):
                raise overwrites_input(path, flag)
        if status.st_size > max_bytes:
            raise InputError(f"the file is over the limit of {max_bytes // 1_000_000:,} MB", path)
        with path.open("rb") as file:
            return file.read(head_bytes or max_bytes)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", path) from None
    except ValueError:
        raise InputError(f"cannot read it: {_BAD_NAME}", path) from None


def _decode(raw: bytes) -> tuple[str, str] | None:
    """Return the text in `raw` and the name of its encoding, or None if no supported encoding fits."""
    with suppress(UnicodeDecodeError):
        return raw.decode("utf_8_sig"), "utf_8"
    from charset_normalizer import from_bytes  # It is slow to import, and nearly every file is UTF-8.

    # The library's own ranking is unreliable for short texts. So no decoding is scored or ruled out
    # as unlikely, and of those that fit the bytes, the first in `_ENCODINGS` is taken.
    decodings = from_bytes(
        raw, steps=1, chunk_size=1, threshold=inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    best = min(decodings, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    return None if best is None else (str(best), best.encoding)


def decode_text(raw: bytes, path: Path | None = None) -> str | None:
    """Decode `raw` to text with Unix newlines and composed accents. Return None if it is not text.

    If `path` is given and the bytes are not Unicode, print a warning that names the file.
    """
    decoding = _decode(raw)
    if decoding is None:
        return None
    text, encoding = decoding
    if "\0" in text:
        return None
    if path and encoding == "cp1252":
        problem = "it is not Unicode, and was read as Windows-1252; if a name looks wrong, save it as UTF-8"
        warn_once(path, f"{path}: {problem}")
    return normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def read_head(path: Path, head_bytes: int, max_bytes: int) -> tuple[str, str]:
    """Return the text at the start of a file, and the name of the file's encoding.

    The text is the whole lines within the first `head_bytes` bytes. A file larger than `max_bytes` raises
    `InputError`.
    """
    raw = read_bytes(path, max_bytes, head_bytes)
    if len(raw) == head_bytes:
        # Cut at a line's end, and so not inside a character. UTF-16 is cut at an even length.
        end = max(raw.rfind(b"\n"), raw.rfind(b"\r"))
        if raw.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            end -= end % 2
        raw = raw[:end]
    text = require_text(raw, path)
    _, encoding = _decode(raw) or ("", "utf_8")
    return text, "utf_8_sig" if encoding == "utf_8" else encoding


def require_text(raw: bytes, path: Path) -> str:
    """Decode `raw`, the contents of the file `path`. Raise `InputError` if it is not text."""
    if raw.startswith(ZIP_SIGNATURE):
        raise InputError("this is a zip or a workbook, not text; unpack it, or save the sheet as CSV", path)
    text = decode_text(raw, path)
    if text is None:
        raise InputError("this is not text; save it as UTF-8", path)
    return text


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """Read a text file and decode it with `decode_text`. Raise `InputError` if that fails."""
    return require_text(read_bytes(path, max_bytes), path)


def check_writable(path: Path) -> None:
    """Raise `WriteError` if `path` cannot be saved to.

    Call this before doing the work that fills the file.
    """
    # Windows reports these two kinds of name only as missing.
    if "\0" in str(path):
        raise WriteError(f"cannot write it: {_BAD_NAME}", path)
    if any(len(name) > MAX_NAME_LENGTH for name in path.parts):
        raise WriteError(f"cannot write it: a name may have up to {MAX_NAME_LENGTH} characters", path)
    try:
        path.resolve().exists()
    except ValueError:
        raise WriteError(f"cannot write it: {_BAD_NAME}", path) from None
    except (OSError, RuntimeError) as error:
        raise WriteError(f"cannot write it: {error}", path) from None
    nearest = next(
        location for location in (path.absolute(), *path.absolute().parents) if os.path.lexists(location)
    )
    if path.exists() and not path.is_file():
        raise WriteError("cannot write it: it is a folder or a device, not a file", path)
    if nearest != path.absolute() and not nearest.is_dir():
        raise WriteError(f"cannot write it: {nearest} is not a folder", path)
    if not os.access(nearest, os.W_OK):
        raise WriteError("cannot write it: permission denied", path)


def free_path(path: Path) -> Path:
    """Return `path` if nothing is there, or else the first free one of `NAME-2.EXT`, `NAME-3.EXT`..."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(each for each in chain([path], numbered) if not os.path.lexists(each))


def back_up(path: Path) -> Path:
    """Copy a file to an unused `.bak` name in the same folder, and return the copy's path."""
    numbered = (path.with_name(f"{path.name}.bak-{number}") for number in count(2))
    backup = next(
        each for each in chain([path.with_name(f"{path.name}.bak")], numbered) if not os.path.lexists(each)
    )
    with saving(backup) as draft:
        shutil.copyfile(path, draft)
    return backup


def save_text_with_backup(path: Path, text: str) -> Path | None:
    """Save `text` to `path`. If the file had other contents, back it up first and return the backup."""
    try:
        old_contents = path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b""
    except OSError as error:
        raise WriteError(f"cannot keep a copy of it: {error.strerror}", path) from None
    backup = None if old_contents in (b"", text.encode("utf-8", "replace")) else back_up(path)
    with saving(path) as draft:
        draft.write_text(text, encoding="utf-8")
    return backup


@contextmanager
def saving(path: Path) -> Iterator[Path]:
    """A context for saving `path` atomically. It yields a temporary path to write to.

    The temporary file replaces `path` only once it is complete and flushed to the disk.
    """
    check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".{target.stem}.{os.getpid()}.draft{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        _replace(draft, target)
        _outputs.pop(path, None)
        _clear_stale_drafts(target)
    except OSError as error:
        raise WriteError.of(error, path) from None
    except UnicodeEncodeError:
        raise WriteError("cannot write it: it would hold a name that is not valid text", path) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    """Rename the temporary file `draft` to `target`, and retry if permission is refused.

    Windows refuses while a virus scanner or a second copy of the game has either file open.
    """
    for wait in RETRY_DELAYS_S:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(wait)
    draft.replace(target)


def _clear_stale_drafts(target: Path) -> None:
    """Delete old temporary files that interrupted saves left in the folder of `target`.

    Outside the game's folder of user data, only the temporary files made for `target` itself are deleted.
    """
    with suppress(OSError):
        is_in_game_folder = target.is_relative_to(home_folder().resolve())
        for path in target.parent.glob(".*.draft*"):
            match = _DRAFT.fullmatch(path.name)
            if match and (is_in_game_folder or "".join(match.groups("")) == target.name):
                with suppress(OSError):
                    if path.stat().st_mtime < time.time() - STALE_DRAFT_S:
                        path.unlink()

"""Saves and reads replay files. docs/reference/files.md describes the format."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from racer.files.errors import InputError, NewerFormatError
from racer.files.schema import validate
from racer.files.text import saving
from racer.replay.journal import COPY_BYTES, SIGNATURE, JournalReader
from racer.replay.recording import Recording, Stream, to_recording, to_replay
from racer.replay.replay import Replay
from racer.replay.replay_header import REPLAY_FORMAT, Header

SUFFIX = ".replay"
ALWAYS_ALLOWED_BYTES = 128_000_000
MAX_COMPRESSION = 200
"""Maximum ratio of a replay's unpacked size to its file size.

The limit applies only to a replay that unpacks to more than `ALWAYS_ALLOWED_BYTES`.
"""
MAX_HEADER_BYTES = 100_000_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError)


def save_replay(replay: Replay, path: Path) -> None:
    """Save a replay atomically."""
    save_recording(to_recording(replay), path)


def save_recording(recording: Recording, path: Path) -> None:
    """Save a recording atomically."""
    with saving(path) as draft:
        _write_zip(recording, draft)


def compress_journal(path: Path) -> None:
    """Convert the replay at `path`, in place, from the journal written during a race to a zip file."""
    with saving(path) as draft, _opened(path) as recording:
        _write_zip(recording, draft)


def _write_zip(recording: Recording, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("replay.json", json.dumps({"format": REPLAY_FORMAT, **recording.header.model_dump()}))
        for name, stream in recording.streams.items():
            with file.open(name, mode="w", force_zip64=stream.size > zipfile.ZIP64_LIMIT // 2) as member:
                member.writelines(stream.pieces())


def read_header(path: Path) -> Header:
    """Return a replay's header, without loading the rest."""
    with _opened(path) as recording:
        return recording.header


def read_replay(path: Path) -> Replay:
    """Load a replay file, which may be the unfinished journal left by a game that was killed.

    Loading runs no code from the file, and reads no other file.
    """
    with _opened(path) as recording:
        return to_replay(recording)


def is_replay(path: Path) -> bool:
    """Return whether a file looks like a replay: either a journal or a zip file."""
    return path.is_file() and (_is_journal(path) or zipfile.is_zipfile(path))


def _is_journal(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(SIGNATURE)) == SIGNATURE
    return False


@contextmanager
def _opened(path: Path) -> Iterator[Recording]:
    """Open a replay file. Read errors, including those raised in the `with` block, become `InputError`."""
    try:
        if not path.is_file():
            raise InputError("this is not a file" if path.exists() else "no such file", path)
        size = path.stat().st_size
        if _is_journal(path):
            with path.open("rb") as journal:
                reader = JournalReader(journal)
                reader.scan(len(SIGNATURE), size)
                yield reader.recording()
        elif zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                yield _zip_recording(archive, path, size)
        else:
            raise InputError(
                "this is not a replay, or it was cut short; `racer race --record` makes one", path
            )
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror or error}", path) from None
    except InputError as error:
        if error.file == path:
            raise
        raise InputError(f"the replay is damaged: {error}", path) from None
    except _DAMAGE as error:
        raise InputError(f"the replay is damaged: {error}", path) from None


def _zip_recording(archive: zipfile.ZipFile, path: Path, file_size: int) -> Recording:
    def pieces(name: str) -> Iterator[bytes]:
        with archive.open(name) as member:
            yield from iter(partial(member.read, COPY_BYTES), b"")

    streams = {
        each.filename: Stream(each.file_size, partial(pieces, each.filename)) for each in archive.infolist()
    }
    limit = max(ALWAYS_ALLOWED_BYTES, MAX_COMPRESSION * file_size)
    if sum(stream.size for stream in streams.values()) > limit:
        raise InputError(
            f"it unpacks to more than the limit of {limit // 10**6} MB for a file of its size", path
        )
    header = streams.pop("replay.json")
    if header.size > MAX_HEADER_BYTES:
        raise ValueError(f"replay.json is over the limit of {MAX_HEADER_BYTES // 10**6} MB")
    data = json.loads(header.read().decode("utf-8-sig"))
    version = data.pop("format", None) if isinstance(data, dict) else None
    if isinstance(version, int) and version > REPLAY_FORMAT:
        raise NewerFormatError(version, REPLAY_FORMAT, path)
    if version not in range(1, REPLAY_FORMAT + 1):
        raise ValueError("it has no valid format number")
    return Recording(validate(Header, data), streams)

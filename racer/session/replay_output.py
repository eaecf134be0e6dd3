"""Writes the `--record` file, which is a playable journal during the race and is compressed at the end."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from racer.files.errors import InputError, WriteError
from racer.files.input_warnings import warn_once
from racer.files.live_file import LiveFile
from racer.files.output_failures import report_failure
from racer.files.text import free_path
from racer.replay.recorder import Recorder
from racer.replay.replay_file import compress_journal, save_recording


class ReplayOutput:
    """Saves the latest start of a race at `path`, and each start before a restart as `NAME-start-N.EXT`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.earlier: list[Path] = []
        """The files that hold the earlier starts of the race, oldest first."""
        self._file = LiveFile(path)
        self._recorder: Recorder | None = None
        self._has_warned = False

    def attach(self, recorder: Recorder) -> None:
        """Begin writing a new start of the race. The previous start is kept if it got past its countdown."""
        if self._recorder:
            self._recorder.flush()
            self._recorder.copy_to(None)
            if self._recorder.has_started:
                self._keep_earlier(self._recorder)
        self._recorder = recorder
        self._has_warned = False
        self._file.error = None
        recorder.copy_to(self._file)

    def _keep_earlier(self, recorder: Recorder) -> None:
        """Keep the previous start by renaming its journal, which is quick. `close` compresses it later."""
        path = free_path(self.path.with_stem(f"{self.path.stem}-start-{len(self.earlier) + 1}"))
        self._file.close()
        try:
            self.path.resolve().replace(path)
        except OSError as error:
            report_failure(WriteError.of(error, path))
            return
        self.earlier.append(path)
        self._file.report_error(f"{path.name} holds the race up to then")
        _report_omissions(recorder, path)

    def after_tick(self) -> None:
        """Warn the user, once, as soon as writing the recording fails, such as on a full disk."""
        error: WriteError | OSError | None = self._file.error
        if not error and self._recorder:
            error = self._recorder.error
        if error and not self._has_warned:
            self._has_warned = True
            problem = error if isinstance(error, WriteError) else WriteError.of(error, self.path)
            warn_once((self, len(self.earlier)), f"{problem}. As much as fits will be saved at the end")

    def close(self) -> None:
        """Compress the file of every start. If the disk is full, the playable journals remain."""
        if self._recorder:
            self._save_latest(self._recorder)
        for path in self.earlier:
            with suppress(InputError):
                compress_journal(path)

    def _save_latest(self, recorder: Recorder) -> None:
        file = self._file
        recorder.flush()
        recorder.copy_to(None)
        file.close()
        error = self._try_to_save(recorder)
        if error and file.error:
            # The journal is incomplete anyway, and the zip is smaller. Free the journal's space for the zip.
            file.truncate(0)
            file.close()
            error = self._try_to_save(recorder)
            if error:
                file.error = None
                recorder.copy_to(file)
                file.close()
        if error and file.error:
            file.report_error("It holds the race up to then")
        else:
            file.discard_previous()
        _report_omissions(recorder, self.path)

    def _try_to_save(self, recorder: Recorder) -> WriteError | None:
        try:
            save_recording(recorder.recording(), self.path)
        except WriteError as error:
            return error
        return None


def _report_omissions(recorder: Recorder, path: Path) -> None:
    if recorder.error:
        report_failure(WriteError("the recording is incomplete", path), recorder.omissions)
    elif recorder.omissions:
        warn_once((path, recorder.omissions), f"{path}: {recorder.omissions}")


@contextmanager
def recording_to(path: Path) -> Iterator[ReplayOutput]:
    """Open the `--record` file. The race so far is saved even if the `with` block raises."""
    output = ReplayOutput(path)
    try:
        yield output
    finally:
        output.close()

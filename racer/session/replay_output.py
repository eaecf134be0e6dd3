"""Writes the replay file that the `--record` flag asks for.

During the race the file is an append-only journal, which can already be played. It is compressed at the end.
"""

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
    """Saves a race's recording to a replay file, with a separate file for each restart.

    The latest attempt at the race is saved at `path`. Each earlier attempt is saved beside it, as
    `NAME-start-N.EXT`.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.earlier: list[Path] = []
        """The replay files of earlier attempts at the race, each ended by a restart, oldest first."""
        self._file = LiveFile(path)
        self._recorder: Recorder | None = None
        self._has_warned = False

    def attach(self, recorder: Recorder) -> None:
        """Begin saving what `recorder` records, for a race that has just started or restarted.

        The previous attempt is kept in its own file if it got past its countdown.
        """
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
        """Keep the recording of the previous attempt at the race, by renaming its file.

        Renaming is quick. `close` compresses the file later.
        """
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
        """Finish the replay file of each attempt at the race, by compressing it.

        If the disk is full, the uncompressed files remain, and can still be played.
        """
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

"""Runs experiments in parallel, on every core."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

from racer.files.errors import InputError
from racer.files.hang_guard import stopping_hangs
from racer.lab.experiment import Experiment, Outcome

MAX_PROCESSES = 61
"""Maximum size of a process pool on Windows."""


def cores() -> int:
    """Return the number of CPU cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _init_worker() -> None:
    """Set up a worker process to leave Ctrl+C and Ctrl+Break to its parent, and to exit when that does.

    The worker prints to standard error, because the parent may print JSON there.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    sys.stdout = sys.stderr

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _outcome_of(experiment: Experiment) -> Outcome:
    """Run an experiment in a worker."""
    with stopping_hangs():
        return experiment.outcome()


@contextmanager
def _terminal_signals_blocked() -> Iterator[None]:
    """Block SIGINT and SIGHUP within the context. Processes started in it keep those signals blocked."""
    if sys.platform == "win32":
        yield
    else:
        numbers = [number for number in signal.Signals if number.name in ("SIGINT", "SIGHUP")]
        before = signal.pthread_sigmask(signal.SIG_BLOCK, numbers)
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Workers:
    """A pool of `jobs` processes that run experiments. If `jobs` is 1, experiments run in this process.

    `on_done` is called as each experiment ends.
    """

    def __init__(self, jobs: int | None = None, on_done: Callable[[], object] = lambda: None) -> None:
        self.jobs = jobs or cores()
        self._on_done = on_done
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def _stop(self) -> None:
        if self._pool:
            pool = self._pool
            self._pool = None
            for process in multiprocessing.active_children():
                process.terminate()
            pool.shutdown(cancel_futures=True)

    def as_done(self, experiments: Sequence[Experiment]) -> Iterator[tuple[int, Outcome]]:
        """Run the experiments, and yield the index and the outcome of each as soon as it ends."""
        results = self._serially(experiments) if self.jobs == 1 else self._in_parallel(experiments)
        for done in results:
            self._on_done()
            yield done

    def run(self, experiments: Sequence[Experiment]) -> list[Outcome]:
        """Run the experiments, and return their outcomes in the same order."""
        return [outcome for _, outcome in sorted(self.as_done(experiments), key=lambda done: done[0])]

    @staticmethod
    def _serially(experiments: Sequence[Experiment]) -> Iterator[tuple[int, Outcome]]:
        return ((index, experiment.outcome()) for index, experiment in enumerate(experiments))

    def _in_parallel(self, experiments: Sequence[Experiment]) -> Iterator[tuple[int, Outcome]]:
        # Workers are spawned and not forked, so that every system behaves as Windows and macOS do.
        context = multiprocessing.get_context("spawn")
        # The first pool starts multiprocessing's resource tracker, which SIGHUP would kill.
        with _terminal_signals_blocked():
            if self._pool is None:
                self._pool = ProcessPoolExecutor(min(self.jobs, MAX_PROCESSES), context, _init_worker)
        pool = self._pool
        try:
            with _terminal_signals_blocked():
                futures = {
                    pool.submit(_outcome_of, experiment): index
                    for index, experiment in enumerate(experiments)
                }
            for future in as_completed(futures):
                yield futures[future], future.result()
        except BrokenProcessPool:
            self._stop()
            raise InputError("a worker process died, perhaps in a plugin; --jobs 1 shows where") from None
        except BaseException:
            self._stop()
            raise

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
from racer.files.hang_guard import hangs_stopped
from racer.lab.experiment import Experiment, Outcome


def cores() -> int:
    """The number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _init_worker() -> None:
    """Set up a worker: leave Ctrl+C to the parent, keep prints out of its JSON, and exit when it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _outcome_of(experiment: Experiment) -> Outcome:
    """Run an experiment in a worker."""
    with hangs_stopped():
        return experiment.outcome()


@contextmanager
def _terminal_signals_blocked() -> Iterator[None]:
    """Block Ctrl+C and SIGHUP. A process that starts meanwhile inherits this, so only we get them."""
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
    """A process pool for experiments. With one job it runs them in this process.

    `on_done` is called as each experiment ends.
    """

    def __init__(self, jobs: int | None = None, on_done: Callable[[], object] = lambda: None) -> None:
        self.jobs, self._on_done = jobs or cores(), on_done
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def _stop(self) -> None:
        if self._pool:
            pool, self._pool = self._pool, None
            for process in multiprocessing.active_children():
                process.terminate()
            pool.shutdown(cancel_futures=True)

    def as_done(self, experiments: Sequence[Experiment]) -> Iterator[tuple[int, Outcome]]:
        """Yield each experiment's index and its outcome, as soon as it ends."""
        for done in self._serially(experiments) if self.jobs == 1 else self._in_parallel(experiments):
            self._on_done()
            yield done

    def run(self, experiments: Sequence[Experiment]) -> list[Outcome]:
        """Every outcome, in order."""
        return [outcome for _, outcome in sorted(self.as_done(experiments), key=lambda done: done[0])]

    @staticmethod
    def _serially(experiments: Sequence[Experiment]) -> Iterator[tuple[int, Outcome]]:
        return ((index, experiment.outcome()) for index, experiment in enumerate(experiments))

    def _in_parallel(self, experiments: Sequence[Experiment]) -> Iterator[tuple[int, Outcome]]:
        # Spawned, not forked, as on Windows and macOS. Windows allows 61.
        context = multiprocessing.get_context("spawn")
        # The first pool starts multiprocessing's resource tracker, which SIGHUP would kill.
        with _terminal_signals_blocked():
            self._pool = pool = self._pool or ProcessPoolExecutor(min(self.jobs, 61), context, _init_worker)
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

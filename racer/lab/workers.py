"""Runs trials on every core."""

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
from racer.lab.experiment import Experiment, Outcome


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _settle_in() -> None:
    """The parent handles Ctrl+C, what plugins print stays out of its JSON, and nobody outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A worker that starts meanwhile inherits this, so it cannot be interrupted before it has settled in."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Workers:
    """With one job it works in this process. `on_done` is called as each trial ends."""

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

    def as_done(self, trials: Sequence[Experiment]) -> Iterator[tuple[int, Outcome]]:
        """Each trial's place in `trials`, and its outcome, as soon as there is one."""
        for done in self._in_turn(trials) if self.jobs == 1 else self._at_once(trials):
            self._on_done()
            yield done

    def run(self, trials: Sequence[Experiment]) -> list[Outcome]:
        """Every outcome, in order."""
        return [outcome for _, outcome in sorted(self.as_done(trials), key=lambda done: done[0])]

    @staticmethod
    def _in_turn(trials: Sequence[Experiment]) -> Iterator[tuple[int, Outcome]]:
        return ((index, trial.outcome()) for index, trial in enumerate(trials))

    def _at_once(self, trials: Sequence[Experiment]) -> Iterator[tuple[int, Outcome]]:
        # Spawned, not forked, as on Windows and macOS. Windows allows 61.
        context = multiprocessing.get_context("spawn")
        self._pool = pool = self._pool or ProcessPoolExecutor(min(self.jobs, 61), context, _settle_in)
        try:
            with _ctrl_c_held():
                futures = {pool.submit(trial.outcome): index for index, trial in enumerate(trials)}
            for future in as_completed(futures):
                yield futures[future], future.result()
        except BrokenProcessPool:
            self._stop()
            raise InputError("a worker process died, perhaps in a plugin; --jobs 1 shows where") from None
        except BaseException:
            self._stop()
            raise

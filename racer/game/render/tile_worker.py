"""Bakes ground tiles in a second process, so that frames do not wait for them."""

import pickle
import subprocess
import threading
from collections.abc import Iterable
from contextlib import suppress

from racer.game.render.helper_process import avoid_first_core, start_helper
from racer.game.render.tile_baker import Key
from racer.game.render.tile_process import BakedTile, BakingJob, TileOrder, serve

MAX_STARTS = 3
"""Number of times that the process is started. If it dies this often, the game does without it."""
BATCH = 3
"""Number of tiles that are ordered at a time. More would delay a tile that has just become urgent."""


class TileWorker:
    """Takes orders for tiles, and has them baked by a process that starts with the first order.

    A thread does all the waiting for that process, so only `close` ever blocks.
    """

    def __init__(self) -> None:
        self.stopped = False
        """Whether no more tiles will come, because the worker was closed or its process keeps dying."""
        self._changed = threading.Condition()
        """Guards the attributes below, and wakes the thread."""
        self._job: BakingJob | None = None
        self._orders: list[TileOrder] = []
        self._begun: set[Key] = set()
        """The tiles that are being baked, or are waiting to be collected."""
        self._baked: list[BakedTile] = []
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._run, name="tile worker", daemon=True)

    def order(self, job: BakingJob, orders: Iterable[TileOrder]) -> None:
        """Replace all earlier orders by `orders`, most urgent first. Other jobs' tiles are dropped."""
        with self._changed:
            if self._job is None:
                self._thread.start()
            if job is not self._job:
                self._job = job
                self._begun = set()
                self._baked = []
            self._orders = [order for order in orders if order[0] not in self._begun]
            if self._orders:
                self._changed.notify()

    @property
    def has_tiles(self) -> bool:
        """Whether any baked tiles are waiting to be collected."""
        return bool(self._baked)

    def collect(self, job: BakingJob, limit: int | None = None) -> list[BakedTile]:
        """Return the baked tiles of `job` that have not been collected, or the first `limit` of them."""
        with self._changed:
            if job is not self._job:
                return []
            baked = self._baked[:limit]
            del self._baked[:limit]
            self._begun.difference_update(tile.key for tile in baked)
            return baked

    def close(self) -> None:
        """End the process and the thread."""
        with self._changed:
            self.stopped = True
            self._changed.notify()
            if self._process:
                self._process.kill()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        avoid_first_core(0)
        for _ in range(MAX_STARTS):
            with (
                suppress(OSError, EOFError, pickle.UnpicklingError),
                start_helper(serve, can_wait=True) as process,
            ):
                try:
                    self._relay(process)
                finally:
                    process.kill()
            with self._changed:
                self._begun = {tile.key for tile in self._baked}
                if self.stopped:
                    return
        self.stopped = True

    def _relay(self, process: "subprocess.Popen[bytes]") -> None:
        """Pass orders to `process` and take its tiles, until the worker is closed or the process dies."""
        assert process.stdin and process.stdout
        sent_job = None
        while True:
            with self._changed:
                self._process = process
                self._changed.wait_for(lambda: self._orders or self.stopped)
                if self.stopped:
                    return
                job = self._job
                batch = self._orders[:BATCH]
                del self._orders[:BATCH]
                self._begun.update(key for key, _ in batch)
            if job is not sent_job:
                pickle.dump(job, process.stdin)
                sent_job = job
            pickle.dump(batch, process.stdin)
            process.stdin.flush()
            for _ in batch:
                tile = pickle.load(process.stdout)
                with self._changed:
                    if job is self._job:
                        self._baked.append(tile)

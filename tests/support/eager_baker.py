"""The tile worker's process at an ordinary priority. At its own, it gets little time on a busy machine."""

from racer.game.render import tile_process


def serve():
    """Replace `tile_worker.serve` with this in a test that waits for the worker."""
    tile_process.NICENESS = 0
    tile_process.serve()

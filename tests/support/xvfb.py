"""A private X server, for tests that need a real window."""

import subprocess
from contextlib import contextmanager


@contextmanager
def x_server():
    """Run Xvfb with a screen of 1280 by 720, and yield its display number."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()

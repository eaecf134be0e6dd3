"""The standard streams and the console's events on Windows, which are imitated on other systems."""

import errno
import io
import subprocess
import sys

import pytest

from racer.cli.process_setup import make_output_safe, report_output_failure
from racer.replay.replay_file import read_replay

CLOSE_CONSOLE = """
import os, pathlib, threading, time
from racer.cli import process_setup

def close():
    assert not process_setup._handle_console_event(0)
    process_setup._handle_console_event(2)
    os._exit(7)

process_setup.stop_on_signals()
try:
    threading.Thread(target=close).start()
    for _ in range(1000):
        time.sleep(0.01)
except KeyboardInterrupt:
    time.sleep(0.2)
    pathlib.Path("saved").touch()
"""
# Windows delivers a console's event by starting a thread at CtrlRoutine. The tests may have no console.
RACE_UNTIL_EVENT = """
import ctypes, pathlib, threading, time
from racer.__main__ import main

def send():
    while not any(path.stat().st_size > 1e5 for path in pathlib.Path().glob("a.csv")):
        time.sleep(0.02)
    kernel = ctypes.windll.kernel32
    kernel.CreateThread(None, None, kernel.CtrlRoutine, ctypes.c_void_p({event}), 0, None)

threading.Thread(target=send, daemon=True).start()
main()
"""


class ClosedWindowsPipe(io.BytesIO):
    def write(self, data):
        raise OSError(errno.EINVAL, "Invalid argument")


def print_to(pipe, platform, monkeypatch):
    """Prints a path through a Windows-1252 stream, and returns the exit status."""
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(sys, "stdout", stream := io.TextIOWrapper(pipe, "cp1252"))
        patch.setattr(sys, "stderr", sys.stderr)
        output = make_output_safe()
        print("Łé", end="")
        status = report_output_failure(output)
    stream.detach()
    return status


@pytest.mark.parametrize(("platform", "status"), [("win32", 0), ("linux", 1)])
def test_a_closed_pipe_is_no_failure_on_windows(monkeypatch, platform, status):
    assert print_to(ClosedWindowsPipe(), platform, monkeypatch) == status


@pytest.mark.parametrize(("chosen", "written"), [("", "Łé".encode()), ("cp1252", b"\\u0141\xe9")])
def test_piped_output_is_utf_8_on_windows_unless_the_user_chose_otherwise(monkeypatch, chosen, written):
    monkeypatch.setenv("PYTHONIOENCODING", chosen)
    print_to(pipe := io.BytesIO(), "win32", monkeypatch)
    assert pipe.getvalue() == written


def test_a_closing_console_waits_until_the_work_is_saved(tmp_path):
    status = subprocess.call([sys.executable, "-c", CLOSE_CONSOLE], cwd=tmp_path, timeout=60)
    assert status == 7 and (tmp_path / "saved").exists()


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has these events")
@pytest.mark.parametrize("event", [1, 2], ids=["Ctrl+Break", "close"])
def test_a_console_event_keeps_the_recording(tmp_path, event):
    command = [sys.executable, "-c", RACE_UNTIL_EVENT.format(event=event), "race", "--headless", "--laps=99"]
    flags = ["--opponents=0", "--record=a.replay", "--telemetry=a.csv"]
    done = subprocess.run([*command, *flags], cwd=tmp_path, capture_output=True, timeout=60)
    assert done.stderr.startswith(b"racer: interrupted")
    assert len(read_replay(tmp_path / "a.replay").poses) > 10

"""Sets Difflock up in a virtual environment of its own, and starts it.

python3 tools/run.py [ARGUMENTS]        runs `racer ARGUMENTS`
python3 tools/run.py test [ARGUMENTS]   runs the tests, giving ARGUMENTS to pytest
"""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

MIN_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / "difflock-installed"


def quoted(word: str) -> str:
    """A word as this system's shell takes it."""
    return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word)


def step(command: list[str], failure: str) -> None:
    """Run a set-up command. Its output goes to standard error, so that `--json` stays clean."""
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(f"run.py: {failure}")


def prepare(extras: set[str]) -> None:
    """Make the environment, and install again if the project or its location has changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    digest, *installed = (STAMP.read_text(encoding="utf-8").split() if STAMP.exists() else None) or [""]
    if PYTHON.exists() and digest == wanted and extras <= set(installed):
        return
    print("Setting up in .venv. This happens once, and takes a minute or so.", file=sys.stderr)
    if not PYTHON.exists() or subprocess.call([str(PYTHON), "-c", "import pip"], stderr=subprocess.DEVNULL):
        if (ENVIRONMENT / "pyvenv.cfg").exists():
            shutil.rmtree(ENVIRONMENT)
        hint = "could not make .venv; on Debian or Ubuntu, install the python3-venv package"
        step([sys.executable, "-m", "venv", str(ENVIRONMENT)], hint)
    names = sorted(extras | set(installed))
    target = f"{ROOT}[{','.join(names)}]" if names else str(ROOT)
    pip = [
        str(PYTHON),
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "--editable",
        target,
    ]
    step(pip, "pip could not install the game; its message is above")
    STAMP.write_text(" ".join([wanted, *names]), encoding="utf-8")


def main(arguments: list[str]) -> int:
    """Set up, run, and return the exit status."""
    if sys.version_info < MIN_PYTHON:
        sys.exit(f"run.py: Difflock needs Python 3.11 or later, and this is {sys.version.split()[0]}")
    testing = arguments[:1] == ["test"]
    prepare({"dev"} if testing else {"lab"} if arguments[:1] == ["lab"] else set())
    if testing:
        child = subprocess.Popen(
            [str(PYTHON), "-m", "pytest", "-n", "auto", *(arguments[1:] or [str(ROOT / "tests")])]
        )
    else:
        # -P keeps the working directory out of the import path.
        # RACER_COMMAND lets the game print commands that work as they stand.
        launcher = f"{'python' if os.name == 'nt' else 'python3'} {quoted(sys.argv[0])}"
        command = [str(PYTHON), "-P", "-m", "racer", *arguments]
        child = subprocess.Popen(command, env={**os.environ, "RACER_COMMAND": launcher})
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, frame: child.send_signal(number))
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:
            continue  # The child got it too, and may be saving.


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        print("run.py: interrupted", file=sys.stderr)
        sys.exit(130)

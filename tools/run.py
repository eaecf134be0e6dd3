"""Sets Difflock up in a virtual environment of its own, and starts it.

python3 tools/run.py [ARGUMENTS]        runs `racer ARGUMENTS`
python3 tools/run.py test [ARGUMENTS]   runs the tests, giving ARGUMENTS to pytest
python3 tools/run.py compile [--wheel]  builds the optional compiled tick

On Windows, type `py` in place of `python3`.
"""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

MIN_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / "difflock-installed"
COMPILE = [str(PYTHON), "-P", str(ROOT / "tools" / "compile.py")]


def quoted(word: str) -> str:
    """Return `word` quoted for this system's shell."""
    return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word)


def step(command: list[str], failure: str) -> None:
    """Run a set-up command, and exit with the message `failure` if it fails.

    The command's output goes to standard error, so that the output of `--json` stays clean.
    """
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(f"run.py: {failure}")


def shorten_import_path() -> None:
    """Rewrite the `.pth` file that puts the checkout on the import path, so that it holds a relative path.

    pip writes the full path in UTF-8, but Python 3.11 reads it in the locale's encoding. On Windows, the game
    would then not start from a folder with an accent in its name.
    """
    for pattern in ("Lib/site-packages", "lib/*/site-packages"):
        for file in ENVIRONMENT.glob(f"{pattern}/*difflock*.pth"):
            file.write_text(os.path.relpath(ROOT, file.parent) + "\n", encoding="ascii")


def prepare(extras: set[str]) -> None:
    """Create the virtual environment, and install the game with `extras`, unless that is up to date.

    A change to `pyproject.toml`, or to the project's location, makes the installation out of date.
    """
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = STAMP.read_text(encoding="utf-8").split() if STAMP.exists() else []
    digest = stamp[0] if stamp else ""
    installed = stamp[1:]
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
    shorten_import_path()
    STAMP.write_text(" ".join([wanted, *names]), encoding="utf-8")


def has_compiler() -> bool:
    """Return whether there seems to be a C compiler for Python's extensions."""
    if os.name == "nt":
        return Path(os.environ.get("PROGRAMFILES(X86)", ""), "Microsoft Visual Studio").is_dir()
    words = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    compiler = shutil.which(words[0])
    if compiler and sys.platform == "darwin" and Path(compiler).parts[1:3] == ("usr", "bin"):
        # Without Apple's developer tools, the compilers there are stubs that open an installation dialog.
        return subprocess.run(["xcode-select", "--print-path"], capture_output=True).returncode == 0
    return compiler is not None


def python_command() -> str:
    """Return the command that a user of this system types to start Python."""
    if sys.platform != "win32":
        return "python3"
    return "py" if shutil.which("py") else "python"


def compile_for_lab(arguments: list[str]) -> None:
    """Compile the tick if possible, since the lab spends its time there. A failed build is not fatal."""
    asks_help = len(arguments) < 2 or bool({"-h", "--help"} & set(arguments))
    if asks_help or os.environ.get("RACER_COMPILED") == "0" or not has_compiler():
        return
    try:
        prepare({"lab", "compile"})
    except SystemExit:
        print("run.py: mypyc could not be installed, so the tick is not compiled", file=sys.stderr)
        return
    # Status 1 is a failed build. Any other failure means that the build was interrupted.
    if run([*COMPILE, "--once"]) not in (0, 1):
        raise KeyboardInterrupt


def run(command: list[str], env: dict[str, str] | None = None) -> int:
    """Run a command to its end, passing signals on to it, and return its exit status."""
    child = subprocess.Popen(command, env=env)

    def forward(number: int, frame: object) -> None:
        # Windows sends Ctrl+Break to the child itself.
        if signal.Signals(number).name != "SIGBREAK":
            child.send_signal(number)

    numbers = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
    forwarded = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in forwarded:
        signal.signal(number, forward)
    while child.returncode is None:
        # The child gets Ctrl+C too, and may be saving.
        with suppress(KeyboardInterrupt):
            child.wait()
    for number in forwarded:
        signal.signal(number, signal.SIG_DFL)
    return child.returncode


def main(arguments: list[str]) -> int:
    """Set up the environment, run the command that `arguments` name, and return its exit status."""
    if sys.version_info < MIN_PYTHON:
        sys.exit(f"run.py: Difflock needs Python 3.11 or later, and this is {sys.version.split()[0]}")
    if arguments[:1] == ["test"]:
        prepare({"dev"})
        command = [str(PYTHON), "-m", "pytest", "-n", "auto", *(arguments[1:] or [str(ROOT / "tests")])]
        # pytest sends its workers their path as UTF-8, which on Windows they would read in the code page.
        return run(command, {**os.environ, "PYTHONIOENCODING": "utf-8"})
    if arguments[:1] == ["compile"]:
        if not (has_compiler() or {"-h", "--help"} & set(arguments)):
            sys.exit("run.py: there is no C compiler, so the tick is not compiled. The game runs without it.")
        prepare({"compile"})
        return run([*COMPILE, *arguments[1:]])
    if arguments[:1] == ["lab"]:
        compile_for_lab(arguments)
    prepare({"lab"} if arguments[:1] == ["lab"] else set())
    # -P keeps the working directory out of the import path.
    # RACER_COMMAND lets the game print commands that work as they stand.
    launcher = f"{python_command()} {quoted(sys.argv[0])}"
    return run([str(PYTHON), "-P", "-m", "racer", *arguments], {**os.environ, "RACER_COMMAND": launcher})


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        print("run.py: interrupted", file=sys.stderr)
        sys.exit(130)

"""Builds the compiled tick with mypyc. `tools/run.py compile` installs what this needs, and runs it."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from racer.cli.process_setup import make_output_safe, stop_on_signals
from racer.compiled import BUILDS, PACKAGE, PYTHON_TAG, SWITCH, build_folder

ROOT = PACKAGE.parent


class BuildError(Exception):
    """The error for a failed build. Its message gives the cause."""


def _run(step: str, scratch: Path, log: Path, *arguments: str) -> str:
    """Run the module `step` of `tools/compiling`, and return the last line that it prints.

    The step has its own process, and imports no existing build. If it fails, its output is written to `log`
    and `BuildError` is raised.
    """
    done = subprocess.run(
        [sys.executable, "-m", f"tools.compiling.{step}", *arguments],
        cwd=ROOT,
        env=os.environ | {SWITCH: "0", "RACER_HOME": str(scratch / "home")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    printed = done.stdout.decode(errors="replace").strip()
    if done.returncode:
        log.write_bytes(done.stdout)
        errors = re.findall(r"\w*[Ee]rror(?: \w+)?: .*", printed) or [f"{step} ended with {done.returncode}"]
        cause = re.sub(r"Command '\[.*\]'", "the C compiler", errors[0].strip())
        raise BuildError(f"{cause}\nAll that the build printed is in {log}")
    return printed.rpartition("\n")[2]


def _build(folder: Path, log: Path) -> None:
    """Build in a scratch folder, check that the build behaves like the source, and move it to `folder`."""
    for old in [*BUILDS.glob(f"{PYTHON_TAG}-*"), *BUILDS.glob("scratch*")]:
        if old.is_dir():
            shutil.rmtree(old, ignore_errors=True)
        else:
            old.unlink()
    with TemporaryDirectory(prefix="scratch", dir=BUILDS, ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        _run("mypyc_build", scratch, log, name)
        ready = scratch / "ready"
        ready.mkdir()
        for file in (scratch / "lib").rglob(f"*{EXTENSION_SUFFIXES[0]}"):
            file.rename(ready / ".".join(file.relative_to(scratch / "lib").parts))
        source_hashes = _run("trial_race", scratch, log)
        build_hashes = _run("trial_race", scratch, log, str(ready))
        if build_folder() != folder:
            raise BuildError("a source file changed during the build")
        if source_hashes != build_hashes:
            log.write_text(f"{source_hashes}\n{build_hashes}", encoding="utf-8")
            raise BuildError("this compiler's build gives other results than the source does")
        ready.rename(folder)


def main() -> None:
    """Build the compiled tick, unless it is up to date. All messages go to standard error."""
    parser = argparse.ArgumentParser(prog="run.py compile", description="Build the optional compiled tick.")
    parser.add_argument("--wheel", nargs="?", const="dist", metavar="DIR", help="also make a wheel with it")
    parser.add_argument("--once", action="store_true", help="do nothing if these sources were tried before")
    options = parser.parse_args()
    folder = build_folder()
    log = folder.with_suffix(".log")
    if options.once and (folder.is_dir() or log.exists()):
        return
    try:
        BUILDS.mkdir(exist_ok=True)
        with FileLock(BUILDS / "lock"):
            if not folder.is_dir():
                print("Compiling the tick. This takes a minute or two.", file=sys.stderr)
                _build(folder, log)
    except (BuildError, OSError) as error:
        sys.exit(f"run.py: the tick could not be compiled: {error}\nThe game runs without it, more slowly.")
    print("The tick is compiled.", file=sys.stderr)
    if options.wheel:
        command = [sys.executable, "-m", "build", "--wheel", "--outdir", options.wheel, str(ROOT)]
        sys.exit(
            subprocess.call(command, env=os.environ | {"HATCH_BUILD_HOOKS_ENABLE": "1"}, stdout=sys.stderr)
        )


if __name__ == "__main__":
    make_output_safe()
    # A stopped build must still remove its scratch folder.
    stop_on_signals()
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)

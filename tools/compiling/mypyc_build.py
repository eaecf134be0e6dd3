"""Translates the tick's modules to C, and builds them under `lib` in the folder that it is given."""

import os
import sys
from pathlib import Path

from mypyc.build import mypycify
from setuptools import setup

from racer.compiled import MODULES

GROUP = "racer._tick"
"""The name of the one library that holds all the modules' code."""
SAME_BITS_FLAGS = ["-ffp-contract=off", "-fno-builtin-pow", "-fno-builtin-sin", "-fno-builtin-cos"]
"""Without these a compiler may fuse a multiply and an add, or replace a call, and so round unlike Python."""


def main(scratch: Path) -> None:
    """Build. It raises `SystemExit` on a failure."""
    paths = [f"{name.replace('.', '/')}.py" for name in MODULES]
    options = ["--cache-dir", str(scratch / "mypy"), "--ignore-missing-imports", "--follow-imports=silent"]
    extensions = mypycify(
        [*options, *paths], opt_level="2", debug_level="0", group_name=GROUP, target_dir=str(scratch / "c")
    )
    for extension in extensions if os.name != "nt" else ():
        # mypyc makes every warning an error, and a newer compiler has new warnings.
        extension.extra_compile_args = [*extension.extra_compile_args, "-Wno-error", *SAME_BITS_FLAGS]
    # In the checkout, setuptools would read the project's own pyproject.toml.
    os.chdir(scratch)
    jobs = str(os.cpu_count() or 1)
    setup(ext_modules=extensions, packages=[], script_args=["build_ext", "-b", "lib", "-t", "o", "-j", jobs])


if __name__ == "__main__":
    main(Path(sys.argv[1]))

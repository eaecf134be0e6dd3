"""Translates the tick's modules to C, and builds them in the folder named on the command line."""

import os
import sys
from pathlib import Path

from mypyc.build import mypycify
from setuptools import setup

from racer.compiled import MODULES

GROUP = "racer._tick"
"""The name of the one library that holds all the modules' code."""
SAME_BITS_FLAGS = ["-ffp-contract=off", "-fno-builtin-pow", "-fno-builtin-sin", "-fno-builtin-cos"]
"""Compiler flags that keep rounding the same as Python's, by forbidding fused or substituted arithmetic."""
SPEED_FLAGS = ["-fno-semantic-interposition", "-fno-plt"] if sys.platform == "linux" else []
"""Compiler flags that let the library inline its own functions, and call Python's directly."""


def main(scratch: Path) -> None:
    """Build the extension modules into `scratch/lib`. Raises `SystemExit` on failure."""
    paths = [f"{name.replace('.', '/')}.py" for name in MODULES]
    options = ["--cache-dir", str(scratch / "mypy"), "--ignore-missing-imports", "--follow-imports=silent"]
    extensions = mypycify(
        [*options, *paths], opt_level="3", debug_level="0", group_name=GROUP, target_dir=str(scratch / "c")
    )
    if os.name != "nt":
        for extension in extensions:
            # mypyc makes every warning an error, and a newer compiler has new warnings.
            flags = ["-Wno-error", *SAME_BITS_FLAGS, *SPEED_FLAGS]
            extension.extra_compile_args = [*extension.extra_compile_args, *flags]
    # In the checkout, setuptools would read the project's own pyproject.toml.
    os.chdir(scratch)
    jobs = str(os.cpu_count() or 1)
    setup(ext_modules=extensions, packages=[], script_args=["build_ext", "-b", "lib", "-t", "o", "-j", jobs])


if __name__ == "__main__":
    main(Path(sys.argv[1]))

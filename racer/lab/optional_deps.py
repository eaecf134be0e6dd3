"""The check for the optional libraries that only the lab needs."""

import sys
from importlib.util import find_spec

from racer.files.errors import InputError


def require_library(library: str, what_for: str) -> None:
    """Raise `InputError` if `library`, from the `lab` extra, is missing. `what_for` says what needs it."""
    if find_spec(library) is None:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise InputError(
            f"{what_for} needs {library}, from Difflock's lab extra. Install it with"
            f" `{python} -m pip install matplotlib optuna`,"
            " or in a checkout start the lab through tools/run.py, which does that itself"
        )

"""The check for the optional libraries that only the lab needs."""

import os
import sys
from importlib.util import find_spec

from racer.files.errors import InputError


def require_library(library: str, what_for: str) -> None:
    """Raise `InputError` if `library`, from the `lab` extra, is missing. `what_for` says what needs it."""
    if find_spec(library) is None:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        checkout = f"{'python' if os.name == 'nt' else 'python3'} tools/run.py lab"
        raise InputError(
            f"{what_for} needs {library}, from Difflock's lab extra. Install it with"
            f" `{python} -m pip install matplotlib optuna`,"
            f" or in a checkout use `{checkout}`, which does that itself"
        )

"""Warnings about input that is still used. Each is given only once, however often its file is read."""

import sys
from collections.abc import Hashable

from racer.files.errors import printable

given: set[Hashable] = set()
unshown: list[str] = []
"""The warnings that a window has yet to show."""


def warn_once(subject: Hashable, text: str) -> None:
    """Print a warning on standard error, unless one about `subject` has been given."""
    if subject not in given:
        from multiprocessing import parent_process

        given.add(subject)
        unshown.append(printable(text))
        # The lab's workers reread the files that their parent has already warned about.
        if parent_process() is None:
            print(printable(f"racer: warning: {text}."), file=sys.stderr)

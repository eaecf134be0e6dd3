"""Warnings about input that has a problem, but does not stop the command.

Each warning is given only once, however often its file is read.
"""

import sys
from collections.abc import Hashable

from racer.files.errors import printable

given: set[Hashable] = set()
unshown: list[str] = []
"""The warnings that have been given, but not yet shown in the game's window."""


def warn_once(subject: Hashable, text: str) -> None:
    """Print the warning `text` on standard error, unless one about the same `subject` has been given.

    `subject` is any value that identifies the problem, such as a file's path.
    """
    if subject not in given:
        from multiprocessing import parent_process

        given.add(subject)
        unshown.append(printable(text))
        # The lab's workers reread the files that their parent has already warned about.
        if parent_process() is None:
            print(printable(f"racer: warning: {text}."), file=sys.stderr)

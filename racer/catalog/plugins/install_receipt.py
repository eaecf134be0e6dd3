"""The receipt that `racer install` leaves in a plugin's folder, to detect later changes to the files."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from racer.catalog.plugins.plugin_files import MAX_BYTES
from racer.files.errors import InputError, normalize_filename
from racer.files.text import read_bytes

RECEIPT = ".installed.json"
_MADE_BY_TOOLS = ("__pycache__", ".pytest_cache", ".DS_Store")


def write_receipt(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write a receipt into `folder` with the SHA-256 digest of each installed file in `contents`."""
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}
    (folder / RECEIPT).write_text(json.dumps(digests, indent=1), encoding="utf-8")


def is_as_installed(folder: Path) -> bool:
    """Return whether every file in a plugin's folder matches the install receipt. Any error gives False."""

    def fail(error: OSError) -> None:
        raise error

    try:
        digests = json.loads(read_bytes(folder / RECEIPT))
        for parent, folders, names in os.walk(folder, onerror=fail):
            if any(Path(parent, name).is_symlink() for name in (*folders, *names)):
                return False
            folders[:] = [name for name in folders if name not in _MADE_BY_TOOLS]
            for name in names:
                if name == RECEIPT or name in _MADE_BY_TOOLS:
                    continue
                path = Path(parent, name)
                expected = digests[normalize_filename(path.relative_to(folder).as_posix())]
                if expected != hashlib.sha256(read_bytes(path, MAX_BYTES)).hexdigest():
                    return False
    except (InputError, OSError, ValueError, LookupError, TypeError):
        return False
    return True

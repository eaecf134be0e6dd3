"""The receipt that installing leaves in a plugin's folder, which shows whether it has been changed."""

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
    """Note the digest of each file that was installed."""
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}
    (folder / RECEIPT).write_text(json.dumps(digests, indent=1), encoding="utf-8")


def is_as_installed(folder: Path) -> bool:
    """Whether a folder holds only files that were installed, unchanged. In any doubt, it does not."""

    def fail(error: OSError) -> None:
        raise error

    try:
        digests = json.loads(read_bytes(folder / RECEIPT))
        for parent, folders, names in os.walk(folder, onerror=fail):
            if any(Path(parent, name).is_symlink() for name in (*folders, *names)):
                return False
            folders[:] = [name for name in folders if name not in _MADE_BY_TOOLS]
            for path in (Path(parent, name) for name in names if name not in (RECEIPT, *_MADE_BY_TOOLS)):
                noted = digests[normalize_filename(path.relative_to(folder).as_posix())]
                if noted != hashlib.sha256(read_bytes(path, MAX_BYTES)).hexdigest():
                    return False
    except (InputError, OSError, ValueError, LookupError, TypeError):
        return False
    return True

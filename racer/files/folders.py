"""Where shipped content and the user's own files live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped_folder(name: str) -> Path:
    """The shipped `plugins` or `levels`: inside the package when installed, beside it in a checkout."""
    bundled = _PACKAGE / "_bundled" / name
    return bundled if bundled.is_dir() else _PACKAGE.parent / name


def home_folder() -> Path:
    """The folder for the user's own files. It may not exist yet."""
    override = os.environ.get("RACER_HOME")
    return Path(override).expanduser() if override else platformdirs.user_data_path("difflock", False)


def toml_files(folder: Path) -> list[Path]:
    """The TOML files in `folder`, in name order, without the hidden ones that editors leave."""
    if not folder.is_dir():
        return []
    files = (path for path in folder.iterdir() if path.suffix.lower() == ".toml")
    return sorted(path for path in files if not path.name.startswith("."))

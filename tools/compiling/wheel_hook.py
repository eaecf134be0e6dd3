"""The hatchling hook that adds the current build to a wheel. It runs only for `run.py compile --wheel`."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompiledTickHook(BuildHookInterface):  # type: ignore[type-arg]
    """Includes the build's folder, and tags the wheel for this Python and platform."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Change `build_data` before the wheel's files are gathered."""
        folder: Path = runpy.run_path(f"{self.root}/racer/compiled.py")["build_folder"]()
        if not folder.is_dir():
            raise RuntimeError("these sources have no compiled tick; run tools/run.py compile --wheel")
        build_data["force_include"][str(folder)] = folder.relative_to(self.root).as_posix()
        build_data["infer_tag"] = True
        build_data["pure_python"] = False

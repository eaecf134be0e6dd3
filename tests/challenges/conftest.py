import re
from pathlib import Path

import pytest

from support.builders import write_plugin

MANUAL = Path(__file__).parents[2] / "docs" / "challenges.md"


@pytest.fixture
def mud_bath(tmp_path):
    """The file of the manual's example, in a plugin."""
    path = write_plugin(tmp_path) / "challenges" / "mud_bath.toml"
    path.parent.mkdir()
    path.write_text(re.search(r"```toml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)[1])
    return path

"""Quick commands stay quick by not importing what they do not use."""

import os
import subprocess
import sys

import pytest

SIMULATION = {"pymunk", "pygame", "charset_normalizer"}
LEVELS = {"numpy", "shapely"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        ("--help", {"pydantic", "rich", *LEVELS, *SIMULATION}),
        ("list cars", LEVELS | SIMULATION),
        ("list modes", LEVELS | SIMULATION),
        ("list levels", {"shapely", *SIMULATION}),
        ("probe wrc_active", LEVELS | SIMULATION),
        ("new-plugin mine", {"rich", *LEVELS, *SIMULATION}),
    ],
)
def test_a_command_imports_no_heavy_library_that_it_does_not_use(arguments, unused, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "racer", *arguments.split()]
    environment = {**os.environ, "RACER_HOME": str(tmp_path)}
    log = subprocess.run(command, env=environment, capture_output=True, check=True).stderr.decode()
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert imported & unused == set()

"""The compiled tick against its source. These need a build: `python3 tools/run.py compile`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from racer.compiled import MODULES, SWITCH, build_folder, is_compiled

from support.both_builds import ACCEPTED, FAULTY
from support.builders import catalog

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(not is_compiled(), reason="the tick is not compiled")


def test_every_listed_module_comes_from_the_build():
    script = f"import sys, racer.sim; print(*(sys.modules[name].__file__ for name in {MODULES}), sep='\\n')"
    files = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, encoding="utf-8").splitlines()
    assert all(Path(file).is_relative_to(build_folder()) for file in files) and len(files) == len(MODULES)


@pytest.mark.long
def test_both_builds_give_the_same_states_and_treat_plugins_alike(tmp_path):
    def run(switch):
        env = os.environ | {SWITCH: switch, "PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "tests")])}
        command = [sys.executable, "-m", "support.both_builds", str(tmp_path / switch)]
        return json.loads(subprocess.check_output(command, env=env))

    source, built = run("0"), run("1")
    assert (source["compiled"], built["compiled"]) == (False, True)
    assert list(built["cars"]) == list(catalog().cars)
    for car in source["cars"]:
        assert built["cars"][car] == source["cars"][car], car
    assert built["controls"] == source["controls"]
    for case, ours, theirs in zip(ACCEPTED, built["accepted"], source["accepted"], strict=True):
        assert ours == theirs and ours[1] == [], case
    for case, ours, theirs in zip(FAULTY, built["faulty"], source["faulty"], strict=True):
        [(_, file, line)] = ours[1]
        assert ours == theirs and file == "diff.py" and line in (5, 6), case

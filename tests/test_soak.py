"""A short soak, and proof that its checks can fail."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from racer.files.faults import Fault
from tools.soaking.invariants import check_race
from tools.soaking.rounds import Finding, Round, Tally

from support.builders import level, ring, solo

ROOT = Path(__file__).parent.parent
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.long
@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("drive --hours 0.005 --length 9", "18 race seconds"),
        ("monkey --antics 30", "30 antics"),
        ("saves --kills 2", "2 kills"),
    ],
)
def test_a_short_soak_finds_nothing_under_an_ascii_locale(words, told):
    command = [sys.executable, str(ROOT / "tools" / "soak.py"), *words.split()]
    environment = os.environ | ASCII | {"PYTHONPATH": str(ROOT)}
    run = subprocess.run(command, env=environment, capture_output=True, encoding="ascii", timeout=300)
    assert run.returncode == 0 and told in run.stdout, run.stdout + run.stderr


@pytest.mark.parametrize(
    ("harm", "told"),
    [
        (lambda race, car: car.place(200, 0, 0), "beyond the barriers"),
        (lambda race, car: car.place(0, 0, 0), "beyond the barriers"),
        (lambda race, car: setattr(car, "z", car.z - 1.1), "1.10 m under the ground"),
        (lambda race, car: setattr(car, "roll", float("nan")), "not finite: roll"),
        (lambda race, car: race.report(Fault("part", "broke")), "part: broke"),
    ],
)
def test_the_scrutineer_notices(harm, told):
    race = solo(level(route=ring())).race
    check_race(race, Tally())
    harm(race, race.competitors[0].vehicle)
    with pytest.raises(Finding, match=told):
        check_race(race, Tally())


def test_a_round_cannot_write_outside_its_folder(tmp_path):
    def write(path):
        return Round(lambda round, tally: path.write_bytes(b""), 1, 0, 1).run().finding

    assert write(Path("inside")) == ""
    assert "outside its folder" in write(tmp_path / "outside") and not (tmp_path / "outside").exists()

"""Parts that know only the time or the distance do not take silver. tools/timetable_search.py found these."""

import pytest

from racer.api import LOCKED_NM
from racer.catalog.catalog import Catalog
from racer.challenges.challenge import all_challenges, find_challenge
from tools.timetable_parts import Timetable, free_outputs, timetable_attempt
from tools.timetable_search import TimetableSearch

from support.builders import cli_json

OPEN = {"capacity_nm": 0}
LOCKED = {"capacity_nm": LOCKED_NM}


@pytest.fixture(scope="module")
def content():
    """A catalog of this module's own, since an attempt adds its parts to it."""
    return Catalog(shipped_only=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "clock", "switches", "outputs"),
    [
        ("courtyard", "m", (40,), (LOCKED, OPEN)),
        ("courtyard", "m", (53,), (LOCKED, OPEN)),
        ("courtyard", "s", (8, 8.8), ({"capacity_nm": 300}, {"capacity_nm": 228}, {"capacity_nm": 80})),
        ("perfect_diff", "m", (38,), (LOCKED, OPEN)),
        ("perfect_diff", "s", (7,), (LOCKED, OPEN)),
        ("perfect_diff", "s", (10.5,), (LOCKED, OPEN)),
        ("perfect_diff", "m", (13, 59), (OPEN, {"capacity_nm": 192}, OPEN)),
        ("hairpin", "m", (44,), ({"disconnect": 1}, LOCKED)),
        ("hairpin", "s", (), ({"capacity_nm": 400, "split": 1},)),
    ],
)
def test_a_known_timetable_does_not_take_silver(content, name, clock, switches, outputs):
    challenge = find_challenge(content, name)
    steps = tuple({challenge.positions[0]: each} for each in outputs)
    attempt = timetable_attempt(challenge, Timetable(clock, switches, steps))
    assert not attempt.can_reach("silver") and attempt.faults == []


def test_steering_the_rear_wheels_by_the_clock_does_not_take_silver(content):
    centers = ({"split": 1, **LOCKED}, {"split": 1}, {"split": 1})
    steps = tuple(
        {"controller": {"rear_steer": angle}, "center": center}
        for angle, center in zip((0.25, -0.1, 0), centers, strict=True)
    )
    challenge = find_challenge(content, "four_wheel_steer")
    attempt = timetable_attempt(challenge, Timetable("s", (0.7, 3.8), steps))
    assert not attempt.can_reach("silver") and attempt.faults == []


def test_the_search_covers_every_challenge_that_allows_any_part(content):
    for challenge in all_challenges(content)[0]:
        assert list(free_outputs(challenge)) == [name for name in challenge.file.free if "." not in name]


@pytest.mark.long
def test_the_search_finds_a_timetable_where_there_is_one(mud_bath):
    challenge = find_challenge(Catalog([mud_bath.parents[1]]), "mud_bath")
    timetable = TimetableSearch(challenge, seed=0).run(trials=8)
    assert timetable_attempt(challenge, timetable).can_reach("silver")


def test_a_medal_from_an_easier_version_of_a_challenge_stays(home):
    home.mkdir()
    (home / "challenges.toml").write_text('format = 1\n[challenges.hairpin]\nmedal = "gold"\n')
    assert cli_json("challenge", "hairpin", "--headless", "--fit=center=on_demand")["medal"] == "silver"
    assert {row["id"]: row["medal"] for row in cli_json("list", "challenges")}["hairpin"] == "gold"

from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from racer.replay.lap_comparison import LapComparison
from racer.replay.lap_file import choose_lap
from racer.replay.lap_profile import LapProfile
from racer.replay.replay_file import save_replay
from racer.track.corner_sections import corner_sections
from racer.track.reversed_level import ReversedLevel

from support.builders import catalog, cli, cli_json, refused
from support.laps import driven, track

CRASH_M = 40
PAIRS = {
    "circuit": ({"laps": 2}, {"center": "open"}),
    "stage": ({"closed": False}, {"closed": False, "center": "open"}),
    "reversed": ({"reverse": True}, {"reverse": True, "center": "open"}),
    "rescue": ({"crash_at": CRASH_M}, {"center": "open"}),
}


@pytest.fixture
def saved(tmp_path):
    def save(name, **race):
        save_replay(driven(**race), tmp_path / name)
        return tmp_path / name

    return save


@pytest.mark.slow
@pytest.mark.parametrize("case", PAIRS)
def test_the_corners_gains_add_up_to_the_referees_difference(case, saved):
    a, b = PAIRS[case]
    data = cli_json("replay", saved("a.replay", **a), "--against", saved("b.replay", **b))
    difference = min(driven(**a).results[0].laps) - min(driven(**b).results[0].laps)
    corners = data["corners"]
    assert len(corners) > 1
    assert sum(corner["delta_s"] for corner in corners) == approx(difference, abs=0.001)
    assert data["delta_s"] == approx(difference, abs=0.001)
    assert all(corner[lap]["time_s"] > 0 for corner in corners for lap in "ab")


def test_every_shipped_levels_sections_cover_its_lap():
    for name in catalog().levels:
        forward = catalog().level(name)
        for level in (forward, ReversedLevel(forward)) if forward.route else ():
            sections = corner_sections(level)
            assert (sections[0].from_m, sections[-1].to_m) == (0, level.route.length)
            assert all(before.to_m == after.from_m for before, after in pairwise(sections))
            assert all(each.from_m <= each.entry_m < each.exit_m <= each.to_m for each in sections), name


def test_the_time_lost_in_a_worked_case():
    """B holds 20 m/s. A does 25 m/s, but at 100 m it is put back 50 m, which costs it 2 s."""
    length = track().route.length
    times = np.arange(0, 30, 0.01)
    a_distances = np.where(times <= 4, 25 * times, 25 * times - 50)
    a = LapProfile(length / 25 + 2, length, times, a_distances, np.full_like(times, 25))
    b = LapProfile(length / 20, length, times, 20 * times, np.full_like(times, 20))
    comparison = LapComparison(track(), a, b)
    distances = np.array([0, 50, 99, 101, 300, length])
    assert comparison.lost_at(distances) == approx([0, -0.5, -0.99, 0.99, -1, 2 - length / 100])
    for corner in comparison.corners:
        section = corner.section
        lost = 2 if section.from_m < 100 < section.to_m else 0
        assert corner.delta_s == approx(lost - (section.to_m - section.from_m) / 100)
        assert (corner.a.speeds, corner.b.speeds) == ((25, 25, 25), (20, 20, 20))


@pytest.mark.parametrize("as_ghost", [False, True])
def test_a_crash_is_noted_in_the_corner_that_lost_the_time(as_ghost):
    crashed = choose_lap(driven(crash_at=CRASH_M))
    if as_ghost:
        crashed = choose_lap(crashed.ghost())
    corners = LapComparison.of(crashed, choose_lap(driven(center="open"))).corners
    worst = max(corners, key=lambda corner: corner.delta_s)
    assert worst.a.mishap_words == ["rescue", "wall", "off"]
    assert worst.a.slowest_speed < 1 < worst.b.slowest_speed
    assert [corner for corner in corners if corner.a.mishap_words or corner.b.mishap_words] == [worst]


def test_two_laps_of_one_file_give_the_same_table_in_the_lab(saved):
    file = saved("a.replay", laps=2)
    own = cli("replay", file, "--lap", 2, "--lap", 1, "--headless").stdout
    table = own[own.index("Corner") :]
    assert "T1 " in table
    assert table in cli("lab", "compare", file, "--lap", 1, "--lap", 2).stdout


@pytest.mark.slow
def test_the_lab_tables_the_corners_of_its_first_seed(tmp_path):
    arguments = ("lab", "compare", "lap", "open", "--level", "proving_ground", "--seeds", 2, "--jobs", 1)
    output = cli(*arguments).stdout
    assert "T1 " in output
    assert "show seed 1 alone" in output


def test_laps_that_cannot_be_compared_are_refused(saved):
    file = saved("a.replay", laps=2)
    assert "r.replay: this lap is of level reversed, which runs the other way" in refused(
        "replay", file, "--against", saved("r.replay", reverse=True)
    )
    assert "another version of level" in refused("replay", file, "--against", saved("s.replay", closed=False))
    assert "give it twice" in refused("replay", file, "--lap", 1)
    assert "no complete lap 3; it has 1, 2" in refused("replay", file, "--lap", 1, "--lap", 3)
    assert "outside lap A" in refused("replay", file, "--lap", 1, "--lap", 2, "--at", 99)

"""Today's public surface holds all of each release's."""

import shlex

import pytest

from tools.releases.comparison import differences
from tools.releases.folder import release_folders
from tools.releases.surface import describe_section

SECTIONS = [(release, name) for release in release_folders() for name in release.read("surface")]


def test_the_first_release_has_a_snapshot():
    assert "2f01f18" in map(str, release_folders())


@pytest.mark.slow
@pytest.mark.parametrize(("release", "section"), SECTIONS, ids=str)
def test_nothing_released_is_gone_or_changed(release, section):
    released = release.read("surface")[section]
    assert released
    assert differences(released, describe_section(section, release)) == []


def test_the_snapshot_has_the_keys_of_every_command_that_prints_json(release):
    surface = release.read("surface")
    printing = {name for name, command in surface["commands"].items() if "--json" in command["flags"]}
    lines = [["racer", *shlex.split(line)] for line, out in surface["json"].items() if out["status"] == 0]
    assert printing - {" ".join(words[:count]) for words in lines for count in (2, 3)} == set()

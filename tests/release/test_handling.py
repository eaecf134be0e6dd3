"""A user's car handles as it did in each release."""

import pytest

from tools.releases.comparison import differences
from tools.releases.folder import release_folders
from tools.releases.handling import end_pose

DRIVES = [
    (release, car, surface)
    for release in release_folders()
    for car, poses in release.read("handling").items()
    for surface in poses
]


@pytest.mark.slow
@pytest.mark.parametrize(("release", "car", "surface"), DRIVES, ids=str)
def test_the_same_controls_end_in_the_same_pose(release, car, surface):
    assert differences(release.read("handling")[car][surface], end_pose(release, car, surface)) == []


def test_one_more_kilogram_is_noticed(release):
    heavier = end_pose(release, "my_rally", "gravel", ("car.mass_kg=1281",))
    assert differences(release.read("handling")["my_rally"]["gravel"], heavier) != []

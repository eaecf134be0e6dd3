import pytest
from pytest import approx

from tools import validate


@pytest.mark.long
@pytest.mark.parametrize("group", validate.GROUPS, ids=lambda group: group.__name__)
def test_it_agrees_with_the_reference_and_the_page_says_so(group):
    checks, page = list(group()), validate.PAGE.read_text(encoding="utf-8")
    assert len(checks) == 3 and [check for check in checks if not check.passes] == []
    for check in checks:
        assert f"| {check.what} | {check.reference:.3f} {check.unit} | {check.ours:.3f} |" in page


def test_the_package_really_gives_the_published_yaw_rates():
    assert [check.reference for check in validate.yaw_checks()] == approx([0.116, 0.174, 0.674], abs=0.001)


def test_half_the_tyre_stiffness_fails():
    assert not all(check.passes for check in validate.yaw_checks(stiffness=0.5))

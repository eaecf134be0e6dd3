"""Every shipped challenge can be won, and is not won already. Its answers are in solutions/."""

import runpy
import tomllib
from functools import cache
from pathlib import Path

import pytest

from racer.catalog.catalog import Catalog
from racer.catalog.setup_file import flags_setup
from racer.catalog.shipped_ids import is_shipped
from racer.challenges.attempt import Attempt
from racer.challenges.challenge import all_challenges, find_challenge
from racer.challenges.starter_plugin import starter_for

SOLUTIONS = Path(__file__).with_name("solutions")
ANSWERS = tomllib.loads((SOLUTIONS / "answers.toml").read_text(encoding="utf-8"))


@cache
def content():
    return Catalog([SOLUTIONS / "gold"], shipped_only=True)


@cache
def challenge(name):
    return find_challenge(content(), name)


def setup(name, medal):
    flags = ANSWERS[name][medal]
    return flags_setup(flags.get("fit", ()), flags.get("set", ()))


def attempt(name, medal):
    return Attempt(challenge(name), challenge(name).entry([setup(name, medal)])).finish()


def needs_python(name, medal):
    parts = challenge(name).config().own_spec([setup(name, medal)]).parts.values()
    return not all(is_shipped(part.spec.source) for part in parts)


def test_they_come_in_teaching_order_and_each_has_an_answer():
    found, errors = all_challenges(content())
    assert errors == [] and [each.id for each in found] == list(ANSWERS) and len(found) >= 12
    assert list(dict.fromkeys(each.file.lesson for each in found)) == ["part", "sliders", "map", "code"]
    assert all(starter_for(each) for each in found if each.file.lesson == "code")
    manual = (SOLUTIONS.parents[2] / "docs" / "challenges.md").read_text(encoding="utf-8")
    assert [name for name in ANSWERS if f"`{name}`" not in manual or name in content().levels] == []


@pytest.mark.long
@pytest.mark.parametrize("name", ANSWERS)
def test_the_answer_takes_gold_and_the_starting_car_nothing(name):
    assert attempt(name, "gold").medal == "gold"
    assert not Attempt(challenge(name), {}).can_reach("bronze")


@pytest.mark.long
@pytest.mark.parametrize("name", ANSWERS)
def test_only_gold_in_the_last_lesson_needs_python(name):
    assert needs_python(name, "gold") == (challenge(name).file.lesson == "code")
    if needs_python(name, "gold"):
        assert list(ANSWERS).index(name) >= len(ANSWERS) / 2
        assert not needs_python(name, "bronze") and attempt(name, "bronze").medal


def test_results_repeat_exactly():
    assert attempt("split_stop", "gold").runs == attempt("split_stop", "gold").runs


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "capacities"),
    [("courtyard", (0, 400)), ("hairpin", (0, 100_000)), ("ramps", (400,)), ("perfect_diff", (200, 100_000))],
)
def test_a_constant_clutch_does_not_take_gold(name, capacities):
    """A sample of tools/constant_clutch.py."""
    tool = runpy.run_path(SOLUTIONS.parents[2] / "tools" / "constant_clutch.py")
    attempts = tool["attempts"](find_challenge(content(), name), capacities)
    assert [each.can_reach("gold") for each in attempts] == [False] * len(capacities)
